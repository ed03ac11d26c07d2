"""Recall in each of a study's languages, by exposure in that language and in the others. Each has its own store."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self, TypedDict

import numpy as np
import pandas as pd

from exposure.estimates import Estimate, no_estimate, percent, points
from exposure.items.rows import find_id
from exposure.language.packs import ENGLISH, limits_of
from exposure.sheets import as_csv
from exposure.stages.other_languages import settings_of_other
from exposure.stages.report.answers import about_one_item, answers_of, as_records
from exposure.stages.report.context import Models
from exposure.stages.report.resampling import Accuracy, Bootstrap, Sample, ratio
from exposure.stages.report.sections import Section, extra_file, finding, in_method, note, summary_key, table, warning
from exposure.stages.report.tables import Cells, pick
from exposure.stages.report.wording import UNDECIDED, is_clear
from exposure.stages.score import require_scores
from exposure.stages.verify import ShardSet
from exposure.store.records import VerifyRecord
from exposure.store.scans import total_tally
from exposure.store.study import Study
from exposure.strata import Strata

NOWHERE, ONLY_ELSEWHERE = "in no language", "only in another"
_HEADING = "Across languages"
_FIGURES = ["item_id", "lexical_so", "support", "support_low", "support_high"]
_NAMES = ["item_id", "subject", "relation", "object", "question", "lacks_a_name"]


class LanguagePart(TypedDict):
    language: str
    name: str
    documents: int
    items: int
    without_a_name: int
    support_unknown: int
    none_found: int
    with_support: int


class SeenGroup(Accuracy):
    stated: str


class SupportCell(TypedDict):
    support_here: str
    support_elsewhere: str
    n: int
    accuracy: Estimate


class RecallAcross(TypedDict):
    model: str
    asked_in: str
    groups: list[SeenGroup]
    cells: list[SupportCell]
    difference: Estimate
    """Accuracy on the items stated only in another language, less that on those stated in none."""


class LanguagesSummary(TypedDict):
    languages: list[LanguagePart]
    """The study's own language comes first."""
    across: list[RecallAcross]
    limits: list[str]
    warnings: list[str]
    """They say that a corpus or the items are not in the language that they were counted in."""


class _Language:
    """The study in one language."""

    def __init__(self, study: Study, shards: ShardSet | None = None) -> None:
        self.study, self.code = study, study.language.code
        self.shards = shards or ShardSet(study.store, study.records.require(VerifyRecord).shards)
        measures = self.shards.measures().select(_FIGURES).to_pandas().set_index("item_id")
        self.items = study.store.read("items", _NAMES).to_pandas().set_index("item_id").join(measures).sort_index()

    def ids_in(self, main: Self) -> dict[str, str]:
        """A language's own file of items may have been through a spreadsheet, which writes the id 1 as 1.0."""
        own, theirs = set(self.items.index), set(main.items.index)
        unmatched = theirs - own
        return {each: each if each in theirs else find_id(each, unmatched) or each for each in own}

    def answers(self, models: Iterable[str]) -> dict[str, pd.DataFrame]:
        """The answers of those of these models that were scored in this language."""
        if "score" not in self.study.records.stored():
            return {}
        require_scores(self.study)
        scored = set(self.study.store.read("scores", ["model"])["model"].to_pylist())
        return {model: answers_of(self.study, model, self.shards.measures()) for model in models if model in scored}

    def part(self) -> LanguagePart:
        unnamed, support = self.items["lacks_a_name"].notna(), self.items["support"].astype(float)
        return LanguagePart(
            language=self.code,
            name=self.study.language.name,
            documents=total_tally(self.study.store, "count", self.shards.shards).get("documents", 0),
            items=len(self.items),
            without_a_name=int(unnamed.sum()),
            support_unknown=int((support.isna() & ~unnamed).sum()),
            none_found=int((support == 0).sum()),
            with_support=int((support > 0).sum()),
        )


class Languages(Section):
    @cached_property
    def _languages(self) -> list[_Language]:
        """The study's own language comes first. A study in English alone has none, unless its count had a warning."""
        study, codes = self.context.study, self.context.study.settings.other_languages
        if study.language is ENGLISH and not codes and not _warnings(study):
            return []
        others = (_Language(Study(settings_of_other(study.given_settings, code))) for code in codes)
        return [_Language(study, self.context.chosen), *others]

    @summary_key("languages", is_optional=True)
    def figures(self) -> LanguagesSummary | None:
        if not (languages := self._languages):
            return None
        return LanguagesSummary(
            languages=[each.part() for each in languages],
            across=list(self._recall()) if len(languages) > 1 else [],
            limits=[limit for each in languages for limit in limits_of(each.study.language)],
            warnings=[text for each in languages for text in _warnings(each.study)],
        )

    @finding(order=10)
    def transfer(self, models: Models) -> Iterator[tuple[str, list[str]]]:
        names = {each.code: each.study.language.name for each in self._languages}
        yield _HEADING, [_transfer_in_words(each, names[each["asked_in"]]) for each in self._across(models)]

    @warning(order=10)
    def wrong_language(self) -> list[str]:
        return found["warnings"] if (found := self.figures()) else []

    @note(order=70)
    def limits(self) -> Iterator[str]:
        if not self.context.has_support or not (found := self.figures()):
            return
        for part in found["languages"]:
            if part["without_a_name"]:
                yield (
                    f"{part['without_a_name']:,} of {part['items']:,} items have no name in {part['name']}. They were "
                    "neither counted nor asked in it, and are not among those with no support."
                )
        yield from found["limits"]
        if found["across"]:
            yield (
                "A fact that another language states is also likely to be better known everywhere, so a difference "
                "across languages shows transfer only if the corpora are all that the model read. Each other language "
                "has a report of its own, in the store's folder languages."
            )

    @in_method(order=20)
    def names(self) -> Iterator[str]:
        if self._languages:
            main, *others = (each.study.language.name for each in self._languages)
            yield f"The study's language was {main}."
            if others:
                yield f"The same items were counted in a corpus of each of these languages too: {', '.join(others)}."

    @table("languages", "The items in each language", _HEADING, order=610)
    def language_rows(self, models: Models) -> Sequence[Cells]:
        return found["languages"] if (found := self.figures()) else []

    @table("across_languages", "Accuracy by the languages that state the fact", _HEADING, order=620)
    def group_rows(self, models: Models) -> Iterator[Cells]:
        return ({**pick(each, "model", "asked_in"), **row} for each in self._across(models) for row in each["groups"])

    @table("language_strata", "Accuracy by support in the language asked and in the others", _HEADING, order=630)
    def cell_rows(self, models: Models) -> Iterator[Cells]:
        return ({**pick(each, "model", "asked_in"), **row} for each in self._across(models) for row in each["cells"])

    @extra_file("tables/support_by_language.csv")
    def support_by_language(self) -> bytes | None:
        if len(self._languages) < 2:
            return None
        rows = pd.concat(each.items.reset_index().assign(language=each.code) for each in self._languages)
        return as_csv(["language", *_NAMES, *_FIGURES[1:]], as_records(rows))

    def _recall(self) -> Iterator[RecallAcross]:
        context, languages = self.context, self._languages
        ids = {each.code: each.ids_in(languages[0]) for each in languages}
        support = pd.DataFrame(
            {each.code: each.items["support"].astype(float).rename(ids[each.code]) for each in languages}
        )
        in_main = {model.name: model.answers for model in context.models}
        for each in languages:
            for model, rows in (in_main if each is languages[0] else each.answers(in_main)).items():
                answers, others = (
                    rows.assign(item_id=rows["item_id"].map(ids[each.code])),
                    support.drop(columns=each.code),
                )
                yield recall_across(model, each.code, answers, others, context.strata, context.min_n)

    def _across(self, models: Models) -> list[RecallAcross]:
        names = {model.name for model in models}
        return [each for each in found["across"] if each["model"] in names] if (found := self.figures()) else []


def _warnings(study: Study) -> list[str]:
    counted = study.records.stored().get("count")
    return counted.language_warnings if counted else []


def recall_across(
    model: str, language: str, answers: pd.DataFrame, others: pd.DataFrame, strata: Strata, min_n: int
) -> RecallAcross:
    """`others` has a column of support for each other language, by item id. An unknown support is NaN, and never 0."""
    main = Sample.of(about_one_item(answers), min_n)
    here, each_other = main["support"], others.reindex(main.column("item_id")).to_numpy(float)
    elsewhere = np.nansum(each_other, axis=1)
    # One language that states a fact settles that it was seen, but it takes all of them to show that it was not.
    elsewhere[(elsewhere == 0) & np.isnan(each_other).any(axis=1)] = np.nan
    cases = {
        NOWHERE: (here == 0) & (elsewhere == 0),
        ONLY_ELSEWHERE: (here == 0) & (elsewhere > 0),
        "only in this one": (here > 0) & (elsewhere == 0),
        "in this and another": (here > 0) & (elsewhere > 0),
        "unknown in some language": np.isnan(here + elsewhere),
    }
    samples = {name: main.where(rows) for name, rows in cases.items()}
    groups: list[SeenGroup] = [{"stated": name, **sample.accuracy()} for name, sample in samples.items()]
    own, theirs = strata.of_all(here), strata.of_all(elsewhere)
    cells = [
        SupportCell(support_here=one, support_elsewhere=other, n=len(sample), accuracy=sample.rate("right"))
        for one in strata.names
        for other in strata.names
        if len(sample := main.where((own == one) & (theirs == other)))
    ]
    difference = _difference(main.boot, main["right"], cases[ONLY_ELSEWHERE], cases[NOWHERE])
    return RecallAcross(model=model, asked_in=language, groups=groups, cells=cells, difference=difference)


def _difference(boot: Bootstrap, right: np.ndarray, these: np.ndarray, those: np.ndarray) -> Estimate:
    rates = [boot.where(rows).rate(right[rows]) for rows in (these, those)]
    if rates[0]["value"] is None or rates[1]["value"] is None:
        return no_estimate(int((these | those).sum()))
    one, other = (ratio(boot.where(rows).sums(right[rows]), boot.where(rows).sums(1))[0] for rows in (these, those))
    found = boot.where(these | those).estimate(one - other)
    # A group that is all right or all wrong is the same in every resample, so its own interval is added.
    for sign, rate in zip((1, -1), rates, strict=True):
        if rate["value"] in (0, 1) and found["value"] is not None:
            down, up = sorted(sign * ((end or 0) - (rate["value"] or 0)) for end in (rate["low"], rate["high"]))
            found["low"], found["high"] = max((found["low"] or 0) + down, -1), min((found["high"] or 0) + up, 1)
    return found


def _transfer_in_words(recall: RecallAcross, language: str) -> str:
    groups = {row["stated"]: row for row in recall["groups"]}
    elsewhere, nowhere, difference = groups[ONLY_ELSEWHERE], groups[NOWHERE], recall["difference"]
    asked = f"{recall['model']}, asked in {language},"
    if difference["value"] is None:
        return (
            f"{UNDECIDED} to tell whether {asked} knows what only another language states. There are "
            f"{elsewhere['n']:,} such items, and {nowhere['n']:,} that no language states."
        )
    return (
        f"{asked} is right on {percent(elsewhere['accuracy'])} of the {elsewhere['n']:,} items that only another "
        f"language states, and on {percent(nowhere['accuracy'])} of the {nowhere['n']:,} that none states. "
        f"The difference is {points(difference)}{'' if is_clear(difference) else ', which may be chance'}."
    )
