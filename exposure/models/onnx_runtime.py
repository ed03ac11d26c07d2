"""What the taggers and the relation models share in order to run on ONNX Runtime, on a CPU."""

import logging
import os
from pathlib import Path
from typing import Any

EXPORT_LIBRARIES = ("transformers", "torch", "tokenizers", "onnx", "onnxruntime")
"""The libraries whose versions may be the cause if an export disagrees with its model."""


def open_session(file: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Spark sets this to the cores of a task.
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 1)
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])


def quantize(source: Path, target: Path) -> None:
    """Writes the network with int8 weights. The caller must check the result against the original."""
    from onnxruntime.quantization import quantize_dynamic

    # The quantiser logs advice for other kinds of model.
    logging.disable(logging.WARNING)
    try:
        # Weights get seven bits, since processors without VNNI overflow on eight and would give other results.
        quantize_dynamic(source, target, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
