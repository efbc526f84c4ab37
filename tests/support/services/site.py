"""Web sites on loopback that a test's guard takes for public ones."""

from contextlib import contextmanager

from claimwatch.sources.guard import Guard
from tests.support.loopback import Reply, serving

LOOPBACK = "127.0.0.1"


def _resolve(host):
    # Fictional names lead to loopback and others nowhere, so not even a broken guard could reach anything else.
    return [LOOPBACK] if host == LOOPBACK or host.endswith(".example") else []


OPEN_GUARD = Guard(_resolve, lambda address: True)
"""Takes loopback for the public internet."""
STRICT_GUARD = Guard(_resolve)


class Site:
    """Serves `pages`, by path, under any host name. A page is a body, a Reply or a function of the request."""

    def __init__(self, pages):
        self.pages = pages

    def __call__(self, request):
        page = self.pages.get(request.path, Reply("<h1>Not found</h1>", 404))
        return page(request) if callable(page) else page

    def at(self, path, host="news.example"):
        return f"http://{host}:{self.port}{path}"

    def visits(self, path):
        return [request for request in self.requests if request.path == path]


@contextmanager
def site(pages=None):
    served = Site(pages or {})
    with serving(served) as server:
        served.port, served.requests = server.server_port, server.requests
        yield served


def redirect(url):
    return Reply("", 302, {"location": url})
