"""Validation whose errors a person can act on."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, ValidationInfo, model_validator

from claimwatch.core.errors import InputError

M = TypeVar("M", bound=BaseModel)


def _beside_settings(path: Path, info: ValidationInfo) -> Path:
    base: Path = (info.context or {}).get("base", Path())
    return (base / path.expanduser()).resolve()


RelativePath = Annotated[Path, AfterValidator(_beside_settings)]
"""A path written relative to the settings file, and absolute once loaded."""


class Strict(BaseModel):
    """Settings in which an unknown name is an error that suggests the nearest valid one."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_names(cls, data: Any) -> Any:
        names = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, Mapping) else ():
            if key not in names:
                raise ValueError(unknown("setting", str(key), names))
        return data


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    choices = sorted(valid)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from: {', '.join(choices) or '(none)'}"
    return f"unknown {kind} '{name}'; {hint}"


def parse(model: type[M], data: object, where: str, base: Path = Path()) -> M:
    """Validate `data`, or raise an InputError that starts with `where`. Values are not echoed: one may be a secret."""
    try:
        return model.model_validate(data, context={"base": base})
    except ValidationError as error:
        problems = (
            ": ".join(filter(None, [where, ".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")]))
            for e in error.errors()
        )
        raise InputError("\n".join(problems)) from None
