"""A Hugging Face token classifier as an ONNX folder, which ONNX Runtime and Spark NLP both load."""

import json
import warnings
from pathlib import Path

import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from exposure.caches import cache_folder, made_once
from exposure.identity import fingerprint
from exposure.models.hardware import mismatch, versions_of
from exposure.models.hub import load_model, load_tokenizer
from exposure.models.onnx_runtime import EXPORT_LIBRARIES, open_session, quantize

FLOAT, INT8, TOKENIZER, DESCRIPTION = "model.onnx", "int8/model.onnx", "tokenizer.json", "description.json"

# These are not as long as the export's example, so the check fails if the export has taken a length for fixed.
_CHECK_SENTENCES = (
    "Ada Lovelace was born in London.",
    "In 1911 the Swedish Academy sent Maeterlinck a letter in French.",
)
_PADDING = 8
# How far the logits may lie from the library's, as a share of their spread.
_TOLERANCE = {FLOAT: 0.01, INT8: 0.3}


class OnnxModel:
    """An export that is loaded in ONNX Runtime, and has been checked against the output of transformers."""

    def __init__(self, name: str, revision: str, is_int8: bool) -> None:
        self.folder, file = exported(name, revision), INT8 if is_int8 else FLOAT
        self._session = open_session(self.folder / file)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        description = json.loads((self.folder / DESCRIPTION).read_text())
        self.labels: list[str] = description["labels"]
        self.max_tokens: int = description["max_tokens"]
        # Written with `not`, so that NaN fails too.
        if not self.error() <= _TOLERANCE[file]:
            raise mismatch(
                f"the {'int8 ' * is_int8}ONNX export of {name} disagrees with transformers",
                EXPORT_LIBRARIES,
                f"use tagger.runtime=torch. To export it again, delete {self.folder}",
            )

    def logits(self, tokens: np.ndarray, mask: np.ndarray) -> np.ndarray:
        given = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0]

    def error(self) -> float:
        """Compares logits and not labels, since rounding may turn a near tie between two labels."""
        errors = []
        for sentence, (ids, logits) in json.loads(_reference_file(self.folder).read_text()).items():
            if self.tokenizer.encode(sentence).ids != ids:
                return np.inf
            # Spark NLP pads its batches, so the export has to heed the mask too.
            tokens, mask = np.array([[ids + [0] * _PADDING], [[1] * len(ids) + [0] * _PADDING]], np.int64)
            found, expected = self.logits(tokens, mask)[0, : len(ids)], np.array(logits)
            errors.append(np.sqrt(np.mean((found - expected) ** 2)) / expected.std())
        return float(np.max(errors))


def exported(name: str, revision: str) -> Path:
    """Returns the folder of the export, which is made once on each machine. Spark NLP's own hub is not needed."""
    folder = cache_folder("taggers") / fingerprint(name, revision)
    made_once(folder, lambda: _write(name, revision, folder))
    with FileLock(folder.with_suffix(".lock")):
        if not _reference_file(folder).exists():
            _write_reference(name, revision, _reference_file(folder))
    return folder


def _reference_file(folder: Path) -> Path:
    """The library's output is kept for each version, so that only the first check after an upgrade needs torch."""
    return folder / f"reference-{fingerprint(_CHECK_SENTENCES, versions_of('transformers', 'torch'))}.json"


def _write_reference(name: str, revision: str, file: Path) -> None:
    import torch

    tokenizer, model = load_tokenizer(name, revision), load_model("AutoModelForTokenClassification", name, revision)
    reference = {}
    for sentence in _CHECK_SENTENCES:
        ids = tokenizer(sentence)["input_ids"]
        with torch.inference_mode():
            reference[sentence] = ids, model(input_ids=torch.tensor([ids])).logits[0].float().tolist()
    file.with_suffix(".tmp").write_text(json.dumps(reference))
    file.with_suffix(".tmp").rename(file)


def _write(name: str, revision: str, folder: Path) -> None:
    import torch

    for part in ("assets", "int8"):
        (folder / part).mkdir(exist_ok=True)
    tokenizer = load_tokenizer(name, revision)
    model = load_model("AutoModelForTokenClassification", name, revision, attn_implementation="eager")
    texts = ["Two sentences of unequal length.", "Like this."]
    example = tokenizer(texts, padding=True, return_token_type_ids=True, return_tensors="pt")
    kind = model.config.model_type
    inputs = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "bert" else [])]
    # The exporter warns of every branch that it fixes and every index that might be negative.
    # The check in `OnnxModel` finds out whether either did harm.
    with warnings.catch_warnings(action="ignore", category=torch.jit.TracerWarning):
        warnings.filterwarnings("ignore", "Exporting aten::index operator")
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
    quantize(folder / FLOAT, folder / INT8)
    vocabulary = tokenizer.get_vocab()
    labels = [model.config.id2label[number] for number in sorted(model.config.id2label)]
    for file, lines in (("vocab.txt", sorted(vocabulary, key=vocabulary.get)), ("labels.txt", labels)):
        (folder / "assets" / file).write_text("\n".join(lines), encoding="utf-8")
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    description = {"kind": kind, "labels": labels, "max_tokens": min(tokenizer.model_max_length, 512)}
    (folder / DESCRIPTION).write_text(json.dumps(description))
