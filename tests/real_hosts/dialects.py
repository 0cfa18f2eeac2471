"""The model APIs that hosts speak."""

import json
import uuid

from tests.real_hosts.scripted_model import Call, Message, Result


class Anthropic:
    def messages(self, path, request):
        if path.partition("?")[0] != "/v1/messages":
            return None
        messages = [Message("system", self._text(request.get("system", "")))]
        for message in request["messages"]:
            blocks = [] if isinstance(message["content"], str) else message["content"]
            results = {
                block["tool_use_id"]: Result(self._text(block["content"]), block.get("is_error", False))
                for block in blocks
                if block["type"] == "tool_result"
            }
            messages.append(Message(message["role"], self._text(message["content"]), results))
        return messages

    def offers_tools(self, request):
        return bool(request.get("tools"))

    def reply(self, request, call_id, step):
        parts = step if isinstance(step, list) else [step]
        usage = {"input_tokens": 1, "output_tokens": 1}
        opening = {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "model": request["model"], "usage": usage}
        events = [("message_start", {"message": {**opening, "type": "message", "content": []}})]
        for index, part in enumerate(parts):
            if isinstance(part, Call):
                block = {"type": "tool_use", "id": f"{call_id}_{index}", "name": part.tool, "input": {}}
                delta = {"type": "input_json_delta", "partial_json": json.dumps(part.arguments)}
            else:
                block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": part}
            events += [
                ("content_block_start", {"index": index, "content_block": block}),
                ("content_block_delta", {"index": index, "delta": delta}),
                ("content_block_stop", {"index": index}),
            ]
        reason = "tool_use" if isinstance(parts[-1], Call) else "end_turn"
        events += [("message_delta", {"delta": {"stop_reason": reason}, "usage": usage}), ("message_stop", {})]
        return [(name, {"type": name, **data}) for name, data in events]

    def _text(self, content):
        return content if isinstance(content, str) else "\n".join(each["text"] for each in content if "text" in each)


class ChatCompletions:
    """OpenAI's, which has no way to mark a result as an error."""

    def messages(self, path, request):
        if not path.partition("?")[0].endswith("/chat/completions"):
            return None
        return [self._message(message) for message in request["messages"]]

    def offers_tools(self, request):
        return bool(request.get("tools"))

    def reply(self, request, call_id, step):
        parts = step if isinstance(step, list) else [step]
        functions = [
            {"name": each.tool, "arguments": json.dumps(each.arguments)} for each in parts if isinstance(each, Call)
        ]
        calls = [
            {"index": index, "id": f"{call_id}_{index}", "type": "function", "function": function}
            for index, function in enumerate(functions)
        ]
        delta = {"role": "assistant", "content": "".join(part for part in parts if isinstance(part, str))}
        chunk = {"id": uuid.uuid4().hex, "object": "chat.completion.chunk", "created": 1, "model": request["model"]}
        said = {"index": 0, "delta": delta | ({"tool_calls": calls} if calls else {}), "finish_reason": None}
        ended = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        chunks = [{**chunk, "choices": [said]}, {**chunk, "choices": [ended], "usage": usage}, "[DONE]"]
        return [("", each) for each in chunks]

    def _message(self, message):
        content = message.get("content") or ""
        text = content if isinstance(content, str) else "\n".join(each["text"] for each in content if "text" in each)
        if message["role"] == "tool":
            return Message("user", "", {message["tool_call_id"]: Result(text)})
        return Message("system" if message["role"] == "developer" else message["role"], text)
