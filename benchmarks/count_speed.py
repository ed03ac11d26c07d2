"""The speed and memory of `exposure count`, beside a bare automaton."""

import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from ahocorasick_rs import AhoCorasick
from harness import CORES, parser_with_a_corpus, run_exposure, show, write_corpus

from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.items.item import Item
from exposure.language.packs import ENGLISH
from exposure.store.tables import Store


class Run(NamedTuple):
    seconds: float
    worker_gb: float
    total_gb: float
    most_candidates: int
    kept_passages: int
    store: str


def write_many_facts(items: list[Item], source: list[Path], file: Path, count: int) -> None:
    """The real facts, and invented ones that take a real relation and object.

    Their subjects are every pair of capitalised words in the corpus, so that they do occur, and then
    new pairs of those words.
    """
    texts = (text for shard in source for text in pq.read_table(shard, columns=["text"])["text"].to_pylist())
    pairs = sorted({pair for text in texts for pair in re.findall(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b", text or "")})
    words = sorted({word for pair in pairs for word in pair.split()})
    chance = random.Random(0)
    rows = {item.item_id: (item.subject, item.subject_aliases, item) for item in items}
    while len(rows) < count:
        subject = pairs.pop() if pairs else " ".join(chance.sample(words, 2))
        rows[subject] = subject, [], chance.choice(items)
    table = [
        {"id": item_id, "subject": subject, "subject_aliases": aliases, "relation": like.relation}
        | {"object": like.object, "templates": like.templates}
        for item_id, (subject, aliases, like) in rows.items()
    ]
    pq.write_table(pa.Table.from_pylist(table), file)


def bare_share(names: list[str], files: list[Path], share: int) -> float:
    automaton = AhoCorasick(names)
    started = time.perf_counter()
    for file in files:
        parquet = pq.ParquetFile(file)
        for group in range(share, parquet.num_row_groups, CORES):
            for text in parquet.read_row_group(group, ["text"], use_threads=False)["text"].to_pylist():
                automaton.find_matches_as_indexes(text, overlapping=True)
    return time.perf_counter() - started


def bare_loop(names: list[str], corpus: Path) -> float:
    """Seconds to decode the parquet and run the automaton on all cores, with nothing done about the hits."""
    files = sorted(corpus.iterdir())
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        return sum(pool.map(bare_share, [names] * CORES, [files] * CORES, range(CORES))) / CORES


def count(corpus: Path, items: Path, work: Path) -> Run:
    """The whole command, on a new store."""
    store = tempfile.mkdtemp(dir=work)
    cost = run_exposure("count", f"corpus.path={corpus}", f"items.path={items}", f"store={store}")
    most = pc.max(Store(store).read("candidates", ["rank"])["rank"]).as_py() or 0
    return Run(cost.seconds, cost.worker_gb, cost.total_gb, most, Store(store).count("shard_candidates"), store)


def main() -> None:
    parser = parser_with_a_corpus(__doc__)
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--facts", type=int, default=1_000_000, help="how many for the second row; 0 skips it")
    parser.add_argument("--times", type=int, default=10, help="how much more text for the third row; 0 skips it")
    arguments = parser.parse_args()
    source, items = arguments.corpus, read_items(str(arguments.items), Catalogue.load(language=ENGLISH))
    names = {
        name for item in items for name in (item.subject, item.object, *item.subject_aliases, *item.object_aliases)
    }

    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        work = Path(folder)
        sizes = {
            "tiny": write_corpus(source, work / "tiny", 5),
            "base": write_corpus(source, work / "base", arguments.megabytes),
        }
        bare = sizes["base"] / bare_loop(sorted(filter(None, names)), work / "base")
        show("bare loop", cores=CORES, mb=sizes["base"], mb_per_s=bare)

        def measure(row: str, corpus: str, facts: Path, start_up: Run) -> None:
            run = count(work / corpus, facts, work)
            speed = (sizes[corpus] - sizes["tiny"]) / (run.seconds - start_up.seconds)
            figures = {name: value for name, value in run._asdict().items() if name != "store"}
            show(row, **figures, start_up=start_up.seconds, mb=sizes[corpus], mb_per_s=speed, of_bare=speed / bare)

        start_up = count(work / "tiny", arguments.items, work)
        measure(f"{len(items):,} facts", "base", arguments.items, start_up)
        if arguments.facts:
            write_many_facts(items, source, many := work / "many.parquet", arguments.facts)
            measure(f"{arguments.facts:,} facts", "base", many, count(work / "tiny", many, work))
        if arguments.times:
            sizes["large"] = write_corpus(source, work / "large", sizes["base"] * arguments.times)
            measure(f"{arguments.times} times the text", "large", arguments.items, start_up)


if __name__ == "__main__":
    main()
