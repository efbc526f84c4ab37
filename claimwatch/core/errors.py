"""Every failure that claimwatch expects. A message names the cause and is fit to show a user."""

from typing import ClassVar

from claimwatch.core.types import Status


class ClaimwatchError(Exception):
    """Shown without a traceback; the command exits 1."""


class InputError(ClaimwatchError):
    """Bad input or settings; the command exits 2."""


class StoreError(ClaimwatchError):
    """The database or the disk cannot be used."""


class BudgetSpent(ClaimwatchError):
    """The run has reached one of its ceilings, or was asked to pause."""


class ServiceError(ClaimwatchError):
    """A source or a model could not answer. Never to be read as "found nothing"."""

    status: ClassVar[Status]
    transient: ClassVar[bool] = False
    """Worth another try in this run."""
    stops_service: ClassVar[bool] = False
    """Every later call in this run would fail alike, so none is made."""


class RateLimited(ServiceError):
    status = Status.RATE_LIMITED
    transient = True

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unreachable(ServiceError):
    status = Status.UNREACHABLE
    transient = True


class BadResponse(ServiceError):
    status = Status.BAD_RESPONSE


class QuotaSpent(ServiceError):
    status = Status.QUOTA_SPENT
    stops_service = True


class AuthFailed(ServiceError):
    status = Status.AUTH_FAILED
    stops_service = True


class Unconfigured(ServiceError):
    status = Status.UNCONFIGURED
    stops_service = True
