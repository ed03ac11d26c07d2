"""An OpenAI-style server on loopback, for the faults that a real one will not produce on demand."""

import json
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][0]["content"]
        with server.lock:
            server.prompts.append(prompt)
            server.last_request = body, self.headers
            server.seeds += [body["seed"]] if "seed" in body else []
            server.active += 1
            server.most_active = max(server.most_active, server.active)
        time.sleep(0.005)
        status, text = server.reply(prompt, self.headers["Authorization"])
        if server.logprobs == "refused" and "logprobs" in body:
            status, text = 400, "logprobs are not supported"
        with server.lock:
            server.active -= 1
        logprobs = {"content": [{"token": text, "logprob": -0.25}, {"token": "<|end|>", "logprob": -3}]}
        logprobs = logprobs if server.logprobs == "given" else None
        choice = {"message": {"content": text}, "finish_reason": "stop", "logprobs": logprobs}
        self.send(status, {"choices": [choice]} if status == 200 else text)

    def do_GET(self):
        self.send(*((200, {"data": self.server.models}) if self.server.models else (404, "no list")))

    def send(self, status, content):
        body = content if status == 200 else {"error": {"message": content}}
        data = content if isinstance(content, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            "retry-after-ms": 1,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class RawHandler(Handler):
    """With this handler, `reply` takes a request's JSON, and gives a status and the whole reply or a message."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.prompts.append(body)
        self.send(*self.server.reply(body))


class Server(ThreadingHTTPServer):
    # With the default of 5, the other requests of a batch wait a second each time before they connect.
    request_queue_size = 64


@contextmanager
def serve(reply, port=0, handler=Handler, address="127.0.0.1"):
    """`reply` takes the prompt and the Authorization header, and gives a status and a text."""
    with Server((address, port), handler) as server:
        server.reply, server.prompts, server.lock = reply, [], threading.Lock()
        server.seeds, server.logprobs, server.models = [], "given", []
        server.active = server.most_active = 0
        server.url = f"http://{address}:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _reply_and_note(prompt, key):
    if "Question" in prompt:
        sys.stdout.write(f"{prompt!r}\n")
        sys.stdout.flush()
    time.sleep(0.1)
    return 200, "Paris"


if __name__ == "__main__":
    with serve(_reply_and_note, int(sys.argv[1]), Handler, *sys.argv[2:]) as server:
        server.handle_error = lambda *arguments: None
        threading.Event().wait()
