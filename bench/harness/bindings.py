"""Plays the plain story through each binding, beside Rust and inkjs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from . import install, material
from .comparison import Size, compile_job
from .engines import ENGINES
from .paths import BENCH, C_DRIVER, CSHARP_DRIVER, NATIVE, RUNNER
from .sampling import STEPS, Figures, Job, medians, progress
from .tables import table
from .units import count, spell, times


class Host(NamedTuple):
    program: tuple[str | Path, ...]
    install: Callable[[], None]
    # The engine whose built file it plays.
    engine: str = "chinwag"


class Goal(NamedTuple):
    title: str
    # The ratio is the first host's speed over the second's.
    faster: str
    slower: str
    bound: float
    is_ceiling: bool


WITH_NATIVE = ("env", f"LD_LIBRARY_PATH={NATIVE}")
HOSTS = {
    "Rust": Host((RUNNER,), install.build_runner),
    "C": Host((*WITH_NATIVE, C_DRIVER), install.c_binding),
    "C#, .NET": Host((*WITH_NATIVE, "dotnet", CSHARP_DRIVER), install.csharp_binding),
    "C#, Mono": Host((*WITH_NATIVE, "mono", CSHARP_DRIVER), install.csharp_binding),
    "JavaScript": Host(("node", "--expose-gc", BENCH / "bindings/js/main.mjs"), install.js_binding),
    "inkjs": Host(ENGINES["inkjs"].program, install.inkjs, "inkjs"),
}
GOALS = [
    Goal("C, time against Rust", "Rust", "C", 1.5, True),
    Goal("C# on .NET, time against Rust", "Rust", "C#, .NET", 4, True),
    Goal("C# on Mono, time against Rust", "Rust", "C#, Mono", 4, True),
    Goal("JavaScript, speed against inkjs", "JavaScript", "inkjs", 10, False),
]
TIMES = ["load", "save", "restore"]


def measure(lines: int, seed: int, runs: int) -> Size:
    folder = material.plain(lines, seed)
    progress(f"{lines:,} lines: compile")
    for engine in dict.fromkeys(host.engine for host in HOSTS.values()):
        Job(compile_job(ENGINES[engine], folder).command).finish()

    found: dict[str, Figures] = {name: {} for name in HOSTS}
    for job, extra, expected in [
        ("play", [STEPS], material.reference_checksums(folder)),
        ("load", [], {}),
    ]:
        progress(f"{lines:,} lines: {job}")
        jobs = [
            Job([*host.program, "read", job, ENGINES[host.engine].built(folder), *extra], expected)
            for host in HOSTS.values()
        ]
        for name, figures in zip(HOSTS, medians(jobs, runs), strict=True):
            found[name] |= figures
    return Size(lines=lines, engines=found)


def verdict(goal: Goal, hosts: dict[str, Figures]) -> str:
    if not all("play" in hosts[name] for name in (goal.faster, goal.slower)):
        return "**cut off**"
    ratio = hosts[goal.faster]["play"] / hosts[goal.slower]["play"]
    is_met = ratio <= goal.bound if goal.is_ceiling else ratio >= goal.bound
    return times(ratio) if is_met else f"**{times(ratio)}, missed**"


def goals_table(sizes: list[Size]) -> str:
    return table(
        ["play", "goal", *(f"{count(size['lines'])} lines" for size in sizes)],
        (
            [goal.title, f"at {'most' if goal.is_ceiling else 'least'} {times(goal.bound)}"]
            + [verdict(goal, size["engines"]) for size in sizes]
            for goal in GOALS
        ),
    )


def figures_table(size: Size) -> str:
    def row(name: str, figures: Figures) -> list[str]:
        play = spell(figures["play"], "rate") if "play" in figures else "–"
        return [name, play, *(spell(figures[it], "time") if it in figures else "–" for it in TIMES)]

    heading = [f"{count(size['lines'])} lines", "play", *TIMES]
    return table(heading, (row(*host) for host in size["engines"].items()))


def all_tables(sizes: list[Size]) -> str:
    return "\n\n".join([goals_table(sizes), *map(figures_table, sizes)])
