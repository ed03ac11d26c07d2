"""Turns the paths that fsspec lists back into URIs that any machine can open."""

import re

import fsspec

# A name such as `simplecache::` may come first. It changes how a file is read, and not which one.
_ORIGIN = re.compile(r"(?:\w+::)*(?P<origin>(?P<scheme>[\w+.-]+)://[^/]*)")


def uri_of(path: str, location: str) -> str:
    """The URI of `path`, which lies on the same file system as `location`.

    fsspec's `unstrip_protocol` restores only the scheme, and would lose the rest of `hdfs://user@host:8020`.
    """
    if start := _ORIGIN.match(location):
        origin, filesystem_class = f"{start['origin']}/", fsspec.get_filesystem_class(start["scheme"])
        if filesystem_class._get_kwargs_from_urls(origin):
            # Some file systems repeat a part of the host in their paths, as Azure does with its container.
            return origin + path.removeprefix(filesystem_class._strip_protocol(origin)).lstrip("/")
    return fsspec.core.url_to_fs(location)[0].unstrip_protocol(path)
