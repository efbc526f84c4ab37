"""What people type into a run's form."""

from collections.abc import Sequence

from claimwatch.core.errors import InputError
from claimwatch.settings.values import bare_address, split_members


def addresses(typed: Sequence[str] | None) -> tuple[str, ...]:
    """In one spelling each. A row may be blank or hold several."""
    try:
        found = [bare_address(member).lower() for row in typed or () for member in split_members(row)]
    except ValueError as error:
        raise InputError(f"recipients: {error}") from None
    return tuple(dict.fromkeys(found))


def names(typed: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in typed or () if name.strip())
