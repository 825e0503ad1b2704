"""Results as Markdown tables, padded so that they also read in a terminal."""

from collections.abc import Iterable

from .comparison import MEASURES, Rating, Size, goal, ratings, title
from .engines import ENGINES
from .sampling import COMPILE_LIMIT_SECONDS, LIMIT_SECONDS
from .suite import PARTS
from .suite.pair import Pair
from .units import count, spell, times


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    cells = [heading, *rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def verdict(rating: Rating) -> str:
    text = times(rating["ratio"])
    if rating["ratio"] < goal(rating):
        is_loss = rating["ratio"] < 1 and rating["measure"] != "floor"
        text = f"**{text}, {'a loss' if is_loss else 'short'}**"
    return text if rating["measure"] == "floor" else f"{text} ({rating['peer']})"


def goals_table(sizes: list[Size]) -> str:
    rows: dict[str, dict[int, Rating]] = {}
    for rating in ratings(sizes):
        rows.setdefault(title(rating), {})[rating["lines"]] = rating
    lines = [size["lines"] for size in sizes]
    return table(
        ["measure", "goal", *(f"{count(each)} lines" for each in lines)],
        (
            [name, times(goal(next(iter(row.values()))))]
            + [verdict(row[each]) if each in row else "–" for each in lines]
            for name, row in rows.items()
        ),
    )


def figures_table(size: Size) -> str:
    def row(engine: str) -> list[str]:
        figures = size["engines"][engine]
        cells = {
            name: spell(figures[name], measure.unit) if name in figures else "–"
            for name, measure in MEASURES.items()
        }
        if not figures:
            cells["compile"] = f"over {COMPILE_LIMIT_SECONDS} s"
        elif "play" not in figures:
            cells["play"] = f"over {LIMIT_SECONDS} s"
        return [engine, *cells.values()]

    heading = [f"{count(size['lines'])} lines", *(name.replace("_", " ") for name in MEASURES)]
    return table(heading, (row(engine) for engine in ENGINES if engine in size["engines"]))


def suite_table(part: str, pairs: list[Pair]) -> str:
    def row(pair: Pair) -> list[str]:
        ratio, limit = times(pair["ratio"]), pair["limit"]
        if limit is not None and pair["ratio"] > limit:
            ratio = f"**{ratio}, over**"
        figures = [spell(value, pair["unit"]) for value in (pair["first"], pair["second"])]
        return [pair["case"], *figures, ratio, *([times(limit) if limit else ""] * has_limits)]

    has_limits = any(pair["limit"] for pair in pairs)
    return table([part, *PARTS[part].columns, "ratio", *(["limit"] * has_limits)], map(row, pairs))
