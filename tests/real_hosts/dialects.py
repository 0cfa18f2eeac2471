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


class Responses:
    """OpenAI's. A tool is named `namespace.name`, and the only argument `input` makes a call free text."""

    def messages(self, path, request):
        if not path.endswith("/responses"):
            return None
        return [Message("system", request.get("instructions") or ""), *map(self._message, request["input"])]

    def offers_tools(self, request):
        return True  # In code mode, Codex lists its tools in the input.

    def reply(self, request, call_id, step):
        if not isinstance(step, Call):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
        elif list(step.arguments) == ["input"]:
            item = {"type": "custom_tool_call", "call_id": call_id, "name": step.tool, **step.arguments}
        else:
            namespace, _, name = step.tool.rpartition(".")
            item = {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(step.arguments)}
            item |= {"namespace": namespace} if namespace else {}
        response = {"id": uuid.uuid4().hex, "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
        events = {
            "response.created": {"response": response},
            "response.output_item.done": {"item": item},
            "response.completed": {"response": response},
        }
        return [(name, {"type": name, **data}) for name, data in events.items()]

    def _message(self, item):
        if item["type"].endswith("_call_output"):
            return Message("user", "", {item["call_id"]: Result(self._text(item["output"]))})
        role = "assistant" if item["type"].endswith("_call") else item.get("role", "system")
        return Message("system" if role == "developer" else role, self._text(item.get("content") or ""))

    def _text(self, content):
        return content if isinstance(content, str) else "".join(each.get("text", "") for each in content)


class Gemini:
    def messages(self, path, request):
        if ":streamGenerateContent" not in path:
            return None
        system = {**request.get("systemInstruction", {"parts": []}), "role": "system"}
        return [self._message(content) for content in (system, *request["contents"])]

    def offers_tools(self, request):
        return bool(request.get("tools"))

    def reply(self, request, call_id, step):
        is_call = isinstance(step, Call)
        part = (
            {"functionCall": {"id": call_id, "name": step.tool, "args": step.arguments}} if is_call else {"text": step}
        )
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [("", {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}})]

    def _message(self, content):
        responses = [part["functionResponse"] for part in content["parts"] if "functionResponse" in part]
        results = {
            each["id"]: Result("\n".join(map(str, each["response"].values())), "error" in each["response"])
            for each in responses
        }
        text = "\n".join(part["text"] for part in content["parts"] if "text" in part)
        return Message("assistant" if content["role"] == "model" else content["role"], text, results)
