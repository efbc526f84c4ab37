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


def pdf(text):
    stream = f"BT /F1 12 Tf 20 700 Td ({text}) Tj ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F1 {font}>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()
