"""The multilingual tagger in torch: the lower layers of the relation model's base, low-rank updates and a head."""

from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from exposure.models.relation.folder import Design
from exposure.models.relation.masked_network import add_updates, lower_layers, merge_updates

LABELS = ("O", *(f"{place}-{kind}" for kind in ("PER", "LOC", "ORG", "MISC") for place in "BI"))


def untrained(design: Design) -> Any:
    """A token classifier of transformers, in which only the updates and the head can be trained."""
    from transformers import AutoModelForTokenClassification

    base = lower_layers(design, "sdpa")
    base.config.id2label = dict(enumerate(LABELS))
    base.config.label2id = {label: number for number, label in enumerate(LABELS)}
    model = AutoModelForTokenClassification.from_config(base.config)
    setattr(model, model.base_model_prefix, base)
    add_updates(base.encoder, design.rank or 0)
    return model.eval()


def trained(design: Design, adapter: Path) -> Any:
    model = untrained(design)
    weights = load_file(adapter)
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            weight.data = weights[name].float()
    merge_updates(model.base_model.encoder)
    return model
