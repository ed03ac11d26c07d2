"""The script in docs/experiments.md, against GPUs that take turns at row groups as nanochat's do."""

import json
import re
from collections import Counter
from itertools import count, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from manual import python_block

from exposure.settings import TrainingSettings
from exposure.stages.verify.training import reading_of

SCRIPT = python_block("experiments.md", containing="dataloader_state_dict")


def turns(groups, gpu, gpus):
    for epoch in count(1):
        for file, size in enumerate(groups):
            for group in range(gpu, size, gpus):
                yield {"pq_idx": file, "rg_idx": group, "epoch": epoch}


@pytest.mark.parametrize(("groups", "gpus"), [([16, 24, 8], 8), ([5, 3, 4], 1), ([52, 53, 51, 52], 8)])
def test_the_script_finds_how_much_was_read(groups, gpus, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (data := Path("base_data")).mkdir()
    (saved := Path("base_checkpoints/d20")).mkdir(parents=True)
    names = [f"shard_{number:05}" for number in range(len(groups) + 1)]
    for name, size in zip(names, [*groups, 9], strict=True):
        pq.write_table(pa.table({"text": ["a"] * size}), data / f"{name}.parquet", row_group_size=1)
    finished = (0, 3, 10, 31)
    for each in finished:
        state = next(islice(turns(groups, 0, gpus), each, None))
        (saved / f"meta_{each:06}.json").write_text(json.dumps({"dataloader_state_dict": state}))

    exec(SCRIPT.replace('d20"), 8', f'd20"), {gpus}'), {})

    printed = re.findall(r"training.reads=(\S+)", capsys.readouterr().out)
    for each, reads in zip(finished, printed, strict=True):
        reading = reading_of(TrainingSettings(order="order.csv", reads=float(reads)), names)
        said = Counter()
        for shard, times in zip(reading.shards, reading.times, strict=True):
            said[names.index(shard)] += times * groups[names.index(shard)]
        read = Counter(turn["pq_idx"] for gpu in range(gpus) for turn in islice(turns(groups, gpu, gpus), each))
        assert said.total() == pytest.approx(read.total(), abs=0.3)
        if not any(size % gpus for size in groups):
            assert dict(said) == pytest.approx(dict(read), abs=0.3)
