"""Answers `server/discover` apart from the connection, so that the request after it decides the protocol version.

The SDK would keep to the version of the discovery. But a client that tired of waiting for a slow start, as Copilot CLI
does after ten seconds, has gone on to `initialize`, and would be refused and left with no tools.
"""

from collections.abc import AsyncIterable, Awaitable, Callable
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectSendStream
from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception
Send = Callable[[SessionMessage], Awaitable[None]]


async def relay(
    server: Server[Any],
    incoming: AsyncIterable[Incoming],
    connection: MemoryObjectSendStream[Incoming],
    reply: Send,
) -> None:
    async with connection:
        async for item in incoming:
            if _is_discovery(item):
                await _answer_apart(server, item, reply)
            else:
                await connection.send(item)


def _is_discovery(item: Incoming) -> bool:
    message = item.message if isinstance(item, SessionMessage) else None
    return isinstance(message, types.JSONRPCRequest) and message.method == "server/discover"


async def _answer_apart(server: Server[Any], request: Incoming, reply: Send) -> None:
    send_request, requests = anyio.create_memory_object_stream[Incoming](1)
    send_reply, replies = anyio.create_memory_object_stream[SessionMessage](1)
    async with replies, anyio.create_task_group() as tasks, send_request:
        tasks.start_soon(server.run, requests, send_reply, server.create_initialization_options())
        await send_request.send(request)
        await reply(await replies.receive())
