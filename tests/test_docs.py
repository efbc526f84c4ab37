"""The manual's examples are run, and its links and names are followed."""

import json
import re
import shlex
from pkgutil import resolve_name

import pytest

from claimwatch.cli import _parser, main
from claimwatch.core.claims import Query
from claimwatch.core.rulings import Ruling
from claimwatch.settings.load import load_settings, load_watchlist
from claimwatch.settings.schema import Settings
from claimwatch.sources.base import SourceSettings
from claimwatch.sources.registry import configure
from tests.core.exhibits import SUPPORTS, claim
from tests.support.data import ROOT
from tests.support.desk import article, lines
from tests.support.newsroom import mail, model, newsroom  # noqa: F401

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
REFERENCE = PAGES[ROOT / "docs/reference.md"]


def blocks(language, page=None):
    texts = [PAGES[ROOT / "docs" / page]] if page else PAGES.values()
    return [block for text in texts for block in re.findall(rf"^```(?:{language})\n(.*?)^```", text, re.M | re.S)]


@pytest.mark.parametrize("block", blocks("yaml"), ids=lambda block: block.split()[1])
def test_a_settings_file_or_watchlist_loads(block, tmp_path):
    path = tmp_path / block.split()[1].rpartition("/")[2]
    path.write_text(block, encoding="utf-8")
    if path.name == "claimwatch.yaml":
        settings = load_settings(path)
        assert configure(settings.sources, path.name, tmp_path).keys() == settings.sources.keys()
    else:
        watchlist = load_watchlist(path)
        assert watchlist.claims or watchlist.topics


def test_every_command_line_is_accepted():
    found = [
        line for block in blocks("sh|console") for line in re.findall(r"^(?:\$ |\S*/)?claimwatch (.*)", block, re.M)
    ]
    assert len(found) > 10
    for line in found:
        assert _parser().parse_args(shlex.split(re.split(r" (?:[>|]|&&) ", line)[0], comments=True)).handle


def test_the_case_and_the_python_examples_run(newsroom, monkeypatch, capsys):  # noqa: F811
    newsroom.press = [article("port", SUPPORTS[0])]
    monkeypatch.chdir(newsroom.write().parent)
    (case,) = blocks("jsonl", "reference.md")
    (newsroom.folder / "cases.jsonl").write_text(case)
    assert main(["check", "--cases", "cases.jsonl", "--json"]) == 0
    assert lines(capsys.readouterr().out)[0]["id"] == json.loads(case)["id"]

    names = {"find_tickets": lambda _: [type("Ticket", (), {"id": "7", "body": "It broke.", "customer": "ana"})]}
    for block in blocks("python"):
        exec(block, names)
    assert names["answer"]["verdict"] == "supported"
    helpdesk = names["Helpdesk"]("helpdesk", SourceSettings(type="helpdesk", channel="stream"), None)
    assert helpdesk.search(Query(text="broke", angle="for", claim=claim())).documents[0].text == "It broke."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:|javascript)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", PAGES[path], re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], heading


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in PAGES[ROOT / "README.md"]] == ["README.md"]


def test_the_reference_names_every_command_setting_and_field():
    commands = re.findall(r"^    (\w+)  ", _parser().format_help(), re.M)
    names = [*commands, *Settings.model_fields, *Ruling.model_fields]
    assert commands and [name for name in names if not re.search(rf"`{name}\b", REFERENCE)] == []


def test_the_public_names_exist():
    for row in re.findall(r"^\| (`claimwatch\..*?) \|", REFERENCE.partition("## Public Python names")[2], re.M):
        first, *others = re.findall(r"`(.*?)`", row)
        module, _, name = first.rpartition(".")
        assert all(resolve_name(f"{module}:{each}") for each in (name, *others))
