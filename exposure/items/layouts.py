"""The layouts that items come in: our plain ones, and those of published benchmarks."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from fsspec import AbstractFileSystem

from exposure.errors import ExposureError
from exposure.items.date_cells import answers_with_dates, object_of, period_of, with_dates
from exposure.items.item import Item
from exposure.items.limits import check_item
from exposure.items.readers import File, check_size
from exposure.items.rows import ColumnCheck, Row, column_name, plain_name
from exposure.progress import say

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_BEAR_METADATA, _LAMA_METADATA = "metadata_relations.json", "relations.jsonl"
_HIDDEN_ANSWER = "<unk>"

_OF_A_FACT = (
    *("id", "subject", "relation", "object", "question", "answers", "subject_aliases", "object_aliases"),
    *("context", "templates", "subject_popularity", "object_popularity", "subject_id", "object_id", "options"),
    "valid_from",
)
_OF_A_QUESTION = ("id", "_id", "question_id", "questionid", "question", "answers", "answer", "context", "options")
_COUNTS_OF_EXPOSUREQA = ("relation_support", "lexical_sro", "lexical_so")


class RelationMetadata(NamedTuple):
    """What BEAR and LAMA keep about a relation, in a file beside its facts."""

    templates: Sequence[str] = ()
    answer_space: Sequence[str] | None = None


@dataclass(frozen=True)
class Source:
    """What a layout may need to know beside its rows."""

    file: File
    is_alone: bool
    """Whether this is the only file, so that row numbers can serve as ids."""
    corpus: str | None
    columns: ColumnCheck
    relations: Callable[[AbstractFileSystem, str], Mapping[str, RelationMetadata]]
    """`_relations_in`, behind a cache that all the files share."""

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.file.name)[0]


def read_layouts(files: Sequence[File], path: str, corpus: str | None) -> Iterator[Item]:
    """Yields the items of the files that were found at `path`. The first row of each file tells its layout."""
    # BEAR and LAMA name their files of facts P19.jsonl and so on, and keep the relations' templates beside them.
    if any(file.name[1:].partition(".")[0].isdigit() for file in files):
        files = [file for file in files if file.name not in (_BEAR_METADATA, _LAMA_METADATA)]
    check_size(files, list(_LAYOUTS), path)
    columns, relations = ColumnCheck(), cache(_relations_in)
    for file in files:
        rows = file.rows(list(_LAYOUTS))
        if first := next(rows, None):
            source = Source(file, len(files) == 1, corpus and column_name(corpus), columns, relations)
            yield from _layout_of(first)(chain([first], rows), source)


def _layout_of(row: Row) -> Callable[[Iterable[Row], Source], Iterator[Item]]:
    if _is_exposureqa(row):
        return _exposureqa
    for columns, layout in _LAYOUTS.items():
        if columns <= row.values.keys():
            return layout
    raise row.error(
        f"found the fields {', '.join(list(row.values)[:20])}; "
        "facts need subject, relation and object, and questions need question and answers"
    )


def _plain_facts(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    """A row with a question and no part of a fact is a plain question, so that one file can hold both."""
    for number, row in enumerate(rows):
        if not any(map(row.optional, ("subject", "relation", "object"))) and row.optional("question"):
            yield _question(row, f"{source.stem}-{number}-0")
            continue
        source.columns.check(row, _OF_A_FACT)
        yield Item(
            row.optional("id") or "",
            plain_name(row.required("subject")),
            row.required("relation"),
            plain_name(object_of(row, "object")),
            row.optional("question"),
            answers_with_dates(row, row.texts("answers")),
            row.texts("subject_aliases"),
            with_dates(row.texts("object_aliases")),
            context=row.optional("context"),
            templates=row.texts("templates"),
            subject_popularity=row.number("subject_popularity"),
            object_popularity=row.number("object_popularity"),
            subject_id=row.optional("subject_id"),
            object_id=row.optional("object_id"),
            options=_options_of(row),
            valid_from=period_of(row, "valid_from"),
        )


def _options_of(row: Row) -> list[str] | None:
    """Returns None if the row has no options. A cell that is no readable list is kept whole, as one option."""
    if (cell := row.values.get("options")) is None:
        return None
    try:
        options = row.texts("options")
    except ExposureError:
        return [ascii(cell)]
    # One option is no choice, so these signs must be separators. A comma may still be part of a name.
    if isinstance(cell, str) and options == [cell.strip()]:
        options = re.split(r"[;\r\n]", cell)
    return list(dict.fromkeys(with_dates([*filter(None, map(plain_name, options))]))) or None


def _popqa(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    for row in rows:
        source.columns.check(row, ("s_aliases", "o_aliases"), has_others=True)
        yield Item(
            row.optional("id") or "",
            row.required("subj"),
            row.required("prop"),
            object_of(row, "obj"),
            row.optional("question"),
            row.texts("possible_answers"),
            row.texts("s_aliases"),
            row.texts("o_aliases"),
            subject_popularity=row.number("s_pop"),
            object_popularity=row.number("o_pop"),
            # PopQA's subj_id and obj_id are numbers of its own, and not Wikidata's.
            subject_id=row.optional("s_uri"),
            object_id=row.optional("o_uri"),
            is_from_a_benchmark=True,
            options=_options_of(row),
        )


def _popqa_derived(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    """Reads the derived form of PopQA, which has no column for the subject.

    The page title often differs from the name in the question. Rows in which the two agree show the words around the
    subject in each relation's question, and those words then locate the subject in the other rows.
    """
    entries = []
    frames: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for number, row in enumerate(rows, 1):
        question, title = row.required("question"), re.sub(r" \([^()]*\)$", "", row.required("s_wiki_title"))
        relation, answers = row.required("prop"), answers_of(row)
        item = Item(row.optional("id") or "", title, relation, answers[0], question, answers, [], answers[1:])
        item.subject_popularity, item.options = row.number("pop"), _options_of(row)
        # No item is yielded until all rows are read, so the limits are checked here as well.
        check_item(item, number, source.file.path)
        entries.append((item, relation, question, title))
        if title in question:
            before, _, after = question.rpartition(title)
            frames[relation][before, after] += 1
    for item, relation, question, title in entries:
        for (before, after), _ in frames[relation].most_common(1):
            framed = re.fullmatch(f"{re.escape(before)}(.+){re.escape(after)}", question)
            if framed and framed[1] != title:
                item.subject, item.subject_aliases = framed[1], [title]
        yield item


def _wikidata_facts(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    """Reads BEAR, whose files are named after their property, and LAMA's T-REx, whose rows name it."""
    relations = source.relations(source.file.filesystem, posixpath.dirname(source.file.path))
    for row in rows:
        source.columns.check(row, ("sub_aliases", "obj_aliases"), has_others=True)
        relation = row.optional("predicate_id") or source.stem
        metadata = relations.get(relation, RelationMetadata())
        ends = row.optional("sub_id"), row.optional("obj_id")
        yield Item(
            row.optional("uuid") or (f"{relation}-{ends[0]}-{ends[1]}" if all(ends) else ""),
            row.required("sub_label"),
            relation,
            object_of(row, "obj_label"),
            subject_aliases=row.texts("sub_aliases"),
            object_aliases=row.texts("obj_aliases"),
            templates=metadata.templates,
            subject_id=ends[0] or row.optional("sub_uri"),
            object_id=ends[1] or row.optional("obj_uri"),
            is_from_a_benchmark=True,
            options=_options_of(row) or metadata.answer_space,
        )


def _relations_in(filesystem: AbstractFileSystem, folder: str) -> dict[str, RelationMetadata]:
    """The metadata of each property id, for the facts in `folder`. LAMA's may lie in the folder above."""
    relations = {}
    for path in (f"{posixpath.dirname(folder)}/{_LAMA_METADATA}", f"{folder}/{_LAMA_METADATA}"):
        if filesystem.isfile(path):
            for row in File(filesystem, path).rows([{"relation", "template"}]):
                if (relation := row.optional("relation")) and (template := row.optional("template")):
                    relations[relation] = RelationMetadata([template])
    if filesystem.isfile(path := f"{folder}/{_BEAR_METADATA}"):
        for row in File(filesystem, path).rows([{"templates"}]):
            for relation, entry in row.values.items():
                if isinstance(entry, dict):
                    parts = Row(f"{path}, {relation}", entry)
                    answer_space = with_dates(parts.texts("answer_space_labels")) or None
                    relations[relation.upper()] = RelationMetadata(parts.texts("templates"), answer_space)
    return relations


def _is_exposureqa(row: Row) -> bool:
    facts = next(iter(row.values.values()), None)
    fact = next(iter(facts.values()), None) if isinstance(facts, dict) else None
    return isinstance(fact, dict) and {"sub", "rel", "obj"} <= fact.keys()


def _exposureqa(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    """Reads ExposureQA. Its file repeats a fact for each corpus that it was counted on, and we make one item of it."""
    for document in rows:
        corpora = document.values
        if source.corpus and source.corpus not in corpora:
            raise document.error(f"items.corpus must be one of {', '.join(corpora)}")
        items: dict[str, Item] = {}
        counts: dict[str, dict[str, float]] = defaultdict(dict)
        for corpus in [source.corpus] if source.corpus else corpora:
            if not isinstance(corpora[corpus], dict):
                raise document.error(f"{corpus} must map ids to facts")
            for item_id, fact in corpora[corpus].items():
                row = Row(f"{document.place}, {corpus}, {item_id}", fact if isinstance(fact, dict) else {})
                item = _exposureqa_item(item_id, row)
                counts[item_id] |= {f"{corpus}.{name}": count for name, count in _exposureqa_counts(row)}
                first = items.setdefault(item_id, item)
                if (first.subject, first.relation, first.object) != (item.subject, item.relation, item.object):
                    raise document.error(f"{item_id} is another fact in each corpus; choose one with items.corpus")
        for item_id, item in items.items():
            item.given_counts = json.dumps(counts[item_id], sort_keys=True) if counts[item_id] else None
            yield item


def _exposureqa_counts(row: Row) -> Iterator[tuple[str, float]]:
    for name in _COUNTS_OF_EXPOSUREQA:
        if (count := row.number(name)) is not None:
            if count < 0:
                raise row.error(f"{name} is {count:g}, and a count cannot be below 0")
            yield name, int(count) if count.is_integer() else count


def _exposureqa_item(item_id: str, row: Row) -> Item:
    given = row.values.get("questions")
    wordings = [
        (kind, text.strip())
        for kind, texts in (given.items() if isinstance(given, dict) else ())
        for text in (texts if isinstance(texts, list) else [texts])
        if isinstance(text, str) and text.strip()
    ]
    wordings.sort(key=lambda wording: (wording[0] != "simple", wording[0] != "template_based"))
    objects = row.texts("obj") if isinstance(row.values.get("obj"), list) else []
    return Item(
        item_id,
        row.required("sub"),
        row.required("rel"),
        objects[0] if objects else row.required("obj"),
        wordings[0][1] if wordings else None,
        object_aliases=objects[1:],
        wording_kinds=[kind for kind, _ in wordings],
        wordings=[text for _, text in wordings],
        subject_popularity=row.number("entity_popularity"),
        options=_options_of(row),
    )


def _questions(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    """Reads our plain questions, NQ-Open, HotpotQA, and the hub's forms of SQuAD and TriviaQA."""
    prefix = "" if source.is_alone else f"{source.stem}-"
    for number, row in enumerate(rows):
        source.columns.check(row, _OF_A_QUESTION, has_others=_is_published(row))
        yield _question(row, f"{prefix}{number}")


def _question(row: Row, nq_id: str = "0") -> Item:
    """NQ-Open has no ids, so a row in its layout gets `nq_id`. NanoKnow numbers those rows from 0."""
    given = row.optional("id") or row.optional("_id") or row.optional("question_id") or row.optional("questionid")
    is_nq = row.values.keys() == {"question", "answer"} and isinstance(row.values["answer"], list)
    answers = answers_of(row)
    # NQ-Open cannot be told from a user's file with the same two fields. Its few answers such as 2018-01-22 are
    # quotations and stay as they are, and one ambiguous date does not refuse the whole benchmark.
    if not _is_published(row) and not (is_nq and any(map(_ISO_DAY.fullmatch, answers))):
        answers = answers_with_dates(row, answers, spell_out=True, only_warn=is_nq)
    return Item(
        given or (nq_id if is_nq else ""),
        question=row.required("question"),
        answers=answers,
        context=_context(row),
        options=_options_of(row),
        may_repeat=_is_triviaqa(row),
    )


def _squad(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    for row in rows:
        for article in row.rows("data"):
            # TriviaQA's own files have the same outer form.
            if "question" in article.values:
                yield _question(article)
                continue
            if "paragraphs" not in article.values:
                raise article.error("expected SQuAD's paragraphs or TriviaQA's Question")
            for paragraph in article.rows("paragraphs"):
                for entry in paragraph.rows("qas"):
                    entry.values["context"] = paragraph.required("context")
                    yield _question(entry)


def answers_of(row: Row) -> list[str]:
    """The right answers of a question, whether they are a list or nested as in SQuAD and TriviaQA."""
    column = "answers" if row.values.get("answers") is not None else "answer"
    value: Any = row.values.get(column)
    if isinstance(value, dict):
        parts = Row(row.place, value)
        found = [*filter(None, [parts.optional("value")]), *parts.texts("text"), *parts.texts("aliases")]
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        found = [each.required("text") for each in row.rows(column)]
    else:
        found = row.texts(column)
    if found == [_HIDDEN_ANSWER]:
        raise row.error(f"the answer is {_HIDDEN_ANSWER}, as in TriviaQA's test split; use its validation split")
    if not found:
        raise row.error("answers is missing or empty; questions with no answer, as in SQuAD 2.0, cannot be counted")
    return list(dict.fromkeys(found))


def _context(row: Row) -> str | None:
    """Returns a question's context. For HotpotQA that is the paragraphs, of its ten, that hold the supporting facts."""
    context, facts = row.values.get("context"), row.values.get("supporting_facts")
    if not isinstance(context, dict | list):
        return row.optional("context")
    try:
        paragraphs = zip(context["title"], context["sentences"], strict=True) if isinstance(context, dict) else context
        titles = facts["title"] if isinstance(facts, dict) else [title for title, _ in facts or ()]
        return "\n".join("".join(text).strip() for title, text in paragraphs if not titles or title in titles) or None
    except (KeyError, TypeError, ValueError):
        raise row.error("context must be text, or HotpotQA's titles and sentences") from None


def _is_published(row: Row) -> bool:
    """Recognises SQuAD, TriviaQA and HotpotQA by their nested fields. Their answers are never rewritten."""
    answers = row.values.get("answers") or row.values.get("answer")
    is_nested = isinstance(answers[0] if isinstance(answers, list) and answers else answers, dict)
    return is_nested or "supporting_facts" in row.values


def _is_triviaqa(row: Row) -> bool:
    return isinstance(row.values.get("answer"), dict) and bool({"question_id", "questionid"} & row.values.keys())


def without_repeats(items: Sequence[Item], path: str) -> list[Item]:
    """TriviaQA lists a question once for the web and once for Wikipedia. This joins the copies and their answers.

    A different question under the same id gets `id#2`.
    """
    kept: list[Item] = []
    firsts: dict[tuple[str, str], Item] = {}
    questions_with_id: Counter[str] = Counter()
    for item in items:
        if not (item.may_repeat and item.item_id):
            kept.append(item)
            continue
        # The copies of a question can differ in their quotation marks.
        first = firsts.setdefault((item.item_id, re.sub(r"[\s\"'“”‘’]", "", item.question or "").casefold()), item)
        if first is not item:
            first.answers = list(dict.fromkeys([*first.answers, *item.answers]))
            continue
        questions_with_id[item.item_id] += 1
        if (number := questions_with_id[item.item_id]) > 1:
            item.item_id += f"#{number}"
        kept.append(item)
    if repeats := len(items) - len(kept):
        say(f"items.path {path}: {repeats:,} of {len(items):,} rows repeat a question, and each is asked only once")
    if shared := [item_id for item_id, count in questions_with_id.items() if count > 1]:
        say(f"items.path {path}: {len(shared):,} ids stand for several questions; the second is as in {shared[0]}#2")
    return kept


# The first layout whose columns a file has is the one that reads it.
_LAYOUTS = {
    frozenset(("subject", "relation", "object")): _plain_facts,
    frozenset(("subj", "prop", "obj")): _popqa,
    frozenset(("question", "answers", "prop", "s_wiki_title")): _popqa_derived,
    frozenset(("sub_label", "obj_label")): _wikidata_facts,
    frozenset(("question", "answers")): _questions,
    frozenset(("question", "answer")): _questions,
    frozenset(("data",)): _squad,
}
