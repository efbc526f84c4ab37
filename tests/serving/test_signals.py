import os
import signal
import subprocess
import sys

SERVE = """
import multiprocessing, time
from claimwatch.cli.serve import _end_quietly_when_told

_end_quietly_when_told()
run = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(1,))
run.start()
try:
    print("ready", flush=True)
    for _ in range(300):
        time.sleep(0.1)
except SystemExit:
    run.join()
    print(run.exitcode)
"""


def test_ctrl_c_ends_serve_quietly_and_crashes_no_run():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SERVE], text=True, start_new_session=True, **pipes) as serve:
        assert serve.stdout.readline() == "ready\n"
        os.killpg(serve.pid, signal.SIGINT)
        assert (serve.communicate(timeout=60), serve.returncode) == (("0\n", ""), 0)
