"""Which of the study's items are missing from a model's main figures, and why. It stands beside those figures."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, TypedDict

from exposure.items.questions import CLOSED_BOOK, GIVEN, TEMPLATE
from exposure.stages.report.answers import rows_of
from exposure.stages.report.context import Model
from exposure.stages.report.sections import Section, model_key
from exposure.stages.report.wording import counted, plain
from exposure.store.tables import one_of
from exposure.strata import UNKNOWN

_MOST_REASONS, _LONGEST_REASON = 4, 120
# A reason that is not listed here is shown as it is stored, with spaces for its underscores.
_REASONS = {
    "question_contains_answer": "the question would give the answer away",
    "object_does_not_fit_the_relation": "the object does not fit the relation",
    "relation_is_ambiguous": "the relation is ambiguous",
    "no_options": "there are no wrong options to rank",
    "no_option_is_right": "none of the options is right",
    "no_answer": "the answer is missing",
    "no_answer_after_thinking": "the reply was all thought and no answer",
    "prompt_too_long": "the prompt is too long",
}


class Omission(TypedDict):
    """The items that got no further than one step."""

    step: Literal["asked", "answered"]
    items: int
    reasons: dict[str, int]
    """The number of items by the stored reason. It is empty where none was stored."""


class LeftOut(TypedDict):
    items: int
    items_scored: int
    omissions: list[Omission]
    """Their items and `items_scored` add up to `items`."""
    failed_runs: int
    """The answers that have no score, though their item has one from another run."""
    unknown_support: int
    """The scored items whose support is unknown."""
    sentences: list[str]


class Omissions(Section):
    @model_key("left_out", order=200)
    def figures(self, model: Model) -> LeftOut:
        rows = model.answers.loc[rows_of(model.answers, model.asked), ["item_id", "right", "reason", "stratum"]]
        scored, total = rows[rows["right"].notna()], self.context.records["items"].items
        is_kept = rows["item_id"].isin(scored["item_id"])
        failed = Counter(rows[~is_kept].drop_duplicates("item_id")["reason"].dropna())
        kept, not_asked = scored["item_id"].nunique(), self._not_asked(model)
        omissions = [
            Omission(step="asked", items=not_asked, reasons=self._why_not_asked(model, not_asked)),
            Omission(step="answered", items=total - kept - not_asked, reasons=dict(failed.most_common())),
        ]
        found = LeftOut(
            items=total,
            items_scored=kept,
            omissions=[each for each in omissions if each["items"] > 0],
            failed_runs=int((is_kept & rows["right"].isna()).sum()),
            unknown_support=scored.loc[scored["stratum"] == UNKNOWN, "item_id"].nunique(),
            sentences=[],
        )
        found["sentences"] = [*_in_words(found), *self._mined_but_not_studied()]
        return found

    def _not_asked(self, model: Model) -> int:
        """Counts the items that have neither a question of the main kind and condition, nor an imported answer."""
        context, (kind, condition, _) = self.context, model.asked
        if "ask" not in context.records:
            return 0
        kinds = [TEMPLATE, GIVEN] if kind == TEMPLATE else [kind]
        where = f"{one_of('kind', kinds)} AND {one_of('condition', [condition])}"
        asked = set(context.store.read("questions", ["item_id"], where)["item_id"].to_pylist())
        asked.update(model.answers.loc[rows_of(model.answers, model.asked), "item_id"])
        return context.records["items"].items - len(asked)

    def _why_not_asked(self, model: Model, items: int) -> dict[str, int]:
        """`ask` counts a condition's reasons over all kinds, so they are given only if they add up to these items."""
        if not items:
            return {}
        kind, condition, _ = model.asked
        prefixes = ["" if kind == TEMPLATE else kind]
        prefixes += [] if condition == CLOSED_BOOK else [condition, condition.partition("_")[0]]
        reasons = Counter[str]()
        for name, count in self.context.records["ask"].dropped.items():
            prefix, _, reason = name.rpartition(": ")
            if prefix in prefixes:
                reasons[reason] += count
        return dict(reasons.most_common()) if reasons.total() == items else {}

    def _mined_but_not_studied(self) -> Iterator[str]:
        if dropped := self.context.records["items"].dropped:
            total = sum(dropped.values())
            yield f"{counted(total, 'more mined fact')} never became an item{_because(dropped, total)}."


def _in_words(found: LeftOut) -> Iterator[str]:
    for each in found["omissions"]:
        items, reasons = each["items"], _because(each["reasons"], each["items"])
        yield f"{counted(items, 'item')} {'was' if items == 1 else 'were'} not {each['step']}{reasons}."
    if failed := found["failed_runs"]:
        yield f"{counted(failed, 'answer')} failed for items that have an answer from another run."
    if unknown := found["unknown_support"]:
        yield f"For {counted(unknown, 'item')} the support is unknown. They count in the accuracy, but in no trend."


def _because(reasons: Mapping[str, int], total: int) -> str:
    commonest = [
        (_REASONS.get(reason) or plain(reason)[:_LONGEST_REASON], count)
        for reason, count in Counter(reasons).most_common(_MOST_REASONS)
    ]
    if not commonest:
        return ""
    if commonest[0][1] == total:
        return f": {commonest[0][0]}"
    rest = total - sum(count for _, count in commonest)
    return ": " + "; ".join(f"{text} ({count:,})" for text, count in [*commonest, ("others", rest)] if count)


def extent(found: LeftOut) -> str:
    """Says in a few words how much is left out, as a heading for the sentences."""
    if missing := found["items"] - found["items_scored"]:
        return f"Left out: {missing:,} of {counted(found['items'], 'item')}"
    return f"No item is left out of the accuracy: it covers all {found['items']:,}"
