"""A scripted model on loopback that speaks the Anthropic, OpenAI Responses and Gemini protocols.

Each request that offers tools gets the next step of the script. Others, such as for a title, get a word.
Like a real model, it calls only a tool that it was given, and first searches for one that is deferred.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

DONE = "That is all."
NOT_GIVEN = "The model was not given this tool."
_IDS = count(1)


@dataclass
class Call:
    """A step of a script. Once the agent has answered it, `result` is what it sent back."""

    tool: str
    arguments: dict | str
    namespace: str | None = None
    id: str = field(default_factory=lambda: f"call_{next(_IDS):06}")
    result: str | None = None


def text_of(value):
    """Every string in a piece of JSON."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return value if isinstance(value, str) else ""


def _named_events(*events):
    return "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)


class Anthropic:
    def __init__(self, body):
        self.body = body
        self.system = text_of(body.get("system"))
        self.messages = body.get("messages", [])
        self.tools = body.get("tools", [])

    def offers(self, call):
        is_loaded = f"tool_reference\n{call.tool}\n" in f"{text_of(self.messages)}\n"
        named = [each for each in self.tools if each.get("name") == call.tool]
        return any(is_loaded or not each.get("defer_loading") for each in named)

    def result_of(self, call):
        for message in self.messages:
            for block in message["content"] if isinstance(message["content"], list) else ():
                if block.get("tool_use_id") == call.id:
                    return text_of(block.get("content"))
        return None

    def answer(self, step):
        if isinstance(step, Call):
            block = {"type": "tool_use", "id": step.id, "name": step.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{next(_IDS)}", "type": "message", "role": "assistant", "content": []}
        reason = "tool_use" if isinstance(step, Call) else "end_turn"
        return _named_events(
            {"type": "message_start", "message": {**message, "model": self.body["model"], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        )


class Responses:
    def __init__(self, body):
        self.body = body
        self.system = text_of(body.get("instructions"))
        self.messages = body["input"]
        self.tools = body.get("tools", [])

    def offers(self, call):
        spaces = {each.get("name"): each["tools"] for each in self.tools if "tools" in each}
        tools = spaces.get(call.namespace, []) if call.namespace else self.tools
        return any(each.get("name") == call.tool for each in tools)

    def result_of(self, call):
        found = [each for each in self.messages if each.get("call_id") == call.id and "output" in each]
        return text_of(found[0]["output"]) if found else None

    def answer(self, step):
        if isinstance(step, Call):
            item = {"call_id": step.id, "name": step.tool, "namespace": step.namespace}
            if isinstance(step.arguments, str):
                item |= {"type": "custom_tool_call", "input": step.arguments}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(step.arguments)}
        else:
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": step}],
            }
        response = {"id": f"resp_{next(_IDS)}"}
        return _named_events(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )


class Gemini:
    def __init__(self, body):
        self.body = body
        self.system = text_of(body.get("systemInstruction"))
        self.messages = body["contents"]
        self.tools = [
            each for group in body.get("tools", []) for each in group.get("functionDeclarations", [])
        ]

    def offers(self, call):
        return any(each["name"] == call.tool for each in self.tools)

    def result_of(self, call):
        for part in (part for message in self.messages for part in message["parts"]):
            if part.get("functionResponse", {}).get("id", "").endswith(call.id):
                return text_of(part["functionResponse"]["response"])
        return None

    def answer(self, step):
        if isinstance(step, Call):
            part = {"functionCall": {"id": step.id, "name": step.tool, "args": step.arguments}}
        else:
            part = {"text": step}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


_PROTOCOLS = {"/messages": Anthropic, "/responses": Responses, ":streamGenerateContent": Gemini}


class StandIn(ThreadingHTTPServer):
    """`requests` holds what the agent sent since `play`, each with `system`, `messages` and `tools`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play([])

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def play(self, script):
        """A step is a `Call`, text, or a function that makes one of them when its turn comes."""
        self._script = iter(script)
        self.calls = []
        self.requests = []
        self.searched = []
        self._searching = None

    def reply_to(self, request):
        if not request.tools:
            return request.answer("Untitled")
        self.requests.append(request)
        for call in self.calls:
            call.result = call.result or request.result_of(call)
        return request.answer(self._next_step(request))

    def _next_step(self, request):
        while True:
            step, self._searching = self._searching or next(self._script, DONE), None
            step = step() if callable(step) else step
            if not isinstance(step, Call):
                return step
            search = Call("ToolSearch", {"query": f"select:{step.tool}", "max_results": 1})
            if not request.offers(step) and request.offers(search) and step not in self.searched:
                self.searched.append(step)
                self._searching = step
                return search
            self.calls.append(step)
            if request.offers(step):
                return step
            step.result = NOT_GIVEN
            print("Given:", [each.get("name") for each in request.tools])  # Shown when a test fails.


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        protocol = next((each for ending, each in _PROTOCOLS.items() if path.endswith(ending)), None)
        if protocol is None:
            self.send_error(404)
            return
        reply = self.server.reply_to(protocol(json.loads(body))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass
