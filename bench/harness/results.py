"""The last complete runs, kept for the report and for runs of only some engines."""

import json
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import TypedDict

from .comparison import Size
from .paths import RESULTS
from .suite.pair import Pair
from .verifying import Search


class Conditions(TypedDict):
    machine: str
    seed: int
    runs: int


class Comparison(Conditions):
    sizes: list[Size]


class Suite(Conditions):
    parts: dict[str, list[Pair]]


class Verify(Conditions):
    searches: list[Search]


class Results(TypedDict, total=False):
    comparison: Comparison
    suite: Suite
    verify: Verify
    bindings: Comparison


def conditions(seed: int, runs: int, tools: list[str]) -> Conditions:
    def version(tool: str) -> str:
        told = subprocess.check_output([tool, "--version"], text=True)
        return " ".join([tool, *re.findall(r"\d+\.\d+\.\d+", told)[:1]])

    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = models[0] if models else platform.machine()
    machine = [f"{os.cpu_count()} cores of {processor}", "Linux", *map(version, tools)]
    return Conditions(machine=", ".join(machine), seed=seed, runs=runs)


def last() -> Results:
    results: Results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    return results


def keep(results: Results) -> None:
    RESULTS.write_text(json.dumps(last() | results, indent=1))
