"""Writes a paragraph of method for a paper. Every setting in it is one that a stage recorded when it ran."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from exposure.stages.report.display.broken_models import without_broken_models
from exposure.stages.report.display.corpora import filters_in_words, mixture_in_words
from exposure.stages.report.display.figures import plain
from exposure.stages.report.display.languages import languages_in_words
from exposure.stages.report.display.protocols import is_ranked
from exposure.stages.report.display.summary import CorpusSummary, ModelSummary, Summary
from exposure.stages.report.display.training import cropping, reading_in_words
from exposure.stages.report.statistics.variants import RANKING
from exposure.stages.verify.error_rates import SAMPLING_ONLY
from exposure.strata import Strata

_CORRECTED = "sampling and the verifier's errors, at the rates "
_COVERED = {
    "shipped": _CORRECTED + "that ship with Exposure, which were measured on other text",
    "audit": _CORRECTED + "found in marked audit sheets of this corpus",
    "llm": _CORRECTED + "found by an LLM's verdicts on a sample of this corpus",
    SAMPLING_ONLY: "sampling only, and not the verifier's errors",
}
_ROLES = {
    "training": "the training data",
    "part": "a part of the training data",
    "proxy": "a proxy for the training data",
}
_CONFIDENCES = {
    "option": "the chosen option's probability, normalised over the options",
    "span": "the probability of the tokens of the answer's span",
    "logprob": "the geometric mean of the probabilities of the reply's tokens",
    "self_consistency": "the share of sampled replies that agree",
    "verbalised": "the one that the model states",
    "p_true": "the probability that the model calls its answer true",
}
_REVISION_LENGTH = 12


def method(summary: Summary) -> str:
    stages, models = summary["provenance"]["stages"], without_broken_models(summary)["models"]
    counting: list[str] = []
    if corpus := summary["corpus"]:
        counting += [*_counting(corpus, stages, summary["aliases"] is not None), *coverage_of_intervals(summary)]
        counting += [*filters_in_words(summary), *cropping(summary, is_note=False), *mixture_in_words(summary)]
        counting.append(f"Items were grouped by support: {', '.join(Strata(summary['strata']).names)}.")
    asking = [*_asking(models), *_retrieval(stages)]
    return " ".join(
        [_items(summary, stages), *languages_in_words(summary), *counting, *asking, *_marking(summary, models)]
    )


def coverage_of_intervals(summary: Summary) -> list[str]:
    """Says what the intervals of support cover, which depends on the error rates that `verify` had."""
    if summary["corpus"] is None or summary["corpus"]["source"] != "corpus":
        return []
    items: dict[str, int] = {}
    for model in summary["models"]:
        for source, count in model["doubt"]["error_rates"].items():
            items[source] = max(count, items.get(source, 0))
    return [
        f"{f'For {count:,} items, the' if len(items) > 1 else 'The'} intervals of support cover {_COVERED[source]}."
        for source, count in items.items()
    ]


def _items(summary: Summary, stages: Mapping[str, Any]) -> str:
    start = f"We used Exposure {summary['version']} to study {summary['items']['n']:,}"
    if summary["items"]["source"] != "mined" or "extract" not in stages:
        return f"{start} given items."
    mined = stages["extract"]
    revisions = "".join(f"; {name} {_revision(each)}" for name, each in mined.get("revisions", {}).items() if each)
    return (
        f"{start} facts mined from the corpus (extractors: {', '.join(mined['extractors'])}; "
        f"tagger: {mined['tagger']}; threshold {mined['threshold']}{revisions})."
    )


def _counting(corpus: CorpusSummary, stages: Mapping[str, Any], has_facts: bool) -> Iterator[str]:
    shards = f"{corpus['shards']:,} of the corpus's {corpus['shards_in_corpus']:,} shards"
    if corpus["given"]:
        yield f"An item's support is the count {corpus['given']} that came with it."
        return
    if corpus["source"] != "corpus":
        yield f"An item's support is the number of documents that the given qrels list for it in {shards}."
        return
    role = f", {_ROLES[corpus['role']]}" if corpus["role"] in _ROLES else ""
    yield (
        f"An item's support is the number of documents that state it, among {corpus['documents']:,} documents "
        f"({corpus['bytes'] / 1e6:,.{1 if corpus['bytes'] > 1e6 else 3}f} MB of text) in {shards}{role}."
    )
    window = "" if corpus["window"] is None else f" within {corpus['window']:,} characters"
    settings, revisions = stages["verify"]["settings"], corpus["verifier_revisions"]
    of_facts = corpus["verifiers"] if has_facts else []
    held = [f"both names of a fact{window}"] * has_facts
    held += ["a question's answer in a relevant passage"] * (not has_facts or settings.get("questions") in revisions)
    yield f"A document was a candidate if it held {', or '.join(held)}."
    models = {each: settings.get(f"{each}_model") for each in revisions} | {
        "llm": settings.get("model", {}).get("name")
    }
    verifiers = "; ".join(
        ", ".join(filter(None, (f"the verifier {each}", models.get(each), _revision(revisions.get(each)))))
        for each in dict.fromkeys((*of_facts, *revisions))
    )
    sample = f"a sample (seed {stages['count'].get('seed')})"
    if stages["count"].get("has_bands"):
        most = settings["rounds"] * (corpus["candidates"] or 0)
        sample = (
            f"a sample of up to {most:,} (seed {stages['count'].get('seed')}), "
            "stratified by a cheap score of each passage and allocated adaptively,"
        )
    yield (
        f"Candidates were verified ({verifiers}; threshold {settings.get('threshold')}): all of an item's if it had "
        f"at most {corpus['candidates']:,}, and otherwise {sample} from which its support was estimated."
    )


def _asking(models: list[ModelSummary]) -> Iterator[str]:
    alike: dict[str, list[str]] = defaultdict(list)
    for model in models:
        shards = f"exposure counted in {model['shards']:,} shards" if model["shards"] else None
        if model["training"]:
            shards = f"exposure counted with repeats in {reading_in_words(model, model['training'])}"
        about = ", ".join(filter(None, (model["engine"], _revision(model["revision"]), shards)))
        alike[_how_asked(model)].append(f"{model['model']} ({about})")
    for how, names in alike.items():
        yield f"The main figures for {', '.join(names)} are for {how}."


def _retrieval(stages: Mapping[str, Any]) -> Iterator[str]:
    if (settings := stages.get("ask", {}).get("settings", {})).get("passages"):
        yield (
            f"With retrieval, a prompt showed up to {settings['top']:,} of the retriever's best passages, each cut to "
            f"its first {settings['context_words']:,} words."
        )


def _how_asked(model: ModelSummary) -> str:
    kind, condition, protocol = (model["asked"][name] for name in ("kind", "condition", "protocol"))
    if not (used := (model["settings"] or {}).get(protocol)):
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


def _marking(summary: Summary, models: list[ModelSummary]) -> Iterator[str]:
    if any(not is_ranked(model) for model in models):
        judge = "Exposure's trained judge" if summary["judge"] == "trained" else f"a judge ({summary['judge']})"
        if summary["provenance"]["report"]["report"].get("correct") == "judge":
            yield (
                f"A reply is right if {judge} finds that the answer it gives is an accepted one. "
                "The share that contains an accepted answer is reported beside that, as em."
            )
        else:
            yield (
                "A reply is right if it contains an accepted answer, ignoring case, accents, punctuation and articles. "
                f"The verdict of {judge} on the answer that it gives, in any wording, is reported separately."
            )
    if leading := dict.fromkeys(_CONFIDENCES[name] for model in models if (name := model["leading_confidence"])):
        yield f"The main confidence is {', or else '.join(leading)}."
    yield (
        "Intervals are at 95%, and come from resampling subjects. A trend is the slope of accuracy against "
        "log2(1 + support), with a score interval that is clustered by subject."
    )


def _revision(revision: str | None) -> str | None:
    return revision and f"revision {revision[:_REVISION_LENGTH]}"
