"""The lock that a sweep holds."""

from pathlib import Path

from filelock import FileLock


def sweep_lock(data_dir: Path, *, wait: bool = False) -> FileLock:
    """The operating system frees it when its holder dies, so a crash leaves nothing to clear."""
    return FileLock(data_dir / "sweep.lock", blocking=wait)
