"""Lists the shards of a corpus, and tells the user why each other file is left out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

from exposure.corpus import delta
from exposure.corpus.edits import with_their_changes
from exposure.corpus.expressions import CORPUS, Grouping
from exposure.corpus.files import failures_named, filesystem_of, patiently, uri_of
from exposure.corpus.formats import all_formats, data_extension
from exposure.corpus.formats.base import NoDocuments
from exposure.corpus.inspection import inspect
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError
from exposure.progress import say
from exposure.settings import CorpusSettings

_WILDCARD = re.compile(r"[*?\[]")

_NAMED_OF_A_KIND = 10


def list_shards(corpus: CorpusSettings) -> list[Shard]:
    """Returns every shard of the corpus or mixture in name order, and tells the user which files were left out."""
    if corpus.paths_by_name:
        shards = [shard for name, path in corpus.paths_by_name.items() for shard in _of_a_mixture(name, path, corpus)]
    elif corpus.path is None:
        raise ExposureError("corpus.path is not set; give a file, a folder, a glob or a URI")
    else:
        shards = _listed("corpus.path", corpus.path, corpus)
    _check_groupings(shards, corpus.group_by)
    return sorted(shards, key=lambda shard: shard.name)


def _of_a_mixture(name: str, path: str, corpus: CorpusSettings) -> list[Shard]:
    own = corpus.mixture[name].model_dump(include={"text_column", "where"}, exclude_none=True)
    if corpus.where and "where" in own:
        own["where"] = f"({corpus.where}\n) AND ({own['where']}\n)"
    shards = _listed(f"corpus.mixture.{name}.path", path, corpus.model_copy(update=own))
    shards = [_named(shard, name, corpus.group_by) for shard in shards]
    # `rewrite` gives each corpus of a mixture a folder of its name, and keeps its own files beside those.
    parent, folder = posixpath.split(filesystem_of(path)[1].rstrip("/"))
    return with_their_changes(path, parent, shards) if folder == name else shards


def _named(shard: Shard, corpus: str, entries: Sequence[str]) -> Shard:
    """In a mixture, `corpus.group_by=corpus` groups by its names, unless the file has a column of that name."""
    groupings = tuple(
        Grouping(constant=corpus) if entry == each.missing == CORPUS else each
        for entry, each in zip(entries, shard.groupings, strict=False)
    )
    return replace(shard, name=f"{corpus}/{shard.name}", corpus=corpus, groupings=groupings)


def _check_groupings(shards: Sequence[Shard], entries: Sequence[str]) -> None:
    """A whole corpus of a mixture may lack a column, as Wikipedia has no `dump`. No other file may."""
    readable = [shard for shard in shards if shard.groupings]
    for number, entry in enumerate(entries):
        lacking = [shard for shard in readable if shard.groupings[number].missing]
        having = {shard.corpus for shard in readable if not shard.groupings[number].missing}
        if odd := next((shard for shard in lacking if shard.corpus in having or not having), None):
            raise ExposureError(f"corpus.group_by={entry}: {odd.path} has no column {odd.groupings[number].missing!r}")
        for name in dict.fromkeys(shard.corpus for shard in lacking):
            say(f"corpus: {name} has no {entry}, so its documents form a group with no value")


def _listed(key: str, location: str, corpus: CorpusSettings) -> list[Shard]:
    with failures_named(f"{key} {location} cannot be listed"):
        filesystem, path = filesystem_of(location)
        # In a notebook, fsspec would go on giving the sizes and versions of its first listing.
        filesystem.invalidate_cache()
        root, files, left_out = patiently(lambda: _find_files(filesystem, path))
    names = {file: _shard_name(posixpath.relpath(file, root)) for file in files}
    refusals: dict[str, NoDocuments] = {}
    descriptions = tuple(ending for each in all_formats().values() for ending in each.description_extensions)

    def shard_of(file: str) -> Shard | None:
        # Only a file that the user did not name may turn out to be a description, such as dataset_info.json.
        may_be_metadata = file.lower().endswith(descriptions) and file != path
        try:
            shard = inspect(filesystem, names[file], file, uri_of(file, location), corpus)
        except NoDocuments as error:
            if not may_be_metadata:
                raise
            refusals[file] = error
            return None
        return None if may_be_metadata and not shard.group_bytes and shard.skipped_bytes is None else shard

    files = sorted(files, key=lambda file: (names[file], file))
    with ThreadPoolExecutor(16) as pool:
        found = dict(zip(files, pool.map(shard_of, files), strict=True))
    shards: dict[str, Shard] = {}
    for file, shard in found.items():
        if shard is None:
            left_out[file] = f"no documents in a field {corpus.text_column!r}"
        elif (other := shards.setdefault(shard.name, shard)) is not shard:
            raise ExposureError(f"{other.path} and {shard.path} would both be the shard {shard.name}; rename one")
    _name_what_is_left_out(left_out, root)
    if not shards:
        if refusals:
            raise refusals[max(refusals, key=filesystem.size)]
        if not left_out and not filesystem.exists(path):
            raise ExposureError(f"{key} {location} does not exist")
        raise ExposureError(f"{key} {location} holds no {' or '.join(all_formats())} files")
    return with_their_changes(location, root, list(shards.values()))


def _name_what_is_left_out(reasons: Mapping[str, str], root: str) -> None:
    """Groups files by extension, so that a thousand checksum files cannot hide one file of text."""
    grouped: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file, reason in sorted(reasons.items()):
        grouped[reason][posixpath.splitext(file)[1]].append(posixpath.relpath(file, root))
    for reason, kinds in grouped.items():
        named = []
        for names in kinds.values():
            more = len(names) - _NAMED_OF_A_KIND
            named.append(", ".join(names[:_NAMED_OF_A_KIND]) + (f" and {more:,} more like it" if more > 0 else ""))
        say(f"corpus: left out ({reason}): {', '.join(named)}")


def without_data_extension(file_name: str) -> str:
    """Takes off an ending such as `.jsonl.gz`, and leaves a name such as `part.1` as it is."""
    return file_name.removesuffix(data_extension(file_name))


def _shard_name(relative_path: str) -> str:
    return (
        without_data_extension(relative_path) if data_extension(relative_path) else posixpath.splitext(relative_path)[0]
    )


class _Listing(NamedTuple):
    root: str
    """The folder from which the names of shards are counted."""
    files: list[str]
    left_out: dict[str, str]
    """The reason for each file or folder that is not read."""


def _find_files(filesystem: Any, path: str) -> _Listing:
    """Finds the files that may hold documents at a path, which is a file, a folder or a glob."""
    kind = _kind(filesystem, path)
    if kind == "file":
        return _Listing(posixpath.dirname(path), [path], {})
    if kind == "directory":
        root = path.rstrip("/") or "/"
        matches = [root]
    elif wildcard := _WILDCARD.search(path):
        root, matches = posixpath.dirname(path[: wildcard.start()]), filesystem.glob(path)
    else:
        return _Listing(path, [], {})

    found: set[str] = set()
    whole_tables: set[str] = set()
    log = f"/{delta.LOG}"
    for match in matches:
        entries = [match] if _is_hidden(match, root) else list(_walk(filesystem, match))
        found.update(entries)
        whole_tables.update(posixpath.dirname(each) for each in entries if each != match and each.endswith(log))
    left_out = {file: f"not {' or '.join(all_formats())}" for file in found if not data_extension(file)}
    left_out |= {file: "hidden by a name that starts with . or _" for file in found if _is_hidden(file, root)}
    files = found - left_out.keys()

    # A Delta table keeps the files of its earlier versions, so only its log can say which ones count.
    live: set[str] = set()
    tables = whole_tables | _tables_around(filesystem, matches, root)
    for table in sorted(tables):
        live |= (own := delta.live_files(filesystem, table))
        files |= own if table in whole_tables else set()
    inside = tuple(f"{table}/" for table in tables)
    left_out |= {file: "not in the Delta table's current version" for file in files - live if file.startswith(inside)}
    used = files & live
    left_out = {file: why for file, why in left_out.items() if file not in used and f"{log}/" not in f"{file}/"}
    return _Listing(root, list(files - left_out.keys()), left_out)


def _walk(filesystem: Any, path: str) -> Iterator[str]:
    """Yields files, and hidden folders unopened. It follows linked folders, which fsspec's `find` does not."""
    if _kind(filesystem, path) != "directory":
        yield path
        return
    for entry in filesystem.ls(path, detail=True):
        if (name := entry["name"].rstrip("/")) != path.rstrip("/"):
            yield from [name] if entry["type"] == "file" or _is_hidden(name, path) else _walk(filesystem, name)


def _tables_around(filesystem: Any, matches: Iterable[str], root: str) -> set[str]:
    """Finds the Delta tables of which the user chose a part: files by a glob, or a partition such as lang=en."""
    folders: set[str] = set()
    for folder in matches:
        while folder.startswith(f"{root}/") or "=" in posixpath.basename(folder):
            folder = posixpath.dirname(folder)
            folders.add(folder)
    visible = (folder for folder in folders if not _is_hidden(folder, root))
    return {folder for folder in visible if _kind(filesystem, f"{folder}/{delta.LOG}") == "directory"}


def _kind(filesystem: Any, path: str) -> str | None:
    """fsspec's `isdir` would answer "no" during an outage, and a folder's shards would be lost. This raises."""
    try:
        return filesystem.info(path)["type"]
    except (FileNotFoundError, NotADirectoryError):
        return None


def _is_hidden(path: str, root: str) -> bool:
    below = path.removeprefix(root) if path.startswith(root) else ""
    return any(part.startswith((".", "_")) for part in below.split("/"))
