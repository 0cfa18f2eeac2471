"""A stand-in for a model's API, which plays a script and keeps what it was sent.

A script maps a name to the model's steps. A conversation plays the script whose `<<name>>` stands in the latest user
message that has one. A `Dialect` speaks one API; the script and what a test asks of the model are the same for all.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Protocol

_CUE = re.compile(r"<<(\w+)>>")


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict


@dataclass(frozen=True)
class Result:
    text: str
    is_error: bool = False


@dataclass
class Message:
    role: str
    """`user`, `assistant` or `system`."""
    text: str
    results: dict[str, Result] = field(default_factory=dict)
    """By the id of the call."""


class Dialect(Protocol):
    def messages(self, path, request):
        """The request as a list of `Message`, or None if it asks for no turn."""

    def offers_tools(self, request): ...

    def reply(self, request, call_id, step):
        """The server-sent events for a step, which is a text, a `Call` or a list of them, as (name, data) pairs."""


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, dialect, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.dialect, self.script = dialect, script
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self._latest = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def results(self, name):
        """What the model got back for each call of this script, in order."""
        found = {id: result for message in self._latest[name] for id, result in message.results.items()}
        return [result for id, result in found.items() if f"_{name}_" in id]

    def context(self, name):
        """All else that the model had read by the end of this script."""
        return "\n".join(message.text for message in self._latest[name] if message.role != "assistant")

    def answer(self, path, request):
        messages = self.dialect.messages(path, request)
        if messages is None:
            return None
        self.requests.append(request)
        cues = [
            (place, name)
            for place, message in enumerate(messages)
            for name in _CUE.findall(message.text)
            if message.role == "user" and name in self.script
        ]
        if not cues or not self.dialect.offers_tools(request):
            return self.dialect.reply(request, "", "ok")
        place, name = cues[-1]
        self._latest[name] = messages
        played = sum(message.role == "assistant" for message in messages[place:])
        step = self.script[name][played] if played < len(self.script[name]) else "done"
        return self.dialect.reply(request, f"call_{name}_{played}", step)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        events = self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if events is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, data in events:
            text = data if isinstance(data, str) else json.dumps(data)
            self.wfile.write((f"event: {name}\n" * bool(name) + f"data: {text}\n\n").encode())

    def log_message(self, *arguments):
        pass
