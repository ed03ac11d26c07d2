"""Whether one very long document takes time in proportion to its length. Prints seconds of CPU for each MB."""

import re
import time
from collections import Counter
from collections.abc import Callable

import pyarrow as pa
import pyarrow.parquet as pq
from harness import parser_with_a_corpus

from exposure.corpus.shards import Documents
from exposure.facts.catalogue import Catalogue
from exposure.items.files import read_items
from exposure.language.packs import ENGLISH
from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.plan import make_plan
from exposure.stages.count.projection import Projection
from exposure.stages.count.queries import make_queries
from exposure.stages.extract.gate import Gate
from exposure.store.schemas import SCHEMAS


def main() -> None:
    parser = parser_with_a_corpus(__doc__, items=None)
    parser.add_argument("--facts", required=True)
    parser.add_argument("--questions", required=True)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[5, 50])
    arguments, catalogue = parser.parse_args(), Catalogue.load(language=ENGLISH)
    facts, questions = (
        pa.Table.from_pylist([vars(item) for item in read_items(path, catalogue)], SCHEMAS["items"])
        for path in (arguments.facts, arguments.questions)
    )
    plan, queries, gate = make_plan(facts, catalogue)[0], make_queries(questions, ENGLISH)[0], Gate(catalogue)
    readers: dict[str, Callable[[Documents], object]] = {
        "facts": lambda documents: CoOccurrences(plan, 1200, 32, 0).add(documents),
        "questions": lambda documents: Projection(queries, 10, 42, 0).add(documents),
        "gate": lambda documents: list(gate.sentences(documents.texts, Counter())),
    }
    prose = "\n".join(pq.read_table(arguments.corpus, columns=["text"])["text"].to_pylist())
    for shape, signs in (("prose", "\0"), ("one line", "\n"), ("no sentence breaks", "[\n.!?]")):
        for name, read in readers.items():
            costs = []
            for size in (0.1, *arguments.megabytes):
                text = re.sub(signs, " ", prose[: int(size * 1e6)])
                started = time.process_time()
                read(Documents("shard", 0, pa.array([text], pa.large_string()), None, None))
                costs.append(f"{(time.process_time() - started) / size:.2f} at {size:g} MB")
            print(f"{shape}, {name}: {', '.join(costs[1:])}", flush=True)


if __name__ == "__main__":
    main()
