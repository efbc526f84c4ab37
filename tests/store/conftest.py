from contextlib import closing
from itertools import count

import pytest
from sqlalchemy import create_engine, text

from claimwatch.store.database import Store
from tests.support.postgres import postgres_url

_numbers = count()


@pytest.fixture(scope="session")
def postgres():
    with postgres_url() as url:
        yield url


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/claimwatch.db"
    server, name = request.getfixturevalue("postgres"), f"desk{next(_numbers)}"
    engine = create_engine(server.replace("postgresql:", "postgresql+psycopg:"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
    engine.dispose()
    return server.removesuffix("postgres") + name


@pytest.fixture
def store(url):
    with closing(Store(url)) as opened:
        yield opened
