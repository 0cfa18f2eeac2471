"""Asking a model one question, by each protocol."""

import http.client
import json
import os
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from brainexec.base.errors import BrainError
from brainexec.base.settings import CheckpointSettings

_MOST_TOKENS = 2_000
_LARGEST_ANSWER = 1 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CLI = "claude-cli"
_NOTHING_BUT_THE_MODEL = (
    *("--tools", ""),
    "--strict-mcp-config",
    *("--settings", '{"disableAllHooks": true}'),
    "--no-session-persistence",
)


class ModelError(BrainError):
    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def check(settings: CheckpointSettings) -> None:
    """Nothing has a default, so that no text goes anywhere that the user did not name."""
    if settings.protocol not in _PROTOCOLS:
        raise BrainError(f"checkpoints.protocol must be one of {', '.join(_PROTOCOLS)}, not {settings.protocol!r}")
    if not settings.model:
        raise BrainError("checkpoints.model is not set")
    if settings.protocol != _CLI and not settings.address.startswith(("http://", "https://")):
        raise BrainError("checkpoints.address must start with http:// or https://")
    if settings.key_variable and not settings.key_variable.isidentifier():
        raise BrainError("checkpoints.key_variable takes the name of an environment variable, and not the key")


def ask(settings: CheckpointSettings, instructions: str, question: str) -> str:
    try:
        answer = _PROTOCOLS[settings.protocol](settings, instructions, question)
    except (LookupError, TypeError, AttributeError):
        answer = None
    if not isinstance(answer, str):
        raise ModelError(f"the answer is not in the form of the {settings.protocol} protocol")
    return answer


def _ask_openai(settings: CheckpointSettings, instructions: str, question: str) -> object:
    key = _key(settings)
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
    # No limit on tokens, since servers disagree on the name of that field.
    body = {"model": settings.model, "messages": messages}
    answer = _post(settings, "/chat/completions", {"Authorization": f"Bearer {key}"} if key else {}, body)
    return answer["choices"][0]["message"]["content"]


def _ask_anthropic(settings: CheckpointSettings, instructions: str, question: str) -> object:
    key = _key(settings)
    headers = {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})}
    messages = [{"role": "user", "content": question}]
    body = {"model": settings.model, "max_tokens": _MOST_TOKENS, "system": instructions, "messages": messages}
    path = "/messages" if settings.address.rstrip("/").endswith("/v1") else "/v1/messages"
    return "".join(part["text"] for part in _post(settings, path, headers, body)["content"] if part["type"] == "text")


def _ask_cli(settings: CheckpointSettings, instructions: str, question: str) -> object:
    if (program := shutil.which("claude")) is None:
        raise ModelError("`claude` is not on PATH")
    command = [program, "--print", *_NOTHING_BUT_THE_MODEL, "--model", settings.model, "--system-prompt", instructions]
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("BRAINEXEC_") and name not in ("CLAUDECODE", "CLAUDE_PROJECT_DIR")
    }
    # An empty folder has no instructions to load. A hook that runs all the same finds a home with checkpoints off.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        environment = {**inherited, "BRAINEXEC_HOME": empty, "BRAINEXEC_BACKGROUND": "0"}
        try:
            done = subprocess.run(
                command,
                input=question.encode(),
                capture_output=True,
                cwd=empty,
                env=environment,
                timeout=settings.timeout,
            )
        except subprocess.TimeoutExpired:
            raise ModelError(f"`claude` gave no answer in {settings.timeout} s") from None
        except OSError as error:
            raise ModelError(f"`claude` cannot be run: {error.strerror}") from error
    if done.returncode:
        raise ModelError(f"`claude` exited with {done.returncode}: {_one_line(done.stderr or done.stdout)}")
    return done.stdout.decode(errors="replace")


def _key(settings: CheckpointSettings) -> str:
    key = os.environ.get(settings.key_variable, "").strip() if settings.key_variable else ""
    if settings.key_variable and not (key and key.isascii() and key.isprintable()):
        raise ModelError("the variable that checkpoints.key_variable names holds no key where the agent's host runs")
    return key


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The key would go along to an address that the user did not name."""

    def redirect_request(self, *details: object, **more: object) -> None:
        return None


def _post(settings: CheckpointSettings, path: str, headers: Mapping[str, str], body: object) -> Any:
    url = settings.address.rstrip("/").removesuffix(path) + path
    deadline = time.monotonic() + settings.timeout
    try:
        proxies = urllib.request.ProxyHandler({} if urlsplit(url).hostname in _LOOPBACK else None)
        sent = {"Content-Type": "application/json", "User-Agent": "brainexec", **headers}
        request = urllib.request.Request(url, json.dumps(body).encode(), sent)
        try:
            response = urllib.request.build_opener(proxies, _NoRedirects).open(request, timeout=settings.timeout)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            data = _read(response, deadline)
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        is_late = isinstance(cause, TimeoutError)
        raise ModelError(f"no answer in {settings.timeout} s" if is_late else f"no answer: {cause}") from error
    if response.status != http.HTTPStatus.OK:
        key, wait = _key(settings), response.headers.get("Retry-After", "")
        reason = _one_line(data.replace(key.encode(), b"[the key]") if key else data)
        asked = f" for {urlsplit(url).path}" if response.status == http.HTTPStatus.NOT_FOUND else ""
        raise ModelError(f"HTTP {response.status}{asked}: {reason}", float(wait) if wait.isdecimal() else 0)
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise ModelError("the answer is not JSON") from None


def _read(response: http.client.HTTPResponse, deadline: float) -> bytes:
    """The socket's time-out starts anew with every byte, so it would not stop an answer that trickles."""
    data = b""
    while piece := response.read1(_LARGEST_ANSWER):
        data += piece
        if len(data) > _LARGEST_ANSWER:
            raise ModelError("the answer is larger than 1 MB")
        if time.monotonic() > deadline:
            raise TimeoutError
    return data


def _one_line(data: bytes) -> str:
    return " ".join(data.decode(errors="replace").split())


_PROTOCOLS: dict[str, Callable[[CheckpointSettings, str, str], object]] = {
    "openai": _ask_openai,
    "anthropic": _ask_anthropic,
    _CLI: _ask_cli,
}
