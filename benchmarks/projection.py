"""SQuAD's questions sought in a corpus to which their paragraphs are added, by `count` and by bm25s."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import bm25s
import pyarrow as pa
import pyarrow.parquet as pq
from count_speed import count
from harness import CORES, parser_with_a_corpus, show, write_corpus

from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.items.item import Item
from exposure.language.packs import ENGLISH
from exposure.store.tables import Store

OWN = "squad"


def with_bm25s(texts: Sequence[str], items: Sequence[Item]) -> tuple[list[list[int]], float]:
    """For each question, those of its best 100 documents that hold an answer; and the seconds on one core."""
    started = time.process_time()
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, stopwords="en", show_progress=False), show_progress=False)
    asked = bm25s.tokenize([item.question for item in items], stopwords="en", show_progress=False)
    best, _ = index.retrieve(asked, k=min(100, len(texts)), show_progress=False)
    lower = [text.lower() for text in texts]
    found = [
        [row for row in rows.tolist() if any(answer in lower[row] for answer in answers)]
        for rows, answers in zip(best, ([each.lower() for each in item.answers] for item in items), strict=True)
    ]
    return found, time.process_time() - started


def retrieval(source: list[Path], path: Path, items: Sequence[Item], times: int) -> None:
    paragraphs = {text: row for row, text in enumerate(dict.fromkeys(item.context or "" for item in items))}
    own = {item.item_id: paragraphs[item.context or ""] for item in items}
    texts = [*paragraphs, *(text for file in source for text in pq.read_table(file)["text"].to_pylist())]
    size = sum(len(text.encode()) for text in texts) / 1e6
    found, seconds = with_bm25s(texts, items)
    share = sum(own[item.item_id] in rows[:10] for item, rows in zip(items, found, strict=True)) / len(items)
    show("bm25s", in_first_10=share, mb_per_core_s=size / seconds)
    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as folder:
        work = Path(folder)
        tiny = write_corpus(source, work / "tiny", 5)
        write_corpus(source, work / "base", size)
        pq.write_table(pa.table({"text": list(paragraphs)}), work / "base" / f"{OWN}.parquet")
        start_up, base = count(work / "tiny", path, work), count(work / "base", path, work)
        first = Store(base.store).read("candidates", ["item_id", "shard", "row"], "rank <= 10").to_pylist()
        share = sum(row["shard"] == OWN and row["row"] == own[row["item_id"]] for row in first) / len(items)
        speed = (size - tiny) / (base.seconds - start_up.seconds) / CORES
        show(
            "count",
            in_first_10=share,
            mb_per_core_s=speed,
            seconds=base.seconds,
            start_up=start_up.seconds,
            gb=base.total_gb,
        )
        if times:
            more = write_corpus(source, work / "large", size * times)
            large = count(work / "large", path, work)
            speed = (more - tiny) / (large.seconds - start_up.seconds) / CORES
            show(f"count, {times} times the text", mb_per_core_s=speed, seconds=large.seconds, gb=large.total_gb)


def main() -> None:
    parser = parser_with_a_corpus(__doc__, items="SQuAD's development set")
    parser.add_argument("--times", type=int, default=10, help="how much more text for the last row; 0 skips it")
    arguments = parser.parse_args()
    retrieval(
        arguments.corpus,
        arguments.items,
        read_items(str(arguments.items), Catalogue.load(language=ENGLISH)),
        arguments.times,
    )


if __name__ == "__main__":
    main()
