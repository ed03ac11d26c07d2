"""A relation model on disk: `model.json`, which names the base and holds the calibration, and the adapter's weights."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

import xxhash
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint
from exposure.models.hub import model_file
from exposure.models.relation.query import AnswerQuery, Query

_SHIPPED = Path(__file__).parent / "shipped"
SHIPPED = {"shipped": _SHIPPED, "masked": _SHIPPED / "masked", "answers": _SHIPPED / "answers"}
"""The models that come with Exposure. "masked" serves mining, and "answers" reads for questions and judges replies."""
# Raise this when a change to masking, encoding or the export changes scores, so that stored verdicts are made again.
CODE_VERSION = 1
DESCRIPTION, ADAPTER = "model.json", "adapter.safetensors"


class Design(BaseModel):
    """The pinned base, how many of its layers are used, and the rank of the updates to them.

    A design with a rank hides the names from the network. One without shows them, and trains every weight.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    base: str
    revision: str
    layers: int = Field(gt=0)
    rank: int | None = Field(default=None, gt=0)
    # It is written only where it is true, so it is no part of a relation model's description or revision.
    for_answers: bool = Field(default=False, exclude_if=lambda value: not value)

    @property
    def sees_names(self) -> bool:
        return self.rank is None

    def encoder(self, tokenizer_file: Path | None = None) -> Any:
        """Turns queries into the network's inputs, with the base's tokenizer or with a copy of it."""
        module = "masking" if self._kind == "Masked" else "encoding"
        return resolve_name(f"{__package__}.{module}:{self._kind}Encoder")(tokenizer_file or self.tokenizer_file())

    def network(self, for_export: bool = False) -> Any:
        """The untrained network. This imports torch."""
        return resolve_name(f"{__package__}.networks:{self._kind}Network")(self, for_export)

    def rows_of(self, query: Query | AnswerQuery) -> list[Query | AnswerQuery]:
        """The network that sees the names reads a passage once for each wording, and the masked one once for all."""
        if self.sees_names and isinstance(query, Query):
            return [query._replace(wordings=(each,)) for each in query.wordings]
        return [query]

    @property
    def _kind(self) -> str:
        return "Answer" if self.for_answers else "Named" if self.sees_names else "Masked"

    def tokenizer_file(self) -> Path:
        try:
            return model_file(self.base, self.revision, "tokenizer.json")
        except (OSError, ValueError) as error:
            raise ExposureError(f"model {self.base} cannot be fetched: {first_line(error)}") from error


class Calibration(BaseModel):
    """The network's log-odds, times `slope` and plus `intercept`, are those of a calibrated probability."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    slope: float = Field(default=1.0, gt=0)
    intercept: float = 0.0


class Description(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    design: Design
    calibration: Calibration
    adapter_checksum: str


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    description: Description

    @classmethod
    def open(cls, path: str | Path = "shipped") -> Self:
        """Reads and checks a folder, or a model that `SHIPPED` names."""
        folder = SHIPPED[path] if isinstance(path, str) and path in SHIPPED else Path(path).expanduser()
        if not folder.is_dir():
            raise ExposureError(f"the relation model's folder {folder} does not exist")
        try:
            description = Description.model_validate_json((folder / DESCRIPTION).read_bytes())
            checksum = _checksum(folder)
        except OSError as error:
            raise ExposureError(
                f"{folder} is not a whole relation model: {error.filename}: {error.strerror}"
            ) from error
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            raise ExposureError(f"{folder / DESCRIPTION} is damaged: {cause}") from error
        if checksum != description.adapter_checksum:
            raise ExposureError(f"{folder / ADAPTER} is damaged: it is not the file that {DESCRIPTION} describes")
        return cls(folder, description)

    @classmethod
    def describe(cls, folder: Path, design: Design, calibration: Calibration) -> Self:
        """Writes the description of the adapter that is in `folder`."""
        description = Description(design=design, calibration=calibration, adapter_checksum=_checksum(folder))
        (folder / DESCRIPTION).write_text(description.model_dump_json(indent=2) + "\n", encoding="utf-8")
        return cls(folder, description)

    @property
    def revision(self) -> str:
        """Changes whenever the scores could, and not when the folder is moved or copied."""
        return fingerprint(CODE_VERSION, self.description.model_dump())

    def require_revision(self, revision: str, name: str) -> None:
        """`revision` is the one that the driver saw, and `name` is the model as a user knows it."""
        if self.revision != revision:
            raise ExposureError(f"{name} is not the same on this worker as on the driver")

    @property
    def downloads(self) -> list[tuple[str, str]]:
        return [(self.description.design.base, self.description.design.revision)]


def _checksum(folder: Path) -> str:
    return xxhash.xxh3_128_hexdigest((folder / ADAPTER).read_bytes())
