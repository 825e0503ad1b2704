"""The parts of the suite that go through the Rust API."""

from collections.abc import Iterator
from pathlib import Path

from stories.files import write_project
from stories.reuse import uses_and_copies
from stories.rich import RichGenerator
from stories.wag import emit_wag

from .. import material
from ..paths import RUNNER
from ..sampling import RESUMED_STEPS, STEPS, Job, medians
from .pair import Pair, pair, pair_of

LINES = 100_000
LINES_PER_FILE = 200
# "The same" allows for the noise of a shared machine.
SAME = 1.1


def steadiness(seed: int, runs: int) -> Iterator[Pair]:
    built = material.build(material.plain(10_000, seed) / "wag")
    waits = (20_000, 2_000_000, 20_000_000)
    jobs = [Job([RUNNER, "read", "play", built, STEPS, after]) for after in waits]
    early, later, late = medians(jobs, runs)
    yield pair_of("a step, after 20 thousand and 20 million", "play", [early, late], SAME)
    yield pair_of("a save's size, after 2 and 20 million steps", "save_size", [later, late], SAME)

    folders = [material.plain(LINES, seed, variables) for variables in (12, 1500)]
    jobs = [
        Job(
            [RUNNER, "read", "play", material.build(folder / "wag"), STEPS],
            material.reference_checksums(folder),
        )
        for folder in folders
    ]
    yield pair_of("a step, with 12 and 1,500 variables", "play", medians(jobs, runs), SAME)


def rich(seed: int, runs: int) -> Iterator[Pair]:
    def write(folder: Path) -> None:
        write_project(folder / "wag", RichGenerator(LINES, seed).modules())

    project = material.generated(f"rich-{seed}", write) / "wag"
    material.stamp(project)
    stories = [("read", material.plain(LINES, seed) / "wag"), ("rich", project)]
    games = [(form, project, material.build(project)) for form, project in stories]

    jobs = [Job([RUNNER, form, "compile", project, built]) for form, project, built in games]
    yield pair_of("compile", "compile", medians(jobs, runs))
    for name in ("load", "playthrough"):
        jobs = [Job([RUNNER, form, name, built]) for form, _, built in games]
        yield pair_of(name, name, medians(jobs, runs))

    # With no reference for this story, a restored game must at least match one that never stopped.
    jobs = []
    for form, _, built in games:
        unbroken = Job([RUNNER, form, "play", built, STEPS + RESUMED_STEPS]).checksum()
        jobs.append(Job([RUNNER, form, "play", built, STEPS], {"resumed": unbroken}))
    played = medians(jobs, runs)
    yield pair_of("a step", "play", played)
    for name in ("save", "restore", "memory"):
        yield pair_of(name, name, played)
    yield pair_of("a save's size", "save_size", played)


def modules(seed: int, runs: int) -> Iterator[Pair]:
    def write(folder: Path) -> None:
        uses, copies = uses_and_copies(seed)
        write_project(folder / "uses", uses)
        write_project(folder / "copies", copies)

    folder = material.generated(f"reuse-{seed}", write)
    jobs = []
    for project in (folder / "copies", folder / "uses"):
        material.stamp(project)
        jobs.append(Job([RUNNER, "read", "play", material.build(project), STEPS]))
    jobs[1].expected = {"checksum": jobs[0].checksum()}
    played = medians(jobs, runs)
    yield pair_of("peak memory", "memory", played, 0.1)
    yield pair_of("a step", "play", played)


def edit(seed: int, runs: int) -> Iterator[Pair]:
    def write(folder: Path) -> None:
        story = material.plain_story(LINES, seed)
        write_project(folder / "wag", emit_wag(story, LINES // LINES_PER_FILE))

    project = material.generated(f"edit-{seed}", write) / "wag"
    material.stamp(project)
    [taken] = medians([Job([RUNNER, "edit", project, STEPS])], runs)
    yield pair("from source to the talk", "time", taken["full_build"], taken["edit"], 0.2)
    yield pair("of which `World::reload`", "time", taken["full_build"], taken["reload"])
