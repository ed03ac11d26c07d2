"""The peak memory of one process that runs `ask`, `answer` and `score`, at some number of facts and at ten times that.

Usage: driver_memory.py [FACTS] [key=value ...]
"""

import gc
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence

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


def in_a_process(*arguments: str) -> tuple[float, float]:
    """Gives its peak resident memory in MB, and its CPU seconds."""
    process = subprocess.Popen([sys.executable, __file__, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime


def main(facts: str = "20000", *overrides: str) -> None:
    runs = []
    for size in (int(facts), 10 * int(facts)):
        with tempfile.TemporaryDirectory(prefix="exposure-bench-") as store:
            in_a_process("--fill", store, str(size))
            megabytes, seconds = in_a_process("--run", store, *overrides)
        runs.append({"facts": size, "peak_mb": round(megabytes), "cpu_seconds": round(seconds, 1)})
    print(json.dumps({"runs": runs, "times": round(runs[1]["peak_mb"] / runs[0]["peak_mb"], 2)}))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--fill"]:
        fill(Study(load_settings([f"store={sys.argv[2]}"])), int(sys.argv[3]))
    elif sys.argv[1:2] == ["--run"]:
        registry.ENGINES["stand_in"] = "__main__:StandIn"
        gc.set_threshold(100_000)  # as the command line does
        for stage in ("ask", "answer", "score"):
            run_stage(stage, load_settings([f"store={sys.argv[2]}", *KEYS, *sys.argv[3:]]))
    else:
        main(*sys.argv[1:])
