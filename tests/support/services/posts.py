"""Stand-ins for the stream: X, Bluesky, Mastodon, Hacker News and GitHub."""

import math
import re
import time
from datetime import UTC, datetime, timedelta
from html import escape
from typing import ClassVar
from urllib.parse import unquote

from tests.support.loopback import Reply
from tests.support.services.service import KEY, Service, number, require

PROBLEM = "https://api.x.com/2/problems/"


def _soon():
    return math.ceil(time.time() + 0.2)


def _html(item):
    return f"<p>{escape(item.text)}</p>" + "".join(f'<a href="{escape(link)}">link</a>' for link in item.links)


class X(Service):
    """`vocabulary` is that of its answers; with `old_fields=False` it also refuses `tweet.fields`."""

    type, path, faults = "x", "/2/tweets/search/recent", ("bad_key", "quota", "inside_200")
    env: ClassVar = {"X_BEARER_TOKEN": KEY}

    def __init__(self, items, vocabulary="tweet", old_fields=True, **options):
        super().__init__(items, **options)
        self.vocabulary, self.old_fields = vocabulary, old_fields

    def search(self, request):
        params = request.params
        if "tweet.fields" in params and not self.old_fields:
            message = "The query parameter [tweet.fields] is not one of [post.fields]"
            return Reply({"errors": [{"message": message}], "type": f"{PROBLEM}invalid-request"}, 400)
        found = [item for item in self.matching(self._words(params["query"])) if self._in_period(item, params)]
        found.sort(key=lambda item: -item.number)
        page, following = self.cut(found, int(params.get("next_token", 0)), number(params, "max_results", 10, 100, 10))
        meta = {"result_count": len(page)} | ({"next_token": str(following)} if following else {})
        if not page:
            return {"meta": meta}
        users = [{"id": f"u-{name}", "username": name} for name in {item.author for item in page}]
        return {"data": [self._post(item) for item in page], "includes": {"users": users}, "meta": meta}

    def elsewhere(self, request):
        if request.path != "/2/tweets":
            return super().elsewhere(request)
        if fault := self._next_fault():
            return getattr(self, fault)()
        ids, held = request.params["ids"].split(","), {str(item.number): item for item in self.items}
        require(len(ids) <= 100, "at most 100 ids")
        return {
            "data": [self._post(held[each]) for each in ids if each in held],
            "errors": [
                {"type": f"{PROBLEM}resource-not-found", "resource_id": each} for each in ids if each not in held
            ],
        }

    def _words(self, query):
        require(1 <= len(query) <= 512, "the query must have 1 to 512 characters")
        require(query.count('"') % 2 == 0 and query.count("(") == query.count(")"), "unbalanced query")
        words = query.replace("-is:retweet", "")
        require(words.strip(), "an operator needs a standalone term")
        require(not re.search(r"(?:^| )(?:and|AND|or)(?: |$)|\w:|(?:^| )-", words), "ambiguous or unknown operator")
        require(" OR " not in re.sub(r"\(.*?\)", "", words), "OR must be in parentheses")
        return words

    def _in_period(self, item, params):
        now = datetime.now(UTC)
        times = {name: datetime.fromisoformat(params[name]) for name in ("start_time", "end_time") if name in params}
        require(not (times and "since_id" in params), "an id cannot be combined with a time")
        for moment in times.values():
            require(now - timedelta(days=7) < moment < now - timedelta(seconds=10), "a time is outside the window")
        since = int(params.get("since_id", 0))
        stale = any(old.number == since and old.published < now - timedelta(days=7) for old in self.items)
        require(not stale, "since_id is outside the window")
        return item.number > since and item.published < times.get("end_time", datetime.max.replace(tzinfo=UTC))

    def _post(self, item):
        text = escape(item.text, quote=False)
        post = {"id": str(item.number), "author_id": f"u-{item.author}", "created_at": item.iso, "text": text[:280]}
        post["entities"] = {"urls": [{"expanded_url": link} for link in item.links]}
        return post | ({f"note_{self.vocabulary}": {"text": text}} if len(text) > 280 else {}) | item.extra

    def bad_key(self):
        return Reply({"title": "Unauthorized", "detail": "Unauthorized", "type": "about:blank"}, 401)

    def limited(self):
        return Reply({"errors": [{"code": 88}]}, 429, {"x-rate-limit-reset": _soon()})

    def quota(self):
        return Reply({"title": "UsageCapExceeded", "period": "Monthly", "type": f"{PROBLEM}usage-capped"}, 429)

    def inside_200(self):
        return {"errors": [{"title": "Search failed", "type": f"{PROBLEM}resource-unavailable"}]}


class Bluesky(Service):
    type, path, faults = "bluesky", "/xrpc/app.bsky.feed.searchPosts", ("bad_key",)
    env: ClassVar = {"BLUESKY_HANDLE": "desk.example", "BLUESKY_APP_PASSWORD": KEY}
    logins = 0

    def elsewhere(self, request):
        require((request.method, request.path) == ("POST", "/xrpc/com.atproto.server.createSession"), "no such method")
        if request.json != {"identifier": "desk.example", "password": KEY}:
            return self.bad_key()
        self.logins += 1
        return {"accessJwt": f"session-{self.logins}", "refreshJwt": "unused", "handle": "desk.example"}

    def authorised(self, request):
        return request.headers.get("authorization") == f"Bearer session-{self.logins}"

    def search(self, request):
        params = request.params
        require(not re.search(r"[()]| OR ", params["q"]), "only plain words are understood")
        found = [item for item in self.matching(params["q"]) if item.iso < params.get("until", "9")]
        page, following = self.cut(found, int(params.get("cursor", 0)), number(params, "limit", 1, 100, 25))
        return {"posts": [self._post(item) for item in page]} | ({"cursor": str(following)} if following else {})

    def _post(self, item):
        facets = [{"features": [{"$type": "app.bsky.richtext.facet#link", "uri": link}]} for link in item.links]
        return {
            "uri": f"at://did:plc:{item.author}/app.bsky.feed.post/3k{item.number}",
            "author": {"did": f"did:plc:{item.author}", "handle": f"{item.author}.example"},
            "record": {"text": item.text, "createdAt": item.iso, "facets": facets},
        } | item.extra

    def bad_key(self):
        return Reply({"error": "AuthenticationRequired", "message": "Invalid identifier or password"}, 401)

    def expired(self):
        return Reply({"error": "ExpiredToken", "message": "Token has expired"}, 400)

    def limited(self):
        return Reply({"error": "RateLimitExceeded"}, 429, {"ratelimit-reset": _soon()})


class Mastodon(Service):
    type, path, faults = "mastodon", "/api/v2/search", ("bad_key",)
    env: ClassVar = {"MASTODON_ACCESS_TOKEN": KEY}

    def search(self, request):
        params = request.params
        require(params["type"] == "statuses", "type must be statuses")
        page, _ = self.cut(self.matching(params["q"]), int(params.get("offset", 0)), number(params, "limit", 1, 40, 20))
        return {"accounts": [], "hashtags": [], "statuses": [self._status(item) for item in page]}

    def elsewhere(self, request):
        tag = unquote(request.path.removeprefix("/api/v1/timelines/tag/"))
        statuses = [self._status(item) for item in self.matching(f"#{tag}")]
        return statuses or Reply({"error": "Record not found"}, 404)

    def _status(self, item):
        status = {"id": str(item.number), "url": f"{self.url}/@{item.author}/{item.number}", "created_at": item.iso}
        return status | {"content": _html(item), "account": {"acct": item.author}, "reblog": None} | item.extra

    def bad_key(self):
        return Reply({"error": "The access token is invalid"}, 401)

    def limited(self):
        reset = datetime.fromtimestamp(_soon(), UTC).isoformat()
        return Reply({"error": "Too many requests"}, 429, {"x-ratelimit-reset": reset})


class HackerNews(Service):
    type, path = "hackernews", "/api/v1/search_by_date"

    def search(self, request):
        params = request.params
        before = re.fullmatch(r"created_at_i<(\d+)", params.get("numericFilters", "created_at_i<99999999999"))
        require(before, "only created_at_i can be filtered on")
        found = [item for item in self.matching(params["query"]) if item.published.timestamp() < int(before[1])]
        size = min(number(params, "hitsPerPage", 1, 1000, 20), self.page_size)
        page, _ = self.cut(found, int(params.get("page", 0)) * size, size)
        hits = [
            {"objectID": str(item.number), "author": item.author, "created_at": item.iso, "comment_text": _html(item)}
            | item.extra
            for item in page
        ]
        return {"hits": hits, "nbHits": len(found), "nbPages": math.ceil(len(found) / size)}


class GitHub(Service):
    type, path, faults = "github", "/search/issues", ("bad_key",)
    env: ClassVar = {"GITHUB_TOKEN": KEY}

    def authorised(self, request):
        return "authorization" not in request.headers or super().authorised(request)

    def search(self, request):
        params = request.params
        words = re.sub(r"\b(?:is|repo|created):\S+", "", params["q"])
        require("is:issue" in params["q"].split(), "the query must include is:issue")
        require(len(words) <= 256 and request.headers.get("user-agent"), "a short query and a User-Agent are required")
        found, size = self.matching(words), number(params, "per_page", 1, 100, 30)
        page, _ = self.cut(found, (number(params, "page", 1, 1000 // size, 1) - 1) * size, size)
        return {"total_count": len(found), "incomplete_results": False, "items": [self._issue(item) for item in page]}

    def _issue(self, item):
        issue = {"title": item.title, "body": " ".join([item.text, *item.links]), "user": {"login": item.author}}
        return issue | {"html_url": f"{self.url}/port/bridge/issues/{item.number}", "created_at": item.iso} | item.extra

    def bad_key(self):
        return Reply({"message": "Bad credentials"}, 401)

    def limited(self):
        headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": _soon()}
        return Reply({"message": "API rate limit exceeded"}, 403, headers)

    def timed_out(self):
        return {"total_count": 0, "incomplete_results": True, "items": []}
