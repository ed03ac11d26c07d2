import pytest
from helpers import mine

from exposure.cli import load_settings
from exposure.models.taggers import load_tagger, tagger_revision

pytestmark = pytest.mark.slow

LONG = " ".join(f"on day {n} the rain came down," for n in range(80)) + " 😀 so we met Angela Merkel in Paris."


@pytest.mark.parametrize("tagger", ["tagger=fast", *(f"tagger.runtime={each}" for each in ("int8", "onnx", "torch"))])
def test_offsets_after_an_emoji_and_beyond_the_models_length(tagger):
    settings = load_settings([tagger]).tagger
    texts = ["😀😀 We saw Angela Merkel in Paris.", LONG]
    for text, found in zip(texts, load_tagger(settings, tagger_revision(settings)).tag(texts), strict=True):
        assert [text[each.start : each.end] for each in found] == ["Angela Merkel", "Paris"]


def test_nli_finds_what_no_pattern_does_and_votes_join():
    text = "Tom Noel was born in Leeds. Ada Lovelace's birth took place in London. Was Anne Lee born in Rome?"
    found = {row["subject"]: row for row in mine(text, "extract.extractors=patterns,nli")[0]}
    assert {name: row["extractors"] for name, row in found.items()} == {
        "Tom Noel": ["nli", "patterns"],
        "Ada Lovelace": ["nli"],
    }
    assert found["Tom Noel"]["score"] > 0.5 > found["Ada Lovelace"]["score"] > 0.2


def test_a_real_language_model_votes():
    """This model is too small to be right. It shows that prompt, engine and parser fit together."""
    (alone,), (joined,) = (
        mine("Tom Noel was born in Leeds.", f"extract.extractors={each}", "extract.model=transformers")[0]
        for each in ("patterns", "patterns,llm")
    )
    assert alone["score"] / 2 < joined["score"] < alone["score"]
