import json
import re
import tarfile
from collections import Counter
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.cli import load_settings
from exposure.corpus.shards import Documents
from exposure.facts.catalogue import Catalogue
from exposure.items.finder import ItemFinder
from exposure.language.packs import ENGLISH, language_of
from exposure.models.verifiers.claim import Claim
from exposure.settings import CorpusSettings
from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.plan import make_plan
from exposure.stages.extract.miner import Miner
from exposure.store.migration import MigratingStore
from exposure.store.schemas import SCHEMAS

CATALOGUE = Catalogue.load(language=ENGLISH)
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE_MODEL = "distilbert/distilgpt2"
RESULTS = [
    "mentions",
    "facts",
    "items",
    "counts",
    "candidates",
    "evidence",
    "support",
    "rivals",
    "questions",
    "answers",
    "scores",
]
ON_CPU = ["model=transformers", "verify.verifiers=[relation]", "verify.questions=reader", "score.judge=trained"]
# Tests start many short jobs, which the JVM's optimising compiler and Spark's generated code only slow down.
JAVA_OPTIONS = (
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Dspark.sql.shuffle.partitions=2 "
    "-Dspark.sql.codegen.wholeStage=false -Dspark.sql.codegen.factoryMode=NO_CODEGEN"
)
QUICK_JVM = f"spark.conf.spark.driver.extraJavaOptions={JAVA_OPTIONS}"


def fact(subject, relation, object_, **more):
    row = {"subject": subject, "relation": relation, "object": object_}
    defaults = {"subject_aliases": [], "object_aliases": [], "templates": []}
    return {"item_id": f"{subject}/{relation}/{object_}"} | row | defaults | more


def finder_of(items):
    table = pa.Table.from_pylist(items, SCHEMAS["items"])
    return ItemFinder(lambda columns: table.select(columns).to_pylist(), CATALOGUE)


def finder_of_ids(*item_ids):
    return finder_of([fact(f"Land {each}", "capital", "Lima", item_id=each, answers=["Lima"]) for each in item_ids])


@cache
def catalogue_in(language):
    return CATALOGUE if language == "en" else Catalogue.load(language=language_of(language))


def plan_for(facts, language="en"):
    return make_plan(pa.Table.from_pylist(facts, SCHEMAS["items"]), catalogue_in(language))


def corpus_at(path, **changes):
    defaults = {"first_shards": None, "shards": [], "text_column": "text", "role": "proxy", "skip_damaged": False}
    return CorpusSettings(path=str(path), **defaults | changes)


def documents_of(texts, first_row=0):
    return Documents("shard", first_row, pa.array(texts, pa.large_string()), None, None)


def count(facts, texts, window=1200, size=32, language="en"):
    """The counts by item id, and the kept passages."""
    counter = CoOccurrences(plan_for(facts, language)[0], window, size, 0)
    counter.add(documents_of(texts))
    counts = {row["item_id"]: (row["lexical_so"], row["lexical_sro"]) for row in counter.counts().to_pylist()}
    passages = [row for table in counter.passages() for row in table.to_pylist()]
    return {name: each for name, each in counts.items() if each[0]}, passages


def claim(subject, relation, object_, text):
    item = fact(subject, relation, object_)
    (passage,) = count([item], [text])[1]
    return Claim.of(item | passage, CATALOGUE)


@cache
def miner_for(*overrides):
    settings = load_settings(["tagger=fast", *overrides])
    return Miner.resolve(settings, Catalogue.load(settings.relations, language=ENGLISH))


@cache
def _gate_for(*overrides):
    return miner_for(*overrides).gate()


def mine(text, *overrides):
    """The statements of one document, and the tally."""
    miner, tally = miner_for(*overrides), Counter()
    with miner.open() as read:
        mined = read(list(_gate_for(*overrides).sentences(pa.array([text], pa.large_string()), tally)), None)
    return [row for each in mined for row in each.statements], sum((each.dropped for each in mined), tally)


def triples(text, *overrides):
    found = mine(text, *overrides)[0]
    return {f"{row['subject']}|{row['relation']}|{row['object']}" for row in found if row["score"] >= 0.5}


def write_shard(file, texts, rows_per_group=1000, **columns):
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"text": pa.array(texts, pa.string()), **columns}), file, rows_per_group)
    return file


def write_lines(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def assert_one_clear_line(stderr, *words):
    last = stderr.strip().splitlines()[-1]
    assert last.startswith("error: ") and all(word in last for word in words), stderr
    assert not re.search(r"Traceback|\tat \w", stderr), stderr


def tables_of(store, names=RESULTS):
    """Rows in a fixed order, without the columns that record how the work was cut up."""
    tables = {name: store.read(name) for name in names}
    tables = {
        name: table.select([each for each in table.column_names if each not in ("kept_below", "item_set")])
        for name, table in tables.items()
    }
    return {name: sorted(table.to_pylist(), key=repr) for name, table in tables.items()}


def unpacked(name, folder, monkeypatch):
    """One of the stored studies in tests/store, as `study` in the working directory."""
    with tarfile.open(Path(__file__).parent / "store" / name) as archive:
        archive.extractall(folder, filter="data")
    monkeypatch.chdir(folder)
    return MigratingStore("study")


def mark_as_format_2(store):
    """Makes the next command migrate the store."""
    store.open("choices").alter.set_table_properties({"exposure.format": "2"}, raise_if_not_exists=False)


def write_rows(file, rows):
    """As parquet, or else as JSON Lines with the null fields left out."""
    if file.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), file)
    else:
        rows = ({name: value for name, value in row.items() if value is not None} for row in rows)
        file.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    return file


def known(keys):
    """Stands in for `ScanIdentities`, which needs a corpus."""
    return SimpleNamespace(keys=keys, explain=lambda leaving: "they changed", note=lambda: None)
