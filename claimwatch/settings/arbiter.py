"""The `arbiter:` section of claimwatch.yaml."""

from claimwatch.settings.strict import Strict


class ArbiterSettings(Strict):
    model: str | None = None
    base_url: str | None = None
