"""A real HTTP server on loopback, answering from a function."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    params: dict
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = ""
    """A dict or list (sent as JSON), text, bytes, or an iterator of bytes to trickle out."""
    status: int = 200
    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    def _answer(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = Request(self.command, address.path, dict(parse_qsl(address.query)), self.headers, body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        self._send(reply if isinstance(reply, Reply) else Reply(reply))

    def _send(self, reply):
        is_json = isinstance(reply.body, dict | list)
        body = json.dumps(reply.body) if is_json else reply.body
        body = body.encode() if isinstance(body, str) else body
        headers = {"content-type": "application/json" if is_json else "text/html; charset=utf-8"}
        if isinstance(body, bytes):
            headers["content-length"] = len(body)
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in (headers | {k.lower(): v for k, v in reply.headers.items()}).items():
                self.send_header(name, str(value))
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_GET = do_POST = do_HEAD = _answer

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(answer, host="127.0.0.1"):
    """Yield a server with `url`, `requests` and a replaceable `answer(request) -> Reply or body`."""
    with _Server((host, 0), _Handler) as server:
        server.answer, server.requests, server.url = answer, [], f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
