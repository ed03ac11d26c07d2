"""Finds the answer that a response gives, and judges whether it is an accepted one.

Rules settle only what is exact: a response that is nothing but a name or a figure is its own span, one that is an
accepted answer is right, one that only repeats the question is wrong, and figures go by their values. The answer model
reads everything else.
"""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from exposure.identity import Identity, fingerprint
from exposure.language.answers import as_written, content_words, holds_an_answer, is_an_answer, pattern
from exposure.language.packs import Language, language_of
from exposure.language.scripts import segments, word_count
from exposure.models.relation.answer_model import AnswerModel
from exposure.models.relation.query import AnswerQuery, Reading, ReplyQuery, Span, SpanQuery
from exposure.settings import Settings
from exposure.stages.score import figures
from exposure.stages.score.replies import without
from exposure.store.identities import READER_OF_REPLIES
from exposure.store.scratch import DiskDict
from exposure.store.study import Study
from exposure.store.tables import one_of
from exposure.versions import CODE_VERSIONS

Read = Callable[[Sequence[AnswerQuery]], list[Reading]]

_MOST_WORDS_OF_A_BARE_ANSWER = 6
# People accept more than the model does at one half. This was chosen on the dev questions of EVOUNA.
_LIKELY_ENOUGH = 0.35
_DECORATION = ' \t\r\n*"“”„«»`'
# One comma may be that of "Reno, Nevada". A full stop after a short word may be that of "St. Ives".
_SEVERAL_PARTS = re.compile(r"[\n;:!?/|=<>{}\[\]\\，；：。？！、…]|, .*, |\w{4}\. ")
_SENTENCE = re.compile(r"(?:[^.!?。！？।\n]|\.(?=\S))+")

_SECONDS_BETWEEN_COMMITS = 60


class Found(NamedTuple):
    span: Span | None
    """None for a response that is empty, declines, only echoes or denies, or lists guesses."""
    declines: bool


class Case(NamedTuple):
    question: str
    response: str
    span: Span | None
    answers: tuple[str, ...]


class Judge:
    def __init__(self, language: Language, read: Read | None) -> None:
        """`read` asks the answer model. Without it, a response is right if it holds an accepted answer."""
        self.language, self._read = language, read

    def find(self, queries: Sequence[SpanQuery]) -> list[Found]:
        """The accepted answers play no part, so they cannot bend a confidence."""
        plain = list(map(self._plainly_found, queries))
        rest = [query for query, found in zip(queries, plain, strict=True) if not found]
        read = iter(map(self._found, rest, self._read(rest)) if self._read else map(self._found_by_rules, rest))
        return [found or next(read) for found in plain]

    def accepts(self, cases: Sequence[Case]) -> list[bool]:
        exact = list(map(self._exact_verdict, cases))
        rest = [self._query(case) for case, verdict in zip(cases, exact, strict=True) if verdict is None]
        if self._read:
            verdicts = (each.score >= _LIKELY_ENOUGH for each in self._read(rest))
        else:
            verdicts = (holds_an_answer(each.reply, each.answers, self.language) for each in rest)
        return [next(verdicts) if verdict is None else verdict for verdict in exact]

    def _plainly_found(self, query: SpanQuery) -> Found | None:
        bare = query.reply.lstrip(_DECORATION).rstrip(_DECORATION + ".。!！")
        if not bare.strip() or self._only_declines(bare):
            return Found(None, self._declines(bare))
        start = query.reply.index(bare)
        return Found((start, start + len(bare)), False) if self._is_bare(bare, query.question) else None

    def _is_bare(self, text: str, question: str) -> bool:
        """Tells whether the text is plainly no sentence and no list."""
        language, words = self.language, word_count(text)
        if words > _MOST_WORDS_OF_A_BARE_ANSWER or _SEVERAL_PARTS.search(text):
            return False
        if words == 1 and text.isascii():
            return True
        # A name may share a word with the question. A sentence that does so mixes capitals and lower-case words.
        is_mixed = not text.islower() and any(len(each) > 3 and each.islower() for each in text.split())
        echoes = is_mixed and content_words(text, language) & content_words(question, language)
        return language.has_pack and not echoes and not pattern("no_bare_answer", language=language).search(text)

    def _only_declines(self, response: str) -> bool:
        return self._declines(response) and not any(map(str.isalnum, without(response, "abstention", self.language)))

    def _declines(self, response: str) -> bool:
        return bool(pattern("abstention", language=self.language).search(response))

    def _found(self, query: SpanQuery, reading: Reading) -> Found:
        return Found(reading.span, not reading.span and (reading.score >= 0.5 or self._declines(query.reply)))

    def _found_by_rules(self, query: SpanQuery) -> Found:
        """Takes the words that the first sentence adds to the question, or only the names among them."""
        language = self.language
        asked = {language.stem(language.casefold(each)) for each in segments(query.question, language.code)}
        for sentence in _SENTENCE.finditer(without(query.reply, "abstention", language)):
            position, new, named = sentence.start(), list[Span](), list[Span]()
            for word in segments(sentence[0], language.code):
                plain, span = language.casefold(word), (position, position := position + len(word))
                if word[0].isnumeric() or (word[0].isalpha() and plain not in language.stop_words):
                    new += [span] * (language.stem(plain) not in asked)
                    named += [span] * (span in new[-1:] and not word[0].islower())
            if chosen := named or new:
                return Found((chosen[0][0], chosen[-1][1]), False)
        return Found(None, self._declines(query.reply))

    def _exact_verdict(self, case: Case) -> bool | None:
        if is_an_answer(case.response, case.answers):
            return True
        if not case.answers or not case.response.strip() or self._only_declines(case.response):
            return False
        span = case.response[slice(*case.span)] if case.span else ""
        return False if self._only_echoes(case) else figures.verdict(span, case.response, case.answers, self.language)

    def _only_echoes(self, case: Case) -> bool:
        """Weak models often repeat the question, which the answer model may take for a paraphrase of the answer.

        An answer such as "It", "no" or a number may hide among the stop words, so the model decides for those.
        """
        language, said = self.language, content_words(case.response, self.language)
        if not said or not said <= content_words(case.question, language):
            return False
        return all(
            (words := content_words(each, language))
            and words.isdisjoint(said)
            and not figures.has_a_figure(each, language)
            for each in case.answers
        )

    def _query(self, case: Case) -> ReplyQuery:
        script = self.language.plain_script
        spelt = (
            as_written(figures.respelt(each, case.response, self.language), case.response) for each in case.answers
        )
        answers = dict.fromkeys(map(script, spelt))
        return ReplyQuery(script(case.question), script(case.response.strip()), tuple(answers))


def reads_replies(settings: Settings) -> bool:
    """Whether `score` uses the answer model, which was trained only on the languages that have a pack."""
    return settings.score.judge != "rules" and language_of(settings.language).has_pack


@contextmanager
def stored_readings(study: Study, model: AnswerModel) -> Iterator[Read]:
    """Yields the model's `read`. The readings lie in the table `replies`, beside those of an LLM as judge."""
    identity = Identity({"the answer model": model.folder.revision, "code version": CODE_VERSIONS["scores"]})
    unit = identity.key
    study.identities.use("score", READER_OF_REPLIES, identity)
    rows = study.store.rows("replies", ["prompt_id", "text"], one_of("unit", [unit]))
    known = DiskDict((row["prompt_id"], row["text"]) for row in rows)
    pending: list[dict[str, Any]] = []
    committed_at = time.monotonic()

    def commit() -> None:
        nonlocal committed_at
        if rows := pending.copy():
            pending.clear()
            study.store.append("replies", rows)
        committed_at = time.monotonic()

    def read(queries: Sequence[AnswerQuery]) -> list[Reading]:
        names = list(map(fingerprint, queries))
        new = {name: query for name, query in zip(names, queries, strict=True) if name not in known}
        for name, reading in zip(new, model.read(list(new.values())), strict=True):
            known[name] = text = json.dumps(reading)
            pending.append({"prompt_id": name, "unit": unit, "text": text})
        if time.monotonic() - committed_at > _SECONDS_BETWEEN_COMMITS:
            commit()
        return [Reading(score, span and tuple(span)) for score, span in (json.loads(known[name]) for name in names)]

    try:
        yield read
    finally:
        commit()
