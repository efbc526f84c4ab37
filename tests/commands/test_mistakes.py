"""Ordinary mistakes end in a message, and leave nothing behind."""

from contextlib import closing

import pytest

from claimwatch.cli import main
from claimwatch.store.database import Store


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", ["history", "show", "audit", "replay 1", "export", "erase x", "pause", "resume"])
def test_a_command_in_the_wrong_folder_says_so_and_creates_nothing(command, tmp_path, capsys):
    assert main(command.split()) == 2
    assert "--config" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_the_record_of_checks_made_without_settings_can_be_read(tmp_path):
    Store.in_folder(tmp_path / "data").close()
    assert main(["audit"]) == 0


@pytest.mark.parametrize("command", ["check", "research", "show", "erase"])
def test_an_argument_in_another_encoding_is_refused(command, capsys):
    claim = "The café is closed.".encode("cp1252").decode(errors="surrogateescape")
    assert main([command, claim]) == 2
    assert "is not UTF-8 text" in capsys.readouterr().err


def test_the_demo_without_its_model_says_what_to_install_before_it_starts_anything(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("claimwatch.arbiter.local.installed", lambda: False)
    assert main(["demo"]) == 2
    assert "claimwatch[local]" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["is it true?", "a%20b", "#1"])
def test_the_database_is_in_its_folder_whatever_that_is_called(name, tmp_path):
    with closing(Store.in_folder(tmp_path / name)):
        assert (tmp_path / name / "claimwatch.db").exists()
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("init taken", 2, "taken is a file"),
        ("demo taken", 2, "taken is a file"),
        ("init --config .", 2, "is a folder"),
        ("history", 1, "a file has that name"),
    ],
)
def test_a_file_and_a_folder_mistaken_for_each_other(command, status, message, tmp_path, capsys):
    (tmp_path / "taken").touch()
    (tmp_path / "claimwatch.yaml").write_text("data_dir: taken")
    assert main(command.split()) == status
    assert message in capsys.readouterr().err
