"""The parts of the suite that need a translated story."""

import csv
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .. import material
from ..paths import COMMAND, RUNNER, USAGE
from ..sampling import STEPS, Job, medians
from .commands import time_and_memory
from .pair import Pair, pair

SIZES = (10_000, 100_000)
# A translation plays at no less than 80% of the source's rate.
SLOWEST_STEP = 1.25


def translated(lines: int, seed: int) -> Path:
    """A project whose every text is translated as itself, so that its checksum still holds."""

    def write(folder: Path) -> None:
        project, sheet = folder / "wag", folder / "done.csv"
        shutil.copytree(material.plain(lines, seed) / "wag", project)
        Job([USAGE, COMMAND, "loc", "export", project, "--lang", "de", "-o", sheet]).finish()
        with sheet.open(encoding="utf-8-sig", newline="") as exported:
            rows = [(row["id"], row["source"], row["source"]) for row in csv.DictReader(exported)]
        with sheet.open("w", encoding="utf-8", newline="") as returned:
            csv.writer(returned).writerows([("id", "source", "translation"), *rows])
        Job([USAGE, COMMAND, "loc", "import", project, sheet, "--lang", "de"]).finish()

    return material.generated(f"translated-{lines}-{seed}", write) / "wag"


def playing(seed: int, runs: int) -> Iterator[Pair]:
    for lines in SIZES:
        project = translated(lines, seed)
        built = project.with_suffix(".wagc")
        Job([USAGE, COMMAND, "build", project, "-o", built]).finish()
        jobs = [Job([RUNNER, form, "play", built, STEPS]) for form in ("read", "translated")]
        source, other = (1 / figures["play"] for figures in medians(jobs, runs))
        yield pair(f"a step, {lines // 1000}k lines", "time", source, other, SLOWEST_STEP)


def exchanging(seed: int, runs: int) -> Iterator[Pair]:
    projects = [translated(lines, seed) for lines in SIZES]
    for extension in (".po", ".xlsx"):
        exports, imports = [], []
        for project in projects:
            file = project.with_suffix(extension)
            loc: list[str | Path] = [USAGE, COMMAND, "loc"]
            clear = partial(material.remove, file)
            exports.append(
                Job([*loc, "export", project, "--lang", "de", "-o", file], prepare=clear)
            )
            imports.append(Job([*loc, "import", project, file, "--lang", "de"]))
        yield from time_and_memory(f"export, `{extension}`", exports, runs)
        yield from time_and_memory(f"import, `{extension}`", imports, runs)
