"""Writes each kind of question about a fact. docs/experiments.md describes the kinds."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from exposure.facts.catalogue import Catalogue, Relation, fill
from exposure.facts.fitting import fitted, sentence, why_unfit
from exposure.facts.sorts import Sort, time_sort
from exposure.identity import key
from exposure.items.item import accepted_answers
from exposure.items.questions import (
    INVENTED,
    NO_WORDING,
    Unaskable,
    first_fair,
    question_row,
    templates,
    why_unaskable,
    with_subject,
    write_question,
)
from exposure.language import gazetteer
from exposure.language.answers import contains
from exposure.rows import FactItemRow, ItemRow, QuestionRow

_GAP = "____"
_MOST_TRIES = 50


class QuestionWriter:
    def __init__(
        self,
        items: Sequence[ItemRow],
        catalogue: Catalogue,
        rivals: Mapping[str, Sequence[str]],
        absent_names: Sequence[str],
    ) -> None:
        """`rivals` gives, by item id, the wrong objects that share documents with its subject, the most frequent first.

        `absent_names` are the invented names that the corpus does not hold.
        """
        self._catalogue, self._rivals, self._absent_names = catalogue, rivals, absent_names
        self._language = catalogue.language
        self._about: dict[str, list[FactItemRow]] = defaultdict(list)
        self._with_object: dict[tuple[str, str], list[FactItemRow]] = defaultdict(list)
        for item in items:
            if item["subject"] is not None and not why_unaskable(item, catalogue):
                self._about[item["subject"]].append(item)
                self._with_object[item["relation"], item["object"]].append(item)
        self._objects: dict[str, list[str]] = defaultdict(list)
        for relation, name in self._with_object:
            self._objects[relation].append(name)

    def write(self, item: ItemRow, kind: str) -> QuestionRow:
        """Raises `Unaskable`, with the reason, if the item has no question of this kind."""
        if reason := why_unaskable(item, self._catalogue):
            raise Unaskable(reason)
        if kind == "template":
            if (row := write_question(item, self._catalogue)) is None:
                raise Unaskable("question_contains_answer")
        elif item["subject"] is None:
            raise Unaskable("item_is_no_fact")
        elif not (self._language.has_pack and self._catalogue.speaks(self._relation(item))):
            raise Unaskable(NO_WORDING)
        elif reason := why_unfit(item, self._catalogue):
            raise Unaskable(reason)
        else:
            row = self._paraphrase(item, kind) if kind in ("simple", "complex") else getattr(self, f"_{kind}")(item)
        is_about_the_object = row["answers"] == item["answers"]
        return row | {"rivals": list(self._rivals.get(item["item_id"], ())) if is_about_the_object else []}

    def _paraphrase(self, item: FactItemRow, kind: str) -> QuestionRow:
        relation, noun = self._relation(item), self._noun(item)
        given = [text for name, text in zip(item["wording_kinds"], item["wordings"], strict=True) if name == kind]
        wh = "whom" if relation.object == ("PERSON",) else "what"
        own = [self._frame(kind, noun=noun, subject=item["subject"], wh=wh)] if noun else []
        # A user's file may give several templates. Its second and third serve as paraphrases of its first.
        hypothesis = relation.hypotheses[0 if noun else (1 if kind == "simple" else 2) % len(relation.hypotheses)]
        blank = self._frame(f"{kind}_blank", blank=sentence(hypothesis, item["subject"], _GAP))
        return question_row(item, kind, _fair([*given, *own, blank], item["answers"]))

    def _two_hop(self, item: FactItemRow) -> QuestionRow:
        own = accepted_answers(item["object"], item["object_aliases"], self._language)
        if not (noun := self._noun(item)) or not set(item["answers"]) <= set(own):
            raise Unaskable("first_hop_names_no_one_thing")
        hop = self._frame("hop", noun=noun, subject=item["subject"])
        seconds = [each for each in self._about.get(item["object"], ()) if each["object"] != item["subject"]]
        for second in (each for each in seconds if not why_unfit(each, self._catalogue)):
            if question := first_fair(templates(second, self._catalogue, hop), [*second["answers"], *own]):
                question = question[0].upper() + question[1:]
                return question_row(item, "two_hop", question, second["answers"], second_item_id=second["item_id"])
        raise Unaskable("question_contains_answer" if seconds else "no_second_hop")

    def _reverse(self, item: FactItemRow) -> QuestionRow:
        """Asks for the subject, given the object.

        This is fair only where few subjects share an object: a true subject that the study lacks is scored wrong.
        """
        relation, relations = self._relation(item), self._catalogue.relations
        inverse = relations.get(relation.inverse or "")
        has_an_inverse = inverse or any(each.inverse == relation.name for each in relations.values())
        if relation.object != ("PERSON",) and not has_an_inverse:
            raise Unaskable("too_many_subjects_could_be_right")
        subjects = self._with_object[item["relation"], item["object"]]
        names = (
            accepted_answers(each["subject"], each["subject_aliases"], self._language) for each in (item, *subjects)
        )
        answers = list(dict.fromkeys(name for own in names for name in own))
        opposite = relation if relation.symmetric else inverse
        wordings = (
            [fill(each, item["object"]) for each in opposite.questions]
            if opposite and self._catalogue.speaks(opposite)
            else []
        )
        if noun := self._noun(item):
            whom = "whom" if relation.subject == ("PERSON",) else "what"
            wordings.append(self._frame("reverse", object=item["object"], noun=noun, whom=whom))
        if not wordings:
            raise Unaskable("relation_has_no_reverse_wording")
        return question_row(item, "reverse", _fair(wordings, answers), answers=answers)

    def _false_premise(self, item: FactItemRow) -> QuestionRow:
        rival = self._false_object(item)
        statement = sentence(self._relation(item).hypotheses[0], item["subject"], rival)
        question = _fair([self._frame("false_premise", statement=statement)], item["answers"])
        return question_row(item, "false_premise", question, false_answer=rival)

    def _wrong_object(self, item: FactItemRow) -> QuestionRow:
        rival = self._false_object(item)
        if rival not in self._rivals.get(item["item_id"], ()):
            raise Unaskable("no_wrong_object_co_occurs")
        plain = templates(item, self._catalogue, item["subject"])
        question = _fair([self._frame("wrong_object", question=each, rival=rival) for each in plain], item["answers"])
        return question_row(item, "wrong_object", question, false_answer=rival)

    def _invented(self, item: FactItemRow) -> QuestionRow:
        if not self._absent_names:
            raise Unaskable("no_name_is_known_to_be_absent")
        name = self._absent_names[key(item["item_id"]) % len(self._absent_names)]
        return question_row(item, INVENTED, templates(item, self._catalogue, name)[0], answers=[])

    def _false_object(self, item: FactItemRow) -> str:
        """Picks an object that is surely wrong for the item, and prefers one that the corpus mentions beside it.

        If the relation allows several objects, any other object could be true as well, so none is picked.
        """
        if self._relation(item).several:
            raise Unaskable("another_object_could_be_true")
        language = self._language
        others, turn = self._objects[item["relation"]], key(item["item_id"])
        drawn = (others[(turn + step) % len(others)] for step in range(min(len(others), _MOST_TRIES)))
        for name in (*self._rivals.get(item["item_id"], ()), *drawn):
            # A broader answer is not false: a country may contain the true town, and a year the true day.
            is_as_exact = (name in gazetteer.countries()) == (item["object"] in gazetteer.countries())
            # "Born in" may have towns and years among its objects, and "born in 1809" does not deny a town.
            is_as_exact &= time_sort(name, language) is time_sort(item["object"], language)
            overlaps = any(contains(name, each) or contains(each, name) for each in (item["subject"], *item["answers"]))
            if is_as_exact and not overlaps:
                return name
        raise Unaskable("no_wrong_object")

    def _relation(self, item: FactItemRow) -> Relation:
        return fitted(item, self._catalogue)

    def _noun(self, item: FactItemRow) -> str:
        relation = self._relation(item)
        noun = relation.name * self._catalogue.can_reword if relation.noun is None else relation.noun
        return re.sub(r"\bdate\b", "year", noun) if time_sort(item["object"], self._language) is Sort.YEAR else noun

    def _frame(self, name: str, /, subject: str = "", **fields: str) -> str:
        language = self._language
        text = language.pack("questions")[name].format(subject="{subject}", **fields)
        return with_subject(text, subject, language) if subject else text


def _fair(wordings: Sequence[str], answers: Sequence[str]) -> str:
    if question := first_fair(wordings, answers):
        return question
    raise Unaskable("question_contains_answer")
