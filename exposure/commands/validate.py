"""validate: scores the real stages against labels. docs/accuracy.md has the format of each kind of file.

Each figure is given for a held-out half, for the half that was used for tuning, and for both.
"""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from exposure.errors import ExposureError
from exposure.estimates import Estimate, from_resamples, resampling_weights
from exposure.identity import key
from exposure.items.labelled import Triple, read_labelled_documents, read_labels
from exposure.items.layouts import answers_of
from exposure.items.readers import read_file_rows
from exposure.resources import load
from exposure.settings import Settings
from exposure.stages import count, extract, score, verify
from exposure.stages.typed_keys import require_honoured
from exposure.store.items import stored_finder
from exposure.store.records import VerifyRecord
from exposure.store.study import Study, existing_study
from exposure.terminal import print_estimates, print_table

# Support is close to the truth if it is within this factor of it, and half a document more.
_FACTOR = 1.5

CORE_PROPERTIES = tuple(
    f"P{number}"
    for number in (
        *(569, 570, 19, 20, 27, 26, 40, 22, 3373, 69, 108, 102, 54, 166, 463, 50),
        *(57, 58, 86, 162, 175, 161, 577, 178, 17, 131, 36, 1376, 403, 112, 571, 159),
    )
)
# A labelled triple is also found by a statement of these properties with subject and object swapped.
_FOUND_IN_REVERSE = {
    "P36": ("P1376",),
    "P1376": ("P36",),
    "P40": ("P22", "P25"),
    "P22": ("P40",),
    "P26": ("P26",),
    "P3373": ("P3373",),
}

_Rows = Sequence[Mapping[str, Any]]


def validate(settings: Settings, kind: str, path: str) -> None:
    kinds = {
        "census": validate_census,
        "support": validate_support,
        "judge": validate_judge,
        "relations": validate_relations,
    }
    kinds[kind](settings, path)


def validate_census(settings: Settings, path: str) -> dict[str, dict[str, float | None]]:
    """Compares a study's support with a list of the documents that state each fact.

    A fact's truth is a range, from the documents that state it to those and the unclear ones.
    """
    study = existing_study(settings)
    require_honoured(study, ["evidence"])
    study.records.require(VerifyRecord)
    facts = _census_beside_the_study(study, path)
    is_for_tuning = [xxhash.xxh64_intdigest(f"census {each.casefold()}".encode()) % 2 == 1 for each in facts["subject"]]
    parts = {name: facts.iloc[rows] for name, rows in _halves(is_for_tuning).items()}
    results = {name: _census_measures(part, sorted(set(facts["kind"].dropna()))) for name, part in parts.items()}
    rows = [
        {"measure": measure} | {name: _shown(own[measure]) for name, own in results.items()}
        for measure in results["all"]
    ]
    print_table("Support against the census, in two halves that share no subject", rows)
    return results


def _census_beside_the_study(study: Study, path: str) -> pd.DataFrame:
    items = {row["item_id"]: row for row in study.store.rows("items", ["item_id", "subject", "question"])}
    facts: dict[str, dict[str, Any]] = {}
    rows, finder = list(read_file_rows("the census", path, frozenset(("id", "stated")))), stored_finder(study)
    for row, item_id in zip(rows, finder.one_of_each(rows, "id"), strict=True):
        if item_id in facts:
            raise row.error(f"the item {finder.quoted(item_id)} is there twice")
        if "stated" not in row.values:
            raise row.error("there is no column `stated`, with the ids of the documents that state the fact")
        facts[item_id] = {name: set(row.texts(name)) for name in ("stated", "unclear")} | {
            "kind": row.optional("kind"),
            "subject": items[item_id]["subject"] or items[item_id]["question"],
            "read": set(),
            "accepted": set(),
        }
    if not facts:
        raise ExposureError(f"the census {path} holds no facts")
    for each in study.store.rows("evidence", ["item_id", "doc_id", "supported"]):
        if fact := facts.get(each["item_id"]):
            fact["read"].add(each["doc_id"])
            if each["supported"]:
                fact["accepted"].add(each["doc_id"])
    columns = ["item_id", "support", "support_low", "support_high", "lexical_so"]
    support = study.store.read("support", columns).to_pandas().set_index("item_id")
    return pd.DataFrame.from_dict(facts, orient="index").join(support).fillna({"support": 0})


def _census_measures(facts: pd.DataFrame, kinds: list[str]) -> dict[str, float | None]:
    low, support = facts["stated"].map(len), facts["support"]
    high = low + facts["unclear"].map(len)
    is_close = support.between(low / _FACTOR - 0.5, high * _FACTOR + 0.5)

    def in_both(column: str) -> int:
        return sum(len(own & stated) for own, stated in zip(facts[column], facts["stated"], strict=True))

    accepted = sum(len(own - unclear) for own, unclear in zip(facts["accepted"], facts["unclear"], strict=True))
    found = {
        "facts": len(facts),
        "close to the truth": is_close.mean(),
        **{f"close, of the kind {kind}": is_close[facts["kind"] == kind].mean() for kind in kinds},
        "Spearman": support.corr(low, "spearman"),
        "Spearman of lexical_so": facts["lexical_so"].corr(low, "spearman"),
        "facts stated twice or more": (low >= 2).sum(),
        "of those, given 0": (support[low >= 2] < 0.5).mean(),
        "facts never stated": (high == 0).sum(),
        "of those, given support": (support[high == 0] >= 0.5).mean(),
        "the interval holds the truth": ((facts["support_low"] <= high) & (facts["support_high"] >= low)).mean(),
        "its median width, over the truth + 3": ((facts["support_high"] - facts["support_low"]) / (low + 3)).median(),
        "stating documents that were read": in_both("read") / low.sum() if low.any() else None,
        "stating documents that were accepted": in_both("accepted") / low.sum() if low.any() else None,
        "accepted documents that state their fact": in_both("accepted") / accepted if accepted else None,
    }
    return {name: None if pd.isna(value) else float(value) for name, value in found.items()}


def _shown(value: float | None) -> str:
    if value is None:
        return "not enough data"
    return f"{value:,.0f}" if value > 1 and value.is_integer() else f"{value:.2f}"


def validate_support(settings: Settings, path: str) -> dict[str, Any]:
    """Runs `count` and `verify` on labelled passages, and compares the verdicts with the labels.

    A passage that is no candidate for its fact, or that gets no verdict, counts as "no".
    """
    labels = read_labels(path)
    facts = list({label.fact["id"]: label.fact for label in labels}.values())
    with _trial(settings, [label.text for label in labels], facts, candidates=len(labels)) as study:
        count.run(study)
        verify.run(study)
        evidence = study.store.read("evidence", ["item_id", "row", "supported"]).to_pylist()
    found = {(row["item_id"], row["row"]): row["supported"] for row in evidence}
    pairs = [(label.fact["id"], row) for row, label in enumerate(labels)]
    judges = {
        "+".join(settings.verify.verifiers): [bool(found.get(pair)) for pair in pairs],
        "any candidate": [pair in found for pair in pairs],
    }
    if all(label.baseline is not None for label in labels):
        judges["ExposureQA's label"] = [bool(label.baseline) for label in labels]
    truth, groups = [label.supported for label in labels], [label.fact["id"] for label in labels]
    results = _compare(truth, judges, groups, [label.is_for_tuning for label in labels])
    if without_verdict := sum(found.get(pair, False) is None for pair in pairs):
        print(f'{without_verdict:,} candidates got no verdict, and count as "no".')
    return results


def validate_judge(settings: Settings, path: str) -> dict[str, Any]:
    """Runs `score` on labelled answers, and compares its marks with the labels. No verdict counts as "wrong"."""
    rows = list(read_file_rows("the labelled file", path, frozenset(("question", "answers", "answer", "correct"))))
    if not rows:
        raise ExposureError(f"the labelled file {path} holds no answers")
    labels = [bool(row.required("correct") and row.truth("correct")) for row in rows]
    questions = [row.required("question") for row in rows]
    items = [{"id": n, "question": questions[n], "answers": answers_of(row)} for n, row in enumerate(rows)]
    answers = [{"item_id": n, "answer": row.optional("answer") or ""} for n, row in enumerate(rows)]
    with _trial(settings, items=items, answers=answers) as study:
        score.run(study)
        scores = {int(row["item_id"]): row for row in study.store.read("scores").to_pylist()}
    measures = {f"judge: {settings.score.judge}": "judge"} | {name: name for name in ("em", "em_verbatim", "em_strict")}
    judges = {name: [bool(scores[n][column]) for n in range(len(rows))] for name, column in measures.items()}
    return _compare(labels, judges, questions, [key(question) % 2 == 0 for question in questions])


def _compare(
    labels: Sequence[bool], judges: Mapping[str, Sequence[bool]], groups: Sequence[str], is_for_tuning: Sequence[bool]
) -> dict[str, Any]:
    """Prints and returns how well each judge's verdicts agree with the labels, in each half and in the whole."""
    results = {}
    for part, rows in _halves(is_for_tuning).items():
        results[part] = {
            name: agreement([labels[n] for n in rows], [verdicts[n] for n in rows], [groups[n] for n in rows])
            for name, verdicts in judges.items()
        }
        print_estimates(part, results[part])
    return results


def agreement(labels: Sequence[bool], verdicts: Sequence[bool], groups: Sequence[str]) -> dict[str, Estimate]:
    """`groups` has each row's fact or question. Intervals come from resampling those, since their rows are alike."""
    names, group = np.unique(groups, return_inverse=True)
    cells = np.zeros((len(names), 4))
    np.add.at(cells, (group, 2 * np.array(labels, int) + np.array(verdicts, int)), 1)
    true_no, false_yes, false_no, true_yes = (resampling_weights(len(names)) @ cells).T
    fractions = {
        "accuracy": (true_yes + true_no, true_yes + true_no + false_yes + false_no),
        "precision": (true_yes, true_yes + false_yes),
        "recall": (true_yes, true_yes + false_no),
        "f1": (2 * true_yes, 2 * true_yes + false_yes + false_no),
    }
    return {name: from_resamples(len(labels), *parts) for name, parts in fractions.items()}


def validate_relations(settings: Settings, path: str) -> dict[str, Any]:
    """Runs `extract` on documents, and compares the mined facts with their labelled triples."""
    documents = read_labelled_documents(path)
    with _trial(settings, [document.text for document in documents]) as study:
        extract.run(study)
        mentions = study.store.read("mentions", where=f"score >= {settings.extract.threshold}").to_pylist()
    found = defaultdict(list)
    for mention in mentions:
        found[mention["row"]].append(mention)
    every = [(document.triples, found[row]) for row, document in enumerate(documents)]
    parts = _halves([document.is_for_tuning for document in documents])
    results = {name: score_extraction([every[row] for row in rows]) for name, rows in parts.items()}
    results["all, by the fact's names alone"] = score_extraction(every, as_written=False)
    print_estimates("Each core property, in all documents", results["all"]["properties"])
    print_estimates(
        "The core properties together",
        {name: {key: result[key] for key in ("precision", "recall")} for name, result in results.items()},
    )
    return results


def score_extraction(documents: Sequence[tuple[Sequence[Triple], _Rows]], as_written: bool = True) -> dict[str, Any]:
    """Scores each document's rows of `mentions` against its labelled triples, for the core properties only.

    Recall counts the triples whose two sides share a sentence, and is averaged over the properties that have any.
    A mined entity matches by its name in the fact or, with `as_written`, also by its words in the sentence.
    Intervals come from resampling documents.
    """
    counts = np.array([_triple_counts(gold, mentions, as_written) for gold, mentions in documents])
    predicted, right, labelled, found = np.einsum("rd,dcp->crp", resampling_weights(len(documents)), counts)
    shares = np.divide(found, labelled, out=np.zeros_like(found), where=labelled > 0)
    return {
        "precision": from_resamples(int(predicted[0].sum()), right.sum(1), predicted.sum(1)),
        "recall": from_resamples(int(labelled[0].sum()), shares.sum(1), (labelled > 0).sum(1)),
        "properties": {
            name: {
                "precision": from_resamples(int(predicted[0, at]), right[:, at], predicted[:, at]),
                "recall": from_resamples(int(labelled[0, at]), found[:, at], labelled[:, at]),
            }
            for at, name in enumerate(CORE_PROPERTIES)
        },
    }


def _triple_counts(gold: Sequence[Triple], mentions: _Rows, as_written: bool) -> np.ndarray:
    """Counts, for each property, the mined facts, the right ones, the labelled triples, and those that were found."""
    ours: dict[tuple[str, str], tuple[set[str], set[str]]] = {}
    for row in mentions:
        subject_names, object_names = ours.setdefault((row["property"], row["fact_id"]), (set(), set()))
        subject_names |= _plain([row["subject"], *([row["subject_text"]] if as_written else [])])
        object_names |= _plain([row["object"], *([row["object_text"]] if as_written else [])])
    theirs = [(name, _plain(subject), _plain(object_), together) for subject, name, object_, together in gold]
    counts = np.zeros((4, len(CORE_PROPERTIES)))
    for (name, _), (subject, object_) in ours.items():
        if name in CORE_PROPERTIES:
            is_right = any(name == other and subject & s and object_ & o for other, s, o, _ in theirs)
            counts[:2, CORE_PROPERTIES.index(name)] += 1, is_right
    for name, subject, object_, together in theirs:
        if together and name in CORE_PROPERTIES:
            is_found = any(
                (other == name and subject & s and object_ & o)
                or (other in _FOUND_IN_REVERSE.get(name, ()) and subject & o and object_ & s)
                for (other, _), (s, o) in ours.items()
            )
            counts[2:, CORE_PROPERTIES.index(name)] += 1, is_found
    return counts


def _plain(names: Iterable[str]) -> set[str]:
    """Strips names of their case, their punctuation and a leading article."""
    return {re.sub(r"^\W*(?:the|an?) |[\W_]+", "", name.casefold()) for name in names} - {""}


@contextmanager
def _trial(
    settings: Settings, texts: Sequence[str] = (), items: _Rows = (), answers: _Rows = (), candidates: int | None = None
) -> Iterator[Study]:
    """Yields a study in a temporary folder, in whose corpus text number n is the document in row n."""
    with tempfile.TemporaryDirectory(prefix="exposure-") as name:
        folder = Path(name)
        values: dict[str, Any] = settings.model_dump() | {"store": str(folder / "store"), "other_languages": {}}
        pq.write_table(pa.table({"text": pa.array(texts, pa.string())}), folder / "texts.parquet", row_group_size=100)
        values["corpus"] = load("config.yaml")["corpus"] | {"path": str(folder / "texts.parquet")}
        values["count"]["candidates"] = candidates or settings.count.candidates
        for section, rows in (("items", items), ("answers", answers)):
            (folder / f"{section}.json").write_text(json.dumps(rows))
            values[section]["path"] = str(folder / f"{section}.json") if rows else None
        study = Study(Settings.model_validate(values), is_temporary=True)
        with study.exclusive():
            yield study


def _halves(is_for_tuning: Sequence[bool]) -> dict[str, list[int]]:
    """The row numbers of the held-out half, the tuning half and the whole. An empty half is left out."""
    rows = range(len(is_for_tuning))
    parts = {"held out": [n for n in rows if not is_for_tuning[n]], "tuning": [n for n in rows if is_for_tuning[n]]}
    return {name: part for name, part in (parts | {"all": list(rows)}).items() if part}
