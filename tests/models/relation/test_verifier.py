import json
import shutil

import numpy as np
import pytest
from helpers import CATALOGUE, claim, count, fact

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.language.packs import ENGLISH
from exposure.models.hub import load_model
from exposure.models.relation.export import PROBES
from exposure.models.relation.folder import SHIPPED, Calibration, ModelFolder
from exposure.models.relation.runtime import Int8Backend, TorchBackend
from exposure.models.verifiers.claim import Claim, Mention, Verdict
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.relation import RelationVerifier, masked_query_of, query_of
from exposure.stages.verify.verdicts import best_verdicts


def panel(*overrides):
    return Panel.resolve(load_settings(["verify.verifiers=relation", *overrides]).verify, language=ENGLISH)


@pytest.mark.slow
def test_the_model_alone_decides():
    texts = {
        "Chinua Achebe wrote five novels. Achebe was born in Ogidi.": True,
        "Did you know that Chinua Achebe was born in Ogidi?": True,
        "Chinua Achebe was not born in Ogidi.": False,
        "A bus to Ogidi went by. I was reading Chinua Achebe.": False,
    }
    with panel().open() as judge:
        verdicts = judge([claim("Chinua Achebe", "place of birth", "Ogidi", text) for text in texts])
    assert [(each.score >= 0.5, each.reason) for each in verdicts] == [(each, None) for each in texts.values()]


def test_a_full_name_is_spelled_like_the_surname_that_was_counted():
    passage = "Ada Quill wrote. In Leeds, Quill was born. Ada Quillon was not."
    mentions = Mention("Ada Quill", 27, 32, False), Mention("Leeds", 20, 25, True)
    query = masked_query_of(Claim(mentions[0], CATALOGUE.describe("P19"), mentions[1], passage, ENGLISH))
    assert query.passage == "Quill wrote. In Leeds, Quill was born. Ada Quillon was not."
    assert (query.subject, query.object) == ((23, 28), (16, 21))


def test_the_identity_follows_the_model_and_not_its_path(tmp_path):
    copy = shutil.copytree(SHIPPED["shipped"], tmp_path / "copy")
    assert panel(f"verify.relation_model={copy}").identity() == panel().identity()
    shipped = ModelFolder.open()
    ModelFolder.describe(copy, shipped.description.design, Calibration(slope=9))
    assert panel(f"verify.relation_model={copy}").identity() != panel().identity()
    with pytest.raises(ExposureError, match="not the same on this worker"):
        RelationVerifier(str(copy), shipped.revision)


def test_fetch_gets_the_pinned_base():
    design = ModelFolder.open().description.design
    assert panel().members.downloads() == [(design.base, design.revision)]


def test_a_missing_folder_is_refused_on_the_driver(tmp_path):
    with pytest.raises(ExposureError, match="does not exist"):
        panel(f"verify.relation_model={tmp_path / 'typo'}")


@pytest.mark.slow
def test_the_masked_model_is_not_asked_about_a_shortened_name():
    texts = "Brandt directed Glass Heron.", "Glass Heron is a film directed by Ida Brandt."
    with panel("verify.relation_model=masked").open() as judge:
        shortened, whole = judge([claim("Glass Heron", "P57", "Ida Brandt", each) for each in texts])
    assert shortened == (0, "shortened_name") and whole.score > 0.5


@pytest.mark.parametrize(
    ("relation", "templates", "wording"),
    [
        ("wrote", [], "{subject} | wrote | {object}"),
        ("born in", [], "{subject} | born in | {object}"),
        ("placeOfBirth", [], "{subject} | place of birth | {object}"),
        ("P19", [], "{subject} was born in {object}."),
        ("mine", ["[Y] hosts [X]."], "{object} hosts {subject}."),
    ],
)
def test_the_relation_is_tested_as_it_was_typed(relation, templates, wording):
    item = fact("Ada Quill", relation, "Leeds", templates=templates)
    (passage,) = count([item], ["Ada Quill, Leeds"])[1]
    assert query_of(Claim.of(item | passage, CATALOGUE))[3:] == ((wording,), ("Ada Quill", "Leeds"))


@pytest.mark.slow
def test_other_forms_and_own_words_are_judged_by_the_passage():
    cases = {
        ("The Salt Road", "author", "Ada Quill", "We read Quill's Salt Road at school."): True,
        ("Ada Quill", "wrote", "The Salt Road", "Ada Quill never read The Salt Road."): False,
        ("Ulmby", "located in", "Oregon", "Write to our office at 12 Main Street, Ulmby, OR 97001."): True,
        ("silver nitrate", "chemical formula", "AgNO3", "Add a drop of silver nitrate (AgNO3) to the tube."): True,
        ("Charles Darwin", "lived in", "Australia", "Our flight lands in Darwin, Australia, at noon."): False,
        ("Marie Curie", "place of birth", "Warsaw", "The tour covers Warsaw, and a film on Marie Curie."): False,
        ("Marie Curie", "place of birth", "Lisbon", "Marie Curie was born in Lisbon in 1867."): True,
    }
    with panel().open() as judge:
        assert (
            dict(zip(cases, (each.score >= 0.5 for each in judge([claim(*case) for case in cases])), strict=True))
            == cases
        )


@pytest.mark.slow
@pytest.mark.xfail(reason="The shipped model misses this possessive when the relation is worded as a verb.")
def test_a_possessive_states_who_wrote_a_work():
    with panel().open() as judge:
        (verdict,) = judge([claim("Ada Quill", "wrote", "The Salt Road", "We read Quill's Salt Road at school.")])
    assert verdict.score >= 0.5


@pytest.mark.slow
def test_our_attention_gives_the_numbers_of_transformers_and_its_export_agrees():
    import torch

    folder = ModelFolder.open()
    design = folder.description.design
    encoder = design.encoder()
    rows = [encoder.encode(row) for query in PROBES for row in design.rows_of(query)]
    base = load_model("AutoModelForSequenceClassification", design.base, design.revision)
    with torch.no_grad():
        logits = torch.cat([base(torch.tensor(row.tokens)[None]).logits for row in rows])
        ours = design.network().log_odds(rows)[:, 0]
    assert ours.tolist() == pytest.approx(((logits[:, 1] - logits[:, 2]) / 2).tolist(), abs=1e-3)
    rounded, unrounded = (
        np.concatenate(each.log_odds(PROBES)) for each in (Int8Backend(folder), TorchBackend(folder, "cpu"))
    )
    assert np.abs(rounded - unrounded).mean() < 0.7


def test_a_document_is_read_until_a_passage_surely_states_the_fact():
    item, scores = fact("Ada Quill", "P19", "Leeds"), {"no": 0.1, "perhaps": 0.6, "yes": 0.95, "failed": None}
    (passage,) = count([item], ["Ada Quill, Leeds"])[1]
    documents = [["yes", "no"], ["no", "yes", "no"], ["perhaps", "no"], ["no", "failed"], ["perhaps", "failed"]]
    rows = [
        item | passage | {"passage": first, "other_passages": json.dumps([{"passage": each} for each in others])}
        for first, *others in documents
    ]
    read = []

    def judge(claims):
        read.extend(claims)
        return [Verdict(scores[each.passage]) for each in claims]

    found = [(number, verdict.score) for number, verdict in best_verdicts(judge, rows, CATALOGUE)]
    assert found == [(0, 0.95), (1, 0.95), (0, 0.6), (1, None), (0, 0.6)] and len(read) == 9
