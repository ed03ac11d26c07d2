"""Keeps secrets out of the store and the terminal, both in our settings and in the messages of libraries."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

_IN_A_URL = re.compile(r"(?<=://)[^/\s:@]*:[^/\s@]*@")
_SIGNED = re.compile(r"(?i)(?<=[?&])([\w-]*(?:token|sig|signature|credential|key|secret|password)(?:id)?=)[^&\s]+")
_NAME = re.compile(
    r"(?i)(?:^|[_.-])(?:token|api_?key|access_key_id|secret|password|authorization)(?:$|[_.](?:access_)?key$)"
)
_NOT_SECRET = re.compile(r"(?i)(?:^|_)(?:eos|bos|pad|stop|unk)_token$")
# Services name their key's header or query field as they like, so all of those count as secret.
_SENT_WITH_A_REQUEST = re.compile(r"(?i)(?:headers|cookies|extra_query)\.")
_SHORTEST_SECRET = 8


def is_in_url(url: str) -> bool:
    return "://" in url and bool(_IN_A_URL.search(url) or _SIGNED.search(url))


def is_secret_name(name: str) -> bool:
    return bool(_NAME.search(name)) and not _NOT_SECRET.search(name)


def redacted(text: str) -> str:
    """Hides the credentials in URLs, and the value of any environment variable that has the name of a secret."""
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST_SECRET and is_secret_name(name):
            text = text.replace(value, "***")
    return _SIGNED.sub(r"\1***", _IN_A_URL.sub("***@", text))


def secret_keys(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """The dotted keys, among nested settings, whose values may be secret."""
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from secret_keys(value, f"{prefix}{name}.")
        elif _may_be_secret(prefix + name) or is_in_url(str(value)):
            yield prefix + name


def without_secrets(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings in the form in which they may be stored."""
    kept = {}
    for name, value in settings.items():
        if isinstance(value, dict):
            kept[name] = without_secrets(value, f"{prefix}{name}.")
        elif not any(secret_keys({name: value}, prefix)):
            kept[name] = value
    return kept


def masked(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings in the form in which they may be printed."""
    shown: dict[str, Any] = {}
    for name, value in settings.items():
        if isinstance(value, dict):
            shown[name] = masked(value, f"{prefix}{name}.")
        else:
            shown[name] = "***" if _may_be_secret(prefix + name) else value
    return shown


def _may_be_secret(key: str) -> bool:
    return is_secret_name(key.replace("-", "_")) or bool(_SENT_WITH_A_REQUEST.search(f"{key}."))
