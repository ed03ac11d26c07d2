"""Writes docs/reference.md from the code, so that each command, key, table and column is described in one place.

Commands come from `exposure --help`. Keys take their types from the settings classes, and their defaults and meanings
from conf/. Tables take their columns from the store's schemas, and their meanings from conf/tables.yaml.
"""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import BaseModel

from exposure.cli import load_settings, main
from exposure.settings import MODEL_GROUPS, Settings
from exposure.store.schemas import SCHEMAS

PAGE = Path(__file__).with_name("reference.md")
CONF = Path(__file__).parents[1] / "conf"

_TYPES = {"string": "text", "integer": "integer", "number": "number", "boolean": "true or false", "object": "mapping"}
_LIMITS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_TYPES_OF_VALUES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_TEMPLATE = """\
<!-- `make reference` writes this page. To change it, edit conf/ or the text of `exposure --help`. -->

# Reference

This page lists the [commands](#commands), the [keys](#keys) and the [tables](#tables).

## Commands

```
{commands}```

## Keys

Give keys as `key=value` after any command. Paths need no special quoting. A list is written `[a,b]`, and for lists of
options and names `a,b` will do. `exposure config` prints the values that a command would use.

{keys}
## Tables

The table `NAME` is a Delta table at `STORE/NAME`, which [`exposure.open`](running.md#from-python) reads without Java.
Counts are of documents. Offsets are in Unicode code points, and the end is exclusive.

{tables}"""


class Key(NamedTuple):
    name: str
    type: str
    default: str


def meanings_in(file: Path, prefix: str = "") -> dict[str, str]:
    """A comment describes the key below it, unless it starts with the full name of another key and a colon."""
    meanings: dict[str, str] = {}
    comment: list[str] = []
    section = ""
    for line in [*file.read_text(encoding="utf-8").splitlines(), ""]:
        if line.lstrip().startswith("# "):
            comment.append(line.lstrip().removeprefix("# "))
            continue
        own, *named = re.split(r"^([a-z][\w.]*): ", "\n".join(comment), flags=re.MULTILINE)
        meanings |= dict(zip(named[::2], named[1::2], strict=True))
        if key := re.match(r"( *)(\w+):", line):
            meanings.setdefault(prefix + (section if key[1] else "") + key[2], own)
            section = section if key[1] else f"{key[2]}."
        comment = []
    return {name: " ".join(text.split()) for name, text in meanings.items() if text}


def type_in_words(schema: Mapping[str, Any]) -> str:
    """Words a JSON schema, such as `integer > 0`. It leaves out null, which the defaults and meanings explain."""
    if "anyOf" in schema:
        return " or ".join(type_in_words(each) for each in schema["anyOf"] if each.get("type") != "null")
    if "enum" in schema:
        return ", ".join(f"`{each}`" for each in schema["enum"])
    if schema["type"] == "array":
        return f"list of {type_in_words(schema['items'])}"
    limits = " and ".join(f"{sign} {schema[limit]:,}" for limit, sign in _LIMITS.items() if limit in schema)
    return f"{_TYPES[schema['type']]} {limits}".strip()


def shown(value: object) -> str:
    text = yaml.safe_dump(value, default_flow_style=True).splitlines()[0]
    return "" if value in (None, [], {}) else f"`{text}`"


def keys_of(section: BaseModel, prefix: str = "") -> Iterator[Key]:
    """Every key of a section, with its value as the default. The keys of engines and taggers are left out."""
    schema = type(section).model_json_schema()
    for name, value in section.model_dump().items():
        # A key that a verifier or an extractor adds is in no class, and has the type of its default.
        field = schema["properties"].get(name) or {"type": _TYPES_OF_VALUES[type(value)]}
        entries = [field.get("additionalProperties"), *field.get("patternProperties", {}).values()]
        if prefix + name in (*MODEL_GROUPS, "tagger"):
            yield Key(prefix + name, "text", shown(value["engine"]))
        elif isinstance(getattr(section, name), BaseModel):
            yield from keys_of(getattr(section, name), f"{prefix}{name}.")
        elif references := [each["$ref"] for each in entries if isinstance(each, dict) and "$ref" in each]:
            for inner, each in schema["$defs"][references[0].rpartition("/")[2]]["properties"].items():
                yield Key(f"{prefix}{name}.NAME.{inner}", type_in_words(each), shown(each.get("default")))
        elif name != "engine":
            yield Key(prefix + name, type_in_words(field), shown(value))


def defaults(*overrides: str) -> Settings:
    """The settings for a new store on a machine with no GPU."""
    with tempfile.TemporaryDirectory() as folder:
        on_cpu = [f"{key}=transformers" for key in MODEL_GROUPS]
        settings = load_settings([f"store={folder}/new", *on_cpu, *overrides])
    return settings.model_copy(update={"store": yaml.safe_load((CONF / "config.yaml").read_bytes())["store"]})


def keys_of_engines() -> Iterator[Key]:
    """The keys of `model`. A default names its engines, unless all engines share it."""
    engines = sorted(file.stem for file in (CONF / "model").glob("*.yaml"))
    found: dict[str, dict[str, Key]] = {}
    for engine in engines:
        for key in keys_of(defaults(f"model={engine}").model, "model."):
            found.setdefault(key.name, {})[engine] = key
    for name, by_engine in found.items():
        first, *others = by_engine.values()
        if len(by_engine) == len(engines) and all(each.default == first.default for each in others):
            yield first
        else:
            yield Key(name, first.type, "; ".join(f"{by}: {key.default or 'none'}" for by, key in by_engine.items()))


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def require_described(names: Iterable[str], described: Iterable[str], place: str) -> None:
    if lacking := set(names) - set(described):
        raise ValueError(f"describe {', '.join(sorted(lacking))} in {place}")
    if gone := set(described) - set(names):
        raise ValueError(f"{', '.join(sorted(gone))} is described in {place}, but does not exist")


def keys_section() -> str:
    meanings = meanings_in(CONF / "config.yaml")
    for file in sorted(CONF.glob("model/*.yaml")) + sorted(CONF.glob("tagger/*.yaml")):
        if "@package _global_" not in file.read_text(encoding="utf-8"):
            meanings |= meanings_in(file, f"{file.parent.name}.")
    settings = defaults()
    keys = [*keys_of(settings), *keys_of(settings.tagger, "tagger."), *keys_of_engines()]
    require_described([key.name for key in keys], meanings, "the comments of conf/")

    def heading(key: Key) -> str:
        first = key.name.partition(".")[0]
        return f"`{first}`" if isinstance(getattr(settings, first), BaseModel) else "The study"

    order = list(dict.fromkeys(map(heading, keys)))
    return "\n".join(
        f"### {title}\n\n"
        + markdown(["key", "type", "default", "meaning"], [(f"`{k.name}`", *k[1:], meanings[k.name]) for k in own])
        for title, own in groupby(sorted(keys, key=lambda key: order.index(heading(key))), heading)
    )


def tables_section(tables: Mapping[str, Any]) -> str:
    require_described(SCHEMAS, tables, "conf/tables.yaml")
    parts = []
    for name, table in tables.items():
        if "columns" not in table:
            continue
        rows = [(names.split(), meaning) for names, meaning in table["columns"].items()]
        own = [column for columns, _ in rows for column in columns]
        if other := table.get("shares_columns_with"):
            shared = [each for each in SCHEMAS[name].names if each in SCHEMAS[other].names and each not in own]
            rows, own = [(shared, f"As in `{other}`."), *rows], [*shared, *own]
        require_described(SCHEMAS[name].names, own, f"conf/tables.yaml under {name}")
        cells = [(", ".join(f"`{each}`" for each in columns), meaning) for columns, meaning in rows]
        parts.append(f"### Table `{name}`\n\n{table['about']}\n\n{markdown(['columns', 'meaning'], cells)}")
    working = [(f"`{name}`", table["about"]) for name, table in tables.items() if "columns" not in table]
    note = "These let work resume and let shards be chosen after the scan. Their columns may change between releases."
    return "\n".join([*parts, f"### Working tables\n\n{note}\n\n{markdown(['table', 'holds'], working)}"])


def page() -> str:
    with redirect_stdout(io.StringIO()) as commands:
        main(["--help"])
    tables = yaml.safe_load((CONF / "tables.yaml").read_bytes())
    return _TEMPLATE.format(commands=commands.getvalue(), keys=keys_section(), tables=tables_section(tables))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
