"""Published fact checks, through Google's Fact Check Tools.

A fact check repeats the claim that it debunks, in its record and on its page. So a hit is one sentence that
cannot be split from its rating, it stays a snippet, and the page is never opened.
"""

import re

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import AuthFailed, QuotaSpent, RateLimited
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
    path = "/v1alpha1/claims:search"
    per_minute = 60
    key_name = "GOOGLE_FACTCHECK_API_KEY"

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        words = " ".join(terms(query).required)
        params = {"key": self.required_key(), "query": words, "pageSize": min(wanted, 50), "pageToken": token}
        body = self.call(self.path, params)
        claims = [] if body.keys() <= {"nextPageToken"} else body["claims"]
        reviews = [(claim.get("text"), review) for claim in claims for review in claim.get("claimReview", [])]
        return Page(reviews, body.get("nextPageToken"))

    def document(self, item: Json) -> Document:
        claim, review = item
        publisher, rating = review.get("publisher", {}), _clause(review.get("textualRating", ""))
        url = review.get("url") or f"https://{publisher['site']}"
        checker = _clause(publisher.get("name") or publisher.get("site") or "a fact checker")
        if not (claim and rating):
            text = review["title"]  # the claim without its rating would read as an endorsement
        elif _FALSE.fullmatch(rating):
            text = f"It is false that {_clause(claim)}, according to {checker}, whose rating is “{rating}”."
        else:
            text = f"Asked whether {_clause(claim)}, {checker} gave the rating “{rating}”."
        return Document(
            text=text,
            # One article may rate several claims, and another source may bring the article itself.
            id=f"{url}#{sha256(claim or text)[:8]}",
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
        if response.status == 429:
            raise _limit(response)
        return super().read(response)


def _limit(response: Response) -> QuotaSpent | RateLimited:
    """Google calls every limit a quota. It is a short one if it is by the minute, or comes with a wait."""
    message = f"{describe(response)}; raise the quota in the Google Cloud console"
    delay = re.search(r'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"', response.text)
    wait = float(delay[1]) if delay else response.retry_after
    short = wait is not None or re.search("per ?minute", response.text, re.I)
    return (
        RateLimited(message, wait) if short and not re.search("per ?day", response.text, re.I) else QuotaSpent(message)
    )


def _clause(text: str) -> str:
    """The text with nothing left in it at which a sentence could end."""
    text = re.sub(r"\b(?:[A-Za-z]\.){2,}", lambda initials: initials[0].replace(".", ""), " ".join(text.split()))
    return re.sub(r"""[.!?]+["'”’)\]]*(?= |$)|[。！？]+""", ";", text).strip('; "“”')
