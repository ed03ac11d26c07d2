"""train: fine-tunes the relation model on labelled passages or marked audit sheets."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from exposure.errors import ExposureError
from exposure.facts.catalogue import PROPERTY_ID, Catalogue
from exposure.items.labelled import read_labels, read_marks
from exposure.items.readers import read_file_rows
from exposure.items.rows import Row
from exposure.language.packs import language_of
from exposure.models.relation.finetuning import Labelled, Outcome, fine_tune
from exposure.models.relation.folder import ADAPTER, DESCRIPTION, ModelFolder
from exposure.models.relation.query import Query, locate_pair
from exposure.models.verifiers.relation import tested_wording, wording_of
from exposure.progress import progress, say
from exposure.settings import Settings
from exposure.stages.count.forms import forms_of
from exposure.store.study import existing_study, for_its_language
from exposure.store.tables import Store, one_of


class _Passage(NamedTuple):
    subjects: list[str]
    relation: str
    objects: list[str]
    templates: list[str]
    text: str
    stated: bool


def train(settings: Settings, paths: Sequence[str] = ()) -> Outcome:
    """Writes the new model to `train.output`, and prints its accuracy on held-out subjects beside the old one's.

    With no `paths`, it trains on what people have marked and corrected in the store.
    """
    start = ModelFolder.open(for_its_language(settings).verify.relation_model)
    output = Path(settings.train.output).expanduser()
    if (output / DESCRIPTION).exists() or (output / ADAPTER).exists():
        raise ExposureError(f"{output} already holds a model; move it away, or name another folder with train.output")
    if output.is_file():
        raise ExposureError(f"train.output must name a folder, and {output} is a file")
    catalogue = Catalogue.load(settings.relations, language=language_of(settings.language))
    sees_names = start.description.design.sees_names
    if paths:
        rows = labelled_rows(paths, catalogue, sees_names)
    else:
        rows = _as_training_rows(passages_in_store(existing_study(settings).store), catalogue, sees_names, Counter())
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


def labelled_rows(paths: Sequence[str], catalogue: Catalogue, sees_names: bool = True) -> list[Labelled]:
    """Reads the files as training rows, and says how many rows cannot be used, by reason.

    `sees_names` tells whether the model reads the names, or has them masked. The two kinds word a relation differently.
    """
    left_out: Counter[str] = Counter()
    sheets = [path for path in paths if _is_a_sheet(path)]
    passages = list(_from_sheets(sheets, catalogue, left_out)) if sheets else []
    for label in (label for path in dict.fromkeys(paths) if path not in sheets for label in read_labels(path)):
        fact = label.fact
        subjects, objects = [fact["subject"], *fact["subject_aliases"]], [fact["object"], *fact["object_aliases"]]
        passages.append(_Passage(subjects, fact["relation"], objects, fact["templates"], label.text, label.supported))
    return _as_training_rows(passages, catalogue, sees_names, left_out)


def passages_in_store(store: Store) -> list[_Passage]:
    """The passages that people have settled. A correction overrules the majority of an audit."""
    votes: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for row in store.rows("marks_by_person", where="stated IS NOT NULL"):
        votes[row["item_id"], row["passage"]].append(row["stated"])
    stated = {place: 2 * sum(own) > len(own) for place, own in votes.items() if 2 * sum(own) != len(own)}
    settled = store.rows("evidence", ["item_id", "passage", "supported"], "marked")
    stated |= {(row["item_id"], row["passage"]): row["supported"] for row in settled}
    chosen = f"subject IS NOT NULL AND {one_of('item_id', dict(stated.keys()))}"
    facts = {item["item_id"]: item for item in store.rows("items", where=chosen)}
    passages = [
        _Passage(
            [fact["subject"], *fact["subject_aliases"]],
            fact["relation"],
            [fact["object"], *fact["object_aliases"]],
            fact["templates"],
            text,
            is_stated,
        )
        for (item_id, text), is_stated in sorted(stated.items())
        if (fact := facts.get(item_id))
    ]
    if not passages:
        raise ExposureError(f"{store.location} has no marks on facts; make some in `exposure view`, or name a file")
    return passages


def _as_training_rows(
    passages: Sequence[_Passage], catalogue: Catalogue, sees_names: bool, left_out: Counter[str]
) -> list[Labelled]:
    rows = []
    for subjects, typed, objects, templates, text, stated in passages:
        relation = catalogue.describe(typed, templates)
        wording = tested_wording(typed, relation, bool(templates)) if sees_names else wording_of(relation)
        with_forms = (
            [*names, *(each.text for each in forms_of(names, kinds == ("PERSON",), catalogue.language))]
            for names, kinds in ((subjects, relation.subject), (objects, relation.object))
        )
        if spans := locate_pair(text, subjects, objects) or locate_pair(text, *with_forms):
            rows.append(Labelled(subjects[0], Query(text, *spans, (wording,), (subjects[0], objects[0])), stated))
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
        subject, object_ = marked.row.optional("subject"), marked.row.optional("object")
        yes = sum(marked.marks.values())
        if not (subject and object_):
            left_out["the item is a question"] += 1
        elif 2 * yes == len(marked.marks):
            left_out["the marks are tied" if marked.marks else "there is no mark"] += 1
        else:
            is_known = catalogue.find(marked.relation) or not PROPERTY_ID.fullmatch(marked.relation)
            templates = [] if is_known else [_template(marked.row, subject, object_)]
            text, stated = marked.row.required("text"), 2 * yes > len(marked.marks)
            yield _Passage([subject], marked.relation, [object_], templates, text, stated)


def _template(row: Row, subject: str, object_: str) -> str:
    """A sheet lacks the template of a relation that has only an id, but its claim is that template filled in."""
    if not (spans := locate_pair(claim := row.required("claim"), [subject], [object_])):
        raise row.error("the claim must hold the subject and the object, as it did when it was exported")
    for (start, end), slot in sorted(zip(spans, ("[X]", "[Y]"), strict=True), reverse=True):
        claim = claim[:start] + slot + claim[end:]
    return claim
