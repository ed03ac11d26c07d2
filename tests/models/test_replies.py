"""Finding the answer and its tokens in what a model wrote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exposure.models.engines.base import MARKS, finish
from exposure.models.engines.vllm_engine import Steps


def finished(pieces, one_line=False, **more):
    return finish("", "".join(pieces), pieces, [-n for n in range(len(pieces))], one_line, **more)


@pytest.mark.parametrize(
    ("pieces", "text", "logprobs", "ends"),
    [
        (["\n", "\n", "Ul", "m", "\n", "Q"], "Ulm", [-2, -3], [2, 3]),
        ([" ", "\r\n", " Ulm", ".\r\n"], "Ulm.", [-2, -3], [3, 4]),
        ([" ", "19", "05"], "1905", [0, -1, -2], [0, 2, 4]),
        (["", "Ł", "ód", "", "ź", "\n"], "Łódź", [0, -1, -2, -3, -4], [1, 1, 3, 4, 4]),
        (["Ulm", "\n", "Ulm"], "Ulm", [0], [3]),
    ],
)
def test_a_base_models_first_line(pieces, text, logprobs, ends):
    found = finished(pieces, one_line=True)
    assert (found.text, found.token_logprobs, found.token_ends) == (text, logprobs, ends)


@given(st.lists(st.text("ab é\n", max_size=3), max_size=8), st.booleans(), st.booleans())
def test_each_tokens_stretch_of_the_answer_is_its_own_text(pieces, one_line, thinks):
    pieces = ["<think>", "ab", "</think>"] * thinks + pieces
    found = finished(pieces, one_line)
    if not found.text:
        assert not "".join(pieces[3 * thinks :]).strip()
        return
    ends = found.token_ends
    assert ends == sorted(ends) and ends[-1] == len(found.text)
    own = [pieces[-logprob] for logprob in found.token_logprobs]
    assert found.text in "".join(own) and "</think>" not in own
    if "" not in own:
        assert all(found.text[start:end] in piece for piece, start, end in zip(own, [0, *ends], ends, strict=False))


@pytest.mark.parametrize(("opening", "closing"), MARKS)
def test_a_thought_is_kept_apart(opening, closing):
    found = finished([opening, "Bern", "?", closing, "\n\n", "Bern"])
    assert (found.text, found.reasoning, found.token_logprobs, found.token_ends) == ("Bern", "Bern?", [-5], [4])
    for pieces in ([opening, "Bern"], [opening, "Bern", closing, "\n"]):
        found = finished(pieces)
        assert (found.text, found.reasoning, found.error) == (None, "Bern", "no_answer_after_thinking")


def test_tokens_that_do_not_spell_the_text_get_no_offsets():
    found = finish("", "Łódź", ["\ufffd", "\ufffd", "dź"], [-1, -2, -3], one_line=False)
    assert (found.token_logprobs, found.token_ends) == ([-1, -2, -3], None)
    assert finish("", "<think>a</think>Łódź", ["a", "\ufffd"], [-1, -2], one_line=False).token_logprobs is None


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=5), min_size=1, max_size=8))
def test_steps_add_up_to_each_statement(endings):
    def logprob(before, token):
        return -(hash((*before, token)) % 1000)

    def total(ids):
        return sum(logprob(ids[:place], ids[place]) for place in range(1, len(ids)))

    statements = [[0, 7, *each] for each in endings]
    steps = Steps(statements)
    found = {
        (between, token): logprob([*steps.opening, *between], token)
        for between, tokens in steps.following.items()
        for token in tokens
    }
    assert steps.totals(total(steps.opening), found) == list(map(total, statements))


def test_steps_pay_only_after_a_long_opening():
    def with_opening(length):
        return Steps([[0] * length + [option, 98, 99] for option in range(1, 26)])

    assert with_opening(300).is_cheaper(16) and not with_opening(8).is_cheaper(16)
