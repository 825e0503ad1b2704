"""Rewrites the figures of docs/performance.md, and its chart."""

import re

from .bindings import all_tables
from .chart import Chart
from .comparison import ratings
from .paths import CHART, PAGE
from .results import Conditions, Results
from .sampling import BenchError
from .tables import figures_table, goals_table, suite_table
from .verifying import searches_table


def caption(run: Conditions) -> str:
    repeats = "One run of each job" if run["runs"] == 1 else f"Medians of up to {run['runs']} runs"
    return f"{repeats}, seed {run['seed']}, on {run['machine']}."


def write_report(results: Results) -> None:
    blocks, page = {}, PAGE.read_text()
    if not results:
        raise BenchError("there are no results yet: first do `bench/run` and `bench/run --suite`")
    if comparison := results.get("comparison"):
        sizes = comparison["sizes"]
        blocks["goals"] = goals_table(sizes)
        blocks["figures"] = "\n\n".join([caption(comparison), *map(figures_table, sizes)])
        CHART.write_text("\n".join(Chart(list(ratings(sizes))).elements()))
    if suite := results.get("suite"):
        blocks["suite"] = caption(suite)
        blocks |= {part: suite_table(part, pairs) for part, pairs in suite["parts"].items()}
    if verify := results.get("verify"):
        blocks["verify"] = f"{caption(verify)}\n\n{searches_table(verify['searches'])}"
    if bindings := results.get("bindings"):
        blocks["bindings"] = f"{caption(bindings)}\n\n{all_tables(bindings['sizes'])}"
    for name, block in blocks.items():
        found = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", page, re.DOTALL)
        if not found:
            raise BenchError(f"{PAGE} has no place marked `<!-- {name} -->`")
        page = f"{page[: found.start(1)]}\n{block}\n\n{page[found.end(1) :]}"
    PAGE.write_text(page)
