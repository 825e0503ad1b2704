"""Figures as a person reads them, to three digits."""

from typing import Literal

Unit = Literal["time", "size", "rate"]

SCALES: dict[Unit, list[tuple[float, str]]] = {
    "time": [(1, " s"), (1e-3, " ms"), (1e-6, " µs"), (1e-9, " ns")],
    "size": [(1e9, " GB"), (1e6, " MB"), (1e3, " kB"), (1, " B")],
    "rate": [(1e6, "M/s"), (1e3, "k/s"), (1, "/s")],
}


def rounded(value: float) -> float:
    return float(f"{value:.3g}")


def spell(value: float, unit: Unit) -> str:
    scales = SCALES[unit]
    scale, suffix = next((it for it in scales if rounded(value) >= it[0]), scales[-1])
    return f"{rounded(value / scale):g}{suffix}"


def times(ratio: float) -> str:
    return f"{rounded(ratio):g}×"


def count(lines: int) -> str:
    return f"{lines // 1000}k" if lines % 1000 == 0 else str(lines)
