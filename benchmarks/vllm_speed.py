"""`exposure answer` beside a bare script that gives vLLM the same prompts, each in a process of its own.

It needs an environment that has vLLM.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

MODEL, MAX_TOKENS = "HuggingFaceTB/SmolLM2-135M-Instruct", 16
CPU_BUILD = {
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_LOGGING_LEVEL": "WARNING",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_CPU_KVCACHE_SPACE": "2",
    # With vLLM's core in the same process, the process's CPU time is all that there is.
    "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
    # Threads that wait for each other spin, which would count as work.
    "VLLM_CPU_OMP_THREADS_BIND": "nobind",
    "OMP_NUM_THREADS": "1",
}
KEYS = ["model=vllm", f"model.name={MODEL}", "model.dtype=float32", "model.max_model_len=512"]
KEYS += ["model.options.enforce_eager=true", f"answer.max_tokens={MAX_TOKENS}"]


def note_loading(folder: Path) -> None:
    """Both sides import vLLM and load the model. Their time is noted, so that it can be left out of the comparison."""
    wall, cpu = time.perf_counter(), time.process_time()
    from vllm import LLM

    spent, load = [time.perf_counter() - wall, time.process_time() - cpu], LLM.__init__

    def timed(*arguments: Any, **options: Any) -> None:
        wall, cpu = time.perf_counter(), time.process_time()
        load(*arguments, **options)
        loading = [spent[0] + time.perf_counter() - wall, spent[1] + time.process_time() - cpu]
        (folder / "loading.json").write_text(json.dumps(loading))

    LLM.__init__ = timed


def ours(folder: Path) -> None:
    from exposure.cli import main

    main(["answer", f"store={folder / 'store'}", *KEYS])


def bare(folder: Path) -> None:
    from vllm import LLM, SamplingParams

    llm = LLM(MODEL, dtype="float32", max_model_len=512, enforce_eager=True, generation_config="vllm")
    prompts = json.loads((folder / "prompts.json").read_text())
    results = llm.generate(prompts, SamplingParams(temperature=0, max_tokens=MAX_TOKENS), use_tqdm=False)
    (folder / "bare.json").write_text(json.dumps([result.outputs[0].text.strip() for result in results]))


def measure(side: str, folder: Path) -> dict[str, float]:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, __file__, side, folder], env=CPU_BUILD | os.environ, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{side} failed")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    loading = json.loads((folder / "loading.json").read_text())
    return {"whole_s": wall, "without_loading_s": wall - loading[0], "without_loading_cpu_s": cpu - loading[1]}


def compare(facts: int) -> None:
    from made_up_facts import fill

    from exposure.cli import load_settings
    from exposure.stages import ask
    from exposure.store.study import Study

    with tempfile.TemporaryDirectory(prefix="exposure-bench-") as name:
        folder = Path(name)
        study = Study(load_settings([f"store={folder / 'store'}"]))
        fill(study, facts)
        ask.run(study)
        costs = {"ours": measure("ours", folder)}
        answers = study.store.read("answers").sort_by("question_id")
        (folder / "prompts.json").write_text(json.dumps(answers["prompt"].to_pylist()))
        costs["bare"] = measure("bare", folder)
        theirs = json.loads((folder / "bare.json").read_text())
    same = sum(one == other for one, other in zip(answers["answer"].to_pylist(), theirs, strict=True))
    costs["times_bare"] = {name: costs["bare"][name] / cost for name, cost in costs["ours"].items()}
    figures = {side: {name: round(value, 2) for name, value in each.items()} for side, each in costs.items()}
    print(json.dumps({"prompts": len(theirs), "same_answers": same} | figures))


if __name__ == "__main__":
    if side := {"ours": ours, "bare": bare}.get(sys.argv[1] if sys.argv[1:] else ""):
        note_loading(Path(sys.argv[2]))
        side(Path(sys.argv[2]))
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("facts", type=int, nargs="?", default=200)
        arguments = parser.parse_args()
        compare(arguments.facts)
