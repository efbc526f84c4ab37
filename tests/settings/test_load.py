import os
import pickle
from unittest.mock import patch

import pytest

from claimwatch.core.errors import InputError
from claimwatch.settings.load import load_settings, load_watchlists
from claimwatch.settings.strict import Strict, parse

SOURCES = "sources:\n  library: {type: corpus, channel: record, path: corpus.jsonl}\n"
CLAIMS = "claims: [Tolls doubled.]\n"


def test_paths_are_relative_to_the_file(write, tmp_path):
    settings = load_settings(write("desk/claimwatch.yaml", "data_dir: 2026\nwatchlists: ..\\lists"))
    assert (settings.data_dir, settings.watchlists) == (tmp_path / "desk/2026", (tmp_path / "lists",))


def test_untidy_settings_give_the_clean_result(write):
    clean = SOURCES + "email: {host: mail.example, port: 25, security: none, from: desk@example.org}"
    untidy = (
        "Sources:\r\n\tlibrary:\r\n\t\tType: Corpus\r\n\t\tCHANNEL: Record\r\n\t\tpath: “corpus.jsonl”  \r\nbudget:\r\n"
        "Email: {Host: mail.example, port: '25', security: None, From: desk@example.org}"
    )
    settings = load_settings(write("b.yaml", untidy.encode("utf-16")))
    assert settings == load_settings(write("a.yaml", clean)) == pickle.loads(pickle.dumps(settings))


def test_a_missing_file_says_how_to_make_one(tmp_path):
    with pytest.raises(InputError, match="claimwatch init"):
        load_settings(tmp_path / "claimwatch.yaml")


@patch.dict(os.environ, DESK_SET="environment")
def test_dotenv_fills_in_without_overriding(write):
    write(".env", "DESK_NEW=file\r\nDESK_SET=file\r\n".encode("utf-8-sig"))
    load_settings(write("claimwatch.yaml", ""))
    assert (os.environ["DESK_NEW"], os.environ["DESK_SET"]) == ("file", "environment")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("claimwatch.yaml", "database_url: postgresql://u:hunter2@db/x: y"),
        ("claimwatch.yaml", "database_url: u:hunter2@db/x"),
        ("claimwatch.yaml", "database_url:postgresql://u:hunter2@db/x: y"),
        ("claimwatch.yaml", "database_url: [postgresql://u:hunter2@db/x]"),
        ("claimwatch.yaml", 'database_url: "postgresql://u:hunter2@db/x'),
        ("claimwatch.yaml", "email: {host: a, from: a@example.org, password: hunter2}"),
        ("claimwatch.yaml", "email: {password:hunter2}"),
        (".env", 'SMTP_PASSWORD="hunter2'),
    ],
)
def test_an_error_names_the_line_and_never_the_password(write, name, written):
    path = write("claimwatch.yaml", "")
    write(name, f"# desk\n\n{written}\n")
    with pytest.raises(InputError, match=f"{name}, line 3: ") as caught:
        load_settings(path)
    assert "hunter2" not in str(caught.value)


def test_a_password_in_the_database_url_is_kept_but_not_shown(write):
    settings = load_settings(write("claimwatch.yaml", "database_url: postgresql://u:hunter2@db/x"))
    assert "hunter2" in settings.database_url
    assert "hunter2" not in repr(settings)


def test_a_source_checked_later_still_names_its_line(write):
    class Options(Strict):
        type: str

    section = load_settings(write("claimwatch.yaml", "sources:\n  a:\n    type: x\n    Typo: 1")).sources["a"]
    with pytest.raises(InputError, match=r"sources\.a, line 4: typo: unknown setting"):
        parse(Options, dict(section), "sources.a", written=section)


def test_broken_watchlists_do_not_stop_the_others(write, tmp_path):
    files = {
        "harbour.yaml": CLAIMS + "sources: [Library]",
        "harbour copy.yaml": CLAIMS + "name: Harbour",
        "plain.txt": "Fares fell.",
        "broken.yaml": "claims: [",
        "elsewhere.yaml": CLAIMS + "required_sources: [libary]",
        "old.xls": "",
        "archive/2025.yaml": CLAIMS,
    }
    litter = ["~$harbour.xlsx", ".~lock.harbour.csv#", ".DS_Store", "harbour.yaml~", "#plain.txt#", "README.md"]
    for name, content in (files | dict.fromkeys(litter, "\0")).items():
        write(f"lists/{name}", content)
    settings = load_settings(write("claimwatch.yaml", SOURCES + "watchlists: [lists, lists/plain.txt, gone]"))

    watchlists, problems = load_watchlists(settings)

    assert [(found.name, found.sources) for found in watchlists] == [("harbour", ("library",)), ("plain", None)]
    expected = [
        "gone: no such file or folder",
        "lists/archive: not read",
        "lists/broken.yaml, line ",
        "lists/elsewhere.yaml, line 2: required_sources: unknown source 'libary'; did you mean 'library'?",
        "lists/harbour copy.yaml: the name 'Harbour' already belongs to",
        "lists/old.xls: not a kind of file that is read",
    ]
    for problem, start in zip(sorted(problems), expected, strict=True):
        assert problem.startswith(f"{tmp_path}/{start}")
