"""The peak memory of one process that runs `ask`, `answer` and `score`, for some facts and for ten times as many."""

import argparse
import gc
import sys
import tempfile
from collections.abc import Sequence

from harness import run_alone, show
from made_up_facts import fill, name

from exposure import registry
from exposure.cli import load_settings
from exposure.identity import key
from exposure.models.engines.base import Completion, RegisteredEngine, Sampling
from exposure.models.prompts import Prompt
from exposure.settings import EngineSettings
from exposure.stages.pipeline import run_stage
from exposure.store.study import Study

KEYS = ["model=stand_in", "score.judge=llm", "score.model=stand_in"]


class StandInSettings(EngineSettings):
    name: str = "stand-in"
    commit_every: int = 50_000


class StandIn(RegisteredEngine):
    """Replies at once, each time with another text. Its steps and commits are as large as vLLM's."""

    settings_type = StandInSettings
    step = 4096

    def __init__(self, settings: StandInSettings, revision: str) -> None:
        pass

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, sampling: Sampling | None = None
    ) -> list[Completion]:
        replies = ("No" if max_tokens <= 3 else name(key(each.chat), 4) for each in prompts)
        return [
            Completion(prompt.chat, text, [-0.5] * len(text), token_ends=list(range(1, len(text) + 1)))
            for prompt, text in zip(prompts, replies, strict=True)
        ]

    def choose(self, prompts: Sequence[Prompt], word: str, other: str) -> list[Completion]:
        return [Completion(prompt.chat, share=0.5) for prompt in prompts]

    def close(self) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=int, nargs="?", default=20_000)
    parser.add_argument("keys", nargs="*", metavar="key=value", help="further settings")
    arguments = parser.parse_args()
    for size in (arguments.facts, 10 * arguments.facts):
        with tempfile.TemporaryDirectory(prefix="exposure-bench-") as store:
            run_alone(__file__, "--fill", store, str(size))
            cost = run_alone(__file__, "--run", store, *arguments.keys)
        show(f"{size:,} facts", peak_mb=1000 * cost.total_gb, cpu_seconds=cost.cpu_seconds)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--fill"]:
        fill(Study(load_settings([f"store={sys.argv[2]}"])), int(sys.argv[3]))
    elif sys.argv[1:2] == ["--run"]:
        registry.ENGINES["stand_in"] = "__main__:StandIn"
        gc.set_threshold(100_000)  # as the command line does
        for stage in ("ask", "answer", "score"):
            run_stage(stage, load_settings([f"store={sys.argv[2]}", *KEYS, *sys.argv[3:]]))
    else:
        main()
