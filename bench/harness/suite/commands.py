"""The parts of the suite that run the `chinwag` command."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from stories.adonthell import emit_adonthell
from stories.files import write_project, write_rows
from stories.reference import Menu, Spoken, play
from stories.wag import emit_wag
from stories.yack import emit_yack

from .. import material
from ..paths import COMMAND, RUNNER, USAGE
from ..sampling import STEPS, BenchError, Job, medians
from .pair import Pair, pair, pair_of
from .runtime import LINES_PER_FILE

# Ten times the input may cost this many times as much.
LINEAR = 12
ROUND_TRIPS = 20_000
START = json.dumps({"do": "start", "at": "story"})


def time_and_memory(case: str, jobs: list[Job], runs: int) -> Iterator[Pair]:
    both = medians(jobs, runs)
    yield pair_of(f"{case}, time", "time", both, LINEAR)
    yield pair_of(f"{case}, memory", "memory", both, LINEAR)


def layouts(lines: int, seed: int) -> Path:
    def write(folder: Path) -> None:
        story = material.plain_story(lines, seed)
        write_project(folder / "one", emit_wag(story))
        write_project(folder / "many", emit_wag(story, lines // LINES_PER_FILE))

    return material.generated(f"scale-{lines}-{seed}", write)


def command_jobs(unstamped: Path) -> dict[str, Job]:
    """`fmt` comes first, and leaves the stamped project that the others read."""
    project, built = unstamped.with_suffix(".stamped"), unstamped.with_suffix(".wagc")

    def copy_unstamped() -> None:
        material.remove(project)
        shutil.copytree(unstamped, project)

    return {
        "fmt": Job([USAGE, COMMAND, "fmt", project], prepare=copy_unstamped),
        "check": Job([USAGE, COMMAND, "check", project]),
        "build": Job(
            [USAGE, COMMAND, "build", project, "-o", built], prepare=partial(material.remove, built)
        ),
        "play": Job([USAGE, COMMAND, "play", project, "--json"], stdin=START, proof='"line"'),
    }


def scale(seed: int, runs: int) -> Iterator[Pair]:
    folders = [layouts(lines, seed) for lines in (100_000, 1_000_000)]
    for layout, label in (("one", "one file"), ("many", "many files")):
        small, large = (command_jobs(folder / layout) for folder in folders)
        for name in small:
            yield from time_and_memory(f"`{name}`, {label}", [small[name], large[name]], runs)


def foreign(lines: int, seed: int) -> Path:
    def write(folder: Path) -> None:
        story = material.plain_story(lines, seed)
        write_rows(folder / "story.yack", emit_yack(story))
        write_rows(folder / "story.adlg", emit_adonthell(story), "latin-1")

    return material.generated(f"foreign-{lines}-{seed}", write)


def importing(seed: int, runs: int) -> Iterator[Pair]:
    folders = [foreign(lines, seed) for lines in (10_000, 100_000)]
    for label, file in (("Yack", "story.yack"), ("Adonthell", "story.adlg")):
        jobs = [
            Job(
                [USAGE, COMMAND, "import", folder / file, "-o", folder / "imported"],
                prepare=partial(material.remove, folder / "imported"),
            )
            for folder in folders
        ]
        yield from time_and_memory(label, jobs, runs)


def converse(built: Path, steps: list[Spoken | Menu]) -> tuple[float, float]:
    """Send each request once the last is answered. Returns the command's CPU time and wall time."""
    requests = [START]
    for step in steps[:-1]:
        is_menu = isinstance(step, Menu)
        requests.append(
            json.dumps({"do": "choose", "index": step[1]} if is_menu else {"do": "next"})
        )
    command: list[str | Path] = [USAGE, COMMAND, "play", built, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        assert host.stdin and host.stdout
        replies, start = [], time.monotonic()
        for request in requests:
            host.stdin.write(f"{request}\n".encode())
            host.stdin.flush()
            replies.append(host.stdout.readline())
        wall = time.monotonic() - start
        host.stdin.close()
        cpu = json.loads(host.stdout.read())["time"]

    for step, reply in zip(steps, map(json.loads, replies), strict=True):
        texts = [passage.get("text") for passage in reply.get("choices", [reply])]
        if texts != (step.options if isinstance(step, Menu) else [step.text]):
            raise BenchError(f"`play --json` gave {reply} in place of {step}")
    return cpu, wall


def protocol(seed: int, runs: int) -> Iterator[Pair]:
    lines = 10_000
    built = material.build(material.plain(lines, seed) / "wag")
    [direct] = medians([Job([RUNNER, "read", "play", built, STEPS])], runs)
    steps = list(islice(play(material.plain_story(lines, seed)), ROUND_TRIPS))
    cpu, wall = map(median, zip(*(converse(built, steps) for _ in range(runs)), strict=True))
    yield pair("a step, CPU time", "time", 1 / direct["play"], cpu / ROUND_TRIPS)
    yield pair("a step, with the wait for the pipe", "time", 1 / direct["play"], wall / ROUND_TRIPS)
