"""Lists the shards of a corpus, and chooses among them."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase

import fsspec

from exposure.corpus.inspection import NoDocuments, Shard, inspect
from exposure.corpus.listing import find_files, shard_name
from exposure.corpus.patience import patiently
from exposure.corpus.rewritten import with_their_changes
from exposure.errors import ExposureError, first_line
from exposure.progress import say
from exposure.settings import CorpusSettings

_NAMED_OF_A_KIND = 10


def list_shards(corpus: CorpusSettings) -> list[Shard]:
    """Returns every shard at `corpus.path` in name order, and tells the user which files were left out."""
    if corpus.path is None:
        raise ExposureError("corpus.path is not set; give a file, a folder, a glob or a URI")
    try:
        filesystem, path = fsspec.core.url_to_fs(corpus.path)
        root, files, left_out = patiently(lambda: find_files(filesystem, path))
    except ExposureError:
        raise
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"corpus.path {corpus.path} cannot be listed: {first_line(error)}") from error
    names = {file: shard_name(posixpath.relpath(file, root)) for file in files}
    refusals: dict[str, NoDocuments] = {}

    def shard_of(file: str) -> Shard | None:
        # Only a .json that the user did not name may turn out to be a description, such as dataset_info.json.
        may_be_metadata = file.lower().endswith(".json") and file != path
        try:
            shard = inspect(filesystem, names[file], file, corpus)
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
            left_out[file] = f"JSON with no documents in a field {corpus.text_column!r}"
        elif (other := shards.setdefault(shard.name, shard)) is not shard:
            raise ExposureError(f"{other.path} and {shard.path} would both be the shard {shard.name}; rename one")
    _name_what_is_left_out(left_out, root)
    if not shards:
        if refusals:
            raise refusals[max(refusals, key=filesystem.size)]
        problem = (
            "holds no parquet files and no JSON Lines" if left_out or filesystem.exists(path) else "does not exist"
        )
        raise ExposureError(f"corpus.path {corpus.path} {problem}")
    return with_their_changes(filesystem, root, list(shards.values()))


def choose(names: Sequence[str], corpus: CorpusSettings) -> list[str]:
    """Returns the shards that `corpus.shards` and `corpus.first_shards` select, in name order."""
    chosen: set[str] = set() if corpus.shards else set(names)
    for pattern in corpus.shards:
        matching = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
        if not matching:
            raise ExposureError(f"corpus.shards: no shard matches {pattern!r}; names look like {names[0]!r}")
        chosen.update(matching)
    return sorted(chosen)[: corpus.first_shards]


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
