"""The build step of prefect.yaml."""

import os
from pathlib import Path

from claimwatch.core.errors import InputError
from claimwatch.pipeline.desk import DEFAULT_CONFIG


def locate_desk() -> dict[str, str]:
    """Workers run in a temporary folder, so they need the whole path. It may exist only on their machines."""
    named = os.environ.get("CLAIMWATCH_CONFIG")
    if not (named or DEFAULT_CONFIG.exists()):
        raise InputError(f"there is no {DEFAULT_CONFIG} here; set CLAIMWATCH_CONFIG to its path on the workers")
    return {"config": str(Path(named or DEFAULT_CONFIG).absolute())}
