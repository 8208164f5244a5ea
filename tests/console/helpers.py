import json
import os
import subprocess
import sys

ENVIRONMENT = {**os.environ, "PYTHONUTF8": "1"}

# Simulates a native library call: on the variable `Stuck`, it never checks the deadline.
PRELUDE_TEMPLATE = """
import time
from semigraphoid.reasoning.model import Relation

def stuck_for(method):
    def stuck(self, *arguments, **options):
        if "Stuck" in self.variables or "Stuck" in repr(arguments):
            {action}
        return method(self, *arguments, **options)
    return stuck

Relation.prove_verbatim = stuck_for(Relation.prove_verbatim)
Relation.count = stuck_for(Relation.count)
"""
HANG_PRELUDE = PRELUDE_TEMPLATE.format(action="time.sleep(600)")


def build_command_line(*arguments, prelude=""):
    launcher = f"{prelude}\nfrom semigraphoid.console.cli import main\nmain()"
    return [
        sys.executable,
        *(["-c", launcher] if prelude else ["-m", "semigraphoid"]),
        *map(str, arguments),
    ]


def run_cli(*arguments, prelude="", env=None, **options):
    settings = {"capture_output": True, "encoding": "utf-8", "timeout": 120, **options}
    if "input" not in options:
        settings["stdin"] = subprocess.DEVNULL
    process = subprocess.run(
        build_command_line(*arguments, prelude=prelude),
        env={**ENVIRONMENT, **(env or {})},
        **settings,
    )
    assert "Traceback" not in (process.stderr or "")
    return process


def parse_records(process):
    return [json.loads(line) for line in process.stdout.splitlines()]
