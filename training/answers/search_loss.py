"""Measures what the search for questions loses: `python -m training.answers.search_loss --data DIR`.

labels/loose.csv says, for all that a much looser search finds for some questions of NQ, whether it answers them.
The rows are model-labelled.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from exposure.language.packs import ENGLISH
from exposure.stages.count.projection import find_relevant
from exposure.stages.count.queries import make_queries, terms_of
from training.answers.benchmarks import Benchmarks, Question
from training.answers.labels import table
from training.sources import Sources

CORPUS = "fineweb"
_LOOSEST, _PAGES_AT_ONCE = (0.1, 8.0), 500


def search(
    questions: Mapping[str, Question], pages: Sequence[str], loosely: bool = False
) -> Iterator[tuple[str, int, int, int]]:
    """Yields each question with a page and the place of its answer there.

    The loose search needs half as much of the question, and takes an answer's rarest word for the answer.
    """

    def rarest_word(answer: str) -> list[str]:
        return [each.forms[0].text for each in sorted(terms_of(answer, ENGLISH), key=lambda term: term.frequency)[:1]]

    answers = [
        [*each.answers, *(word for answer in each.answers if loosely for word in rarest_word(answer))]
        for each in questions.values()
    ]
    names, texts = list(questions), [each.text for each in questions.values()]
    queries, _ = make_queries(pa.table({"item_id": names, "question": texts, "answers": answers}), ENGLISH)
    queries = replace(queries, least=_LOOSEST) if loosely else queries
    for first in range(0, len(pages), _PAGES_AT_ONCE):
        batch, words = queries.fold(pa.array(pages[first : first + _PAGES_AT_ONCE]))
        found = find_relevant(queries, words)
        places = np.array([words.start[found.start], words.end[found.end - 1]], np.int64)
        starts, ends = batch.code_points(places) - batch.edges[found.document] - 1
        for item, page, start, end in np.array([found.item, found.document, starts, ends]).T.tolist():
            yield names[item], first + page, start, end


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.answers.search_loss", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of training files, beside corpus/")
    data, rows = parser.parse_args().data, table("loose")
    questions = Benchmarks(data).questions
    read = {row["item"]: questions[row["item"]] for row in rows}
    answering = {(row["item"], int(row["page"])) for row in rows if row["answers"] == "1"}
    found = {each[:2] for each in search(read, Sources(data).pages_of(CORPUS))}
    print(f"{len(read)} questions, {len(rows):,} documents read, {len(answering)} of which answer")
    print(f"the search finds {len(found):,} documents, and {len(answering & found)} of those that answer")


if __name__ == "__main__":
    main()
