"""How each model was asked and marked, and which of its replies lack an answer, a span or a readable confidence."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import TypedDict

import numpy as np
import pandas as pd

from exposure.items.questions import CLOSED_BOOK, TEMPLATE
from exposure.stages.report.answers import RANKING, numbers
from exposure.stages.report.context import Model, Models
from exposure.stages.report.sections import Section, in_method, model_key, note, table
from exposure.stages.report.tables import CONFIDENCE_AND_ERRORS, Cells, pick
from exposure.stages.report.wording import plain, revision_in_words
from exposure.store.readings import Reading
from exposure.strata import Strata

_GAPS = {
    "span": "replies have no words that hold an answer. They count in the accuracy, but not in the confidence",
    "span_probability": "answers have no probability, since the places of their tokens were not recorded",
    "stated_confidence": "stated confidences could not be read",
}
_COLUMNS = ["stratum", "protocol", "right", "reason", "has_span", "span_probability", "verbalised", "verbalised_reason"]


class Gap(TypedDict):
    """The replies that lack something for one reason."""

    lacks: str
    """`answer`, `span`, `span_probability` or `stated_confidence`."""
    reason: str | None
    count: int
    of: int
    strata: dict[str, int]


class Asking(Section):
    @model_key("unscored", order=100)
    def unscored(self, model: Model) -> dict[str, int]:
        """The number of answers that are left out, by reason."""
        records, found = self.context.records, model.answers["reason"].dropna().value_counts().to_dict()
        expected = records["ask"].questions if "ask" in records and model.settings else records["items"].items
        if (missing := expected - model.answers["question_id"].nunique()) > 0:
            found["not_answered"] = int(missing)
        return found

    @model_key("gaps", order=170)
    def gaps(self, model: Model) -> list[Gap]:
        return _gaps(model.answers[_COLUMNS], self.context.strata)

    @table(
        "gaps",
        "Replies that lack an answer or a confidence, by support",
        CONFIDENCE_AND_ERRORS,
        order=450,
    )
    def gap_rows(self, models: Models) -> Iterator[Cells]:
        found = [(model, gap) for model in models for gap in self.gaps(model)]
        strata = dict.fromkeys(name for _, gap in found for name in gap["strata"])
        for model, gap in found:
            counts = {f"at_{name}": gap["strata"].get(name, 0) for name in strata}
            yield {"model": model.name, "lacks": plain(gap["lacks"]), **pick(gap, "reason", "count", "of"), **counts}

    @note(order=120)
    def on_each_model(self) -> Iterator[str]:
        for model in self.context.models:
            if model.reading:
                yield reading_note(model.name, model.reading)
            elif model.shards:
                yield f"{model.name} is reported on the {model.shards:,} shards that were given when it answered."
            if model.shortened:
                yield f"{model.name} got shortened passages in {model.shortened:,} prompts that were too long."
            if (model.asked.kind, model.asked.condition) != (TEMPLATE, CLOSED_BOOK):
                yield f"The main figures for {model.name} are for {', '.join(model.asked)}."
            # What the main figures leave out stands beside them, so this note is for the other ways of asking.
            if len(model.variants) > 1 and (unscored := self.unscored(model)):
                reasons = ", ".join(f"{count:,} {plain(reason)}" for reason, count in unscored.items())
                yield f"Left out for {model.name}, over all ways of asking: {reasons}."
            for lacks, wording in _GAPS.items():
                if gaps := [gap for gap in self.gaps(model) if gap["lacks"] == lacks]:
                    reasons = ", ".join(f"{gap['count']:,} {plain(gap['reason'])}" for gap in gaps if gap["reason"])
                    count = sum(gap["count"] for gap in gaps)
                    yield f"For {model.name}, {count:,} of {gaps[0]['of']:,} {wording}{reasons and f': {reasons}'}."

    @note(order=125)
    def mixed_protocols(self) -> Iterator[str]:
        ranked = [model.name for model in self.context.models if model.is_ranked]
        if 0 < len(ranked) < len(self.context.models):
            yield (
                f"The figures of {', '.join(ranked)} come from ranking options, and the others' from written answers, "
                "so their accuracies cannot be compared. To compare the models, give them the same answer.protocols."
            )

    @note(order=150)
    def disputed_marks(self) -> Iterator[str]:
        for model in self.context.models:
            em, judge = numbers(model.answers, "em"), numbers(model.answers, "judge")
            lost, gained = int((em > judge).sum()), int((em < judge).sum())
            if lost or gained:
                yield (
                    f"For {model.name}, the judge rejects {lost:,} of the {int(np.nansum(em)):,} replies that hold an "
                    f"accepted answer, and accepts {gained:,} others. The figures rest on "
                    f"{self.context.study.settings.report.correct}; report.correct chooses which."
                )

    @in_method(order=80)
    def prompts(self) -> Iterator[str]:
        alike: dict[str, list[str]] = defaultdict(list)
        for model in self.context.sound_models:
            shards = f"exposure counted in {model.shards:,} shards" if model.shards else None
            if model.reading:
                shards = f"exposure counted with repeats in {_reading_in_words(model.reading)}"
            about = ", ".join(filter(None, (model.engine, revision_in_words(model.revision), shards)))
            alike[_how_asked(model)].append(f"{model.name} ({about})")
        for how, names in alike.items():
            yield f"The main figures for {', '.join(names)} are for {how}."

    @in_method(order=100)
    def marking(self) -> Iterator[str]:
        if all(model.is_ranked for model in self.context.sound_models):
            return
        name = self.context.records["score"].judge
        judge = "Exposure's trained judge" if name == "trained" else f"a judge ({name})"
        if self.context.study.settings.report.correct == "judge":
            yield (
                f"A reply is right if {judge} finds that the answer it gives is an accepted one. "
                "The share that contains an accepted answer is reported beside that, as em."
            )
        else:
            yield (
                "A reply is right if it contains an accepted answer, ignoring case, accents, punctuation and articles. "
                f"The verdict of {judge} on the answer that it gives, in any wording, is reported separately."
            )


def _gaps(answers: pd.DataFrame, strata: Strata) -> list[Gap]:
    """Counts by stratum, since a model that fails to answer mainly about rare facts would bend the trend.

    The column `has_span` is 1 or 0, and NaN if `score` did not look for spans.
    """
    names = strata.names_for(answers["stratum"].to_numpy())
    written = answers[answers["right"].notna() & answers["has_span"].notna() & (answers["protocol"] != RANKING)]
    spans = written[written["has_span"] == 1]
    stated = answers[answers["right"].notna() & (answers["verbalised"].notna() | answers["verbalised_reason"].notna())]

    def counted(lacks: str, among: pd.DataFrame, is_lacking: pd.Series, why: str | None = None) -> Iterator[Gap]:
        rows = among[is_lacking]
        reasons = rows[why].astype(object).fillna("") if why else np.full(len(rows), "")
        for reason, own in rows["stratum"].groupby(reasons):
            by_stratum = own.value_counts().reindex(names, fill_value=0).to_dict()
            yield Gap(lacks=lacks, reason=str(reason) or None, count=len(own), of=len(among), strata=by_stratum)

    # A model that gives no probabilities at all, such as one whose answers were imported, has no gap to explain.
    lacks_probability = spans["span_probability"].isna() & spans["span_probability"].notna().any()
    return [
        *counted("answer", answers, answers["right"].isna(), "reason"),
        *counted("span", written, written["has_span"] == 0),
        *counted("span_probability", spans, lacks_probability),
        *counted("stated_confidence", stated, stated["verbalised"].isna(), "verbalised_reason"),
    ]


def _how_asked(model: Model) -> str:
    kind, condition, protocol = model.asked
    if not (used := (model.settings or {}).get(protocol)):
        return "answers that were made elsewhere"
    if protocol == RANKING:
        return (
            f"ranking ({plain(condition)}, template {used.get('template', 1)}), in which the answer is the option "
            "that makes the whole statement likeliest"
        )
    details = [plain(condition), plain(protocol)]
    details += ["NanoKnow's prompts"] * (used.get("prompts") == "nanoknow")
    details += [f"{used['shots']} examples"] * (protocol == "few_shot")
    details += [f"at most {used['reasoning_tokens']} tokens of reasoning"] * (protocol == "chain_of_thought")
    sampling = f"temperature {used['temperature']}, top-p {used['top_p']}, seed {used['seed']}"
    details += [sampling if used["temperature"] else "temperature 0", f"at most {used['max_tokens']} tokens"]
    details += [f"{used['runs']} runs"] * (used["runs"] > 1)
    return f"{plain(kind)} questions ({', '.join(details)})"


def reading_note(model: str, reading: Reading) -> str:
    text = (
        f"{model} is reported on {_reading_in_words(reading)}. "
        "Its support counts a document each time that it comes up."
    )
    if reading.is_ordered and (part := (reads := round(reading.reads, 6)) % 1):
        text += (
            f" The count stopped inside read {ceil(reads):,}, whose documents each count {part:.2g}; "
            "the intervals run from none of them to all."
        )
    return text


def _reading_in_words(reading: Reading) -> str:
    shards = f"{len(reading.distinct_shards):,} different shards"
    if not reading.is_ordered:
        return f"{shards}, each counted by its epochs"
    units = [f"step {reading.step:,}"] if reading.step is not None else []
    units += [f"{reading.tokens:,} tokens"] if reading.tokens is not None else []
    position = f", at {' and '.join(units)}" if units else ""
    return f"the first {round(reading.reads, 6):,.6g} reads of the given order, of {shards}{position}"
