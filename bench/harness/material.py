"""Generated stories on disk, which are kept until their generator changes."""

import hashlib
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from stories.files import write_plain, write_rows
from stories.model import Story
from stories.plain import Generator
from stories.reference import checksums

from .paths import BENCH, RUNNER, WORK
from .sampling import RESUMED_STEPS, STEPS, Job


@cache
def plain_story(lines: int, seed: int, variables: int | None = None) -> Story:
    return Generator(lines, seed, variables).story()


def generated(name: str, write: Callable[[Path], None]) -> Path:
    generator = b"".join(path.read_bytes() for path in sorted(BENCH.glob("stories/*.py")))
    version, folder = hashlib.sha256(generator).hexdigest(), WORK / name
    mark = folder / "generator"
    if not mark.exists() or mark.read_text() != version:
        remove(folder)
        write(folder)
        mark.write_text(version)
    return folder


def plain(lines: int, seed: int, variables: int | None = None) -> Path:
    """The folder of a plain story in every language."""

    def write(folder: Path) -> None:
        story = plain_story(lines, seed, variables)
        write_plain(folder, story)
        write_rows(folder / "checksums", checksums(story, [STEPS, RESUMED_STEPS]))

    folder = generated(f"plain-{lines}-{seed}" + (f"-{variables}" if variables else ""), write)
    stamp(folder / "wag")
    return folder


def reference_checksums(folder: Path, saves: bool = True) -> dict[str, str]:
    played, resumed = (folder / "checksums").read_text().split()
    return {"checksum": played, "resumed": resumed} if saves else {"checksum": played}


def stamp(project: Path) -> None:
    Job([RUNNER, "stamp", project]).finish()


def build(project: Path) -> Path:
    built = project.with_suffix(".wagc")
    Job([RUNNER, "read", "compile", project, built]).finish()
    return built


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
