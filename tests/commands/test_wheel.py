"""The package as a user installs it: built from the sdist, and run far from the checkout."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from claimwatch.core.types import Label
from tests.support.data import ROOT

pytestmark = pytest.mark.slow


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment with the wheel alone in it. Dependencies are borrowed, which saves installing torch again."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *folder.glob("*.whl"))
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages, folder / "venv/bin/claimwatch"


def test_the_four_folders_install_under_claimwatch_and_init_works(installed, tmp_path):
    packages, claimwatch = installed
    assert [path.name for path in packages.iterdir() if path.is_dir() and "dist-info" not in path.name] == [
        "claimwatch"
    ]
    assert all((packages / "claimwatch" / name).is_dir() for name in ("flows", "tasks", "templates", "config"))
    run(claimwatch, "init", cwd=tmp_path)
    assert (tmp_path / ".env.example").exists() and (tmp_path / "watchlists/news.yaml").exists()


def test_the_demo_shows_every_label_a_wire_copy_a_thin_record_a_topic_and_a_change(installed, tmp_path):
    done = run(installed[1], "demo", cwd=tmp_path)
    report = Path(done.stdout.strip()).read_text()
    expected = [*(label.capitalize() for label in Label), "fictional", "wire copy", "Thin record"]
    expected += ["Elwick ferry service", "Was unverified"]
    assert [words for words in expected if words not in report] == []
    assert "Traceback" not in done.stderr
