"""Validation that forgives letter case and spacing, and whose errors a person can act on."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from claimwatch.core.errors import InputError
from claimwatch.settings.files import at
from claimwatch.settings.located import line_of, plain_name

M = TypeVar("M", bound=BaseModel)

_MOST_PROBLEMS = 10
_SECRET = re.compile(r"^(?:\w+_)?(?:password|secret|token|api_?key)\b")
_NO_SECRETS = "secrets are read only from the environment or .env; .env.example has their names"
_PLAIN_WORDS = {
    "missing": "is required",
    "model_type": "should be a group of `name: value` settings",
    "dict_type": "should be a group of `name: value` settings",
    "tuple_type": "should be a list",
    "list_type": "should be a list",
    "string_type": "should be text; if it holds a colon or brackets, put it in quotes",
    "path_type": "should be a path",
    "bool_parsing": "should be true or false",
    "int_parsing": "should be a whole number, in digits only",
    "float_parsing": "should be a number such as 2.5, with no unit or comma",
}


class Invalid(ValueError):
    """A fault that a validator finds in a member, at `path`, of the value it was given."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


def _beside_settings(path: Path, info: ValidationInfo) -> Path:
    base: Path = (info.context or {}).get("base", Path())
    try:
        return (base / Path(str(path).replace("\\", "/")).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise ValueError(f"is not a usable path: {error}") from None


def _digits_as_text(value: object) -> object:
    return str(value) if isinstance(value, int) else value


RelativePath = Annotated[Path, BeforeValidator(_digits_as_text), AfterValidator(_beside_settings)]
"""A path written relative to the settings file, and absolute once loaded."""


class Strict(BaseModel):
    """Settings in which an unknown name is an error that suggests the nearest valid one."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_default=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_names(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        kinds = _kinds_by_name(cls)
        values = {}
        for key, value in data.items():
            name = key if key in kinds else plain_name(str(key))
            if name not in kinds:
                raise Invalid(_NO_SECRETS if _SECRET.search(name) else unknown("setting", str(key), kinds), key)
            if name in values:
                raise Invalid("is given twice", key)
            values[name] = _tidy(value, kinds[name])
        # A name with nothing after it keeps its default.
        return {name: value for name, value in values.items() if value is not None or NoneType in kinds[name]}


@cache
def _kinds_by_name(model: type[BaseModel]) -> dict[str, list[Any]]:
    return {field.alias or name: _kinds(field.annotation) for name, field in model.model_fields.items()}


def _kinds(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _kinds(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [kind for member in get_args(annotation) for kind in _kinds(member)]
    return [annotation]


def _tidy(value: object, kinds: list[Any]) -> object:
    """A choice may be in any letter case, and one value may stand for a list of one."""
    if isinstance(value, bool) and str in kinds and bool not in kinds:
        return str(value).lower()
    if not isinstance(value, str | int | Path):
        return value
    for kind in kinds:
        is_enum = isinstance(kind, type) and issubclass(kind, StrEnum)
        for choice in kind if is_enum else get_args(kind) if get_origin(kind) is Literal else ():
            if plain_name(str(choice)) == plain_name(str(value)):
                return choice
    if all(kind is NoneType or get_origin(kind) in (tuple, list) for kind in kinds):
        return [value]
    return value.strip() if isinstance(value, str) else value


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    choices = sorted(valid)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from: {', '.join(choices) or '(none)'}"
    return f"unknown {kind} '{_name_only(name)}'; {hint}"


def _name_only(name: str) -> str:
    """With the space after its colon forgotten, a name runs on into its value, which may be a secret."""
    head = name.replace("=", ":").partition(":")[0][:60]
    return name if head == name else f"{head}…"


def parse(model: type[M], data: object, where: str, base: Path = Path(), *, written: object = None) -> M:
    """Validate `data`, or raise an InputError that starts with `where`. Values are not echoed: one may be a secret.

    Where `data` is an altered copy, line numbers come from `written`, the mapping as it was read.
    """
    try:
        return model.model_validate(data, context={"base": base})
    except ValidationError as error:
        problems = [_describe(details, written or data, where) for details in error.errors()]
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"{where}: and {len(problems) - _MOST_PROBLEMS} more"]
    raise InputError("\n".join(problems))


def _describe(details: ErrorDetails, data: object, where: str) -> str:
    cause = details.get("ctx", {}).get("error")
    path = (*details["loc"], *(cause.path if isinstance(cause, Invalid) else ()))
    line = line_of(data, path)
    # The line says which member of a list is meant.
    setting = ".".join(_name_only(str(step)) for step in path if not (line and isinstance(step, int)))
    message = _PLAIN_WORDS.get(details["type"]) or details["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return ": ".join(filter(None, [at(where, line), setting, message]))
