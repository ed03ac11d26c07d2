import shutil

import pytest
from helpers import mine, miner_for, triples

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.relation.folder import SHIPPED, Calibration, ModelFolder
from exposure.models.taggers import load_tagger, tagger_revision

pytestmark = pytest.mark.slow

RELATION = "extract.extractors=relation"
LONG = " ".join(f"on day {n} the rain came down," for n in range(80)) + " 😀 so we met Angela Merkel in Paris."


@pytest.mark.parametrize("tagger", ["tagger=fast", *(f"tagger.runtime={each}" for each in ("int8", "onnx", "torch"))])
def test_offsets_after_an_emoji_and_beyond_the_models_length(tagger):
    settings = load_settings([tagger]).tagger
    texts = ["😀😀 We saw Angela Merkel in Paris.", LONG]
    for text, found in zip(texts, load_tagger(settings, tagger_revision(settings)).tag(texts), strict=True):
        assert [text[each.start : each.end] for each in found] == ["Angela Merkel", "Paris"]


def test_a_real_language_model_votes():
    """This model is too small to be right. It shows that prompt, engine and parser fit together."""
    (alone,), (joined,) = (
        mine("Tom Noel was born in Leeds.", f"extract.extractors={each}", "extract.model=transformers")[0]
        for each in ("patterns", "patterns,llm")
    )
    assert alone["score"] / 2 < joined["score"] < alone["score"]


def test_the_relation_model_finds_what_no_pattern_does():
    text = "Tom Noel was born in Bristol. Ada Quill died, poor and forgotten, in Leeds. Was Anne Lee born in Rome?"
    found = [row for row in mine(text, RELATION)[0] if row["score"] >= 0.5]
    assert {(row["subject"], row["relation"], row["object"], *row["extractors"]) for row in found} == {
        ("Tom Noel", "place of birth", "Bristol", "patterns", "relation"),
        ("Ada Quill", "place of death", "Leeds", "relation"),
    }


def test_the_relation_model_mines_a_users_own_relation():
    assert triples("Aspirin is used to treat gout.", RELATION, "relations=medical") == {"aspirin|treats|gout"}


def test_a_model_folder_is_known_by_its_contents(tmp_path):
    copy = shutil.copytree(SHIPPED["masked"], tmp_path / "copy")
    other = ModelFolder.open(shutil.copytree(SHIPPED["masked"], tmp_path / "other"))
    ModelFolder.describe(other.path, other.description.design, Calibration(intercept=-9))
    shipped, copied, changed = ((RELATION, f"extract.relation_model={each}") for each in ("masked", copy, other.path))
    assert miner_for(*shipped).identity() == miner_for(*copied).identity() != miner_for(*changed).identity()
    text = "Ada Quill died, poor and forgotten, in Leeds."
    assert triples(text, *copied) and not triples(text, *changed)
    with pytest.raises(ExposureError, match="does not exist"):
        miner_for(RELATION, f"extract.relation_model={tmp_path / 'missing'}")
