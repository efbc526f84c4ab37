import subprocess
import sys
from pathlib import Path

import pytest

from claimwatch.core.errors import BadResponse, InputError
from claimwatch.sources.registry import configure
from tests.sources.helpers import CLAIM, ask

PLUGIN = """
from claimwatch.core.documents import Document
from claimwatch.sources.base import Found, Source

class Echo(Source):
    def search(self, query):
        if query.text == "crash":
            raise RuntimeError("refused the key swordfish")
        return Found([Document(text=query.text, url=URL, links=(URL,), snippet=True)])
"""


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"type": "tavilly"}, "unknown source type 'tavilly'; did you mean 'tavily'"),
        ({"type": "x", "max_post": 10}, "did you mean 'max_posts'"),
        ({"channel": "stream"}, "needs a `type`"),
        ({"type": "searxng"}, "base_url"),
        ({"type": "x", "base_url": "localhost:80"}, "starts with http"),
        ({"type": "feed"}, "needs `urls` or `opml`"),
        ({"type": "pages", "urls": []}, "urls"),
        ({"type": "pages", "urls": ["https://ana:swordfish@port.example"]}, "user name or password"),
        ({"type": "mcp"}, "either `base_url` or `command`"),
    ],
)
def test_bad_settings_stop_at_load(written, message):
    with pytest.raises(InputError, match=f"^claimwatch.yaml: sources.s.*{message}") as raised:
        configure({"s": written}, "claimwatch.yaml", Path())
    assert "swordfish" not in str(raised.value)


def test_each_type_has_its_natural_channel_unless_told():
    raw = {"a": {"type": "x"}, "b": {"type": "gdelt"}, "c": {"type": "gdelt", "channel": "stream"}}
    assert [each.channel for each in configure(raw, "", Path()).values()] == ["stream", "record", "stream"]


def test_loading_settings_imports_no_heavy_library():
    script = (
        "import sys, claimwatch.sources.registry as r; [r.source_class(k) for k in r.BUILT_IN if k != 'corpus'];"
        "print({'mcp', 'trafilatura', 'pypdf', 'feedparser'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_an_installed_package_adds_a_source_whose_crash_is_contained(tmp_path, monkeypatch, night, web):
    (tmp_path / "echo_source.py").write_text(f"URL = '{web.at('/a')}'{PLUGIN}")
    info = tmp_path / "echo_source-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: echo-source\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[claimwatch.sources]\necho = echo_source:Echo\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("ECHO_KEY", "swordfish")
    run = night({"type": "echo", "channel": "stream"})
    assert [(each.text, each.source) for each in run.search("s", ask()).documents] == [(CLAIM, "s")]
    assert web.requests == [], "only a source with LinkingSettings has its addresses fetched"
    with pytest.raises(BadResponse, match=r"refused the key \[secret\]"):
        run.search("s", ask("crash"))
