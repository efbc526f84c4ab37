"""Extraction that cannot hold up a run.

A few kilobytes of PDF can keep a parser busy for hours, and only a process can be stopped part-way.
"""

import subprocess
import sys
import threading
from contextlib import suppress

from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse
from claimwatch.sources.extraction import extract, is_pdf

DEADLINE = 30.0

_MOST_MEMORY = 2 * 2**30
_MOST_TAGS_IN_PROCESS = 10_000
_LARGEST_IN_PROCESS = 1_000_000
_REFUSED = 3
_processes = threading.Semaphore(2)


def extract_in_time(body: bytes, content_type: str, url: str) -> Document:
    """`extract`, in a process of its own for a PDF or an outsize page. Starting one costs more than most pages do."""
    outsize = len(body) > _LARGEST_IN_PROCESS or body.count(b"<") > _MOST_TAGS_IN_PROCESS
    if not (outsize or is_pdf(body, content_type)):
        return extract(body, content_type, url)
    # The address may hold a token, and anyone on the machine can read a process's arguments.
    request = b"\n".join([url.encode(), content_type.encode(), body])
    try:
        with _processes:
            done = subprocess.run(
                [sys.executable, "-Pm", __name__], input=request, capture_output=True, timeout=DEADLINE
            )
    except subprocess.TimeoutExpired:
        raise BadResponse(f"its text could not be extracted within {DEADLINE:g} seconds") from None
    if done.returncode:
        raise BadResponse(done.stdout.decode() if done.returncode == _REFUSED else "its text could not be extracted")
    return Document.model_validate_json(done.stdout)


def _serve() -> int:
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        # In case the parent is killed, and is not there to keep the deadline.
        resource.setrlimit(resource.RLIMIT_CPU, (2 * int(DEADLINE),) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY,) * 2)
    url, content_type, body = sys.stdin.buffer.read().split(b"\n", 2)
    try:
        answer, status = extract(body, content_type.decode(), url.decode()).model_dump_json(), 0
    except BadResponse as error:
        answer, status = str(error), _REFUSED
    sys.stdout.buffer.write(answer.encode(errors="replace"))
    return status


if __name__ == "__main__":
    sys.exit(_serve())
