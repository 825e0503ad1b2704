"""The engines, and how each is installed and run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import install
from .paths import FLOOR, INSTALLED, PEERS, RUNNER

ALL_JOBS = ("load", "play", "playthrough")
ALL_JOBS_AND_MAPPED = (*ALL_JOBS, "load_mapped")


@dataclass(frozen=True)
class Engine:
    name: str
    program: tuple[str | Path, ...]
    install: Callable[[], None]
    # A file of the story, or the name of the engine whose built file this one compiles further.
    source: str
    jobs: tuple[str, ...] = ALL_JOBS
    saves: bool = True

    def built(self, folder: Path) -> Path:
        return folder / f"{self.name}.built"


ENGINES = {
    engine.name: engine
    for engine in [
        Engine("chinwag", (RUNNER,), install.build_runner, "wag", ALL_JOBS_AND_MAPPED),
        Engine(
            "bladeink",
            (INSTALLED / "bladeink",),
            partial(install.rust_peer, "bladeink", "bladeink-runner"),
            "story.ink",
        ),
        Engine(
            "bladeink-image",
            (INSTALLED / "bladeink-image",),
            partial(install.rust_peer, "bladeink-image", "bladeink-runner", "image"),
            "bladeink",
            ALL_JOBS_AND_MAPPED,
        ),
        Engine(
            "inkjs", ("node", "--expose-gc", PEERS / "inkjs/main.mjs"), install.inkjs, "story.ink"
        ),
        Engine("inkcpp", (INSTALLED / "inkcpp",), install.inkcpp, "inkjs", ALL_JOBS_AND_MAPPED),
        Engine(
            "yarnspinner",
            (INSTALLED / "yarnspinner",),
            partial(install.rust_peer, "yarnspinner", "yarnspinner-runner"),
            "yarn",
            saves=False,
        ),
        Engine("floor", (FLOOR,), install.build_runner, "story.json", ("play",), saves=False),
    ]
}
PEER_NAMES = [name for name in ENGINES if name not in ("chinwag", "floor")]


def with_their_compilers(names: list[str]) -> list[Engine]:
    """The named engines and those that compile for them, each after the one that it needs."""
    needed = {*names, *(ENGINES[name].source for name in names)}
    return [engine for name, engine in ENGINES.items() if name in needed]
