"""grep: counts any strings or patterns in one pass over the corpus, with examples. It needs no store and no items."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypedDict

import fsspec
import numpy as np
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.tasks import meter
from exposure.commands.documents.source import source_of, up_to_the_crop
from exposure.commands.grep.strings import Searcher, searcher_for
from exposure.corpus.shards import Documents
from exposure.errors import ExposureError, first_line
from exposure.identity import key
from exposure.items.readers import lines_of
from exposure.language.packs import language_of
from exposure.own_files import write_new
from exposure.progress import say
from exposure.settings import Settings
from exposure.sheets import as_csv
from exposure.store.study import Study

_CONTEXT, _LONGEST_MATCH = 80, 400
_MOST_SHOWN = 50
_TEXT, _INT = pa.string(), pa.int64()
_EXAMPLE = pa.struct({"draw": _INT, "shard": _TEXT, "row": _INT, "doc_id": _TEXT, "passage": _TEXT})
_FOUND = pa.schema({"string": _INT, "documents": _INT, "occurrences": _INT, "examples": pa.list_(_EXAMPLE)})


class Example(TypedDict):
    draw: int
    shard: str
    row: int
    doc_id: str
    passage: str


class Found(TypedDict):
    string: str
    documents: int
    occurrences: int
    examples: list[Example]


def grep(settings: Settings, operands: Sequence[str] = ()) -> list[Found]:
    """Prints and returns the counts of the strings in `operands`, `grep.strings` and `grep.file`."""
    options = settings.grep
    strings = list(dict.fromkeys([*operands, *options.strings, *(_read_lines(options.file) if options.file else ())]))
    if not strings or "" in strings:
        raise ExposureError(
            "grep needs text to search for: exposure grep STRING..., or grep.file with one on each line"
        )
    if "corpus.group_by" in settings.typed and settings.corpus.group_by:
        raise ExposureError("grep does not count by corpus.group_by; leave it out, or choose a group with corpus.where")
    if "count.window" in settings.typed:
        say("grep: count.window plays no part, since each string is counted alone")
    searcher = searcher_for(strings, options.match, options.ignore_case, language_of(settings.language))
    source = source_of(Study(settings))
    if options.to:
        _require_new_file(options.to)
    with tempfile.TemporaryDirectory(prefix="exposure-") as folder:
        study = Study(settings.model_copy(update={"store": folder}), is_temporary=True)
        with study.exclusive():
            spark = study.spark
            shards = scan.checked(spark, source.shards, source.corpus)
            visit = partial(_visit, spark.sparkContext.broadcast(searcher), len(strings), settings)
            with (
                meter(spark, "grep", scan.megabytes(shards), "MB") as done,
                scan.scan(spark, shards, visit, {"found": _FOUND}, done) as frames,
            ):
                examples = F.slice(F.sort_array(F.flatten(F.collect_list("examples"))), 1, options.examples)
                sums = frames["found"].groupBy("string").agg(F.sum("documents"), F.sum("occurrences"), examples)
                rows = {row[0]: row[1:] for row in sums.collect()}
                tally = sum(map(Counter, scan.collect_tallies(frames["tally"], shards).values()), Counter[str]())
    results = []
    for number, string in enumerate(strings):
        documents, occurrences, shown = rows.get(number, (0, 0, []))
        own = [each.asDict() for each in shown]
        results.append(Found(string=string, documents=documents, occurrences=occurrences, examples=own))
    try:
        if options.to:
            _write(options.to, results, options.examples)
    except ExposureError:
        # The pass may have taken hours, so its results are not lost with the file.
        _show(results, is_saved=False)
        raise
    _show(results, is_saved=bool(options.to))
    damaged = f", without {tally['skipped_files']:,} damaged files" if tally["skipped_files"] else ""
    found = sum(bool(each["documents"]) for each in results)
    say(f"grep: {found:,} of {len(results):,} occur in the {tally['documents']:,} documents searched{damaged}")
    return results


def _visit(
    shared: Broadcast[Searcher], strings: int, settings: Settings, batches: Iterator[Documents], _: object
) -> scan.Found:
    """The examples are the documents with the smallest draws, so they are a random sample however tasks are cut."""
    options, seed = settings.grep, settings.seed
    searcher, (documents_with, occurrences) = shared.value, np.zeros((2, strings), np.int64)
    examples: dict[int, list[Example]] = defaultdict(list)
    # A document becomes an example of a string only if its draw is below that string's bar.
    bar = np.full(strings, np.iinfo(np.int64).max if options.examples else -1)
    for documents in up_to_the_crop(batches, settings):
        found = searcher.find(documents.texts)
        np.add.at(documents_with, found.string, 1)
        np.add.at(occurrences, found.string, found.occurrences)
        if not len(found.string):
            continue
        doc_ids, first = documents.doc_ids(), documents.first_row
        draws = np.array([key(f"{seed} {documents.shard} {first + n}") for n in range(len(doc_ids))])
        low = np.flatnonzero(draws[found.document] < bar[found.string])
        low = low[np.argsort(draws[found.document[low]])]
        for string, document in zip(found.string[low].tolist(), found.document[low].tolist(), strict=True):
            if (draw := int(draws[document])) < bar[string]:
                text = documents.texts.slice(document, 1)
                passage = _passage(text[0].as_py(), *searcher.first_span(string, text))
                own = examples[string]
                row, doc_id = first + document, doc_ids[document]
                own.append(Example(draw=draw, shard=documents.shard, row=row, doc_id=doc_id, passage=passage))
                own[:] = sorted(own, key=lambda each: each["draw"])[: options.examples]
                if len(own) == options.examples:
                    bar[string] = own[-1]["draw"]
    seen = np.flatnonzero(documents_with)
    columns = [seen, documents_with[seen], occurrences[seen], [examples[string] for string in seen.tolist()]]
    yield "found", pa.table(columns, schema=_FOUND)


def _passage(text: str, start: int, end: int) -> str:
    match = text[start:end] if end - start <= _LONGEST_MATCH else f"{text[start : start + _LONGEST_MATCH]}…"
    return " ".join(f"{text[max(start - _CONTEXT, 0) : start]}«{match}»{text[end : end + _CONTEXT]}".split())


def _read_lines(path: str) -> list[str]:
    try:
        with fsspec.open(path, "rb", expand=False) as file:
            return [line.strip() for line in lines_of(path, file) if line.strip()]
    except (ImportError, ValueError, OSError) as error:
        raise ExposureError(f"grep.file {path} cannot be read: {first_line(error)}") from error


def _require_new_file(location: str) -> None:
    filesystem, path = fsspec.core.url_to_fs(location)
    if filesystem.exists(path):
        raise ExposureError(f"grep.to {location} exists already; name a new file")
    filesystem.makedirs(path.rpartition("/")[0], exist_ok=True)


def _write(location: str, results: Sequence[Found], examples: int) -> None:
    columns = ["string", "documents", "occurrences"]
    columns += [f"{name}_{number}" for number in range(1, examples + 1) for name in ("doc_id", "passage")]
    rows = []
    for each in results:
        cells = [cell for example in each["examples"] for cell in (example["doc_id"], example["passage"])]
        rows.append(dict(zip(columns, [each["string"], each["documents"], each["occurrences"], *cells], strict=False)))
    try:
        write_new(location, as_csv(columns, rows))
    except OSError as error:
        raise ExposureError(f"grep.to {location} cannot be written: {first_line(error)}") from error
    say(f"grep: the counts and examples are in {location}")


def _show(results: Sequence[Found], is_saved: bool) -> None:
    is_shortened = is_saved and len(results) > _MOST_SHOWN
    for each in sorted(results, key=lambda each: -each["documents"])[:_MOST_SHOWN] if is_shortened else results:
        print(_printable(f"{each['string']}: {each['documents']:,} documents, {each['occurrences']:,} occurrences"))
        for example in each["examples"]:
            print(_printable(f"  {example['doc_id']}: {example['passage']}"))
    if is_shortened:
        print(f"These are the {_MOST_SHOWN} most frequent of {len(results):,}.")


def _printable(line: str) -> str:
    """A web page may hold escape codes, which a terminal would obey."""
    return line.translate(dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "))
