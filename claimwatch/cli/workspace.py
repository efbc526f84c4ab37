"""`init` and `demo`: a desk copied out of the package."""

import argparse
import logging
from datetime import date
from pathlib import Path

from claimwatch.cli.common import Commands, config_of
from claimwatch.cli.orchestration import prepare_prefect
from claimwatch.cli.sweep import conclude
from claimwatch.core.errors import InputError

log = logging.getLogger(__name__)

DEMO_NIGHTS = (date(2026, 3, 9), date(2026, 3, 10))
_STARTER = ("claimwatch.yaml", ".env.example", "watchlists/*")


def register(commands: Commands) -> None:
    parser = commands.add("init", init, "write starter settings, watchlists and .env.example")
    parser.add_argument("folder", type=Path, metavar="DIR", nargs="?", help="where (default: here)")

    parser = commands.add("demo", demo, "sweep a fictional desk for two nights and print the report's path")
    parser.add_argument(
        "folder",
        type=Path,
        metavar="DIR",
        nargs="?",
        default=Path("claimwatch-demo"),
        help="where (default: %(default)s)",
    )


def init(arguments: argparse.Namespace) -> int:
    from claimwatch.templating import bundled

    config = arguments.folder / "claimwatch.yaml" if arguments.folder else config_of(arguments)
    if config.is_dir():
        raise InputError(f"{config} is a folder; --config names the settings file")
    starter = bundled("config")
    for source in (path for pattern in _STARTER for path in sorted(starter.glob(pattern))):
        target = config if source.name == "claimwatch.yaml" else config.parent / source.relative_to(starter)
        if _copy(source, target):
            print(target)
        else:
            log.info("%s is already there, and was left as it is.", target)
    log.info("Next: edit the watchlists, then run `claimwatch doctor` and `claimwatch sweep`.")
    return 0


def demo(arguments: argparse.Namespace) -> int:
    from claimwatch.arbiter import local
    from claimwatch.templating import bundled

    if not local.installed():
        raise InputError('the demo reads with the local model, which needs `pip install "claimwatch[local]"`')
    sample, folder = bundled("config") / "demo", arguments.folder.resolve()
    config = folder / "claimwatch.yaml"
    if config.exists() and config.read_bytes() != (sample / config.name).read_bytes():
        raise InputError(f"{folder} holds other settings than the demo's; name an empty folder")
    for source in sorted(path for path in sample.rglob("*") if path.is_file()):
        _copy(source, folder / source.relative_to(sample))
    prepare_prefect(folder / "data")
    from claimwatch.flows.sweep import sweep

    for night in DEMO_NIGHTS:
        log.info("Sweeping the fictional desk for %s.", night)
        published = sweep(str(config), as_of=night, email=False)
    return conclude(published, as_json=False)


def _copy(source: Path, target: Path) -> bool:
    """Never over an existing file."""
    if target.exists():
        return False
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{target.parent} is a file, and a folder is needed there") from None
    target.write_bytes(source.read_bytes())
    return True
