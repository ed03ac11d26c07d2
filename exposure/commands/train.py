"""train: fine-tunes the relation model on labelled passages or marked audit sheets."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.facts.language import language_of
from exposure.facts.people import surname
from exposure.items.files import read_file_rows
from exposure.items.labels import read_labels
from exposure.items.marks import read_marks
from exposure.models.relation.finetuning import Labelled, Outcome, fine_tune
from exposure.models.relation.folder import ADAPTER, DESCRIPTION, ModelFolder
from exposure.models.relation.mentions import locate_pair
from exposure.models.relation.query import Query
from exposure.models.verifiers.relation import wording_of
from exposure.progress import progress, say
from exposure.settings import Settings


class _Passage(NamedTuple):
    subjects: list[str]
    wording: str
    objects: list[str]
    text: str
    stated: bool


def train(settings: Settings, paths: Sequence[str]) -> Outcome:
    start, output = ModelFolder.open(settings.verify.relation_model), Path(settings.train.output).expanduser()
    if (output / DESCRIPTION).exists() or (output / ADAPTER).exists():
        raise ExposureError(f"{output} already holds a model; move it away, or name another folder with train.output")
    rows = labelled_rows(paths, Catalogue.load(settings.relations, language_of(settings.language)))
    with ExitStack() as stack:
        update: Callable[[float], None] | None = None

        def on_step(done: int, total: int, loss: float) -> None:
            nonlocal update
            update = update or stack.enter_context(progress("train", total, "steps"))
            update(done)

        outcome = fine_tune(rows, start, output, settings.train.epochs, settings.seed, on_step)
    print(f"Trained on {outcome.trained_on:,} passages. On the passages of subjects that were held out:")
    print(f"  before: {outcome.before}\n  after:  {outcome.after}")
    if outcome.after.accuracy <= outcome.before.accuracy:
        print("The new model is no more accurate on these passages. More labels may help.")
    print(f"To use it: exposure verify {shlex.quote(f'verify.relation_model={output.resolve()}')}")
    return outcome


def labelled_rows(paths: Sequence[str], catalogue: Catalogue) -> list[Labelled]:
    """Says how many rows cannot be used, by reason."""
    left_out: Counter[str] = Counter()
    sheets = [path for path in paths if _is_a_sheet(path)]
    passages = list(_from_sheets(sheets, catalogue, left_out)) if sheets else []
    for label in (label for path in dict.fromkeys(paths) if path not in sheets for label in read_labels(path)):
        fact = label.fact
        wording = wording_of(catalogue.describe(fact["relation"], fact["templates"]))
        subjects, objects = [fact["subject"], *fact["subject_aliases"]], [fact["object"], *fact["object_aliases"]]
        passages.append(_Passage(subjects, wording, objects, label.text, label.supported))
    rows = []
    for subjects, wording, objects, text, stated in passages:
        with_surnames = ([*names, surname(names[0]) or names[0]] for names in (subjects, objects))
        if spans := locate_pair(text, subjects, objects) or locate_pair(text, *with_surnames):
            rows.append(Labelled(subjects[0], Query(text, *spans, (wording,)), stated))
        else:
            left_out["the text does not hold both names"] += 1
    for reason, count in left_out.items():
        say(f"train: left out {count:,} of the rows, in which {reason}")
    return rows


def _is_a_sheet(path: str) -> bool:
    first = next(read_file_rows("the labelled file", path, frozenset(("subject", "relation", "object", "text"))), None)
    columns = first.values if first else {}
    return "supported" not in columns and any(name == "stratum" or name.startswith("mark") for name in columns)


def _from_sheets(paths: Sequence[str], catalogue: Catalogue, left_out: Counter[str]) -> Iterator[_Passage]:
    for marked in read_marks(paths):
        subject, object_, yes = (
            marked.row.optional("subject"),
            marked.row.optional("object"),
            sum(marked.marks.values()),
        )
        if not (subject and object_):
            left_out["the item is a question"] += 1
        elif 2 * yes == len(marked.marks):
            left_out["the marks are tied" if marked.marks else "there is no mark"] += 1
        else:
            relation = catalogue.find(marked.relation)
            wording = wording_of(relation) if relation else _with_slots(marked.row.required("claim"), subject, object_)
            if wording is None:
                raise marked.row.error("the claim must hold the subject and the object, as it did when it was exported")
            yield _Passage([subject], wording, [object_], marked.row.required("text"), 2 * yes > len(marked.marks))


def _with_slots(claim: str, subject: str, object_: str) -> str | None:
    """A sheet does not keep the template of a user's own relation, but its claim is that template filled in."""
    if not (spans := locate_pair(claim, [subject], [object_])):
        return None
    for (start, end), slot in sorted(zip(spans, ("{subject}", "{object}"), strict=True), reverse=True):
        claim = claim[:start] + slot + claim[end:]
    return claim
