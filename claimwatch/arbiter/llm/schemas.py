"""From pydantic models to the JSON Schema that every provider takes, and from replies back to them."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from claimwatch.arbiter.llm.wire import Completion, Json, Tool

T = TypeVar("T", bound=BaseModel)

_PORTABLE = {"type", "description", "enum", "minItems", "maxItems", "minimum", "maximum"}
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Expected(Generic[T]):
    """The reply that a request is after."""

    schema: type[T]
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values to offer for fields of these names. They steer the model, and are not enforced on arrival."""
    check: Callable[[T], None] = lambda reply: None
    """Raises a ValueError to refuse a reply."""

    def read(self, completion: Completion) -> T:
        if completion.problem:
            raise ValueError(completion.problem)
        reply = parse(completion.text, self.schema)
        self.check(reply)
        return reply


def portable(model: type[BaseModel], names: Mapping[str, Sequence[str]] | None = None) -> Json:
    """References inlined, every property required, every object closed. Other constraints are checked on arrival."""
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    for each in [schema, *definitions.values()]:
        for name, values in (names or {}).items():
            each.get("properties", {}).get(name, {}).update(enum=list(values))
    return _simplified(schema, definitions)


def _simplified(node: Json, definitions: Json) -> Json:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    simple = {keyword: value for keyword, value in node.items() if keyword in _PORTABLE}
    if "const" in node:
        simple["enum"] = [node["const"]]
    if "items" in node:
        simple["items"] = _simplified(node["items"], definitions)
    if choices := node.get("anyOf", node.get("oneOf")):
        simple["anyOf"] = [_simplified(choice, definitions) for choice in choices]
    if node.get("type") == "object":
        if "properties" not in node:
            raise TypeError("a reply cannot hold a mapping with free keys; use a list of objects")
        properties = {name: _simplified(value, definitions) for name, value in node["properties"].items()}
        simple |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return simple


def tool(name: str, arguments: type[BaseModel]) -> Tool:
    """The model's docstring says what the tool does."""
    schema = portable(arguments)
    return Tool(name, schema.pop("description", name), schema)


def parse(text: str, schema: type[T]) -> T:
    """Read the one JSON object in a reply, whatever prose or code fence is around it, or raise a ValueError."""
    text = _THOUGHTS.sub("", text)
    try:
        data = json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False)
    except (ValueError, RecursionError):
        raise ValueError("the reply was not one JSON object") from None
    return validate(data, schema)


def validate(data: Any, schema: type[T]) -> T:
    try:
        # Half a surrogate pair is valid JSON, but can be neither stored nor printed.
        return schema.model_validate_json(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc'])) or 'the object'}: {e['msg']}" for e in error.errors()[:3])
        raise ValueError("; ".join(problems).replace("Value error, ", "")) from None
