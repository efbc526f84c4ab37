"""Loopback stand-ins that enforce each service's rules. Everything that they serve is fictional.

with stand_in("x", [Item("The Elwick bridge is closed.")]) as x:
    settings, environment = x.settings, x.env
    x.fail("quota")
"""

from contextlib import contextmanager

from tests.support.loopback import serving
from tests.support.services import posts, record, web
from tests.support.services.service import KEY, Item

__all__ = ["KEY", "SERVICES", "Item", "stand_in"]

SERVICES = {
    service.type: service
    for service in (
        *(posts.X, posts.Bluesky, posts.Mastodon, posts.HackerNews, posts.GitHub),
        *(web.Tavily, web.SearXNG, web.Brave, web.Feed, web.Pages),
        *(record.Wikipedia, record.Gdelt, record.EuropePMC, record.Arxiv, record.FactCheck),
    )
}


@contextmanager
def stand_in(kind, items=(), **options):
    service = SERVICES[kind](list(items), **options)
    with serving(service) as server:
        service.url, service.requests = server.url, server.requests
        yield service
