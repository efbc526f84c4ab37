"""Published fact checks, through Google's Fact Check Tools.

A fact check repeats the claim that it debunks, in its record and on its page. So a hit is one sentence that
cannot be split from its rating, it stays a snippet, and the page is never opened.
"""

import re

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import AuthFailed, QuotaSpent
from claimwatch.core.types import sha256
from claimwatch.sources.api import ApiSettings, ApiSource, Json, Page, describe
from claimwatch.sources.dates import parse_date
from claimwatch.sources.terms import terms
from claimwatch.sources.transport import Response

_FALSE = re.compile(
    r"(?:(?:totally|completely) )?(?:false|fake(?: news)?|hoax|incorrect|untrue|not true|wrong|fabricated)"
    r"|pants on fire|four pinocchios|fals[oa]|faux|falsch",
    re.I,
)


class FactCheck(ApiSource[ApiSettings]):
    Settings = ApiSettings
    home = "https://factchecktools.googleapis.com"
    per_minute = 60
    key_name = "GOOGLE_FACTCHECK_API_KEY"

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        words = " ".join(terms(query).required)
        params = {"key": self.required_key(), "query": words, "pageSize": min(wanted, 50), "pageToken": token}
        body = self.call("/v1alpha1/claims:search", params)
        claims = [] if body == {} else body["claims"]
        reviews = [(claim.get("text"), review) for claim in claims for review in claim.get("claimReview", [])]
        return Page(reviews, body.get("nextPageToken"))

    def document(self, item: Json) -> Document | None:
        claim, review = item
        url, rating = review.get("url"), _clause(review.get("textualRating", ""))
        if not (claim and url and rating):
            return None
        publisher = review.get("publisher", {})
        checker = _clause(publisher.get("name") or publisher.get("site") or "a fact checker")
        if _FALSE.fullmatch(rating):
            text = f"It is false that {_clause(claim)}, according to {checker}, whose rating is “{rating}”."
        else:
            text = f"Asked whether {_clause(claim)}, {checker} gave the rating “{rating}”."
        return Document(
            text=text,
            # One article may rate several claims, and another source may bring the article itself.
            id=f"{url}#{sha256(claim)[:8]}",
            url=url,
            title=f"Fact check by {checker}",
            published=parse_date(review.get("reviewDate")),
            snippet=True,
        )

    def read(self, response: Response) -> Json:
        if response.status == 400 and re.search("API key|API_KEY", response.text):
            raise AuthFailed(f"{describe(response)}; check {self.key_name}")
        if response.status == 403:
            raise AuthFailed(f"{describe(response)}; enable the Fact Check Tools API for {self.key_name}")
        if response.status == 429 and re.search("per ?day", response.text, re.I):
            raise QuotaSpent(f"{describe(response)}; raise the quota in the Google Cloud console")
        return super().read(response)


def _clause(text: str) -> str:
    """The text with nothing left in it at which a sentence could end."""
    text = re.sub(r"\b(?:[A-Za-z]\.){2,}", lambda initials: initials[0].replace(".", ""), " ".join(text.split()))
    return re.sub(r"""[.!?]+["'”’)\]]*(?= |$)|[。！？]+""", ";", text).strip('; "“”')
