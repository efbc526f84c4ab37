from pathlib import Path

import pytest
import yaml

from claimwatch.cli.orchestration import NO_TELEMETRY, PASSWORD
from claimwatch.cli.serve import require_both_credentials
from claimwatch.core.errors import InputError
from claimwatch.serving.access import READER_TOKEN


def test_every_deployment_switches_telemetry_off():
    deployments = yaml.safe_load((Path(__file__).parents[2] / "prefect.yaml").read_text())["deployments"]
    wanted = {name: value for name, value in NO_TELEMETRY.items() if "_UI_" not in name}
    assert all(each["work_pool"]["job_variables"]["env"] == wanted for each in deployments)


@pytest.mark.parametrize("password", ["", "desk", "desk:", ":word"])
def test_beyond_loopback_prefect_needs_a_user_and_a_password(monkeypatch, password):
    monkeypatch.setenv(READER_TOKEN, "fictional-reader-token-0123456789")
    monkeypatch.setenv(PASSWORD, password)
    require_both_credentials("127.0.0.1")
    with pytest.raises(InputError, match=PASSWORD):
        require_both_credentials("desk.example")
    monkeypatch.setenv(PASSWORD, "desk:fictional-password")
    require_both_credentials("desk.example")
