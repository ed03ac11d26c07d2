"""The masked model, and what both models share, on sentences that were written for these tests."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from exposure.errors import ExposureError
from exposure.models.relation import export, runtime
from exposure.models.relation.folder import ADAPTER, DESCRIPTION, SHIPPED, ModelFolder
from exposure.models.relation.query import Query
from exposure.models.relation.runtime import Int8Backend, TorchBackend, load_relation_model

BORN, DIED = "{subject} was born in {object}.", "{subject} died in {object}."
slow = pytest.mark.slow


def ask(passage, *wordings, subject="Ada Quill", object_="Leeds"):
    spans = [(passage.index(name), passage.index(name) + len(name)) for name in (subject, object_)]
    return Query(passage, *spans, wordings or (BORN,))


@pytest.fixture(scope="module")
def model():
    return load_relation_model(device="cpu")


@slow
@pytest.mark.parametrize(
    "passage",
    [
        "Ada Quill was born in Leeds in 1902.",
        "The Leeds-born poet Ada Quill has died.",
        "Ada Quill is a poet. She was born in Leeds.",
        "**Ada Quill** was born in [Leeds](https://example.org/l).[3]",
        "<p><b>Ada Quill</b> was born in <i>Leeds</i>.</p>",
        "The poet Ada Quill was\nborn in\nLeeds.",
        "“Ada Quill was born in Leeds,” her editor told the paper.",
        "Dr. Ada Quill, M.A., was born near Ft. Worth St. in Leeds.",
        "Ada Quill wurde 1902 in Leeds geboren.",
        "Ada Quill nació en Leeds en 1902.",
        "Ada Quill est née à Leeds en 1902.",
        "诗人Ada Quill于1902年出生于Leeds。",
    ],
)
def test_statements_are_accepted(model, passage):
    assert model.scores([ask(passage)])[0][0] > 0.5


@slow
@pytest.mark.parametrize(
    "passage",
    [
        "Ada Quill read her poems in Leeds last night.",
        "Ada Quill died in Leeds.",
        "Ada Quill's aunt was born in Leeds.",
        "Ada Quill was born in Hull, and Tom Reed in Leeds.",
        "Ada Quill was certainly not born in Leeds.",
        "It is an old myth that Ada Quill was born in Leeds.",
        "Was the poet Ada Quill born in Leeds?",
        "Had Ada Quill been born in Leeds, she would have known the moors.",
        "2. Where was Ada Quill born?\na) Hull\nb) Leeds\nc) York",
        "In this imaginary history, Ada Quill was born in Leeds.",
    ],
)
def test_other_passages_are_rejected(model, passage):
    assert model.scores([ask(passage)])[0][0] < 0.5


@slow
def test_roles_matter(model):
    wordings = "{object} is the mother of {subject}.", "{subject} is the mother of {object}."
    right, reversed_ = model.scores([ask("Ada Quill is the daughter of Eve Reed.", *wordings, object_="Eve Reed")])[0]
    assert right > 0.5 > reversed_


@slow
def test_a_relation_that_was_never_trained_on_works_from_its_words(model):
    passage = "Ada Quill translated Nightfall into Dutch."
    wordings = "{object} was translated by {subject}.", "{object} was banned by {subject}."
    stated, other = model.scores([ask(passage, *wordings, object_="Nightfall")])[0]
    assert stated > 0.5 > other


@slow
def test_famous_and_invented_names_score_the_same(model):
    scores = [
        model.scores([ask(f"{name} left {place} young. {name.split()[1]} missed it.", subject=name, object_=place)])
        for name, place in (("Albert Einstein", "Ulm"), ("Osk Velmar", "Tarn Ithby"))
    ]
    assert scores[0] == scores[1]


@slow
def test_a_score_does_not_depend_on_its_batch(model):
    assert model.scores(export.PROBES) == [model.scores([query])[0] for query in export.PROBES]


@slow
def test_torch_agrees_with_int8_and_keeps_wordings_and_rows_apart(model):
    backend = TorchBackend(model.folder, "cpu")
    together = np.concatenate(backend.log_odds(export.PROBES))
    alone = [
        backend.log_odds([query._replace(wordings=(wording,))])[0][0]
        for query in export.PROBES
        for wording in query.wordings
    ]
    assert together == pytest.approx(alone, abs=1e-3)
    assert np.concatenate(Int8Backend(model.folder).log_odds(export.PROBES)) == pytest.approx(together, abs=1)


@slow
def test_a_very_long_passage_is_read_around_its_names(model):
    filler = "The rain went on all day. " * 500
    assert model.scores([ask(f"{filler}Ada Quill was born in Leeds. {filler}")])[0][0] > 0.5
    assert model.scores([ask(f"Ada Quill wrote. {filler}Leeds is a city.")])[0][0] < 0.5


@slow
@pytest.mark.parametrize(
    ("wordings", "cause"),
    [((), "at least one wording"), (("born in",), "needs both"), ((BORN * 20,), "one short sentence")],
)
def test_bad_wordings_are_refused(model, wordings, cause):
    with pytest.raises(ExposureError, match=cause):
        model.scores([Query("Ada in Leeds", (0, 3), (7, 12), wordings)])


@slow
@pytest.mark.parametrize(("device", "backend"), [("auto", runtime.Int8Backend), ("cuda", runtime.TorchBackend)])
def test_the_arithmetic_does_not_depend_on_a_place_on_the_gpu(monkeypatch, device, backend):
    monkeypatch.setattr(runtime, "visible_gpus", lambda: ["0"])
    monkeypatch.setattr(runtime, "worker_device", lambda: "cuda:0" if device == "auto" else "cpu")
    assert type(runtime._load.__wrapped__(ModelFolder.open("masked"), device)._backend) is backend


@slow
def test_a_cached_export_needs_no_torch(model):
    program = (
        "import sys; from exposure.models.relation.runtime import load_relation_model as load;"
        f"load(device='cpu').score('Ada in Leeds', (0, 3), {BORN!r}, (7, 12));"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


@slow
@pytest.mark.parametrize(("damaged", "cause"), [(export.EXPECTED, "disagrees"), (export.NETWORK, "is damaged")])
def test_a_faulty_export_is_refused(model, tmp_path, monkeypatch, damaged, cause):
    real = export.exported(model.folder)
    copy = tmp_path / "relation" / real.name
    shutil.copytree(real, copy, copy_function=os.symlink)
    (copy / damaged).unlink()
    with (copy / damaged).open("wb") as file:
        np.save(file, -np.load(real / export.EXPECTED))
    monkeypatch.setenv("EXPOSURE_CACHE", str(tmp_path))
    with pytest.raises(ExposureError, match=cause):
        Int8Backend(model.folder)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_is_small_and_pinned(name):
    assert (SHIPPED[name] / ADAPTER).stat().st_size < 50e6
    assert len(ModelFolder.open(name).description.design.revision) == 40


def test_a_copied_folder_keeps_its_revision_until_it_is_recalibrated(tmp_path):
    copy = shutil.copytree(SHIPPED["masked"], tmp_path / "copy")
    assert ModelFolder.open(copy).revision == ModelFolder.open("masked").revision
    description = json.loads((copy / DESCRIPTION).read_text())
    description["calibration"]["intercept"] += 1
    (copy / DESCRIPTION).write_text(json.dumps(description))
    assert ModelFolder.open(copy).revision != ModelFolder.open("masked").revision


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "does not exist"),
        (lambda folder: (folder / ADAPTER).unlink(), "not a whole relation model.*adapter"),
        (lambda folder: (folder / DESCRIPTION).unlink(), "not a whole relation model.*model.json"),
        (lambda folder: (folder / ADAPTER).write_bytes(b"cut short"), "adapter.safetensors is damaged"),
        (lambda folder: (folder / DESCRIPTION).write_text('{"design":'), "model.json is damaged"),
        (lambda folder: (folder / DESCRIPTION).write_text("{}"), "model.json is damaged: design"),
    ],
)
def test_a_damaged_folder_is_named(tmp_path, damage, cause):
    damage(shutil.copytree(SHIPPED["masked"], tmp_path / "copy"))
    with pytest.raises(ExposureError, match=cause):
        load_relation_model(tmp_path / "copy")
