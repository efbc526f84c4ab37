from datetime import UTC, datetime

from claimwatch.core.claims import Claim, Policy, Query
from claimwatch.core.types import Angle

CLAIM = "The Elwick bridge is closed"
STORY = "The Elwick bridge is closed until March, the port said.\nEngineers found cracks in two of its piers."


def ask(text=CLAIM, *, angle=Angle.FOR, as_of=None, cursor=None, **policy):
    claim = Claim(
        watchlist="harbour", id="c", text=text, as_of=as_of or datetime.now(UTC).date(), policy=Policy(**policy)
    )
    words = f"{text} false denied" if angle is Angle.AGAINST else text
    return Query(text=words, angle=angle, claim=claim, cursor=cursor)
