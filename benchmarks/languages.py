"""Questions, support and speed in other languages."""

import argparse
import gzip
import json
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from harness import show, write_corpus
from scipy.stats import spearmanr

from exposure.cli import load_settings
from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.language.packs import ENGLISH
from exposure.stages.pipeline import run_stage
from exposure.store.tables import Store

TIMED_MB, XQUAD_QUESTIONS = 400, 1190


def lines_of(file: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def xquad(data: Path, work: Path, code: str) -> None:
    """The limits of a candidate were chosen on the articles with an even number."""
    file, store = data / "items" / "xquad" / f"xquad.{code}.json.gz", str(work / f"xquad-{code}")
    articles = json.loads(gzip.decompress(file.read_bytes()))["data"]
    paragraphs = [(number % 2, each) for number, article in enumerate(articles) for each in article["paragraphs"]]
    own = {asked["id"]: (row, is_odd) for row, (is_odd, each) in enumerate(paragraphs) for asked in each["qas"]}
    others = pq.read_table(data / "corpus" / "languages" / code)["text"].to_pylist()
    pq.write_table(pa.table({"text": [each["context"] for _, each in paragraphs] + others}), f"{store}.parquet")
    settings = load_settings(
        [f"store={store}", f"corpus.path={store}.parquet", f"items.path={file}", f"language={code}"]
    )
    run_stage("count", settings)
    first = (
        Store(store).read("candidates", where="rank <= 10").sort_by([("item_id", "ascending"), ("rank", "ascending")])
    )
    rows = first.to_pylist()
    found = {row["item_id"] for row in rows if row["row"] == own[row["item_id"]][0]}
    held_out = {item_id for item_id, (_, is_odd) in own.items() if is_odd}
    figures = {"in_first_10": len(found) / len(own), "held_out": len(found & held_out) / len(held_out)}
    show(f"XQuAD, {code}", **figures)


def public_facts(data: Path, file: Path) -> None:
    """Writes the facts of BEAR, FewRel and DocRED whose two entities have one Wikidata id each."""
    ids: dict[str, list[str]] = {}
    for row in lines_of(data / "wikidata" / "aliases_en.jsonl.gz"):
        ids.setdefault(row["label"], []).append(row["id"])
    catalogue = Catalogue.load(language=ENGLISH)
    triples = {
        (each.subject, each.relation, each.object) for each in read_items(str(data / "items" / "bear"), catalogue)
    }
    triples |= {
        (row["subject"], row["relation"], row["object"]) for row in lines_of(data / "train" / "fewrel.jsonl.gz")
    }
    for row in lines_of(data / "train" / "docred.jsonl.gz"):
        names = [max(entity["names"], key=len) for entity in row["entities"]]
        triples |= {
            (names[each["subject_entity"]], each["property"], names[each["object_entity"]]) for each in row["triples"]
        }
    rows = [
        {"subject": subject, "relation": relation, "object": object_, "subject_id": one[0], "object_id": other[0]}
        for subject, relation, object_ in sorted(triples, key=str)
        for one, other in [(ids.get(subject or "", []), ids.get(object_ or "", []))]
        if catalogue.find(relation or "") and len(one) == len(other) == 1 and one != other
    ]
    pq.write_table(pa.Table.from_pylist(rows), file)


def parallel(data: Path, work: Path, code: str, facts: Path) -> None:
    translated = data / "corpus" / "parallel" / code
    english = pq.read_table(data / "corpus" / "fineweb-edu-5k")
    store = work / f"parallel-{code}"
    pq.write_table(english.filter(pc.is_in(english["id"], pq.read_table(translated)["id"])), f"{store}.parquet")
    keys = [f"store={store}", f"corpus.path={store}.parquet", f"items.path={facts}", "verify.error_rates=none"]
    keys += [f"other_languages.{code}.corpus={translated}"]
    keys += [f"other_languages.{code}.aliases={data}/wikidata/aliases_{code}.jsonl.gz"]
    for stage in ("count", "verify"):
        run_stage(stage, load_settings([*keys, f"items.aliases={data}/wikidata/aliases_en.jsonl.gz"]))
    one, other = (Store(str(each)).read("support").to_pandas() for each in (store, store / "languages" / code))
    both = one.merge(other, on="item_id").dropna(subset=["support_x", "support_y"])
    met = both[(both["lexical_so_x"] > 0) | (both["lexical_so_y"] > 0)]
    for name, rows in (("all facts", both), ("facts whose names meet", met)):
        figures = {each: spearmanr(rows[f"{each}_x"], rows[f"{each}_y"])[0] for each in ("support", "lexical_so")}
        show(f"parallel, {code}, {name}", facts=len(rows), **figures)


def speed(work: Path, code: str, corpus: Path, *keys: str) -> float:
    """The MB a second of `count`, less the time that it takes on 1 MB. Spark is running already."""
    found = []
    for megabytes in (1, TIMED_MB):
        folder = Path(tempfile.mkdtemp(dir=work))
        size = write_corpus(sorted(corpus.glob("*.parquet")), folder / "corpus", megabytes)
        # One shard is made of each copy, and a real corpus has far larger ones.
        pq.write_table(pq.read_table(folder / "corpus"), folder / "all.parquet", 1024, compression="zstd")
        settings = load_settings(
            [f"language={code}", f"store={folder}/store", f"corpus.path={folder}/all.parquet", *keys]
        )
        started = time.perf_counter()
        run_stage("count", settings)
        found.append((size, time.perf_counter() - started))
    return (found[1][0] - found[0][0]) / (found[1][1] - found[0][1])


def speeds(data: Path, work: Path) -> None:
    bear, english = f"items.path={data}/items/bear", data / "corpus" / "fineweb-edu-5k"
    squad = read_items(str(data / "items" / "squad-dev-v1.1.json"), Catalogue.load(language=ENGLISH))
    rows = [
        {"id": each.item_id, "question": each.question, "answers": each.answers}
        for each in random.Random(0).sample(squad, XQUAD_QUESTIONS)
    ]
    pq.write_table(pa.Table.from_pylist(rows), work / "squad.parquet")
    speed(work, "en", english, bear)  # This warms up the JVM.
    facts, questions = speed(work, "en", english, bear), speed(work, "en", english, f"items.path={work}/squad.parquet")
    show("speed, en", facts=facts, questions=questions)
    for code in ("de", "es", "fr", "zh"):
        corpus, asked = data / "corpus" / "languages" / code, data / "items" / "xquad" / f"xquad.{code}.json.gz"
        # Wikidata's German file has too few names, so German is searched for the English ones.
        names = "items.language=de" if code == "de" else f"items.aliases={data}/wikidata/aliases_{code}.jsonl.gz"
        figures = {"facts": speed(work, code, corpus, bear, names) / facts}
        figures |= {"questions": speed(work, code, corpus, f"items.path={asked}") / questions} if asked.exists() else {}
        show(f"speed against English, {code}", **figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds corpus/, items/, train/ and wikidata/")
    parser.add_argument("parts", nargs="*", default=["xquad", "parallel", "speed"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        data, work = arguments.data, Path(folder)
        for code in ("de", "es", "zh") if "xquad" in arguments.parts else ():
            xquad(data, work, code)
        if "parallel" in arguments.parts:
            public_facts(data, work / "facts.parquet")
            for code in ("es", "fr"):
                parallel(data, work, code, work / "facts.parquet")
        if "speed" in arguments.parts:
            speeds(data, work)


if __name__ == "__main__":
    main()
