"""The recipe, on a small made-up copy of each data set."""

import gzip
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.language.packs import ENGLISH
from exposure.models.relation.masking import masked
from training import recipe
from training.relations import HELD_OUT, RELATIONS, unstated, with_slots
from training.sources import Sources, checksum, split_of

SUBJECTS = [f"Person{first}{second} Quill" for first in "abcde" for second in "abcdefgh"]
RESERVED = next(subject for subject in SUBJECTS if split_of(subject) == "train")


def sentence(subject, relation):
    text = f"{subject} is tied to Leeds."
    return {
        "subject": subject,
        "subject_name": subject,
        "relation": relation,
        "relation_name": "tie",
        "object": "Leeds",
        "object_aliases": [],
        "templates": ["[X] is tied to [Y]."],
        "text": text,
        "subject_span": [0, len(subject)],
        "object_span": [len(text) - 6, len(text) - 1],
        "supported": True,
        "votes": 5,
        "raters": 5,
    }


def document(subject):
    text = f"{subject} was born in Leeds, not Hull."
    entities = [
        {"names": [name], "type": kind, "mentions": [{"span": [at := text.index(name), at + len(name)], "sentence": 0}]}
        for name, kind in ((subject, "PER"), ("Leeds", "LOC"), ("Hull", "LOC"))
    ]
    triple = {"property": "P19", "subject_entity": 0, "object_entity": 1, "evidence": [0]}
    return {"text": text, "entities": entities, "triples": [triple]}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "reserved_subjects.txt").write_text(RESERVED.upper())
    rows = [sentence(subject, relation) for subject in SUBJECTS for relation in ("P19", "P26", "P84")]
    files = dict.fromkeys(("web", "webred", "fewrel", "fewrel_de", "knowledgenet"), rows)
    for name, own in (files | {"docred": map(document, SUBJECTS)}).items():
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, own)).encode()))
    pages = [f"{subject} waited until Leeds left." for subject in SUBJECTS]
    by_chance = "It rained in York on the day when we sat and read about Hull, and then about Bath. " * 14
    long_pages = [f"{number}. {by_chance}" for number in range(5)]
    pq.write_table(pa.table({"text": [*pages, *long_pages]}), folder / "pages.parquet")
    labels = [
        f"{number},0,{len(subject)},{len(page) - 11},{len(page) - 6},P19,0,{checksum(subject, 'Leeds')}"
        for number, (subject, page) in enumerate(zip(SUBJECTS, pages, strict=True))
    ]
    header = "page,subject_start,subject_end,object_start,object_end,relation,stated,checksum"
    (folder / "labels.csv").write_text("\n".join([header, *labels]))
    return Sources(folder, folder, folder / "labels.csv")


def all_examples(sources):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe, "MIX", {name: share._replace(examples=150) for name, share in recipe.MIX.items()})
        return recipe.examples(sources)


@pytest.fixture(scope="module")
def examples(sources):
    return all_examples(sources)


@pytest.mark.slow
def test_only_training_subjects_appear(examples):
    text = " ".join(example.query.passage for example in examples)
    expected = {subject for subject in SUBJECTS if split_of(subject) == "train"} - {RESERVED}
    assert {subject for subject in SUBJECTS if subject in text} == expected
    assert len(expected) < len(SUBJECTS) - 1


@pytest.mark.slow
def test_held_out_relations_are_never_asked(examples):
    held_out = {with_slots(wording) for key in HELD_OUT for wording in RELATIONS[key].wordings}
    assert not held_out & {wording for example in examples for wording in example.query.wordings}


@pytest.mark.slow
def test_the_examples_are_seeded_and_well_formed(sources, examples):
    assert all_examples(sources) == examples
    for query, stated in examples:
        assert len(query.wordings) == len(stated)
        assert all("{subject}" in wording and "{object}" in wording for wording in query.wordings)
        assert not any(
            slot in masked(query) for slot in ("STATEMENT", "OTHER", "RIVAL", "NAME", "PLACE", "VERB", "ROLE", "LATER")
        )


def test_docred_gives_a_negative_for_a_neighbouring_name(sources):
    assert {(pair.object, pair.stated) for pair in sources.docred(random.Random(0))} == {
        ("Leeds", True),
        ("Hull", False),
    }


def test_a_relation_whose_cue_is_in_the_text_is_no_negative():
    chance = random.Random(0)
    drawn = {unstated(RELATIONS["P57"], "X was written and directed by Y", chance, near=True).id for _ in range(200)}
    assert "P162" in drawn
    assert not drawn & {"P57", "P58", "P50", "P170"}


def test_the_model_is_trained_on_the_wording_that_the_catalogue_gives_it():
    for relation in Catalogue.load(language=ENGLISH).relations.values():
        assert relation.hypotheses[0].rstrip(".") in map(with_slots, RELATIONS[relation.property].wordings)


def test_labels_of_another_corpus_are_refused(tmp_path):
    (tmp_path / "reserved_subjects.txt").touch()
    pq.write_table(pa.table({"text": ["Another page."]}), tmp_path / "pages.parquet")
    with pytest.raises(ExposureError, match=r"is not the corpus that co_mentions\.csv describes"):
        list(Sources(tmp_path, tmp_path).co_mentions())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ExposureError, match="reserved_subjects"):
        Sources(tmp_path)
