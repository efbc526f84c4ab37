"""X's recent search: the last seven days, billed by the post."""

import html
import re
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from pydantic import Field

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, BudgetSpent, QuotaSpent, ServiceError
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, bearer, describe
from claimwatch.sources.base import Context, Found
from claimwatch.sources.dates import cutoff, end_of_night, parse_date
from claimwatch.sources.terms import terms
from claimwatch.sources.transport import Response

USD_PER_POST = 0.005
USD_PER_USER = 0.010

_WINDOW = timedelta(days=7) - timedelta(hours=1)
_SMALLEST_PAGE, _LARGEST_PAGE = 10, 100
_OLD_FIELDS = {"tweet.fields": "created_at,author_id,entities,note_tweet,referenced_tweets"}
_NEW_FIELDS = {"post.fields": "created_at,entities,note_post"}
_SPENT = re.compile(r'/(?:usage-capped|credits-depleted|credits)"|SpendCapReached')
_GONE = ("/resource-not-found", "/not-authorized-for-resource")


class XSettings(LinkingApiSettings):
    max_posts: int = Field(1000, ge=_SMALLEST_PAGE, description="The most posts that searches may buy in one run.")


class _FieldsRefused(BadResponse):
    pass


class X(ApiSource[XSettings]):
    Settings = XSettings
    home = "https://api.x.com"
    path = "/2/tweets/search/recent"
    per_minute = 30
    key_name = "X_BEARER_TOKEN"
    reset_header = "x-rate-limit-reset"

    def __init__(self, name: str, settings: XSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._fields = _OLD_FIELDS
        self._buying = threading.Lock()
        self._bought: set[str] = set()

    def search(self, query: Query) -> Found:
        self.required_key()
        end = end_of_night(query.claim)
        too_old = f"X searches only the last seven days, and {query.claim.as_of} is before them"
        # Another address may be an archive that reaches further back, so it is asked.
        if end <= _earliest() and self.at_home:
            return Found(incomplete=too_old, cursor=query.cursor)
        found = super().search(query)
        timely = [post for post in found.documents if not post.published or post.published < end]
        missed = too_old if found.documents and not timely and end <= _earliest() else None
        return Found(timely, found.incomplete or missed, _cursor(timely) or query.cursor)

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        # One at a time, so that the cap is exact and a search in flight never makes it look spent.
        with self._buying:
            size = min(max(wanted, _SMALLEST_PAGE), _LARGEST_PAGE, self.settings.max_posts - len(self._bought))
            if size < _SMALLEST_PAGE:
                raise QuotaSpent(f"this run has reached its cap of {self.settings.max_posts} posts; raise `max_posts`")
            params = {"query": f"{terms(query).boolean()} -is:retweet", "max_results": size, "next_token": token}
            params |= {"sort_order": "recency", "expansions": "author_id", "user.fields": "username", **_period(query)}
            body = self._get(self.path, params, size * (USD_PER_POST + USD_PER_USER), [query.claim.key])
            posts = body.get("data", [])
            self._bought.update(post.get("id") for post in posts)  # X bills a post once a day
        if not posts and (body.get("errors") or body.get("meta", {}).get("result_count") != 0):
            raise BadResponse(f"X sent neither posts nor an empty result: {str(body.get('errors', body))[:200]}")
        handles = {user["id"]: user.get("username") for user in body.get("includes", {}).get("users", [])}
        return Page([(post, handles) for post in posts], body.get("meta", {}).get("next_token"))

    def document(self, item: Json) -> Document:
        post, handles = item
        handle = handles.get(post.get("author_id"))
        references = post.get("referenced_tweets") or post.get("referenced_posts") or []
        reposted = [each["id"] for each in references if each.get("type") in ("retweeted", "reposted")]
        return Document(
            text=_text(post),
            url=f"https://x.com/{handle or 'i'}/status/{post['id']}",
            author=handle or post.get("author_id") or "unknown",
            published=parse_date(post.get("created_at")),
            links=_links(post),
            repost_of=f"https://x.com/i/status/{reposted[0]}" if reposted else None,
        )

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        held = {post_id: post for post in documents if (post_id := _post_id(post))}
        ids = list(held)
        current: dict[str, Document | None] = {}
        for start in range(0, len(ids), _LARGEST_PAGE):
            try:
                texts = self._current_texts(ids[start : start + _LARGEST_PAGE])
            except (ServiceError, BudgetSpent):
                if not current:
                    raise
                break
            for post_id in texts.keys() & held.keys():
                text = texts[post_id]
                current[held[post_id].key] = None if text is None else held[post_id].replace(text=text, fetched=None)
        return current

    def read(self, response: Response) -> Json:
        if response.status == 402 or (response.status != 200 and _SPENT.search(response.text)):
            raise QuotaSpent(f"{describe(response)}; add credit or raise the cap in X's developer console")
        if response.status == 400 and "tweet.fields" in response.text:
            raise _FieldsRefused(describe(response))
        return super().read(response)

    def usd(self, body: Json) -> float:
        return USD_PER_POST * len(body.get("data", [])) + USD_PER_USER * len(body.get("includes", {}).get("users", []))

    def _current_texts(self, ids: Sequence[str]) -> dict[str, str | None]:
        """By id: the latest wording, or None where X says that the post is deleted or no longer public."""
        body = self._look_up(ids)
        gone = [error for error in body.get("errors", []) if error.get("type", "").endswith(_GONE)]
        texts: dict[str, str | None] = {error.get("resource_id") or error.get("value"): None for error in gone}
        posts = {post["id"]: post for post in body.get("data", [])}
        latest = {post_id: _latest_edit(post) for post_id, post in posts.items()}
        if edits := sorted(set(latest.values()) - posts.keys()):
            posts |= {post["id"]: post for post in self._look_up(edits).get("data", [])}
        return texts | {post_id: _text(posts[edit]) for post_id, edit in latest.items() if edit in posts}

    def _look_up(self, ids: Sequence[str]) -> Json:
        return self._get("/2/tweets", {"ids": ",".join(ids)}, len(ids) * USD_PER_POST, endpoint="lookup")

    def _get(self, path: str, params: Json, most_usd: float, claims: Sequence[str] = (), endpoint: str = "") -> Json:
        def ask() -> Json:
            headers = bearer(self.required_key())
            given = params | self._fields
            return self.call(path, given, headers=headers, most_usd=most_usd, claims=claims, endpoint=endpoint)

        try:
            return ask()
        except _FieldsRefused:
            self._fields = _NEW_FIELDS
            return ask()


def _earliest() -> datetime:
    return datetime.now(UTC) - _WINDOW


def _period(query: Query) -> dict[str, str]:
    """X refuses an id or a time from before its window, and an id together with a time."""
    post_id, _, written = (query.cursor or "").partition(" ")
    if (posted := parse_date(written)) and _earliest() < posted < end_of_night(query.claim):
        return {"since_id": post_id}
    end = cutoff(query.claim)
    return {"end_time": f"{end:%Y-%m-%dT%H:%M:%SZ}"} if end and end > _earliest() else {}


def _cursor(posts: Sequence[Document]) -> str | None:
    dated = [(int(post_id), post.published) for post in posts if post.published and (post_id := _post_id(post))]
    return "{} {:%Y-%m-%dT%H:%M:%SZ}".format(*max(dated)) if dated else None


def _post_id(post: Document) -> str | None:
    found = re.fullmatch(r"https://x\.com/\w+/status/(\d+)", post.url or "")
    return found[1] if found else None


def _latest_edit(post: Json) -> str:
    return str((post.get("edit_history_tweet_ids") or post.get("edit_history_post_ids") or [post["id"]])[-1])


def _note(post: Json) -> Json:
    return post.get("note_tweet") or post.get("note_post") or {}


def _text(post: Json) -> str:
    # X escapes these three only, so "&copy=1" in a link must be left alone.
    return re.sub("&(?:amp|lt|gt);", lambda entity: html.unescape(entity[0]), _note(post).get("text") or post["text"])


def _links(post: Json) -> tuple[str, ...]:
    urls = [url for part in (_note(post), post) for url in part.get("entities", {}).get("urls", [])]
    return tuple(dict.fromkeys(filter(None, (url.get("unwound_url") or url.get("expanded_url") for url in urls))))
