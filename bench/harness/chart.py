"""The ratios against the best peer, as an SVG chart of bars on a logarithmic axis."""

import math
from collections.abc import Iterator
from itertools import groupby

from .comparison import Rating, goal, title
from .units import count, times

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 760, 215, 25, 92, 44
BAR, GAP = 13, 12
# Room beyond the longest bar for its label, in powers of ten.
LABEL_ROOM = 0.3
MET, SHORT, LOSS, INK, FAINT = "#2a6fb0", "#e3a52b", "#c2352b", "#222", "#666"
LEGEND = {MET: "goal met", SHORT: "ahead, short of the goal", LOSS: "behind"}


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


class Chart:
    def __init__(self, ratings: list[Rating]) -> None:
        self.ratings = [rating for rating in ratings if rating["measure"] != "floor"]
        self.groups = [(name, list(group)) for name, group in groupby(self.ratings, title)]
        powers = [math.log10(it) for each in self.ratings for it in (each["ratio"], goal(each))]
        self.low, self.high = min(0, *powers) - LABEL_ROOM, max(powers) + LABEL_ROOM
        self.bottom = TOP + len(self.ratings) * BAR + len(self.groups) * GAP

    def x(self, ratio: float) -> float:
        return LEFT + (math.log10(ratio) - self.low) / (self.high - self.low) * (
            WIDTH - LEFT - RIGHT
        )

    def heading(self) -> Iterator[str]:
        yield text(
            16, 28, "Chinwag against the best peer", style='font-size="17" font-weight="bold"'
        )
        yield text(16, 47, "For each measure and number of lines", style=f'fill="{FAINT}"')
        x = 16.0
        for colour, meaning in LEGEND.items():
            yield box(x, 61, 12, 11, colour)
            yield text(x + 17, 71, meaning)
            x += 42 + 6.2 * len(meaning)
        yield box(x, 59, 2, 15, INK)
        yield text(x + 8, 71, "goal")

    def axis(self) -> Iterator[str]:
        for power in range(math.floor(self.low), math.ceil(self.high)):
            for tick in (10.0**power, 3 * 10.0**power):
                if self.low <= math.log10(tick) <= self.high:
                    yield box(self.x(tick), TOP - 6, 1, self.bottom - TOP, "#ddd")
                    yield text(self.x(tick), self.bottom + 9, times(tick), "middle")
        caption = "times better than the best peer (logarithmic)"
        yield text((LEFT + WIDTH) / 2, self.bottom + 30, caption, "middle", f'fill="{FAINT}"')

    def bar(self, rating: Rating, y: float) -> Iterator[str]:
        ratio, even = rating["ratio"], self.x(1)
        colour = MET if ratio >= goal(rating) else SHORT if ratio >= 1 else LOSS
        end, small = self.x(ratio), 'font-size="10"'
        yield box(min(even, end), y, abs(end - even), BAR - 2, colour)
        yield text(LEFT - 8, y + 9, count(rating["lines"]), "end", f'{small} fill="{FAINT}"')
        mark = self.x(goal(rating))
        if ratio < 1:
            yield text(end - 4, y + 9, times(ratio), "end", small)
        else:
            yield text((mark if 0 < mark - end < 40 else end) + 5, y + 9, times(ratio), style=small)

    def elements(self) -> Iterator[str]:
        height = self.bottom + BOTTOM
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
        )
        yield box(0, 0, WIDTH, height, "white")
        yield from self.heading()
        yield from self.axis()
        y = TOP
        for name, group in self.groups:
            yield text(16, y + len(group) * BAR / 2 + 3, name)
            for index, rating in enumerate(group):
                yield from self.bar(rating, y + index * BAR)
            yield box(self.x(goal(group[0])) - 1, y - 2, 2, len(group) * BAR + 2, INK)
            y += len(group) * BAR + GAP
        yield "</svg>\n"
