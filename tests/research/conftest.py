import pytest

from claimwatch.core.errors import Unconfigured
from tests.research.library import Library, faithful_analyst, faithful_writer, unchanged_draft
from tests.support.models import Calls, compatible


@pytest.fixture
def server():
    """Every role starts out content, and the analyst and the writer faithful."""
    with compatible() as server:
        server.always |= {
            "planner": {"questions": []},
            "supervisor": {"questions": []},
            "researcher": Calls(),
            "refuter": Calls(),
            "rebuttals": {"rebuttals": []},
            "assertions": faithful_analyst,
            "reconciler": {"pairs": []},
            "writer": faithful_writer,
            "editor": unchanged_draft,
            "critic": {"objections": []},
        }
        yield server


@pytest.fixture
def library(tmp_path, server, monkeypatch, quick_retries):
    def no_embeddings(texts):
        raise Unconfigured("the local models are not installed")

    monkeypatch.setattr("claimwatch.retrieval.ranking.installed", lambda: False)
    monkeypatch.setattr("claimwatch.research.reconciling.embed", no_embeddings)
    return Library(tmp_path, server)
