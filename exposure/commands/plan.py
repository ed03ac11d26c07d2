"""plan: what scanning the corpus will cost, and the prompts and tokens of `answer`."""

from collections.abc import Callable
from typing import Any, cast

from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.models.prompts import Prompt
from exposure.rows import ItemRow, TaskRow
from exposure.settings import LoadedModelSettings, ModelSettings, Settings
from exposure.stages.answer import tasks_of
from exposure.stages.answer.examiner import STATEMENT_TOKENS, prompt_of
from exposure.stages.answer.options import compared_for
from exposure.stages.ask import write_questions
from exposure.store.answers import CHAIN_OF_THOUGHT, RANKING
from exposure.store.items import read_sorted
from exposure.store.study import Study
from exposure.terminal import print_table

_MOST_MEASURED = 2000
_CHARACTERS_PER_TOKEN = 4


def plan(settings: Settings) -> None:
    study = Study(settings)
    items = _items(study)
    if settings.corpus.location is not None:
        from exposure.commands.scan_cost import estimate_passes

        estimate_passes(study, items)
    if items or settings.corpus.location is None:
        plan_answers(settings, items)


def _items(study: Study) -> list[ItemRow]:
    if (given := study.settings.items).path is not None:
        items = read_items(given.path, study.catalogue, given.corpus, given.aliases, given.contexts)
        return [cast(ItemRow, vars(item)) for item in items]
    return read_sorted(study).to_pylist() if "items" in study.records.current() else []


def plan_answers(settings: Settings, items: list[ItemRow] | None = None) -> list[dict[str, Any]]:
    """Prints the prompts and tokens that `answer` will need. It loads only the tokenizer, not the model."""
    study, answer = Study(settings), settings.answer
    if not (items := items or _items(study)):
        raise ExposureError("plan needs a corpus or items: give corpus.path or items.path, or run `exposure count`")
    questions, dropped = write_questions(study, items, may_consult=False)
    length = _token_counter(settings.model)
    steps: list[dict[str, Any]] = []
    for protocol in dict.fromkeys(answer.protocols):
        sample = questions[:: -(-len(questions) // _MOST_MEASURED) or 1]
        tasks = tasks_of(study, sample, [(protocol, 0)], items)
        if protocol == RANKING:
            steps.append(_ranking_step(settings, tasks, len(questions) / max(len(tasks), 1)))
            continue
        # A call is its prompt's name, the most tokens of earlier output in that prompt, and the most that it writes.
        calls = [("answer", 0, answer.max_tokens)]
        if protocol == CHAIN_OF_THOUGHT:
            calls = [("reason", 0, answer.reasoning_tokens), ("conclude", answer.reasoning_tokens, answer.max_tokens)]
        work = {
            "answers": (calls, 1),
            "self_consistency": (calls, answer.samples),
            "verbalised": ([("verbalised", answer.max_tokens, STATEMENT_TOKENS)], 1),
            "p_true": ([("p_true", answer.max_tokens, 1)], 1),
        }
        for step, (own, repeats) in work.items():
            if step == "answers" or step in answer.confidences:
                times = len(questions) * answer.runs * repeats
                read = sum(
                    length(prompt_of(name, task, answer.prompts, answer="", reasoning="")) + more
                    for name, more, _ in own
                    for task in tasks
                )
                steps.append(
                    {
                        "step": f"{protocol}: {step}",
                        "prompts": times * len(own),
                        "tokens_in": round(times * read / max(len(tasks), 1)),
                        "tokens_out": times * sum(most for *_, most in own),
                    }
                )
    steps.append({"step": "total"} | {name: sum(step[name] for step in steps) for name in list(steps[0])[1:]})
    print_table(f"{len(questions):,} questions for {settings.model.name}", steps)
    print("Output, and output that is read again, is counted at its limit.")
    if "verify" not in study.records.current() and dropped:
        print(
            f"Left out: {dropped.total():,} questions. Those that need the corpus count only after `exposure verify`."
        )
    return steps


def _ranking_step(settings: Settings, tasks: list[TaskRow], scale: float) -> dict[str, Any]:
    """Each statement is counted whole, as a server reads it. An engine that shares their openings reads less."""
    length = _token_counter(settings.model.model_copy(update={"chat": False}))
    statements = [each for task in tasks for each in compared_for(task, settings.answer.prompts)]
    read = sum(length(Prompt(each, each)) for each in statements)
    prompts, tokens = round(scale * len(statements)), round(scale * read)
    return {"step": f"{RANKING}: statements", "prompts": prompts, "tokens_in": tokens, "tokens_out": 0}


def _token_counter(model: ModelSettings) -> Callable[[Prompt], int]:
    if not isinstance(model, LoadedModelSettings):
        print(f"The server's tokenizer is unknown, so a token is taken to be {_CHARACTERS_PER_TOKEN} characters.")
        return lambda prompt: -(-len(prompt.plain if model.chat is False else prompt.chat) // _CHARACTERS_PER_TOKEN)
    from exposure.models.engines.in_process import Tokeniser
    from exposure.models.hub import revision_of

    tokeniser = Tokeniser(model, revision_of(model.name, model.revision))
    return lambda prompt: len(tokeniser.encode(prompt)[1])
