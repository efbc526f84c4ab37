"""Follow claims night after night. Models read; code decides."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from claimwatch.pipeline.verifying import verify_claim

__all__ = ["verify_claim"]


def __getattr__(name: str) -> object:
    # Every command imports this package, and most have no use for the pipeline.
    if name == "verify_claim":
        from claimwatch.pipeline.verifying import verify_claim

        return verify_claim
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
