"""Settings are stored and printed, so they may hold no secret. What libraries say is cleaned of any."""

import os
import re

_IN_A_URL = re.compile(r"(?<=://)[^/\s:@]*:[^/\s@]*@")
_SIGNED = re.compile(r"(?i)(?<=[?&])([\w-]*(?:token|sig|signature|credential|key|secret|password)(?:id)?=)[^&\s]+")
_NAME = re.compile(
    r"(?i)(?:^|[_.-])(?:token|api_?key|access_key_id|secret|password|authorization)(?:$|[_.](?:access_)?key$)"
)
_NOT_SECRET = re.compile(r"(?i)(?:^|_)(?:eos|bos|pad|stop|unk)_token$")
_SHORTEST_SECRET = 8


def is_in_url(url: str) -> bool:
    return "://" in url and bool(_IN_A_URL.search(url) or _SIGNED.search(url))


def is_secret_name(name: str) -> bool:
    return bool(_NAME.search(name)) and not _NOT_SECRET.search(name)


def redacted(text: str) -> str:
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST_SECRET and is_secret_name(name):
            text = text.replace(value, "***")
    return _SIGNED.sub(r"\1***", _IN_A_URL.sub("***@", text))
