from contextlib import closing

import pytest

from claimwatch.cli import main
from claimwatch.store.database import Store
from tests.store.conftest import postgres, url  # noqa: F401
from tests.support.newsroom import mail, model, newsroom  # noqa: F401


@pytest.fixture
def command(newsroom, capsys, monkeypatch):  # noqa: F811
    """Runs the command line in this process, and returns its status and all that it printed."""
    monkeypatch.setattr("claimwatch.cli.log_to_stderr", lambda: None)

    def run(*arguments):
        capsys.readouterr()
        status = main([*map(str, arguments), "--config", str(newsroom.write())])
        return status, capsys.readouterr().out

    return run


@pytest.fixture
def database(newsroom):  # noqa: F811
    """The newsroom's own SQLite database."""
    with closing(Store.in_folder(newsroom.folder / "data")) as store:
        yield store


@pytest.fixture
def either(newsroom, url):  # noqa: F811
    """The newsroom's database, once of each kind."""
    newsroom.settings["database_url"] = url
    with closing(Store(url)) as store:
        yield store
