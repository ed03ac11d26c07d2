"""Exports a relation model for ONNX Runtime with int8 weights, once on each machine."""

import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock

from exposure.caches import cache_folder
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.onnx_runtime import quantize
from exposure.models.relation.folder import ADAPTER, CODE_VERSION, Design, ModelFolder
from exposure.models.relation.query import AnswerQuery, PassageQuery, Query, ReplyQuery, SpanQuery

NETWORK, WORD_VECTORS, TOKENIZER, EXPECTED = "int8.onnx", "word_vectors.npy", "tokenizer.json", "expected.npy"

_WORDINGS = ("{subject} was born in {object}.", "{subject} died in {object}.", "{object} was written by {subject}.")
# The probes differ in length and in their number of wordings, since an export can freeze either by mistake.
PROBES = (
    Query("Ada Quill was born in Leeds.", (0, 9), (22, 27), _WORDINGS[:2]),
    Query("Ada Quill, who wrote four novels and a play, died in Leeds in 1950.", (0, 9), (53, 58), _WORDINGS),
    Query("Leeds is wet in May. Nobody there has heard of Ada Quill.", (47, 56), (0, 5), _WORDINGS[:1]),
    Query("Ulmery ist ein Roman von Ada Quill.", (25, 34), (0, 6), _WORDINGS),
)
_ANSWER_PROBES = (
    PassageQuery("Where was Ada Quill born?", "Ada Quill, who wrote four novels, was born in Leeds.", (46, 51)),
    ReplyQuery("Who wrote Ulmery?", "Not Ada Quill.", ("Ada Quill",)),
    SpanQuery("Wer schrieb Ulmery?", "Soweit ich weiß, ist es ein Roman von Ada Quill aus dem Jahr 1950."),
)


def probes_of(design: Design) -> Sequence[Query | AnswerQuery]:
    return _ANSWER_PROBES if design.for_answers else PROBES


def exported(model: ModelFolder) -> Path:
    """The folder of the export. It also holds the library's log-odds for the probes, to check the export against."""
    description = model.description
    name = fingerprint(
        CODE_VERSION, probes_of(description.design), description.design.model_dump(), description.adapter_checksum
    )
    folder = cache_folder("relation") / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            partial.mkdir(exist_ok=True)
            try:
                _write(model, partial)
            except OSError as error:
                raise ExposureError(f"the relation model cannot be exported to {folder}: {error}") from error
            partial.rename(folder)
    return folder


def _write(model: ModelFolder, folder: Path) -> None:
    import torch

    design = model.description.design
    network = design.network(for_export=True)
    network.load_adapter(model.path / ADAPTER)
    shutil.copyfile(design.tokenizer_file(), folder / TOKENIZER)
    np.save(folder / WORD_VECTORS, network.word_vectors.astype(np.float16))
    encoder = design.encoder(folder / TOKENIZER)
    rows = [encoder.encode(row) for query in probes_of(design) for row in design.rows_of(query)]
    with torch.no_grad():
        np.save(folder / EXPECTED, np.concatenate([network.log_odds([row])[0].numpy() for row in rows]))

    network.merge_updates()
    inputs = encoder.network_inputs(rows[:1], network.word_vectors)
    unrounded = folder / "float.onnx"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, inputs.values())),
            unrounded,
            input_names=list(inputs),
            output_names=["log_odds"],
            dynamic_axes=encoder.AXES,
            dynamo=False,
            opset_version=17,
        )
    quantize(unrounded, folder / NETWORK)
    unrounded.unlink()
