"""Which items were studied, and how their support was counted. Every setting here is one that a stage recorded."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from typing import NotRequired, TypedDict

from exposure.estimates import Estimate, percent, rate
from exposure.stages.report.context import Models
from exposure.stages.report.sections import Section, basis, in_method, note, summary_key
from exposure.stages.report.wording import revision_in_words
from exposure.store.readings import support_by_item
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.scans import total_tally

_ROLES = {
    "training": "The corpus is the model's training data.",
    "part": "The corpus is a part of the model's training data, so the true exposure is higher.",
    "proxy": "The corpus is only a proxy for the model's training data.",
    "unstated": "Whether the model was trained on this corpus has not been stated (corpus.role).",
}
_ROLES_IN_METHOD = {
    "training": ", the training data",
    "part": ", a part of the training data",
    "proxy": ", a proxy for the training data",
    "unstated": "",
}


class CorpusSummary(TypedDict):
    role: str
    source: str
    given: str | None
    """The name of the items' own count that stands for support, where no corpus was counted."""
    shards: int
    shards_in_corpus: int
    documents: int
    bytes: int
    skipped_files: int
    skipped_bytes: int
    crop: int | None
    """The characters of each document that were counted, or None for all."""
    documents_cropped: int
    bytes_cropped: int
    window: int | None
    candidates: int | None
    verifiers: list[str]
    verifier_revisions: dict[str, str]


class ItemsSummary(TypedDict):
    source: str
    n: int
    with_common_names: int
    found_again: NotRequired[Estimate]


class Counting(Section):
    @summary_key("corpus", order=30)
    def corpus(self) -> CorpusSummary | None:
        context = self.context
        if not context.has_support:
            return None
        counted, verified, shards = context.records["count"], context.records["verify"], context.chosen.shards
        tally = Counter(
            verified.tally if context.is_on_verified_shards else total_tally(context.store, "count", shards)
        )
        return {
            "role": context.study.settings.corpus.role,
            "source": counted.source,
            "given": counted.given,
            "shards": len(shards),
            "shards_in_corpus": len(counted.corpus_shards),
            "documents": tally["documents"],
            "bytes": tally["bytes"],
            "skipped_files": tally["skipped_files"],
            "skipped_bytes": tally["skipped_bytes"],
            "crop": counted.crop,
            "documents_cropped": tally["documents_cropped"],
            "bytes_cropped": tally["bytes_cropped"],
            "window": counted.window,
            "candidates": counted.candidates,
            "verifiers": verified.verifiers,
            "verifier_revisions": verified.revisions,
        }

    @summary_key("items", order=40)
    def items(self) -> ItemsSummary:
        context, records = self.context, self.context.records
        listed, support = records["items"], support_by_item(context.measures)
        flags = context.store.read("support", ["common_names"])["common_names"].to_pylist() if support else []
        items = ItemsSummary(source=listed.source, n=listed.items, with_common_names=sum(map(bool, flags)))
        # Each mined fact was seen, so the share of them that has support measures what count and verify miss.
        is_whole = "count" in records and not records["count"].crop
        if listed.source == "mined" and support and is_whole and context.chosen.shards == records["extract"].shards:
            items["found_again"] = rate([value > 0 for value in support.values() if value is not None], context.min_n)
        return items

    @basis(order=10)
    def what_support_is(self) -> Iterator[str]:
        if (corpus := self.corpus()) is None:
            yield "No corpus was counted, so the exposure of every item is unknown."
            return
        shards = f"{corpus['shards']:,} of {corpus['shards_in_corpus']:,} shards"
        if corpus["given"]:
            counted = f"No corpus was counted here: support is the count {corpus['given']} that came with the items."
        elif corpus["source"] == "qrels":
            counted = (
                f"Support is the number of documents that the given qrels list in {shards}. NanoKnow lists 100 at most."
            )
        else:
            counted = f"Support is the number of documents that state an item, of {corpus['documents']:,} in {shards}."
        yield _ROLES[corpus["role"]]
        yield f"{counted} Support 0 means only that none was found."

    @note(order=40)
    def what_the_count_misses(self) -> Iterator[str]:
        if (corpus := self.corpus()) is None:
            return
        yield from cropping(corpus, self.context.models, with_advice=True)
        if corpus["skipped_files"]:
            size = corpus["skipped_bytes"] / 1e6
            yield f"{corpus['skipped_files']:,} of those shards, {size:,.1f} MB, were damaged and not counted."
        if (items := self.items())["source"] == "mined":
            yield (
                "The facts were mined: each is in the corpus at least once, and they lean to what the extractor finds."
            )
        if "found_again" in items:
            yield (
                f"Measured recall: count and verify found support for {percent(items['found_again'])} of them. "
                "It is lower for statements that the extractor misses."
            )
        if items["with_common_names"]:
            yield (
                f"{items['with_common_names']:,} of {items['n']:,} items have a name too common to mean much; "
                "the support table lists them under common_names."
            )

    @note(order=80)
    def filters(self) -> Iterator[str]:
        if not self.context.has_support:
            return
        if (counted := self.context.records["count"]).where:
            yield f"Only the documents that meet the condition {counted.where} were counted."
        for name, source in counted.mixture.items():
            if source.where:
                yield f"Of {name}, only the documents that meet the condition {source.where} were counted."

    @in_method(order=10)
    def source_of_items(self) -> Iterator[str]:
        listed, mined = self.context.records["items"], self.context.records.get("extract")
        start = f"We used Exposure {version('exposure')} to study {listed.items:,}"
        if listed.source != "mined" or mined is None:
            yield f"{start} given items."
            return
        revisions = "".join(f"; {name} {revision_in_words(each)}" for name, each in mined.revisions.items() if each)
        yield (
            f"{start} facts mined from the corpus (extractors: {', '.join(mined.extractors)}; "
            f"tagger: {mined.tagger}; threshold {mined.threshold}{revisions})."
        )

    @in_method(order=30)
    def source_of_support(self) -> Iterator[str]:
        if (corpus := self.corpus()) is None:
            return
        shards = f"{corpus['shards']:,} of the corpus's {corpus['shards_in_corpus']:,} shards"
        if corpus["given"]:
            yield f"An item's support is the count {corpus['given']} that came with it."
        elif corpus["source"] != "corpus":
            yield f"An item's support is the number of documents that the given qrels list for it in {shards}."
        else:
            size = f"{corpus['bytes'] / 1e6:,.{1 if corpus['bytes'] > 1e6 else 3}f} MB of text"
            yield (
                f"An item's support is the number of documents that state it, among {corpus['documents']:,} documents "
                f"({size}) in {shards}{_ROLES_IN_METHOD[corpus['role']]}."
            )
            has_facts = any(self.context.store.rows("items", ["item_id"], "subject IS NOT NULL"))
            yield from _verification(self.context.records["count"], self.context.records["verify"], has_facts)

    @in_method(order=50)
    def text_counted(self) -> Iterator[str]:
        if corpus := self.corpus():
            yield from self.filters()
            yield from cropping(corpus, self.context.models, with_advice=False)

    @in_method(order=70)
    def strata(self) -> Iterator[str]:
        if self.context.has_support:
            yield f"Items were grouped by support: {', '.join(self.context.strata.names)}."


def cropping(corpus: CorpusSummary, models: Models, with_advice: bool) -> Iterator[str]:
    """Says how much of each document was counted. Without a crop, that matters only to a described training run."""
    if corpus["crop"]:
        text = f"{corpus['bytes_cropped'] / max(corpus['bytes'], 1):.1%} of the text"
        yield (
            f"The count takes only the first {corpus['crop']:,} characters of each document"
            f"{' (count.crop)' * with_advice}. That leaves out {text}, from {corpus['documents_cropped']:,} documents."
        )
    elif any(model.reading for model in models):
        advice = " If the loader cropped them, the true exposure is lower; see count.crop." * with_advice
        yield f"The count takes each document whole.{advice}"


def _verification(counted: CountRecord, verified: VerifyRecord, has_facts: bool) -> Iterator[str]:
    settings, revisions = verified.settings, verified.revisions
    window = "" if counted.window is None else f" within {counted.window:,} characters"
    held = [f"both names of a fact{window}"] * has_facts
    held += ["a question's answer in a relevant passage"] * (not has_facts or settings.get("questions") in revisions)
    yield f"A document was a candidate if it held {', or '.join(held)}."
    models = {each: settings.get(f"{each}_model") for each in revisions}
    models["llm"] = settings.get("model", {}).get("name")
    verifiers = "; ".join(
        ", ".join(filter(None, (f"the verifier {each}", models.get(each), revision_in_words(revisions.get(each)))))
        for each in dict.fromkeys([*(verified.verifiers if has_facts else ()), *revisions])
    )
    sample = f"a sample (seed {counted.seed})"
    if counted.has_bands:
        sample = (
            f"a sample of up to {settings['rounds'] * (counted.candidates or 0):,} (seed {counted.seed}), "
            "stratified by a cheap score of each passage and allocated adaptively,"
        )
    yield (
        f"Candidates were verified ({verifiers}; threshold {verified.threshold}): all of an item's if it had "
        f"at most {counted.candidates:,}, and otherwise {sample} from which its support was estimated."
    )
