"""A pick among many barks: from a pool, and as a `pick best` of calls."""

from collections.abc import Iterator

from stories.barks import BarkGenerator

from .. import material
from ..paths import RUNNER
from ..sampling import Job, medians
from .pair import Pair, pair_of

BARKS = 5000
PICKS = 3000
# The pool is to be five times as fast.
LIMIT = 0.2


def picking(seed: int, runs: int) -> Iterator[Pair]:
    for case, has_concepts in (("concept, speaker and facts", True), ("facts alone", False)):
        generator = BarkGenerator(BARKS, PICKS, has_concepts, seed)
        folder = material.generated(f"barks-{int(has_concepts)}-{seed}", generator.write)
        expected, jobs = {"checksum": (folder / "checksum").read_text().strip()}, []
        for project in (folder / "calls", folder / "pool"):
            material.stamp(project)
            built = material.build(project)
            jobs.append(Job([RUNNER, "barks", built, folder / "situations"], expected))
        picked = medians(jobs, runs)
        yield pair_of(f"a pick, by {case}", "pick", picked, LIMIT)
        yield pair_of("the first of those", "first", picked)
