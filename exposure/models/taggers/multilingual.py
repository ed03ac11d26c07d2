"""The tagger for languages other than English. It comes with Exposure, as an adapter on a multilingual base."""

from pathlib import Path
from typing import Any

import xxhash

from exposure.caches import cache_folder, made_once
from exposure.identity import fingerprint
from exposure.models.hub import load_tokenizer
from exposure.models.relation.folder import Design
from exposure.models.taggers.base import Tagger
from exposure.models.taggers.transformer import TransformerTagger
from exposure.settings import TaggerSettings

ADAPTER = Path(__file__).parent / "shipped" / "adapter.safetensors"
DESIGN = Design(
    base="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision="1427fd652930e4ba29e8149678df786c240d8825",
    layers=7,
    rank=16,
)

LABELS = ("O", *(f"{place}-{kind}" for kind in ("PER", "LOC", "ORG", "MISC") for place in "BI"))


class MultilingualTagger(TransformerTagger):
    has_model = False

    @classmethod
    def revision(cls, settings: TaggerSettings) -> str:
        return fingerprint(DESIGN.model_dump(), xxhash.xxh3_128_hexdigest(ADAPTER.read_bytes()))

    @classmethod
    def downloads(cls, settings: TaggerSettings) -> list[tuple[str, str | None]]:
        return [(DESIGN.base, DESIGN.revision)]

    @classmethod
    def load(cls, settings: TaggerSettings, revision: str) -> Tagger:
        folder = cache_folder("taggers") / f"multilingual-{revision}"
        made_once(folder, lambda: _assemble(folder))
        return super().load(settings.model_copy(update={"name": str(folder)}), revision)


def _assemble(folder: Path) -> None:
    """Writes the base with the adapter as an ordinary model."""
    load_tokenizer(DESIGN.base, DESIGN.revision).save_pretrained(folder)
    trained(DESIGN, ADAPTER).save_pretrained(folder)


def untrained(design: Design) -> Any:
    """The base's lower layers as a token classifier, in which only low-rank updates and the head can be trained."""
    from transformers import AutoModelForTokenClassification

    from exposure.models.relation.networks import add_updates, lower_layers

    base = lower_layers(design, "sdpa")
    base.config.id2label = dict(enumerate(LABELS))
    base.config.label2id = {label: number for number, label in enumerate(LABELS)}
    model = AutoModelForTokenClassification.from_config(base.config)
    setattr(model, model.base_model_prefix, base)
    add_updates(base.encoder, design.rank or 0)
    return model.eval()


def trained(design: Design, adapter: Path) -> Any:
    from safetensors.torch import load_file

    from exposure.models.relation.networks import merge_updates

    model = untrained(design)
    weights = load_file(adapter)
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            weight.data = weights[name].float()
    merge_updates(model.base_model.encoder)
    return model
