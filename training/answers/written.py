"""Model-written replies in five languages, for the kinds of reply that the public data lacks.

In written/LANGUAGE.txt, a line "Q question || answer ; answer" is followed by its replies. "+" starts a right one,
"-" a wrong one and "?" one that declines. The span is in double angle brackets.
written/pairs_LANGUAGE.txt has near misses, and sentences_LANGUAGE.txt echoes and side remarks, in the same form.
written/nq.txt has short answers to questions of NQ, which it gives by their names.
written/frames_LANGUAGE.txt has replies that fit any question. "=" starts one that is right if its {answer} is.
"""

import random
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from exposure.models.relation.query import AnswerExample, ReplyQuery, SpanQuery
from training.answers.benchmarks import Question, split_of_question
from training.sources import Split

LANGUAGES = ("en", "de", "es", "fr", "zh")
_WRITTEN = Path(__file__).with_name("written")
_SPAN = re.compile(r"<<(.+?)>>", re.DOTALL)
_SLOT = re.compile(r"\{(right|wrong|other|answer|question)\}")


class Written(NamedTuple):
    question: str
    answers: tuple[str, ...]
    sign: str
    marked: str

    @property
    def reply(self) -> str:
        return _SPAN.sub(r"\1", self.marked)

    @property
    def is_bare(self) -> bool:
        return bool(_SPAN.fullmatch(self.marked.rstrip(".。")))

    @property
    def to_judge(self) -> AnswerExample:
        return AnswerExample(ReplyQuery(self.question, self.reply, self.answers), (self.sign == "+",))

    @property
    def to_find(self) -> AnswerExample:
        found = _SPAN.search(self.marked)
        span = (found.start(), found.start() + len(found[1])) if found else None
        return AnswerExample(SpanQuery(self.question, self.reply), (self.sign == "?",), span)


def by_question(name: str, split: Split, known: Mapping[str, Question] | None = None) -> list[list[Written]]:
    """The replies of one file. A question may be given by its name among the `known` ones."""
    found = []
    for block in ("\n" + (_WRITTEN / f"{name}.txt").read_text(encoding="utf-8")).split("\nQ ")[1:]:
        head, *lines = block.splitlines()
        question, _, answers = head.partition(" || ")
        question, accepted, own_split = (known or {}).get(head) or (question, tuple(answers.split(" ; ")), None)
        if (own_split or split_of_question(question, dev=10, test=0)) == split:
            found.append([Written(question, accepted, line[0], line[2:].replace("\\n", "\n")) for line in lines])
    return found


def framed(language: str, chance: random.Random) -> Iterator[Written]:
    """An endless stream of frames, filled with the bare replies to a training question."""
    frames = (_WRITTEN / f"frames_{language}.txt").read_text(encoding="utf-8").replace("\\n", "\0").splitlines()
    questions = [each for name in (language, f"pairs_{language}") for each in by_question(name, "train")]
    while True:
        replies, frame = chance.choice(questions), chance.choice(frames)
        question, answers, *_ = replies[0]
        bare = [each for each in replies if each.is_bare]
        right, wrong = ([each.reply.rstrip(".。") for each in bare if each.sign == sign] for sign in "+-")
        if len(wrong) >= 2:
            slots = dict(zip(("wrong", "other"), chance.sample(wrong, 2), strict=True))
            slots |= {"right": chance.choice([answers[0], *answers, *right]), "question": question}
            sign = chance.choice("+-") if frame[0] == "=" else frame[0]
            slots["answer"] = slots["right" if sign == "+" else "wrong"]
            pieces = _SLOT.split(frame[2:].replace("\0", "\n"))
            pieces[1::2] = [slots[name] for name in pieces[1::2]]
            yield Written(question, answers, sign, "".join(pieces))
