import pytest
from helpers import write_lines, write_shard

from exposure.stages.verify import documents, evidence

pytestmark = pytest.mark.slow

FACTS = [
    {"id": "frequent", "subject": "Zorvas", "relation": "P19", "object": "Ulmery"},
    {"id": "rare", "subject": "Quill", "relation": "P19", "object": "Brenwick"},
]
ESTIMATED = ("distinct_lexical_so", "distinct_lexical_sro", "distinct_subject_frequency", "sites")


def test_a_sample_of_texts_keeps_counts_exact_and_estimates_the_rest(run, tmp_path, monkeypatch, capsys):
    """A third of the frequent fact's texts have four copies each."""
    texts = [
        f"Zorvas {'was born in' if n % 2 else 'saw'} Ulmery, {'Brenwick ' * (n % 4 == 0)}{n}." for n in range(3000)
    ]
    texts += texts[::3] * 3 + ["Quill was born in Brenwick.", "Quill, Ulmery"] * 2
    corpus = write_shard(
        tmp_path / "corpus.parquet", texts, url=[f"https://{n % 500}.example" for n in range(len(texts))]
    )
    keys = (
        f"corpus.path={corpus}",
        f"items.path={write_lines(tmp_path / 'facts.jsonl', FACTS)}",
    )
    monkeypatch.setattr(evidence, "MOST_EXACT_HITS", 100)
    monkeypatch.setattr(documents, "_OF_A_NAME", 600)
    monkeypatch.setattr(documents, "_OF_A_BAND", 600)

    def tables(stages, *more):
        store = run(stages, tmp_path / "store", *keys, *more)
        support, rivals = (
            {row["item_id"]: row for row in store.read(name).to_pylist()} for name in ("support", "rivals")
        )
        return support, rivals, sorted(store.read("evidence")["copies"].to_pylist())

    sampled, sampled_rivals, copies = tables("count verify")
    assert "are estimates" in capsys.readouterr().err
    exact, rivals, exact_copies = tables("verify", "verify.exact=true")
    assert "are estimates" not in capsys.readouterr().err
    assert [exact["frequent"][name] for name in ESTIMATED] == [3000, 1500, 3000, 500]
    for name in ("lexical_so", "lexical_sro", "subject_frequency", "object_frequency", "support", "support_high"):
        assert sampled["frequent"][name] == exact["frequent"][name]
    for name in ESTIMATED:
        assert sampled["frequent"][name] == pytest.approx(exact["frequent"][name], rel=0.15)
        assert sampled["rare"][name] == exact["rare"][name]
    assert sampled["frequent"]["distinct_lexical_so"] != 3000 and copies == exact_copies
    assert sampled_rivals["rare"] == rivals["rare"] and rivals["frequent"]["documents"] == 1500
    assert sampled_rivals["frequent"]["documents"] == pytest.approx(1500, rel=0.25)
