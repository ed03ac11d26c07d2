import pytest

from exposure.errors import ExposureError
from exposure.stages.verify.training import Mixture, by_corpus

SIZES = {"web": 900, "wiki": 100, "code": 500}


def test_weights_are_shares_of_the_text_read_whatever_their_sum():
    for scale in (1, 0.25, 25):
        mixture = Mixture({}, {"web": 3 * scale, "wiki": scale, "code": 0}, 4)
        assert mixture.epochs_of(SIZES, None) == pytest.approx({"web": 750 / 900, "wiki": 2.5, "code": 0})
        assert mixture.epochs_of(SIZES, tokens=500) == pytest.approx({"web": 1500 / 900, "wiki": 5, "code": 0})


def test_a_weight_for_a_corpus_with_no_text_is_refused():
    with pytest.raises(ExposureError, match="wiki has a weight, but no text"):
        Mixture({}, {"web": 1, "wiki": 1}, 4).epochs_of({"web": 5, "wiki": 0}, None)


def test_a_corpus_is_the_first_folder_of_a_shard():
    assert by_corpus(["web/b/0", "web/a", "web2/a", "web"]) == {
        "web": ["web/a", "web/b/0"],
        "web2": ["web2/a"],
        "(no folder)": ["web"],
    }
