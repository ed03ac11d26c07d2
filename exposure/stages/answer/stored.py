"""Sorts a model's stored answers into those that stay, those to set aside, and those that come back."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from exposure.models.engines.base import can_be_retried
from exposure.progress import say
from exposure.rows import AnswerRow, Choice, QuestionRow, TaskRow
from exposure.settings import AnswerSettings, LoadedModelSettings
from exposure.stages.answer.examiner import Examiner
from exposure.stages.answer.tasks import Tasks, in_reading_order, stored_items
from exposure.store.answers import RANKING, answer_identity, unit_of
from exposure.store.records import key_of
from exposure.store.scratch import DiskDict, DiskList
from exposure.store.set_aside import Parcel, SetAside
from exposure.store.study import Study
from exposure.store.tables import one_of

_STAGE = "answer"


def _key(row: AnswerRow) -> str:
    return key_of(row["question_id"], row["protocol"], row["run"])


class StoredAnswers:
    """One model's stored answers. Only `rearrange` writes, so a run that fails to load its model changes nothing."""

    def __init__(self, study: Study, examiner: Examiner, questions: Mapping[str, QuestionRow]) -> None:
        self._study, self._examiner, self._mine = study, examiner, one_of("model", [examiner.label])
        self._earlier = self._earlier_examiners()
        # Answers under a protocol that this command leaves out stay, judged by the settings that they were made with.
        self._examiners = self._earlier | dict.fromkeys(examiner.settings.protocols, examiner)
        self._asked = [protocol for protocol in self._examiners if protocol in examiner.settings.protocols]
        self._units = {name: each.unit(name) for name, each in self._examiners.items()}
        self._keys = {name: unit.key for name, unit in self._units.items()}
        self._questions, self._tasks = questions, self._all_tasks(questions)
        self.kept, self._leaving = DiskDict[str, AnswerRow](), DiskList[AnswerRow]()
        stored = 0
        for row in study.store.rows("answers", where=self._mine):
            stored += 1
            if can_be_retried(row["error"]) and row["protocol"] in self._asked:
                continue
            if self._fits(row):
                self.kept[_key(row)] = row
            else:
                self._leaving.append(row)
        self._discarded = DiskList[AnswerRow]()
        self._returning: list[tuple[Parcel, DiskDict[str, None]]] = []
        self.is_unchanged = len(self.kept) == stored
        tasks = len(questions) * sum(each.runs for each in self._tasks.values())
        if not examiner.settings.again and len(self.kept) < tasks:
            self._recover()

    def pending(self) -> Iterator[TaskRow]:
        """Yields the unanswered tasks. Ranking comes first, so a server that cannot rank fails before any cost."""
        for protocol in sorted(self._asked, key=lambda protocol: protocol != RANKING):
            tasks = (self._tasks[protocol].of(*each) for each in self._unanswered(protocol))
            yield from in_reading_order(tasks) if protocol == RANKING else tasks

    def count_pending(self) -> int:
        return sum(1 for protocol in self._asked for _ in self._unanswered(protocol))

    def choices(self) -> Mapping[str, Choice | str]:
        """What this command ranks for each question. It is empty if ranking is not among its protocols."""
        return self._tasks[RANKING].choices if RANKING in self._asked else {}

    def asked_now(self) -> Iterator[AnswerRow]:
        """The kept answers that the model wrote under this command's protocols, in a fixed order."""
        written = set(self._asked) - {RANKING}
        return (row for row in self.kept.values() if row["protocol"] in written)

    def task_of(self, row: AnswerRow) -> TaskRow:
        return self._tasks[row["protocol"]].of(row["question_id"], row["run"])

    def discard(self) -> None:
        """Marks the answers under this command's protocols to be asked again. They are never restored."""
        self._discarded = DiskList(row for row in self.kept.values() if row["protocol"] in self._asked)
        for row in self._discarded:
            del self.kept[_key(row)]
        self.is_unchanged &= not self._discarded

    def announce(self) -> None:
        if self._leaving:
            say(f"answer: setting aside {len(self._leaving):,} answers of {self._examiner.label}, because {self._why}")
        for parcel, keys in self._returning:
            say(f"answer: {len(keys):,} answers fit again, and come back from {parcel.name}")

    def rearrange(self) -> None:
        """Sets aside and restores answers. Rows are copied before they are removed, so a kill loses none."""
        store, set_aside = self._study.store, SetAside(self._study.store)
        for rows, may_return in ((self._leaving, True), (self._discarded, False)):
            if rows:
                reason = self._why if may_return else "they were asked again"
                with set_aside.packing(_STAGE, reason, model=self._examiner.label, may_return=may_return) as parcel:
                    parcel.write_rows("answers", rows, "append")
        if self._discarded:
            # The new answers will have the identity of the old ones, so nothing else would show the scores to be stale.
            store.delete("stages", one_of("stage", ["score", "trace"]))
        if not self.is_unchanged:
            store.write_rows("answers", self.kept.values(), "overwrite", self._mine)
        for returning, keys in self._returning:
            if others := DiskList(row for row in returning.store.rows("answers") if _key(row) not in keys):
                returning.store.write_rows("answers", others, "overwrite")
                returning.store.vacuum("answers")
            else:
                set_aside.remove(returning)
        self._study.identities.note(_STAGE, {unit.key: unit.identity for unit in self._units.values()})

    def _earlier_examiners(self) -> dict[str, Examiner]:
        """For each protocol that this label has answered under, this model with the settings of that time."""
        rows = self._study.store.read("models", ["settings"], self._mine)["settings"].to_pylist()
        found = {}
        for protocol, used in (json.loads(rows[0]) if rows else {}).items():
            seed = used.pop("seed")
            now = self._examiner.settings.model_dump(include={"runner", "again"})
            settings = AnswerSettings(**now | used | {"protocols": [protocol]})
            found[protocol] = replace(self._examiner, settings=settings, seed=seed)
        return found

    def _all_tasks(self, questions: Mapping[str, QuestionRow]) -> dict[str, Tasks]:
        tasks, items = {}, stored_items(self._study)
        for protocol, examiner in self._examiners.items():
            settings = self._study.settings.model_copy(update={"answer": examiner.settings, "seed": examiner.seed})
            tasks[protocol] = Tasks(self._study, questions, protocol, items, settings)
        return tasks

    def _unanswered(self, protocol: str) -> Iterator[tuple[str, int]]:
        for run in range(self._tasks[protocol].runs):
            yield from ((name, run) for name in self._questions if key_of(name, protocol, run) not in self.kept)

    def _fits(self, row: AnswerRow) -> bool:
        tasks = self._tasks.get(row["protocol"])
        if tasks is None or row["run"] >= tasks.runs or row["question_id"] not in self._questions:
            return False
        return row["unit"] == answer_identity(self._keys[row["protocol"]], self.task_of(row))

    def _recover(self) -> None:
        label = self._examiner.label
        for parcel in SetAside(self._study.store).parcels(_STAGE):
            is_mine = parcel.details["model"] == label and parcel.details["may_return"]
            if is_mine and (keys := self._take(parcel.store.rows("answers"))):
                self._returning.append((parcel, keys))
        # A server's weights cannot be seen, so there another label may well be another model.
        if isinstance(self._examiner.model, LoadedModelSettings) and self.count_pending():
            same_weights = f"{one_of('revision', [self._examiner.revision])} AND NOT {self._mine}"
            self._take(self._study.store.rows("answers", where=same_weights))

    def _take(self, rows: Iterable[AnswerRow]) -> DiskDict[str, None]:
        taken = DiskDict[str, None]()
        for row in rows:
            if (key := _key(row)) not in self.kept and self._fits(row) and not can_be_retried(row["error"]):
                self.kept[key], taken[key] = {**row, "model": self._examiner.label}, None
        self.is_unchanged &= not taken
        return taken

    @cached_property
    def _why(self) -> str:
        noted, reasons = self._study.identities.noted(_STAGE), Counter[str]()
        explained: dict[tuple[str, str], str] = {}
        for row in self._leaving:
            protocol, unit = row["protocol"], unit_of(row["unit"])
            if row["question_id"] not in self._questions or protocol not in self._examiners:
                reasons["their questions are no longer among those of `ask`"] += 1
            elif row["run"] >= (runs := self._examiners[protocol].settings.runs):
                reasons[f"answer.runs was {self._earlier[protocol].settings.runs} and is now {runs}"] += 1
            elif unit == self._keys[protocol] and protocol == RANKING:
                reasons["their options or statements changed"] += 1
            elif unit == self._keys[protocol]:
                reasons["their few-shot examples changed with the items"] += 1
            else:
                if (protocol, unit) not in explained:
                    changes = self._units[protocol].identity.changes_since(noted[unit]) if unit in noted else []
                    explained[protocol, unit] = "; ".join(changes) or "they were made with other settings"
                reasons[explained[protocol, unit]] += 1
        return "; ".join(reason for reason, _ in reasons.most_common(3))
