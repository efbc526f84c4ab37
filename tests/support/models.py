"""Loopback stand-ins for Gemini and for OpenAI-compatible servers. They refuse what the services are known to refuse.

    with gemini() as server:                      # or compatible()
        server.script("arbiter", "not JSON", Ended("SAFETY"), server.quota_spent())
        settings = {"arbiter": server.settings}   # the key, KEY, goes in the variable server.key_env

A role is named after its file in templates/prompts/. An answer is a dict (sent as JSON), text, `Calls`, `Ended`, a raw
`Reply`, or a function from `Asked` to one of those. `script` queues answers for one use each; after them comes
`always[role]`, which starts as an honest reader and scouts with nothing to add.
"""

import json
import re
import threading
from collections import defaultdict, deque
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from claimwatch.core.text import content_words, sentences, words
from claimwatch.templating import bundled
from tests.support.loopback import Reply, serving

KEY = "test-key-4f9a1c"

_DENIALS = {"not", "no", "never", "false", "denies", "denied"}
_HEARSAY = {"reportedly", "allegedly", "claims", "rumour", "according"}
_KEYWORDS = {"type", "description", "enum", "anyOf", "items", "properties", "required", "additionalProperties"}
_BOUNDS = {"minItems", "maxItems", "minimum", "maximum"}


class Calls(list):
    """(tool, arguments) pairs, sent natively or as JSON, whichever the request asked for."""

    def __init__(self, *calls):
        super().__init__(calls)


@dataclass
class Ended:
    """A reply that stops for this reason: MAX_TOKENS or SAFETY, say."""

    reason: str
    text: str = ""


@dataclass
class Asked:
    model: str
    system: str
    user: str
    body: dict
    native_tools: bool
    shapes: str
    """The schema or tools that came with it, as text."""
    tokens: int = 0
    """Prompt, thinking and reply together, once it has been answered."""

    @property
    def role(self):
        return next((role for role, opening in _openings().items() if self.system.startswith(opening)), None)

    @property
    def data(self):
        """(label, text) for each fenced block."""
        tag = re.search(r"</(data\d+)>", self.system)[1]
        return re.findall(rf"<{tag} ([^\n]*)>\n(.*?)\n</{tag}>", self.user, re.DOTALL)

    @property
    def claims(self):
        """For the arbiter: {claim's name: (its text, {document's name: its text})}."""
        claims = {}
        for label, text in self.data:
            if name := re.match(r"claim (c\d+)", label):
                claims[name[1]] = (text, documents := {})
            elif name := re.match(r"document (d\d+)", label):
                documents[name[1]] = re.sub(r"\ATitle: .*\n", "", text)
        return claims


@cache
def _openings():
    files = (bundled("templates") / "prompts").rglob("*.md")
    return {file.stem: file.read_text(encoding="utf-8").strip()[:200] for file in files}


def honest_reader(asked, overlap=0.6):
    """Quote each document's sentence that has most of the claim's words. A denial refutes, and hearsay reports."""
    return {
        "claims": [
            {"claim": name, "marks": [m for d, text in documents.items() if (m := _mark(claim, d, text, overlap))]}
            for name, (claim, documents) in asked.claims.items()
        ]
    }


def _mark(claim, document, text, overlap):
    wanted = set(content_words(claim)) - _DENIALS
    quotes = [span.of(piece) for piece in text.split("[…]") for span in sentences(piece)]
    quote = max(quotes, key=lambda quote: len(wanted & set(words(quote))), default="")
    said = set(words(quote))
    if len(wanted & said) < overlap * len(wanted):
        return None
    denied = bool(said & _DENIALS) != bool(set(words(claim)) & _DENIALS)
    stance = "refutes" if denied else "reports" if said & _HEARSAY else "supports"
    return {"document": document, "quote": quote, "stance": stance, "certainty": "high"}


def _portable(schema):
    closed = schema.get("additionalProperties") is False and schema.get("required") == list(schema["properties"])
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    return (
        set(schema) <= _KEYWORDS | _BOUNDS and (closed or schema.get("type") != "object") and all(map(_portable, inner))
    )


class _Refused(Exception):
    pass


class _ModelServer:
    def __init__(self, quota=None, thinking=0, count=lambda text: (len(text) + 3) // 4):
        self.quota = quota
        """How many more requests each day's quota allows, over all models."""
        self.thinking = thinking
        self.count = count
        self.asked = []
        """Every request that reached a model. `requests` has the refused ones too."""
        self.always = {"arbiter": honest_reader, "probe": {"ready": True}}
        self.always |= {"stream_scout": Calls(), "record_scout": Calls()}
        self._scripts = defaultdict(deque)
        self._lock = threading.Lock()

    def script(self, role, *answers):
        self._scripts[role].extend(answers)

    def asked_of(self, role):
        return [asked for asked in self.asked if asked.role == role]

    def __call__(self, request):
        try:
            asked = self._read(request)
        except _Refused as refusal:
            return self.error(*refusal.args)
        with self._lock:
            if self.quota is not None:
                if self.quota <= 0:
                    return self.quota_spent()
                self.quota -= 1
            self.asked.append(asked)
            script = self._scripts[asked.role]
            answer = script.popleft() if script else self.always.get(asked.role)
        answer = answer(asked) if callable(answer) else answer
        if answer is None:
            return self.error(400, f"the test has no answer for the role {asked.role}")
        return answer if isinstance(answer, Reply) else self._completed(asked, answer)

    def _completed(self, asked, answer):
        finish, calls = None, []
        if isinstance(answer, Ended):
            finish, answer = answer.reason, answer.text
        elif isinstance(answer, Calls) and asked.native_tools:
            calls, answer = answer, "" if answer else "Nothing more to search."
        elif isinstance(answer, Calls):
            answer = {"calls": [{"tool": tool, "arguments": arguments} for tool, arguments in answer]}
        text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
        prompt = self.count(asked.system + asked.user + asked.shapes)
        reply = self.count(text + (json.dumps(calls) if calls else ""))
        asked.tokens = prompt + reply + self.thinking
        return self._body(text, calls, finish, prompt, reply)


class _Gemini(_ModelServer):
    key_env = "GOOGLE_GENAI_API_KEY"

    @property
    def settings(self):
        return {"model": "gemini:gemini-3.8-flash", "base_url": self.url}

    def error(self, code, message, *details):
        status = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}.get(code, "UNAVAILABLE")
        return Reply({"error": {"code": code, "status": status, "message": message, "details": details}}, code)

    def quota_spent(self):
        return self._exhausted("GenerateRequestsPerDayPerProjectPerModel-FreeTier", 31)

    def rate_limited(self, seconds):
        return self._exhausted("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", seconds)

    def _exhausted(self, quota, seconds):
        failure = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]}
        retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}
        return self.error(429, "Quota used up.", failure, retry)

    def _read(self, request):
        path = re.fullmatch(r"/v1(?:beta)?/models/([\w.-]+):generateContent", request.path)
        if not path or request.method != "POST":
            raise _Refused(404, "Not found.")
        if request.headers.get("x-goog-api-key") != KEY:
            raise _Refused(400, "API key not valid. Please pass a valid API key.")
        body, config = request.json, request.json.get("generationConfig", {})
        functions = [each for tool in body.get("tools", ()) for each in tool["functionDeclarations"]]
        schemas = [f.get("parameters_json_schema") or f["parametersJsonSchema"] for f in functions]
        schemas += filter(None, [config.get("responseJsonSchema")])
        if (
            int(request.headers.get("x-server-timeout", 10)) < 10
            or {"responseSchema", "presencePenalty", "frequencyPenalty"} & set(config)
            or "MINIMAL" in str(config.get("thinkingConfig"))
            or ("responseJsonSchema" in config and config.get("responseMimeType") != "application/json")
            or not all(map(_portable, schemas))
        ):
            raise _Refused(400, "Request contains an invalid argument.")
        system, user = (turn["parts"][0]["text"] for turn in (body["systemInstruction"], body["contents"][-1]))
        return Asked(path[1], system, user, body, bool(functions), json.dumps(functions or schemas))

    def _body(self, text, calls, finish, prompt, reply):
        parts = [{"functionCall": {"name": tool, "args": arguments}} for tool, arguments in calls]
        parts += [{"text": text}] if text else []
        content = {"content": {"role": "model", "parts": parts}} if parts else {}
        usage = {"promptTokenCount": prompt, "candidatesTokenCount": reply, "thoughtsTokenCount": self.thinking}
        return {
            "candidates": [content | {"finishReason": finish or "STOP"}],
            "usageMetadata": usage | {"totalTokenCount": sum(usage.values())},
        }


class _Compatible(_ModelServer):
    key_env = "TEST_MODEL_API_KEY"

    def __init__(self, model="custom:test-model", formats=("json_schema", "json_object"), tools=True, **options):
        super().__init__(**options)
        self._model, self._formats, self._tools = model, formats, tools

    @property
    def settings(self):
        key = {} if self._model.startswith("custom:") else {"key_env": self.key_env}
        return {"model": self._model, "base_url": f"{self.url}/v1"} | key

    def error(self, code, message, kind="invalid_request_error", **headers):
        return Reply({"error": {"message": message, "type": kind, "code": kind}}, code, headers)

    def quota_spent(self):
        return self.error(429, "You exceeded your current quota.", "insufficient_quota")

    def rate_limited(self, seconds):
        return self.error(429, "Slow down.", "rate_limit_exceeded", **{"retry-after": seconds})

    def _read(self, request):
        if (request.method, request.path) != ("POST", "/v1/chat/completions"):
            raise _Refused(404, "Not found.")
        if "key_env" in self.settings and request.headers.get("authorization") != f"Bearer {KEY}":
            raise _Refused(401, f"Incorrect API key provided: {request.headers.get('authorization')}")
        body = request.json
        system, user = (message["content"] for message in body["messages"])
        self._enforce(body, system + user)
        shapes = body.get("tools") or body.get("response_format")
        return Asked(body["model"], system, user, body, "tools" in body, json.dumps(shapes) if shapes else "")

    def _enforce(self, body, prompt):
        form = body.get("response_format", {})
        if form and form["type"] not in self._formats:
            raise _Refused(400, "This response_format type is unavailable.")
        if form.get("type") == "json_object" and "json" not in prompt.lower():
            raise _Refused(400, "'messages' must contain the word 'json'.")
        if form.get("type") == "json_schema" and not _portable(form["json_schema"]["schema"]):
            raise _Refused(400, "Invalid schema: strict mode needs closed objects with every property required.")
        if "tools" in body and not self._tools:
            raise _Refused(400, "This model does not support tools.")
        if self._model.startswith("openai:") and {"max_tokens", "temperature"} & set(body):
            raise _Refused(400, "Unsupported parameter for this model.")

    def _body(self, text, calls, finish, prompt, reply):
        message = {"role": "assistant", "content": text or None}
        if calls:
            functions = ({"name": tool, "arguments": json.dumps(arguments)} for tool, arguments in calls)
            message["tool_calls"] = [{"id": "call", "type": "function", "function": each} for each in functions]
        finish = {None: "tool_calls" if calls else "stop", "MAX_TOKENS": "length"}.get(finish, "content_filter")
        usage = {"prompt_tokens": prompt, "completion_tokens": reply + self.thinking}
        return {
            "choices": [{"index": 0, "finish_reason": finish, "message": message}],
            "usage": usage | {"total_tokens": sum(usage.values())},
        }


@contextmanager
def _running(server):
    with serving(server) as http:
        server.url, server.requests = http.url, http.requests
        yield server


def gemini(**options):
    return _running(_Gemini(**options))


def compatible(model="custom:test-model", **options):
    """`custom:` needs no key; any other provider's name needs KEY. `formats` and `tools` say what the model takes."""
    return _running(_Compatible(model, **options))
