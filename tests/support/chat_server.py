"""A stand-in for an OpenAI-compatible server, on a free port of this computer."""

import contextlib
import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(*tokens, model="served", prompt_tokens=None, finish_reason="stop", **message):
    """Each token is its text, or {text: probability} for it and its rivals, itself first."""
    content = [
        {
            "token": next(iter(token)),
            "top_logprobs": [{"token": text, "logprob": math.log(share)} for text, share in token.items()],
        }
        if isinstance(token, dict)
        else {"token": token, "top_logprobs": []}
        for token in tokens
    ]
    message = {"content": "".join(token["token"] for token in content), **message}
    choice = {"message": message, "logprobs": {"content": content} if content else None, "finish_reason": finish_reason}
    return {"model": model, "choices": [choice], "usage": {"prompt_tokens": prompt_tokens}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        reply = self.server.respond(body["messages"][0]["content"])
        status, payload, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        data = (payload if isinstance(payload, str) else json.dumps(payload)).encode()
        with contextlib.suppress(ConnectionError):  # The client may have given up.
            self.send_response(status)
            for name, value in {"Content-Length": len(data), "Retry-After": 0, **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving():
    """Set `respond` to a function of the prompt that gives a body, or (status, body, headers)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        server.respond = lambda _: completion({"B": 0.6, "A": 0.2})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
