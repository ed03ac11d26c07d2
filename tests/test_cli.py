import os
import subprocess
import sys
from pkgutil import resolve_name

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from filelock import FileLock
from helpers import assert_one_clear_line, write_lines, write_shard

from exposure import cli
from exposure.cli.commands import COMMANDS, parse
from exposure.progress import describe
from exposure.stages.pipeline import STAGES


@pytest.mark.parametrize("path", ["a b,c=d/[x]*.parquet", "it's", "2024", "C:\\data\\", "s3://b/{a}", "true", "é"])
def test_paths_need_no_quoting(path):
    settings = cli.load_settings([f"corpus.path={path}", f"store={path}", f"relations={path}"])
    assert settings.corpus.path == settings.store == settings.relations[0] == path


def test_values_and_groups():
    overrides = [
        "model.name=m",
        "model=openai",
        "count.window=null",
        "spark.master=local[*]",
        "strata=[0,1,9]",
    ]
    settings = cli.load_settings([*overrides, "verify.model=vllm", "verify.model.options.enforce_eager=true"])
    assert (settings.model.engine, settings.model.name, settings.count.window) == ("openai", "m", None)
    assert (settings.spark.master, settings.strata) == ("local[*]", [0, 1, 9])
    assert settings.verify.model.options == {"enforce_eager": True}


def test_a_gpu_chooses_the_engine_and_nothing_that_decides_a_count_or_a_mark(monkeypatch):
    found = []
    for gpus in ([], ["0"]):
        monkeypatch.setattr(cli, "visible_gpus", lambda gpus=gpus: gpus)
        found.append(cli.load_settings())
    assert [each.model.engine for each in found] == ["transformers", "vllm"]
    engines = {"model": True} | {section: {"model"} for section in ("extract", "verify", "ask", "score")}
    assert found[0].model_dump(exclude=engines) == found[1].model_dump(exclude=engines)
    assert (found[1].verify.verifiers, found[1].score.judge) == (["relation"], "trained")


def test_commas_part_a_list_of_names():
    settings = cli.load_settings(
        ["report.models=org/a@step1000, b", "corpus.shards=s0*,s7", "relations=medical,my.yaml"]
    )
    assert settings.report.models == ["org/a@step1000", "b"]
    assert (settings.corpus.shards, settings.relations) == (["s0*", "s7"], ["medical", "my.yaml"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run corpus.pth=x", ["corpus.pth", "did you mean corpus.path"]),
        ("run", ["corpus.path is not set"]),
        ("extract corpus.path=nowhere", ["nowhere", "does not exist"]),
        ("extract corpus.path=other.parquet", ["no text column", "content"]),
        ("count corpus.path=good.parquet items.path=nowhere", ["items.path", "does not exist"]),
        ("count corpus.path=good.parquet", ["exposure extract", "items.path"]),
        ("count count.window=wide", ["count.window", "integer"]),
        ("count corpus.first_shards=0", ["corpus.first_shards"]),
        ("answer model=gpt2", ["model.name=gpt2"]),
        ("answer model=openai model.base_url=http://me:secret@127.0.0.1", ["model.base_url", "credentials"]),
        ("ask", ["run `exposure count` first"]),
        ("ask store=a[1]", ["store", "["]),
        ("cuont", ["did you mean count"]),
        ("count good.parquet", ["key=value"]),
        ("evidence", ["usage: exposure evidence SUBJECT"]),
        ("export", ["usage: exposure export nanoknow|documents"]),
        ("doctor --fast", ["usage: exposure doctor [--deep]"]),
        ("validate judges a.csv", ["census|support|relations|judge FILE"]),
        ("correct a.csv b.csv", ["usage: exposure correct FILE"]),
    ],
)
def test_mistakes_get_one_clear_line(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    write_shard(tmp_path / "good.parquet", ["text"])
    pq.write_table(pa.table({"content": ["text"]}), "other.parquet")
    with pytest.raises(SystemExit) as stopped:
        cli.main(arguments.split())
    assert_one_clear_line(stopped.value.code, *words)
    assert "\n" not in stopped.value.code and "secret" not in stopped.value.code


def test_a_store_takes_one_run_at_a_time(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(SystemExit, match="another run"):
        cli.main(["ask", f"store={tmp_path}"])


@pytest.mark.slow
def test_missing_java(tmp_path):
    facts = write_lines(tmp_path / "facts.jsonl", [{"subject": "Ulm", "relation": "country", "object": "Germany"}])
    arguments = [f"corpus.path={write_shard(tmp_path / 's.parquet', ['text'])}", f"items.path={facts}"]
    environment = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"} | {"PATH": ""}
    command = [sys.executable, "-m", "exposure", "count", *arguments]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert_one_clear_line(result.stderr, "Java was not found")


def test_help_names_every_stage(capsys):
    cli.main(["--help"])
    shown = capsys.readouterr().out
    assert all(f"\n  {stage} " in shown for stage in STAGES)


@pytest.mark.parametrize(
    ("typed", "function", "arguments"),
    [
        ("evidence Marie Curie", "show_evidence", ["Marie Curie"]),
        ("audit", "export_sheet", []),
        ("audit evidence", "export_sheet", ["evidence"]),
        ("audit facts b.csv", "read_sheets", [["facts", "b.csv"]]),
        ("export documents", "export_documents", []),
        ("grep", "grep", []),
        ("validate judge a.csv", "validate", ["judge", "a.csv"]),
        ("doctor", "check_machine", []),
        ("doctor --deep", "check_machine", [True]),
        ("forget a b", "forget", [["a", "b"]]),
    ],
)
def test_operands_choose_a_line_of_the_help(typed, function, arguments):
    name, *operands = typed.split()
    command, found, keys = parse(name, ["seed=1", *operands, "store=a b"])
    assert (command.function.rpartition(".")[2], found, keys) == (function, arguments, ["seed=1", "store=a b"])


@pytest.mark.slow
def test_every_command_names_a_function():
    names = [each.function for each in COMMANDS if each.function]
    assert all(callable(resolve_name(f"exposure.commands.{name}")) for name in names)


@pytest.mark.slow
def test_help_and_a_mistyped_key_import_nothing_large(tmp_path):
    program = (
        "import contextlib, sys; from exposure.cli import main; main(['--help'])\n"
        "with contextlib.suppress(SystemExit): main(['status', 'stoer=x'])\n"
        "print(sorted({'pyspark', 'deltalake', 'torch', 'pandas', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).endswith("\n[]\n")


def test_progress_gives_rate_and_time_left():
    assert describe(50, 200, "prompts", 25) == "50/200 prompts, 2.0 prompts/s, 0:01:15 left"


def test_a_value_can_refer_to_another_key_or_the_environment(monkeypatch):
    monkeypatch.setenv("DATA", "shards")
    settings = cli.load_settings(["corpus.path=${oc.env:DATA}/en", "seed=3", "store=study-${seed}"])
    assert (settings.corpus.path, settings.store) == ("shards/en", "study-3")


@pytest.mark.slow
def test_count_and_audit_start_spark_by_themselves_after_extract(run, tmp_path):
    write_shard(tmp_path / "s.parquet", ["Lima is the capital of Peru."])
    keys = [f"corpus.path={tmp_path / 's.parquet'}", "tagger=fast"]
    store = run("extract", tmp_path / "store", *keys)
    for command in ("count", "audit"):
        subprocess.run([sys.executable, "-m", "exposure", command, f"store={store.location}", *keys], check=True)
    assert store.read("counts")["lexical_so"].to_pylist() == [1] and store.has_file("audit/facts.csv")


def test_a_retrievers_files_may_have_any_name():
    ask = cli.load_settings(["ask.passages=my runs/bm25 (1).trec", "ask.collection=a,b.tsv"]).ask
    assert (ask.passages, ask.collection) == ("my runs/bm25 (1).trec", "a,b.tsv")
