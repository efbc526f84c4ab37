"""The keyless arbiter: pretrained models that run on this machine."""

from claimwatch.arbiter.local.arbiter import LocalArbiter
from claimwatch.retrieval.models import installed

__all__ = ["LocalArbiter", "installed"]
