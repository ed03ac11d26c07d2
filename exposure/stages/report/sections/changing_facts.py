"""Facts that change: one subject and relation, with several objects that each became true at some date.

The question is whether a model gives the newest object or the one that it saw most often. If the documents were grouped
by a date, the section also follows each object's support over the crawls.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property, partial
from typing import Any, NamedTuple, TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from exposure.estimates import Estimate, no_estimate, percent
from exposure.items.item import accepted_answers
from exposure.items.questions import CLOSED_BOOK, TEMPLATE
from exposure.language.answers import contains, without_abstention
from exposure.language.dates import first_days
from exposure.language.packs import Language
from exposure.rows import FactItemRow
from exposure.sheets import as_csv
from exposure.stages.report.answers import RANKING, as_records, rows_of, variants_of
from exposure.stages.report.context import Model, Models
from exposure.stages.report.plots import COLUMN_WIDTH, Drawing, Panel, look_of
from exposure.stages.report.resampling import Sample
from exposure.stages.report.sections import Section, extra_file, finding, model_table, note, plot, summary_key, table
from exposure.stages.report.sections.document_groups import DocumentGroups
from exposure.stages.report.tables import Cells
from exposure.stages.report.wording import ACCURACY, UNDECIDED, claim, plain, share
from exposure.stages.verify import cells_of, sizes_of
from exposure.store.items import read_sorted
from exposure.store.readings import support_by_item

DIFFER, AGREE, NOT_FOUND, NO_LEADER = "another_is_more_frequent", "newest_is_most_frequent", "newest_not_found", "tied"
_OUTCOMES = ("newest", "most_frequent", "another_object", "several_objects", "no_object")
_HEADING = "Facts that change"
_ITEM = ["item_id", "subject", "relation", "property", "object", "object_aliases", "question", "valid_from"]
_MEASURES = ["support", "support_low", "support_high", "lexical_so"]
_COUNTS = ["lexical_so", "verified", "supported", "support"]
BY_CRAWL = ["subject", "relation", "object", "valid_from", "item_id", "crawl", "first_day", "documents", *_COUNTS]
_MOST_LISTED, _MOST_CRAWLS = 100, 200
_MOST_PLOTTED, _MOST_OBJECTS, _LONGEST_TITLE = 3, 6, 44
_PER_DOCUMENTS = 1_000_000


class DatedObject(NamedTuple):
    item_id: str
    name: str
    valid_from: str
    names: list[str]


class ChangingFact(NamedTuple):
    subject: str
    relation: str
    objects: list[DatedObject]
    """From the oldest to the newest."""
    has_one_question: bool


class Choices(TypedDict):
    """What a model gave for the facts of one case. Where the newest is the most frequent, it counts as both."""

    case: str
    facts: int
    too_close_to_call: int
    """The facts whose most frequent object has an interval of support that overlaps another's."""
    newest: Estimate
    most_frequent: Estimate
    another_object: Estimate
    several_objects: Estimate
    no_object: Estimate
    chance: Estimate
    """What one object would get if the model named one as often as it does, but chose it at random."""
    difference: Estimate


class ModelChoices(TypedDict):
    cases: list[Choices]
    left_out: dict[str, int]


class Crawl(TypedDict):
    crawl: str
    first_day: str
    documents: int


class ObjectOverTime(TypedDict):
    object: str
    valid_from: str
    support: list[float | None]
    """One value for each crawl. None means that it is unknown."""


class FactOverTime(TypedDict):
    subject: str
    relation: str
    objects: list[ObjectOverTime]


class DatedObjectSupport(TypedDict):
    subject: str
    relation: str
    object: str
    valid_from: str
    lexical_so: int | None
    support: float | None
    support_low: float | None
    support_high: float | None
    first_found_in: str | None
    last_found_in: str | None
    """The first and the last crawl in which a statement was found."""


class ChangingFacts(TypedDict):
    facts: int
    left_out: dict[str, int]
    models: dict[str, ModelChoices]
    objects: list[DatedObjectSupport]
    """Like `over_time`, it covers only the facts with most support."""
    group_by: str | None
    """The entry of `corpus.group_by` that gives the crawl dates."""
    undated_documents: int
    crawls: list[Crawl]
    over_time: list[FactOverTime]


class _Crawls(NamedTuple):
    group_by: str | None
    undated_documents: int
    listed: list[Crawl]
    by_object: pd.DataFrame


class FactsThatChange(Section):
    @summary_key("changing_facts", order=90)
    def figures(self) -> ChangingFacts | None:
        facts, left_out = self._facts
        if not facts and not left_out:
            return None
        context, crawls, support = self.context, self._crawls, _by_item(self.context.measures)
        return ChangingFacts(
            facts=len(facts),
            left_out=dict(left_out),
            models={
                model.name: choices_of(
                    facts, model.answers, _by_item(model.measures), context.min_n, context.study.language
                )
                for model in context.models
            },
            objects=[row for fact in facts[:_MOST_LISTED] for row in _objects(fact, support, crawls.by_object)],
            group_by=crawls.group_by,
            undated_documents=crawls.undated_documents,
            crawls=crawls.listed,
            over_time=[
                _over_time(fact, crawls.listed, crawls.by_object) for fact in facts[:_MOST_PLOTTED] if crawls.listed
            ],
        )

    @finding(order=60)
    def newest_or_most_frequent(self, models: Models) -> Iterator[tuple[str, list[str]]]:
        if found := self.figures():
            yield _HEADING, [text for model in models for text in _in_words(model.name, found["models"][model.name])]

    @note(order=110)
    def what_is_left_out(self) -> Iterator[str]:
        if not self.context.has_support or not (found := self.figures()):
            return
        yield (
            f"{found['facts']:,} facts change over time. In accuracy, any of a fact's objects is right, unless its row "
            "has answers of its own. A passage that says who once held a post may count as support for that object."
        )
        whose = {"": found["left_out"]} | {f" for {name}": own["left_out"] for name, own in found["models"].items()}
        for model, reasons in whose.items():
            if reasons:
                counts = "; ".join(f"{count:,} because {reason}" for reason, count in reasons.items())
                yield f"Changing facts that are left out{model}: {counts}."
        if found["group_by"] is None:
            yield "To see their support over crawl dates, count with a column of dates, as in corpus.group_by=dump."
        elif found["undated_documents"]:
            yield f"{found['undated_documents']:,} documents have no {found['group_by']}, and are in no crawl."

    @model_table(
        "newest_or_most_frequent",
        "Which object a model gives for a fact that changes",
        _HEADING,
        order=710,
        styles=dict.fromkeys(_OUTCOMES, percent),
    )
    def choice_rows(self, model: Model) -> Iterator[Cells]:
        if found := self.figures():
            yield from ({**each, "case": plain(each["case"])} for each in found["models"][model.name]["cases"])

    @table("dated_objects", "The objects of the changing facts with most support", _HEADING, order=720)
    def object_rows(self, models: Models) -> Sequence[Cells]:
        return found["objects"] if (found := self.figures()) else []

    @extra_file("tables/objects_by_crawl.csv")
    def objects_by_crawl(self) -> bytes | None:
        return as_csv(BY_CRAWL, as_records(self._crawls.by_object)) if self._crawls.listed else None

    @plot("objects_over_time", order=120)
    def drawing(self, models: Models) -> Drawing | None:
        if not (found := self.figures()) or not found["over_time"]:
            return None
        facts, crawls = found["over_time"], found["crawls"]
        caption = (
            "The support of each object by crawl date, for the changing facts with most support. A dotted line marks "
            "the day on which an object became true. Documents that were not read are estimated."
        )
        rows = [row for fact in facts for row in _points(fact, crawls)]
        panels = [
            Panel(f"{fact['subject']}: {fact['relation']}", partial(_draw_on_the_page, fact=fact, crawls=crawls))
            for fact in facts
            if any(any(each["support"]) for each in fact["objects"])
        ]
        return Drawing(caption, lambda: _figure(facts, crawls), as_csv(list(rows[0]), rows), panels)

    @cached_property
    def _facts(self) -> tuple[list[ChangingFact], Counter[str]]:
        """The facts that change, with the most supported first, and the number left out for each reason."""
        items = read_sorted(self.context.study, _ITEM)
        dated_subjects = items["subject"].filter(pc.is_valid(items["valid_from"])).unique()
        rows = items.filter(pc.is_in(items["subject"], dated_subjects)).to_pylist()
        facts, left_out = changing_facts(rows, self.context.study.language)
        support = support_by_item(self.context.measures)
        return sorted(facts, key=lambda fact: -sum(support.get(each.item_id) or 0 for each in fact.objects)), left_out

    @cached_property
    def _crawls(self) -> _Crawls:
        """The crawls are the values of the first entry of `corpus.group_by` that has dates."""
        store, (facts, _) = self.context.store, self._facts
        for entry in self.other(DocumentGroups).entries if facts else ():
            if len(dated := crawls_of(sizes := sizes_of(store, entry))):
                cells = cells_of(store, entry, "item_id", [each.item_id for fact in facts for each in fact.objects])
                undated = int(sizes["documents"].sum() - dated["documents"].sum())
                return _Crawls(entry, undated, list_crawls(dated), _by_crawl(facts, dated, cells))
        return _Crawls(None, 0, [], pd.DataFrame(columns=BY_CRAWL))


def changing_facts(items: Iterable[FactItemRow], language: Language) -> tuple[list[ChangingFact], Counter[str]]:
    """Groups the items, and counts by reason the facts with dates whose newest object cannot be told."""
    siblings = defaultdict(list)
    for item in items:
        siblings[item["subject"], item["property"] or item["relation"]].append(item)
    facts, left_out = [], Counter[str]()
    for _, rows in sorted(siblings.items()):
        dates = [row.get("valid_from") or "" for row in rows]
        if not any(dates) or len({row["object"] for row in rows}) < 2:
            continue
        # An object that came back, as a president may, counts from its last date.
        objects: dict[str, DatedObject] = {}
        for day, row in sorted(zip(dates, rows, strict=True), key=lambda each: each[0]):
            objects.pop(row["object"], None)
            names = accepted_answers(row["object"], row["object_aliases"], language)
            objects[row["object"]] = DatedObject(row["item_id"], row["object"], day, names)
        *older, newest = objects.values()
        if not older[0].valid_from:
            left_out["an object has no date"] += 1
        elif any(newest.valid_from.startswith(each.valid_from) for each in older):
            left_out["the dates do not tell which object is the newest"] += 1
        else:
            has_one_question = len({row["question"] for row in rows}) == 1
            facts.append(ChangingFact(rows[0]["subject"], rows[0]["relation"], [*older, newest], has_one_question))
    return facts, left_out


def objects_named(answer: str, objects: Sequence[DatedObject], language: Language) -> list[int]:
    """A name inside a longer one does not count, so "George W. Bush" names no other Bush."""
    text = without_abstention(answer, language)
    found = [(number, name) for number, each in enumerate(objects) for name in each.names if contains(text, name)]

    def is_part_of_another(number: int, name: str) -> bool:
        return any(other != number and contains(its, name) and not contains(name, its) for other, its in found)

    return sorted({number for number, name in found if not is_part_of_another(number, name)})


def choices_of(
    facts: Sequence[ChangingFact], answers: pd.DataFrame, support: pd.DataFrame, min_n: int, language: Language
) -> ModelChoices:
    """`support` has `support`, `support_low` and `support_high` in what this model read, indexed by item id."""
    replies, rows, left_out = _replies(answers), [], Counter[str]()
    figures = dict(zip(support.index, support[["support", "support_low", "support_high"]].to_numpy(float), strict=True))
    for number, fact in enumerate(facts):
        # Each object is an item, and all have the same question. Counting each would count one answer many times.
        given = next((replies[each.item_id] for each in reversed(fact.objects) if each.item_id in replies), None)
        value, low, high = np.array([figures.get(each.item_id, [np.nan] * 3) for each in fact.objects]).T
        if not fact.has_one_question:
            left_out["its objects have different questions"] += 1
        elif given is None:
            left_out["no closed-book answer in the model's own words"] += 1
        elif np.isnan(value).any():
            left_out["an object's support is unknown"] += 1
        else:
            leader = int(value.argmax()) if np.sum(value == value.max()) == 1 else None
            is_close = leader is not None and low[leader] <= np.delete(high, leader).max()
            about = {"fact": number, "subject": fact.subject, "case": _case(value, leader), "is_close": is_close}
            rows += [
                about | _outcomes(objects_named(each, fact.objects, language), len(value), leader) for each in given
            ]
    found = pd.DataFrame(rows)
    cases = [name for name in (DIFFER, AGREE, NOT_FOUND, NO_LEADER) if rows and (found["case"] == name).any()]
    return ModelChoices(
        cases=[_choices(name, found[found["case"] == name], min_n) for name in cases], left_out=dict(left_out)
    )


def _replies(answers: pd.DataFrame) -> Mapping[str, list[str]]:
    """Ranking cannot serve, since it never offers two true objects of one fact."""
    closed = (each for each in variants_of(answers) if (each.kind, each.condition) == (TEMPLATE, CLOSED_BOOK))
    if (variant := next((each for each in closed if each.protocol != RANKING), None)) is None:
        return {}
    own = answers[rows_of(answers, variant) & answers["answer"].notna().to_numpy()]
    return own.groupby("item_id")["answer"].agg(list).to_dict()


def _case(support: np.ndarray, leader: int | None) -> str:
    if leader is None:
        return NO_LEADER
    if leader == len(support) - 1:
        return AGREE
    return DIFFER if support[-1] else NOT_FOUND


def _outcomes(named: list[int], objects: int, leader: int | None) -> dict[str, float]:
    is_newest, is_leader = named == [objects - 1], named == [leader]
    return {
        "newest": is_newest,
        "most_frequent": np.nan if leader is None else is_leader,
        "another_object": len(named) == 1 and not is_newest and not is_leader,
        "several_objects": len(named) > 1,
        "no_object": not named,
        "chance": (len(named) == 1) / objects,
    }


def _choices(case: str, rows: pd.DataFrame, min_n: int) -> Choices:
    sample, facts = Sample.of(rows, min_n), rows.drop_duplicates("fact")
    return Choices(
        case=case,
        facts=len(facts),
        too_close_to_call=int(facts["is_close"].sum()),
        newest=sample.rate("newest"),
        most_frequent=sample.rate("most_frequent"),
        another_object=sample.rate("another_object"),
        several_objects=sample.rate("several_objects"),
        no_object=sample.rate("no_object"),
        chance=sample.mean("chance"),
        difference=no_estimate(0) if case == AGREE else sample.difference("newest", "most_frequent"),
    )


def _in_words(model: str, choices: ModelChoices) -> Iterator[str]:
    cases = {each["case"]: each for each in choices["cases"]}
    if (differ := cases.get(DIFFER)) is None or differ["newest"]["value"] is None:
        yield (
            f"{UNDECIDED} to tell whether {model} gives the newest object or the most frequent: it answered for "
            f"{differ['facts'] if differ else 0:,} facts in which both have support and they differ."
        )
    else:
        yield (
            f"For {differ['facts']:,} facts the newest object is not the most frequent. {model} gives the newest "
            f"in {percent(differ['newest'])} of its answers and the most frequent in "
            f"{percent(differ['most_frequent'])}, against {share(differ['chance'])} each by chance."
        )
        yield claim(
            differ["difference"],
            ACCURACY,
            f"{model} gives one of them more often",
            f"{model} gives the newest more often than the most frequent",
            f"{model} gives the newest less often than the most frequent",
            f"{model} gives both about equally often",
        )
    if (unseen := cases.get(NOT_FOUND)) and unseen["newest"]["value"] is not None:
        yield (
            f"For {unseen['facts']:,} facts the newest object has no support. {model} gives it in "
            f"{percent(unseen['newest'])} of its answers."
        )


def _by_item(measures: pa.Table) -> pd.DataFrame:
    return measures.select(["item_id", *_MEASURES]).to_pandas().set_index("item_id").astype(float)


def _objects(fact: ChangingFact, support: pd.DataFrame, by_crawl: pd.DataFrame) -> list[DatedObjectSupport]:
    found, figures = [], support.reindex([each.item_id for each in fact.objects])
    for each, (value, low, high, together) in zip(fact.objects, figures.to_numpy().tolist(), strict=True):
        stated = by_crawl[(by_crawl["item_id"] == each.item_id) & (by_crawl["supported"] > 0)]["crawl"].tolist()
        value, low, high = (None if pd.isna(value) or pd.isna(figure) else figure for figure in (value, low, high))
        found.append(
            DatedObjectSupport(
                subject=fact.subject,
                relation=fact.relation,
                object=each.name,
                valid_from=each.valid_from,
                lexical_so=None if pd.isna(together) else int(together),
                support=value,
                support_low=low,
                support_high=high,
                first_found_in=stated[0] if stated else None,
                last_found_in=stated[-1] if stated else None,
            )
        )
    return found


def crawls_of(sizes: pd.DataFrame) -> pd.DataFrame:
    """Adds `crawl` and `first_day` to the rows of `groups` that are dates. Too many are joined by month or by year."""
    days = {value: day.isoformat() for value, day in first_days(sizes["value"]).items()}
    dated = sizes[sizes["value"].isin(days)]
    dated = dated.assign(crawl=dated["value"], first_day=dated["value"].map(days))
    for length, rest in ((len("2020-01"), "-01"), (len("2020"), "-01-01")):
        if dated["crawl"].nunique() > _MOST_CRAWLS:
            periods = dated["first_day"].str[:length]
            dated = dated.assign(crawl=periods, first_day=periods + rest)
    return dated


def list_crawls(dated: pd.DataFrame) -> list[Crawl]:
    totals = dated.groupby(["first_day", "crawl"], as_index=False)["documents"].sum()
    return totals[["crawl", "first_day", "documents"]].to_dict("records")


def _by_crawl(facts: Sequence[ChangingFact], dated: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """One row for each object and each crawl that has a document with both names. `cells` is from `group_support`."""
    objects = pd.DataFrame(
        [
            (fact.subject, fact.relation, each.name, each.valid_from, each.item_id)
            for fact in facts
            for each in fact.objects
        ],
        columns=BY_CRAWL[:5],
    )
    own = cells.merge(dated[["value", "crawl"]], on="value")
    sums = own.groupby(["item_id", "crawl"], as_index=False)[_COUNTS].sum(min_count=1)
    rows = objects.merge(sums, on="item_id").merge(pd.DataFrame(list_crawls(dated)), on="crawl")
    return rows.sort_values(["subject", "relation", "valid_from", "object", "first_day"])[BY_CRAWL]


def _over_time(fact: ChangingFact, crawls: Sequence[Crawl], rows: pd.DataFrame) -> FactOverTime:
    objects = []
    for each in fact.objects:
        own = rows[rows["item_id"] == each.item_id].set_index("crawl")["support"]
        values = own.reindex([crawl["crawl"] for crawl in crawls], fill_value=0.0)
        support = [None if pd.isna(value) else float(value) for value in values]
        objects.append(ObjectOverTime(object=each.name, valid_from=each.valid_from, support=support))
    return FactOverTime(subject=fact.subject, relation=fact.relation, objects=objects)


def _figure(facts: Sequence[FactOverTime], crawls: list[Crawl]) -> Figure:
    heights = [1.3 + 0.12 * len(fact["objects"][-_MOST_OBJECTS:]) for fact in facts]
    figure = Figure(figsize=(COLUMN_WIDTH, 0.3 + sum(heights)), layout="constrained")
    for axes, fact in zip(figure.subplots(len(facts), squeeze=False)[:, 0], facts, strict=True):
        keys = _draw(axes, fact, crawls)
        axes.set_title(f"{fact['subject']}: {fact['relation']}"[:_LONGEST_TITLE])
        axes.legend(*keys, loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False, labelspacing=0.2)
    figure.supylabel("Support per million documents", fontsize=8)
    return figure


def _draw_on_the_page(axes: Any, fact: FactOverTime, crawls: list[Crawl]) -> None:
    axes.legend(*_draw(axes, fact, crawls), labelspacing=0.2)
    axes.set_ylabel("Support per million documents")
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))


def _draw(axes: Any, fact: FactOverTime, crawls: list[Crawl]) -> tuple[list[Any], list[str]]:
    """Returns the lines and their labels, for a legend."""
    days = [date.fromisoformat(each["first_day"]) for each in crawls]
    sizes = np.array([each["documents"] for each in crawls])
    lines, labels = [], []
    for number, each in enumerate(fact["objects"][-_MOST_OBJECTS:]):
        look = look_of(number)
        lines += axes.plot(days, np.array(each["support"], float) * _PER_DOCUMENTS / sizes, clip_on=False, **look)
        labels.append(f"{each['object'][:30]}, from {each['valid_from']}")
        if days[0] <= (start := date.fromisoformat(f"{each['valid_from']}-01-01"[:10])) <= days[-1]:
            axes.axvline(start, color=look["color"], linestyle=":")
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.set_ylim(bottom=0)
    axes.spines[["top", "right"]].set_visible(False)
    return lines, labels


def _points(fact: FactOverTime, crawls: list[Crawl]) -> Iterator[Mapping[str, object]]:
    for each in fact["objects"]:
        about = {"subject": fact["subject"], "relation": fact["relation"], "object": each["object"]}
        for crawl, support in zip(crawls, each["support"], strict=True):
            per_million = None if support is None else support * _PER_DOCUMENTS / crawl["documents"]
            yield {**about, **crawl, "support": support, "per_million_documents": per_million}
