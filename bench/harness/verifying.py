"""How much of a story `verify` decides, beside what random play reaches."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypedDict

from stories.files import write_project
from stories.locks import LockGenerator

from . import material
from .paths import SEARCHER
from .sampling import Figures, Job, progress
from .tables import table
from .units import spell

ROOMS = 40
MEMORY_GOAL = 2 << 30


class Case(NamedTuple):
    name: str
    project: Path
    seconds: int
    # By when 99% of the lines are to be decided.
    goal: int | None


class Search(TypedDict):
    story: str
    goal: int | None
    verify: Figures
    random: Figures


def locks(seed: int) -> Path:
    def write(folder: Path) -> None:
        write_project(folder / "wag", {"story": LockGenerator(ROOMS, seed).rows()})

    project = material.generated(f"locks-{seed}", write) / "wag"
    material.stamp(project)
    return project


def measure(seed: int) -> Iterator[Search]:
    # Each stops short of its goal's time, so that the report too is made within it.
    cases = [
        Case("10k lines", material.plain(10_000, seed) / "wag", 9, 10),
        Case("100k lines", material.plain(100_000, seed) / "wag", 15, 120),
        Case("locks and keys", locks(seed), 9, None),
    ]
    for case in cases:
        progress(f"searching {case.name}")
        built = material.build(case.project)
        found = json.loads(Job([SEARCHER, "verify", built, case.seconds]).finish())
        random = Job([SEARCHER, "random", built, found["cpu"]], limit=60 + 4 * int(found["cpu"]))
        reached = json.loads(random.finish())
        yield Search(story=case.name, goal=case.goal, verify=found, random=reached)


def column(search: Search) -> dict[str, str]:
    found, goal = search["verify"], search["goal"]

    def share(lines: float) -> str:
        """Rounded down, so that 100% means all."""
        return f"{math.floor(10_000 * lines / found['lines']) / 100:g}% ({lines:,})"

    def judged(text: str, is_met: bool) -> str:
        return text if is_met else f"**{text}, missed**"

    passed = spell(found["passed"], "time") if "passed" in found else "never"
    in_time = goal is None or found.get("passed", math.inf) <= goal
    return {
        "lines and choices": f"{found['lines']:,}",
        "decided": share(found["reached"] + found["unreachable"]),
        "reached": share(found["reached"]),
        "99% decided after": judged(passed, in_time),
        "goal for that": f"{goal} s" if goal else "–",
        "stopped after": spell(found["time"], "time"),
        "CPU time": spell(found["cpu"], "time"),
        "peak memory": judged(spell(found["memory"], "size"), found["memory"] <= MEMORY_GOAL),
        "reached by random play": share(search["random"]["reached"]),
        "its steps between restarts": f"{search['random']['life']:,}",
    }


def searches_table(searches: list[Search]) -> str:
    columns = [column(search) for search in searches]
    return table(
        ["`verify`", *(search["story"] for search in searches)],
        ([name, *(cells[name] for cells in columns)] for name in columns[0]),
    )
