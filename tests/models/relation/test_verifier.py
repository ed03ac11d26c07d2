import shutil

import pytest
from helpers import CATALOGUE, claim

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.models.relation.folder import SHIPPED, Calibration, ModelFolder
from exposure.models.verifiers.claim import Claim, Mention
from exposure.models.verifiers.panel import Panel
from exposure.models.verifiers.relation import RelationVerifier, query_of


def panel(*overrides):
    return Panel.resolve(load_settings(["verify.verifiers=relation", *overrides]).verify)


@pytest.mark.slow
def test_the_model_alone_decides():
    texts = {
        "Chinua Achebe wrote five novels. Achebe was born in Ogidi.": True,
        # The rules of the other verifiers reject any sentence that ends in a question mark.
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
    query = query_of(Claim(mentions[0], CATALOGUE.describe("P19"), mentions[1], passage))
    assert query.passage == "Quill wrote. In Leeds, Quill was born. Ada Quillon was not."
    assert (query.subject, query.object) == ((23, 28), (16, 21))


def test_the_identity_follows_the_model_and_not_its_path(tmp_path):
    copy = shutil.copytree(SHIPPED, tmp_path / "copy")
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
def test_a_sequel_is_rejected_before_the_model_sees_it():
    text = "Much was said about Glass Heron. Glass Heron 2 is a film directed by Ida Brandt."
    with panel().open() as judge:
        assert judge([claim("Glass Heron", "P57", "Ida Brandt", text)]) == [(0, "namesake")]
