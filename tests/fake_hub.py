"""The few calls of the Hugging Face Hub that reading a data set takes, on loopback, with a rate limit."""

import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


def described(file):
    """The hub keeps parquet files in Git LFS, and small files of text in Git itself."""
    content = file.read_bytes()
    lfs = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
    return {"type": "file", "oid": hashlib.sha1(content).hexdigest(), "lfs": lfs if file.suffix == ".parquet" else None}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        kind = next((each for each in ("tree", "resolve") if f"/{each}/" in path), "repository")
        relative = path.partition("/main")[2].strip("/")
        if (limit := (kind, relative)) in hub.limited:
            hub.limited[limit].append(time.monotonic())
            if len(hub.limited[limit]) == 1:
                return self.send(429, b"{}", RateLimit='"api";r=0;t=1')
        if kind == "resolve":
            first, last = map(int, re.findall(r"\d+", self.headers["range"]))
            data = (hub.folder / relative).read_bytes()[first : last + 1]
            hub.sent += len(data)
            return self.send(206, data)
        if kind == "repository":
            return self.send(200, json.dumps({"id": "me/corpus", "sha": "0" * 40}).encode())
        if not (hub.folder / relative).is_dir():
            return self.send(404, b"{}", **{"X-Error-Code": "EntryNotFound"})
        entries = [
            {"path": str(each.relative_to(hub.folder)), "oid": "0", "size": each.stat().st_size}
            | ({"type": "directory"} if each.is_dir() else described(each))
            for each in (hub.folder / relative).iterdir()
        ]
        self.send(200, json.dumps(entries).encode())

    def send(self, status, data, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_hub(folder):
    """`limited` maps a kind of call and a path to the times at which it came. Its first is refused."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.folder, hub.limited, hub.sent, hub.url = folder, {}, 0, f"http://127.0.0.1:{hub.server_port}"
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
