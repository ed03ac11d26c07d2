"""The formats that a corpus may have. To add one, put a file with a subclass of `base.Format` into this folder."""

import inspect
import pkgutil
from functools import cache
from importlib import import_module

from exposure.corpus.formats.base import Format
from exposure.corpus.shards import Shard


@cache
def all_formats() -> dict[str, Format]:
    """Every format in this folder, by its name."""
    modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    return {
        each.name: each()
        for module in modules
        for _, each in inspect.getmembers(module, inspect.isclass)
        if issubclass(each, Format) and each.__module__ == module.__name__ != Format.__module__
    }


def format_of(shard: Shard) -> Format:
    return all_formats()[shard.format]


def recognise(path: str, start: bytes) -> Format:
    """Goes by the file's first bytes, and then by its extension. A file that no format claims is read as JSON."""
    formats = all_formats()
    by_content = [each for each in formats.values() if each.magic and start.startswith(each.magic)]
    by_name = [each for each in formats.values() if path.lower().endswith(each.extensions)]
    return [*by_content, *by_name, formats["JSON"]][0]


def data_extension(path: str) -> str:
    """The ending that marks this file as one of documents, such as `.jsonl.gz`. It is empty for any other file."""
    endings = [ending for each in all_formats().values() for ending in each.extensions if path.lower().endswith(ending)]
    return path[-max(map(len, endings)) :] if endings else ""
