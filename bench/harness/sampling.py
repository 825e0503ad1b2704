"""Runs jobs in fresh processes, and takes the medians of what they print."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

STEPS = 200_000
RESUMED_STEPS = 1000
RUNS = 5
# A job is not run again once its runs have taken this long.
ENOUGH_SECONDS = 4
# By the wall clock: under a limit of CPU time, Linux counts that time only in whole ticks.
LIMIT_SECONDS = 60
# For the compilers in the comparison. The slowest that finishes at 100k lines needs under half.
COMPILE_LIMIT_SECONDS = 25

Figures = dict[str, float]


class BenchError(Exception):
    """An engine failed, or played another game."""


@dataclass
class Job:
    command: Sequence[str | Path | int]
    # Checksums that it must print.
    expected: Mapping[str, str] = field(default_factory=dict)
    stdin: str = ""
    # Text that its output must hold.
    proof: str = ""
    prepare: Callable[[], object] | None = None
    limit: int = LIMIT_SECONDS

    def __str__(self) -> str:
        return " ".join(map(str, self.command))

    def output(self) -> str | None:
        """What one run prints, or None if it reaches the time limit."""
        if self.prepare:
            self.prepare()
        command = [str(word) for word in self.command]
        try:
            done = subprocess.run(
                command, input=self.stdin, capture_output=True, text=True, timeout=self.limit
            )
        except subprocess.TimeoutExpired:
            return None
        if done.returncode != 0 or self.proof not in done.stdout:
            raise BenchError(f"`{self}` failed:\n{(done.stdout + done.stderr)[-2000:]}")
        return done.stdout

    def finish(self) -> str:
        """As `output`, for a job that others depend on."""
        if (output := self.output()) is None:
            raise BenchError(f"`{self}` took over {self.limit} s")
        return output

    def checksum(self) -> str:
        return str(json.loads(self.finish())["checksum"])

    def figures(self) -> Figures | None:
        if (output := self.output()) is None:
            return None
        printed = json.loads(output.splitlines()[-1])
        for name, wanted in self.expected.items():
            if printed.get(name) != wanted:
                raise BenchError(f"`{self}`: {name} is {printed.get(name)}, not {wanted}")
        return {name: value for name, value in printed.items() if not isinstance(value, str)}


def medians(jobs: Sequence[Job], runs: int) -> list[Figures]:
    """The jobs take turns, so that drift falls on all alike. One that is cut off has no figures."""
    samples: list[list[Figures]] = [[] for _ in jobs]
    spent = [0.0 for _ in jobs]
    for _ in range(runs):
        for index, job in enumerate(jobs):
            if spent[index] < ENOUGH_SECONDS:
                start = time.monotonic()
                if (figures := job.figures()) is not None:
                    samples[index].append(figures)
                spent[index] += time.monotonic() - start
    return [
        {name: median(sample[name] for sample in taken) for name in taken[0]} if taken else {}
        for taken in samples
    ]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
