import pytest
from helpers import CATALOGUE

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue, fill
from exposure.language.packs import ENGLISH

ENTRY = "twin: {cues: [twinned], hypotheses: ['{subject} is twinned with {object}.']"
ENTRY += ", questions: ['Twin of {subject}?']"


@pytest.mark.parametrize("name", ["place of birth", "P19", "place_of_birth", "birthPlace", "Born In"])
def test_a_relation_has_several_names(name):
    assert CATALOGUE.describe(name).property == "P19"


@pytest.mark.parametrize(
    ("name", "templates", "statement", "cues"),
    [
        ("national_flower", [], "The national flower of A is B.", ("national", "flower")),
        ("ownedBy", [], "A is owned by B.", ("owned",)),
        ("treats", [], "A treats B.", ("treats",)),
        ("P177", ["The [X] crosses the [Y] ."], "The A crosses the B.", ("crosses",)),
    ],
)
def test_a_relation_outside_the_catalogue(name, templates, statement, cues):
    relation = CATALOGUE.describe(name, templates)
    assert (fill(relation.hypotheses[0], "A", "B"), relation.cues) == (statement, cues)


def test_a_bare_property_id_is_refused():
    with pytest.raises(ExposureError, match="P9999"):
        CATALOGUE.describe("P9999")


def test_braces_in_a_name_stay_text():
    assert fill("{subject} and {object}", "{object}", "{0}") == "{object} and {0}"


def test_a_file_adds_a_relation(tmp_path):
    (file := tmp_path / "mine.yaml").write_text(ENTRY + "}")
    assert Catalogue.load([str(file)], language=ENGLISH).find("twin").cues == ("twinned",)


def test_a_term_list_in_a_file_of_its_own(tmp_path):
    (tmp_path / "drugs.txt").write_text("aspirin|ASA\n\nvitamin B12\nno\n")
    (file := tmp_path / "mine.yaml").write_text("terms: {DRUG: drugs.txt}")
    found = Catalogue.load([str(file)], language=ENGLISH).terms["DRUG"].find("😀 ASA, asa and Vitamin B12")
    assert [(each.start, each.end, each.name) for each in found] == [(2, 5, "aspirin"), (15, 26, "vitamin B12")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENTRY + ", colour: red}", "twin: colour"),
        (ENTRY + ", patterns: ['{subject} ( {object}']}", "bad regular expression"),
        (ENTRY + ", patterns: ['{subject} {deed} {object}']}", "unknown slot"),
        (ENTRY + ", gate: ['(?<=a)b']}", "bad regular expression"),
        (ENTRY + ", patterns: ['{subject} twins']}", "needs {subject} and {object}"),
        (ENTRY + ", subject: TOWN}", "no type TOWN"),
        (ENTRY + ", inverse: nothing}", "its inverse"),
        ("terms: {PERSON: [a]}", "must be a new type"),
        ("terms: {DRUG: missing.txt}", "missing.txt"),
        ("- a list", "must map"),
        ("a: [", "cannot be read"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, message):
    (file := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(ExposureError, match=message):
        Catalogue.load([str(file)], language=ENGLISH)
