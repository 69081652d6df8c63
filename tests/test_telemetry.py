"""Nothing leaves the user's machine."""

import os
import subprocess
import sys

WATCHED_RUN = """
import os, sys
from audit import run_audit

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print("switch:", os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            os._exit(1)

sys.addaudithook(watch)
run_audit("data/shots/01.png")
"""


def test_telemetry_is_switched_off_before_onnxruntime_loads(root):
    env = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run(
        [sys.executable, "-c", WATCHED_RUN], cwd=root, env=env, capture_output=True, text=True, check=False
    )
    assert set(done.stdout.splitlines()) == {"switch: 1"}, done.stderr
