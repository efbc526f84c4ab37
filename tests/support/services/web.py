"""Stand-ins for web search, feeds and pages."""

from email.utils import format_datetime
from html import escape
from typing import ClassVar

from tests.support.loopback import Reply
from tests.support.services.service import KEY, Service, number, require


def article(text, title="Harbour news", head=""):
    paragraphs = "".join(f"<p>{line}</p>" for line in text.splitlines())
    return f"<html><head><title>{title}</title>{head}</head><body><article>{paragraphs}</article></body></html>"


class Tavily(Service):
    type, path, faults, pages = "tavily", "/search", ("bad_key", "quota"), False
    env: ClassVar = {"TAVILY_API_KEY": KEY}

    def authorised(self, request):
        return request.headers.get("x-tavily-access-mode") == "keyless" or super().authorised(request)

    def search(self, request):
        require(
            request.method == "POST" and len(request.json["query"]) <= 400, "POST a query of 400 characters at most"
        )
        found = self.ranked(request.json["query"])[: number(request.json, "max_results", 0, 20, 5)]
        return {"results": [self._result(item) for item in found]}

    def _result(self, item):
        result = {"title": item.title, "url": self.address(item), "content": item.text}
        return result | {"published_date": format_datetime(item.published)} | item.extra

    def bad_key(self):
        return Reply({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)

    def quota(self):
        return Reply({"detail": {"error": "This request exceeds your plan's set usage limit."}}, 432)


class SearXNG(Service):
    type, path, faults = "searxng", "/search", ("bad_key", "inside_200")

    def search(self, request):
        require(request.params.get("format") == "json", "format must be json")
        start = (number(request.params, "pageno", 1, 100, 1) - 1) * 10
        page, _ = self.cut(self.ranked(request.params["q"]), start, 10)
        results = [{"url": self.address(item), "title": item.title, "content": item.text} | item.extra for item in page]
        return {"results": results, "unresponsive_engines": []}

    def bad_key(self):
        return Reply("<h1>Forbidden</h1>", 403)

    def inside_200(self):
        return {"results": [], "unresponsive_engines": [["duckduckgo", "CAPTCHA"]]}


class Brave(Service):
    type, path, faults = "brave", "/res/v1/web/search", ("bad_key", "quota")
    env: ClassVar = {"BRAVE_API_KEY": KEY}

    def authorised(self, request):
        return request.headers.get("x-subscription-token") == KEY

    def search(self, request):
        params = request.params
        require(len(params["q"]) <= 400 and len(params["q"].split()) <= 50, "the query is too long")
        size = number(params, "count", 1, 20, 20)
        page, _ = self.cut(self.ranked(params["q"]), number(params, "offset", 0, 9, 0) * size, size)
        results = [{"title": item.title, "url": self.address(item), "description": item.text} for item in page]
        return {"type": "search"} | ({"web": {"results": results}} if results else {})

    def _error(self, status, code, headers=None):
        body = {"type": "ErrorResponse", "error": {"status": status, "code": code, "detail": "Refused."}}
        return Reply(body, status, headers or {})

    def bad_key(self):
        return self._error(422, "SUBSCRIPTION_TOKEN_INVALID")

    def quota(self):
        return self._error(402, "USAGE_LIMIT_EXCEEDED")

    def limited(self):
        headers = {"x-ratelimit-limit": "1, 0", "x-ratelimit-remaining": "0, 0", "x-ratelimit-reset": "1, 86000"}
        return self._error(429, "RATE_LIMITED", headers)


class Feed(Service):
    """An RSS feed that carries each item's whole text."""

    type, path, pages = "feed", "/rss", False

    @property
    def settings(self):
        return {"type": self.type, "urls": [self.url + self.path], "allow_private": True}

    def search(self, request):
        entries = "".join(
            f"<item><title>{escape(item.title)}</title><link>{escape(self.address(item))}</link>"
            f"<pubDate>{format_datetime(item.published)}</pubDate>"
            f"<content:encoded>{escape(escape(item.text))}</content:encoded></item>"
            for item in self.items
        )
        namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
        feed = f'<rss version="2.0" {namespace}><channel><title>Wire</title>{entries}</channel></rss>'
        return Reply(feed, headers={"content-type": "application/rss+xml"})


class Pages(Feed):
    """One page of notices, a paragraph for each item."""

    type, path = "pages", "/notices"

    def search(self, request):
        return article("\n".join(escape(item.text) for item in self.items) or "There are no notices today.")
