"""Measures the engines side by side, and rates Chinwag against the best peer."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict

from . import material
from .engines import ENGINES, PEER_NAMES, Engine
from .sampling import COMPILE_LIMIT_SECONDS, STEPS, Figures, Job, medians, progress
from .units import Unit


class Measure(NamedTuple):
    unit: Unit
    # How many times better than the best peer Chinwag aims to be.
    goal: float
    title: str


MEASURES = {
    "play": Measure("rate", 12, "Play"),
    "compile": Measure("time", 5, "Compile"),
    "load": Measure("time", 2, "Load, read"),
    "load_mapped": Measure("time", 2, "Load, mapped"),
    "save": Measure("time", 2, "Save"),
    "restore": Measure("time", 2, "Restore"),
    "memory": Measure("size", 1, "Peak memory"),
    "playthrough": Measure("size", 2, "One more playthrough"),
}
FLOOR_GOAL = 0.5
# A load is short and is timed once in each process, so it gets this many times the runs.
LOAD_RUNS = 3


class Size(TypedDict):
    """One size of story. An engine whose compiler was cut off has no figures."""

    lines: int
    engines: dict[str, Figures]


class Rating(TypedDict):
    """`best_peer` is the figure of the engine named `peer`. Above 1, Chinwag is better."""

    measure: str
    lines: int
    chinwag: float
    best_peer: float
    peer: str
    ratio: float


def compile_job(engine: Engine, folder: Path) -> Job:
    earlier, built = ENGINES.get(engine.source), engine.built(folder)
    source = earlier.built(folder) if earlier else folder / engine.source
    command = [*engine.program, "read", "compile", source, built]
    return Job(command, prepare=partial(material.remove, built), limit=COMPILE_LIMIT_SECONDS)


def engine_job(engine: Engine, name: str, folder: Path) -> Job:
    built = engine.built(folder)
    if name == "play":
        expected = material.reference_checksums(folder, engine.saves)
        return Job([*engine.program, "read", name, built, STEPS], expected)
    job, _, form = name.partition("_")
    return Job([*engine.program, form or "read", job, built])


def measure(engines: list[Engine], lines: int, seed: int, runs: int) -> Size:
    folder = material.plain(lines, seed)
    found: dict[str, Figures] = {engine.name: {} for engine in engines}

    progress(f"{lines:,} lines: compile")
    first = [engine for engine in engines if engine.source not in ENGINES]
    for engine, figures in zip(
        first, medians([compile_job(engine, folder) for engine in first], runs), strict=True
    ):
        found[engine.name] = figures
    for engine in engines:
        if earlier := found.get(engine.source):
            [figures] = medians([compile_job(engine, folder)], runs)
            found[engine.name] = {name: earlier[name] + value for name, value in figures.items()}

    for name in ENGINES["chinwag"].jobs:
        progress(f"{lines:,} lines: {name}")
        able = [engine for engine in engines if found[engine.name] and name in engine.jobs]
        jobs = [engine_job(engine, name, folder) for engine in able]
        repeats = runs * LOAD_RUNS if name.startswith("load") else runs
        for engine, figures in zip(able, medians(jobs, repeats), strict=True):
            if name == "load_mapped" and figures:
                figures = {name: figures["load"]}
            found[engine.name] |= figures
    if "floor" in found:
        found["floor"] = {"play": found["floor"]["play"]}
    return Size(lines=lines, engines=found)


def rate(size: Size, measure: str, rivals: list[str]) -> Rating | None:
    engines = size["engines"]
    theirs = {name: engines[name][measure] for name in rivals if measure in engines.get(name, {})}
    ours = engines.get("chinwag", {}).get(measure)
    if ours is None or not theirs:
        return None
    more_is_better = MEASURES[measure].unit == "rate"
    ratios = {name: ours / it if more_is_better else it / ours for name, it in theirs.items()}
    peer = min(ratios, key=ratios.__getitem__)
    return Rating(
        measure=measure,
        lines=size["lines"],
        chinwag=ours,
        best_peer=theirs[peer],
        peer=peer,
        ratio=ratios[peer],
    )


def ratings(sizes: list[Size]) -> Iterator[Rating]:
    for measure in MEASURES:
        yield from filter(None, (rate(size, measure, PEER_NAMES) for size in sizes))
        if measure == "play":
            for rating in filter(None, (rate(size, measure, ["floor"]) for size in sizes)):
                yield {**rating, "measure": "floor"}


def goal(rating: Rating) -> float:
    return FLOOR_GOAL if rating["measure"] == "floor" else MEASURES[rating["measure"]].goal


def title(rating: Rating) -> str:
    name = rating["measure"]
    return "Play, against the floor" if name == "floor" else MEASURES[name].title
