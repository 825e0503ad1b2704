"""Every result of the suite compares two figures."""

from collections.abc import Sequence
from typing import TypedDict

from ..sampling import LIMIT_SECONDS, BenchError, Figures
from ..units import Unit


class Pair(TypedDict):
    """`ratio` is the second figure over the first, and the goal is to keep it within `limit`."""

    case: str
    unit: Unit
    first: float
    second: float
    ratio: float
    limit: float | None


def pair(case: str, unit: Unit, first: float, second: float, limit: float | None = None) -> Pair:
    return Pair(case=case, unit=unit, first=first, second=second, ratio=second / first, limit=limit)


def pair_of(case: str, measure: str, both: Sequence[Figures], limit: float | None = None) -> Pair:
    """One measure of two jobs. A rate becomes the time of a step, so that less is always better."""
    if not all(both):
        raise BenchError(f"{case}: cut off after {LIMIT_SECONDS} s")
    first, second = (figures[measure] for figures in both)
    if measure == "play":
        return pair(case, "time", 1 / first, 1 / second, limit)
    is_size = measure in ("memory", "playthrough", "save_size")
    return pair(case, "size" if is_size else "time", first, second, limit)
