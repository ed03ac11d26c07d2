"""The counts in exposureQA.json, from the file to the report: first with no corpus, then beside our own."""

import json
import re
from pathlib import Path

import pytest
from fake_server import serve
from helpers import write_lines, write_shard

from exposure.errors import ExposureError

pytestmark = pytest.mark.slow

SUPPORTS = dict(
    zip(("Ann Berg", "Bo Lind", "Cy Roth", "Di Wolf", "Ed Kranz", "Fay Horn"), (0, 0, 1, 3, 4, 7), strict=True)
)


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """The model knows the facts that have a support of 3 or more. One fact has no count."""
    facts = {
        name: {"sub": name, "rel": "P19", "obj": "Ulm", "relation_support": count, "lexical_so": 2 * count}
        for name, count in SUPPORTS.items()
    }
    facts["Gus Kemp"] = {"sub": "Gus Kemp", "rel": "P19", "obj": "Ulm"}
    other = {name: fact | {"relation_support": 100} for name, fact in facts.items()}
    file = write_lines(tmp_path_factory.mktemp("given") / "exposureQA.json", [{"amber": facts, "olmo": other}])
    with serve(lambda prompt, key: (200, "Ulm" if re.search("Wolf|Kranz|Horn", prompt) else "Bonn")) as server:
        yield f"items.path={file}", "model=openai", "model.name=m", f"model.base_url={server.url}", "report.min_n=1"


def summary_of(store):
    return json.loads(Path(store.path("report/summary.json")).read_text())


def support_of(store):
    return {row["item_id"]: row["support"] for row in store.read("support").to_pylist()}


def test_the_user_must_choose_among_the_corpora(run, keys, tmp_path):
    with pytest.raises(ExposureError, match=r"amber, olmo; choose .* items\.corpus"):
        run("run", tmp_path / "store", *keys)
    assert not (tmp_path / "store").exists()


def test_given_counts_stratify_alone_and_are_then_compared_with_ours(run, keys, tmp_path):
    store = run("run", tmp_path / "store", *keys, "items.corpus=amber")
    assert support_of(store) == SUPPORTS | {"Gus Kemp": None}
    (model,) = summary_of(store)["models"]
    recall = {each["stratum"]: (each["n"], each["accuracy"]["value"]) for each in model["strata"] if each["n"]}
    assert {"0": (2, 0), "1": (1, None), "2–5": (2, 1), "6–20": (1, None)}.items() <= recall.items()
    run("verify ask score report", store.location, "report.min_n=1")
    assert summary_of(store)["corpus"]["given"] == "amber.relation_support"

    texts = [f"{name} was born in Ulm. Page {page}." for name, count in SUPPORTS.items() for page in range(2 * count)]
    corpus = f"corpus.path={write_shard(tmp_path / 'shard.parquet', texts)}"
    run("run", store.location, *keys, "items.corpus=amber", corpus)
    assert support_of(store) == pytest.approx({name: 2 * count for name, count in SUPPORTS.items()} | {"Gus Kemp": 0})
    compared = {each["given_count"]: each for each in summary_of(store)["given_counts"]}
    assert {name: (each["measure"], each["items"], each["median_ratio"]) for name, each in compared.items()} == {
        "amber.relation_support": ("support", 6, pytest.approx(2)),
        "amber.lexical_so": ("lexical_so", 6, pytest.approx(1)),
    }
