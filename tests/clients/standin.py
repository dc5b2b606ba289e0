"""A loopback stand-in for the model, in Anthropic's, OpenAI's and Gemini's streaming forms."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPLY = "That is done."


def anthropic(call, number):
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": REPLY}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "stand-in"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call, number):
    if not call:
        content = [{"type": "output_text", "text": REPLY}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(call[1], str):
        item = {"type": "custom_tool_call", "name": call[0], "input": call[1]}
    else:
        namespace, _, name = call[0].rpartition(".")
        item = {"type": "function_call", "name": name, "arguments": json.dumps(call[1])}
        item |= {"namespace": namespace} if namespace else {}
    item |= {"id": f"item_{number}", "call_id": f"call_{number}"}
    response = {"id": f"resp_{number}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def gemini(call, _number):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": REPLY}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


FORMS = {"/v1/messages": anthropic, "/v1/responses": responses, ":streamGenerateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        form = next((form for end, form in FORMS.items() if path.endswith(end)), None)
        if form is None:
            return self.send_error(404)
        model, call = self.server, None
        # Requests for a title and the like offer no tools.
        if body.get("tools", form is responses) and not body.get("text", {}).get("format"):
            call = model.calls.popleft() if model.calls else None
            model.requests.append(body)
            model.replies += call is None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in form(call, len(model.requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    """Makes the tool calls in `calls`, one a request, and then ends its turn.

    It is the clients' proxy too, and forwards nothing.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.requests, self.replies = deque(), [], 0
        threading.Thread(target=self.serve_forever, daemon=True).start()
