"""A Hugging Face token classifier as an ONNX folder, which ONNX Runtime and Spark NLP both load."""

import json
import logging
import warnings
from pathlib import Path

from filelock import FileLock

from exposure.identity import fingerprint
from exposure.models.hub import cache_folder, load_model, load_tokenizer

FLOAT, INT8, TOKENIZER, DESCRIPTION = "model.onnx", "int8/model.onnx", "tokenizer.json", "description.json"


def exported(name: str, revision: str) -> Path:
    """Made once on each machine. Spark NLP's own hub is not needed."""
    folder = cache_folder("taggers") / fingerprint(name, revision)
    for part in ("assets", "int8"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complete").exists():
            _write_float(name, revision, folder)
            _write_int8(folder)
            (folder / "complete").touch()
    return folder


def _write_float(name: str, revision: str, folder: Path) -> None:
    import torch

    tokenizer = load_tokenizer(name, revision)
    model = load_model("AutoModelForTokenClassification", name, revision, attn_implementation="eager")
    example = tokenizer(["Two sentences of unequal length.", "Like this."], padding=True, return_tensors="pt")
    kind = model.config.model_type
    inputs = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "bert" else [])]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            (),
            folder / FLOAT,
            kwargs={each: example[each] for each in inputs},
            input_names=inputs,
            output_names=["logits"],
            dynamic_axes={each: {0: "batch", 1: "tokens"} for each in (*inputs, "logits")},
            # Within what Spark NLP's ONNX Runtime 1.19 reads.
            dynamo=False,
            opset_version=17,
        )
    vocabulary = tokenizer.get_vocab()
    labels = [model.config.id2label[number] for number in sorted(model.config.id2label)]
    for file, lines in (("vocab.txt", sorted(vocabulary, key=vocabulary.get)), ("labels.txt", labels)):
        (folder / "assets" / file).write_text("\n".join(lines), encoding="utf-8")
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    description = {"kind": kind, "labels": labels, "max_tokens": min(tokenizer.model_max_length, 512)}
    (folder / DESCRIPTION).write_text(json.dumps(description))


def _write_int8(folder: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)
    try:
        # Seven bits, since processors without VNNI overflow on eight and would give other tags.
        quantize_dynamic(
            folder / FLOAT,
            folder / INT8,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
        )
    finally:
        logging.disable(logging.NOTSET)
