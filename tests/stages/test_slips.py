"""A wrong key or file costs no finished work, and only what affects a result makes it be done again."""

import json
import os
import shutil
from pathlib import Path

import pytest
from fake_server import serve
from helpers import tables_of, write_lines, write_shard

from exposure import cli
from exposure.cluster import scan
from exposure.errors import ExposureError
from exposure.store.records import Records
from exposure.store.set_aside import SetAside
from exposure.store.tables import Store
from exposure.versions import CODE_VERSIONS

pytestmark = pytest.mark.slow

CAPITALS = {"Peru": "Lima", "Chile": "Santiago", "Kenya": "Nairobi", "Norway": "Oslo"}
FACTS = [{"id": name, "subject": name, "relation": "capital", "object": city} for name, city in CAPITALS.items()]
MARS = {"id": "mars", "question": "How many moons does Mars have?", "answers": ["two"]}
TEXTS = [f"{city} is the capital of {name}." for name, city in CAPITALS.items()]


def reply(prompt, key):
    if "Yes or No" in prompt:
        return 200, "Yes"
    return 200, max(CAPITALS.items(), key=lambda each: prompt.rfind(each[0]))[1]


def served(server, group="model"):
    return [f"{group}=openai", f"{group}.name=m", f"{group}.base_url={server.url}"]


def keys(server):
    verifiers = ["verify.verifiers=llm", "verify.questions=llm", *served(server, "verify.model")]
    return ["corpus.path=corpus", "items.path=items.jsonl", *verifiers, *served(server)]


@pytest.fixture(scope="module")
def only_server():
    with serve(reply) as server:
        yield server


@pytest.fixture(scope="module")
def original(run, tmp_path_factory, only_server):
    folder = tmp_path_factory.mktemp("slips")
    write_shard(folder / "corpus" / "0.parquet", [*TEXTS[:2], "Mars has two moons."])
    write_shard(folder / "corpus" / "1.parquet", [*TEXTS, f"Peru is far. {'Very far. ' * 20}We went to Lima."])
    write_lines(folder / "items.jsonl", FACTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        only_server.reply = reply
        run("run", "store", *keys(only_server))
    return folder


@pytest.fixture
def store(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "copy"))
    return Store("store")


@pytest.fixture
def server(original, only_server):
    only_server.reply, only_server.prompts = reply, []
    return only_server


@pytest.fixture
def scanned(monkeypatch):
    shards, real = [], scan.scan

    def noting(spark, group, *more):
        shards.extend(shard.name for shard in group)
        return real(spark, group, *more)

    monkeypatch.setattr(scan, "scan", noting)
    return shards


def asked(server):
    return [prompt for prompt in server.prompts if prompt != "Say yes."]


def test_a_wrong_window_is_named_listed_undone_and_forgotten(run, store, server, scanned, capsys):
    before = tables_of(store)
    run("count", "store", *keys(server), "count.window=30")
    assert "count.window was 1200 and is now 30" in capsys.readouterr().err
    assert sum(store.read("counts")["lexical_so"].to_pylist()) == 6 and scanned == ["0", "1"]
    cli.main(["status", "store=store"])
    assert "count-1: the scans of 2 shards" in (shown := capsys.readouterr().out) and " kB; count.window" in shown

    cli.main(["compact", "store=store"])
    run("run", "store", *keys(server))
    assert tables_of(store) == before and scanned == ["0", "1"] and not asked(server)

    with pytest.raises(SystemExit, match="nothing is set aside under the name 'count-1'"):
        cli.main(["forget", "count-1", "store=store"])
    cli.main(["forget", "store=store"])
    assert tables_of(store) == before and not Path("store/set_aside").exists()
    run("count", "store", *keys(server), "count.window=30")
    assert scanned == ["0", "1", "0", "1"]


def test_a_whole_run_on_the_wrong_corpus_and_items_loses_nothing(run, store, server, scanned, capsys):
    before = tables_of(store)
    write_shard(Path("other/0.parquet"), ["Mars has two moons."])
    write_lines(Path("other.jsonl"), [MARS])
    run("run", "store", *keys(server), "corpus.path=other", "items.path=other.jsonl")
    said = capsys.readouterr().err
    assert "corpus.path was corpus and is now other" in said and "has no shard 1" in said
    assert "corpus/0.parquet (3 documents" in said and "other/0.parquet (1 documents" in said
    assert store.read("answers")["item_id"].to_pylist() == ["mars"]
    del scanned[:], server.prompts[:]
    run("run", "store", *keys(server))
    assert tables_of(store) == before and not scanned and not asked(server)


def test_a_word_that_is_changed_in_place_is_noticed_and_a_copy_is_not(run, store, server, scanned, capsys, monkeypatch):
    # The checksums are then computed in Spark, as those of a large corpus are.
    monkeypatch.setattr("exposure.store.scan_identities._MOST_BYTES_ON_THE_DRIVER", 0)
    file = write_lines(Path("corpus/2.jsonl"), [{"text": each} for each in (TEXTS[0], "Nothing. " * 9000)])
    assert sum(run("count", "store", *keys(server)).read("counts")["lexical_so"].to_pylist()) == 8
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(b"Lima", b"Rome"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert sum(run("count", "store", *keys(server)).read("counts")["lexical_so"].to_pylist()) == 7
    assert "the shard 2 was" in capsys.readouterr().err
    shutil.copytree("corpus", "copied", copy_function=shutil.copy)
    run("count", "store", *keys(server), "corpus.path=copied")
    assert scanned == ["2", "2"] and "count: up to date" in capsys.readouterr().err


def test_mining_comes_back_too(run, store, scanned, capsys):
    mining = ["corpus.path=corpus", "tagger=fast"]
    before = tables_of(run("extract", "mined", *mining), ["mentions", "facts"])
    run("extract", "mined", *mining, "extract.gate=false")
    assert "extract.gate was true and is now false" in capsys.readouterr().err
    assert tables_of(run("extract", "mined", *mining), ["mentions", "facts"]) == before
    assert len(before["facts"]) == 4 and len(scanned) == 4


def test_added_questions_cost_only_themselves(run, store, server, scanned):
    write_lines(Path("items.jsonl"), [*FACTS, MARS])
    run("run", "store", *keys(server))
    assert len(asked(server)) == 2 and all("Mars" in prompt for prompt in asked(server))
    assert store.count("answers") == 5 and not SetAside(store).parcels()


def test_verdicts_of_another_verifier_wait_until_they_are_forgotten(run, store, server, capsys):
    run("verify", "store", "verify.verifiers=relation")
    assert "verify.verifiers was [llm] and is now [relation]" in capsys.readouterr().err
    run("verify", "store", *keys(server))
    assert not asked(server) and store.count("verdicts") == 10
    cli.main(["forget", "store=store"])
    assert "5 verdicts" in capsys.readouterr().err and store.count("verdicts") == 5
    assert store.read("verdicts")["score"].to_pylist() == pytest.approx([0.89] * 5, abs=0.01)


def test_only_the_verdicts_that_a_server_failed_on_are_asked_again(run, store, server, capsys):
    def support():
        return {row["item_id"]: row["support"] for row in store.read("support").to_pylist()}

    before, failing = support(), [*keys(server), "verify.model.revision=2"]
    faults = {"Kenya": (403, "flagged by moderation"), "Norway": (200, None)}
    server.reply = lambda prompt, key: next((faults[each] for each in faults if each in prompt), reply(prompt, key))
    run("verify ask", "store", *failing)
    assert support() == before | {"Kenya": None, "Norway": None} and "failed on 2 passages" in capsys.readouterr().err
    server.reply, server.prompts = reply, []
    run("verify", "store", *failing)
    assert support() == before and len(asked(server)) == 2 and "ask" not in Records(store).current()
    run("verify", "store", *failing)
    assert len(asked(server)) == 2 and capsys.readouterr().err.count("up to date") == 1


def test_verdicts_stand_only_for_the_model_that_gave_them(run, store, server, capsys):
    with serve(reply) as same, serve(lambda prompt, key: (200, "No")) as other:
        run("verify", "store", *keys(same))
        assert "up to date" in capsys.readouterr().err and store.count("verdicts") == 5
        run("verify", "store", *keys(other))
    assert sum(store.read("support")["support"].to_pylist()) == 0 and store.count("verdicts") == 10


def test_answers_come_back_with_their_settings(run, store, server, capsys):
    before = tables_of(store, ["answers"])
    run("answer", "store", *served(server), "answer.max_tokens=3")
    assert "answer.max_tokens was 32 and is now 3" in capsys.readouterr().err
    assert store.count("answers") == len(asked(server)) == 4
    run("answer", "store", *served(server))
    assert tables_of(store, ["answers"]) == before and len(asked(server)) == 4


def test_answers_that_were_asked_again_never_return(run, store, server):
    server.reply = lambda prompt, key: (200, "Rome")
    run("answer", "store", *served(server), "answer.again=true")
    run("answer", "store", *served(server), "answer.max_tokens=3")
    run("answer", "store", *served(server))
    assert store.read("answers")["answer"].to_pylist() == ["Rome"] * 4 and len(asked(server)) == 8


def test_few_shot_answers_follow_their_examples(run, store, server):
    few_shot = [*keys(server), "answer.protocols=few_shot", "answer.shots=3"]
    run("answer", "store", *few_shot)
    write_lines(Path("items.jsonl"), FACTS[:3])
    run("count verify ask answer", "store", *few_shot)
    prompts = store.read("answers", ["prompt"], "protocol = 'few_shot'")["prompt"].to_pylist()
    assert len(prompts) == 3 and not any("Oslo" in prompt for prompt in prompts)
    assert store.count("answers") == 6


def test_revisions_of_one_model_stand_side_by_side(run, store, server):
    run("answer", "store", *served(server), "model.revision=step2")
    run("answer", "store", *served(server), "model.revision=step3", "model.label=late")
    run("answer", "store", *served(server), "model.revision=step2")
    run("answer score report", "store", *served(server))
    summary = json.loads(Path("store/report/summary.json").read_text())
    assert [(each["model"], each["overall"]["correct"]) for each in summary["models"]] == [
        ("m", 4),
        ("m@step2", 4),
        ("late", 4),
    ]
    assert len(asked(server)) == 8


def test_questions_with_passages_are_stale_after_a_new_verify(run, store, server):
    run("ask answer score", "store", *served(server), "ask.conditions=corpus_passage")
    run("verify", "store", *keys(server), "corpus.first_shards=1")
    for stage in ("answer", "report"):
        with pytest.raises(ExposureError, match="ask is out of date"):
            run(stage, "store", *served(server))


def test_closed_book_questions_stay_usable_after_a_new_verify(run, store, server, capsys):
    run("verify report", "store", *keys(server), "corpus.first_shards=1")
    strata = json.loads(Path("store/report/summary.json").read_text())["models"][0]["strata"]
    assert [row["n"] for row in strata[:2]] == [2, 2]
    assert "The questions are older than the last verify" in capsys.readouterr().out


@pytest.mark.parametrize(("table", "stage"), [("support", "verify"), ("answers", "answer")])
def test_a_new_code_version_redoes_its_stage(run, store, server, monkeypatch, capsys, table, stage):
    monkeypatch.setitem(CODE_VERSIONS, table, CODE_VERSIONS[table] + 1)
    version = store.open(table).version()
    run("report", "store")
    assert f"The results of {stage} come from older code" in capsys.readouterr().out
    run(stage, "store", *keys(server))
    assert store.open(table).version() > version and len(asked(server)) == (4 if stage == "answer" else 0)


def test_resume_needs_no_keys(store, server, monkeypatch, tmp_path):
    monkeypatch.setenv("EXPOSURE_CACHE", str(tmp_path / "cache"))
    server.reply = lambda prompt, key: (503, "busy") if "Peru" in prompt else (200, "Rome")
    with pytest.raises(SystemExit, match="failed on 1 prompts"):
        cli.main(["answer", "store=store", *served(server), "model.retries=0", "answer.max_tokens=3"])
    server.reply = reply
    cli.main(["resume"])
    assert sorted(store.read("answers")["answer"].to_pylist()) == ["Lima", "Rome", "Rome", "Rome"]


def test_broken_answers_are_warned_of_and_asked_again_once_the_cause_is_mended(run, store, server, scanned, capsys):
    write_lines(Path("items.jsonl"), [*FACTS, *(MARS | {"id": n, "question": f"Is moon {n} far?"} for n in range(8))])
    server.reply = lambda prompt, key: reply(prompt, key) if "Yes or No" in prompt else (200, "")
    run("run", "store", *keys(server), "answer.max_tokens=9")
    assert "warning: The answers of m look broken" in capsys.readouterr().err
    server.reply = reply
    del scanned[:]
    run("answer", "store", *keys(server), "answer.max_tokens=9")
    with pytest.raises(ExposureError, match="exposure score"):
        run("report", "store")
    run("run", "store", *keys(server), "answer.max_tokens=9")
    assert sum(store.read("scores")["em"].to_pylist()) == 4 and not scanned
    assert json.loads(Path("store/report/summary.json").read_text())["warnings"] == []
