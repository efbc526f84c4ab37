import pytest

from claimwatch.core.errors import InputError
from claimwatch.settings.load import load_watchlist


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def watchlist(write):
    return lambda content, suffix="yaml": load_watchlist(write(f"harbour.{suffix}", content))


@pytest.fixture
def refusal(watchlist):
    """The message for a bad watchlist, from its line number on."""

    def refusal(content, suffix="yaml"):
        with pytest.raises(InputError, match=rf"harbour\.{suffix}") as caught:
            watchlist(content, suffix)
        return str(caught.value).partition(f"harbour.{suffix}")[2].lstrip(",: ")

    return refusal
