"""Measure Chinwag beside other dialogue engines. docs/performance.md has the method."""

import argparse
import json
import subprocess
import sys

from . import bindings, comparison, install, results, tables, verifying
from .engines import ENGINES, with_their_compilers
from .report import write_report
from .sampling import RUNS, BenchError, progress
from .suite import PARTS

LINES = [1000, 10_000, 100_000]


def positive(typed: str) -> int:
    if int(typed) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(typed)


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add, mode = options.add_argument, options.add_mutually_exclusive_group().add_argument
    add("--seed", type=int, default=1, metavar="N", help="which story to generate")
    add("--lines", type=positive, nargs="+", default=LINES, metavar="N", help="its sizes")
    add(
        "--runs",
        type=positive,
        default=RUNS,
        metavar="N",
        help="the most runs of each job but loading",
    )
    add("--json", action="store_true", help="print one object a line")
    mode(
        "--only",
        nargs="+",
        choices=ENGINES,
        metavar="ENGINE",
        help=f"measure these, and take the rest from the last complete run: {', '.join(ENGINES)}",
    )
    mode(
        "--suite",
        nargs="*",
        choices=PARTS,
        metavar="PART",
        help=f"measure Chinwag alone, in all parts or some: {', '.join(PARTS)}",
    )
    mode("--verify", action="store_true", help="measure `chinwag verify` beside random play")
    mode("--bindings", action="store_true", help="measure C, C# and JavaScript beside Rust")
    mode("--report", action="store_true", help="put the last complete runs in docs/performance.md")
    return options


def compare(args: argparse.Namespace) -> None:
    engines = with_their_compilers(args.only or list(ENGINES))
    progress("building and installing")
    for step in dict.fromkeys([install.build_runner, *(engine.install for engine in engines)]):
        step()
    sizes = [comparison.measure(engines, lines, args.seed, args.runs) for lines in args.lines]

    earlier = results.last().get("comparison")
    if args.only and earlier and earlier["seed"] == args.seed:
        progress("The other engines' figures are from the last complete run.")
        known = {size["lines"]: size["engines"] for size in earlier["sizes"]}
        for size in sizes:
            size["engines"] = known.get(size["lines"], {}) | size["engines"]
    elif not args.only and args.lines == LINES:
        run = results.conditions(args.seed, args.runs, ["rustc", "g++", "node"])
        results.keep({"comparison": {**run, "sizes": sizes}})

    ratings = list(comparison.ratings(sizes))
    if args.json:
        for rating in ratings:
            print(json.dumps(rating))
    else:
        goals = [tables.goals_table(sizes)] if ratings else []
        print(*map(tables.figures_table, sizes), *goals, sep="\n\n")


def suite(args: argparse.Namespace) -> None:
    names, parts = args.suite or list(PARTS), {}
    progress("building")
    if any(PARTS[name].needs_runner for name in names):
        install.build_runner()
    if any(PARTS[name].needs_command for name in names):
        install.build_command()
    for name in names:
        parts[name] = list(PARTS[name].measure(args.seed, args.runs))
        if args.json:
            print(
                *(json.dumps({"part": name, **pair}) for pair in parts[name]), sep="\n", flush=True
            )
        else:
            print(tables.suite_table(name, parts[name]), end="\n\n", flush=True)
    if not args.suite:
        run = results.conditions(args.seed, args.runs, ["rustc"])
        results.keep({"suite": {**run, "parts": parts}})


def verify(args: argparse.Namespace) -> None:
    progress("building")
    install.build_runner()
    searches = list(verifying.measure(args.seed))
    results.keep({"verify": {**results.conditions(args.seed, 1, ["rustc"]), "searches": searches}})
    if args.json:
        print(*map(json.dumps, searches), sep="\n")
    else:
        print(verifying.searches_table(searches))


def through_bindings(args: argparse.Namespace) -> None:
    progress("building and installing")
    for step in dict.fromkeys(host.install for host in bindings.HOSTS.values()):
        step()
    sizes = [bindings.measure(lines, args.seed, args.runs) for lines in args.lines]
    if args.lines == LINES:
        run = results.conditions(args.seed, args.runs, ["rustc", "gcc", "dotnet", "mono", "node"])
        results.keep({"bindings": {**run, "sizes": sizes}})
    print("\n".join(map(json.dumps, sizes)) if args.json else bindings.all_tables(sizes))


def main() -> None:
    args = parser().parse_args()
    try:
        if args.report:
            write_report(results.last())
        elif args.verify:
            verify(args)
        elif args.bindings:
            through_bindings(args)
        elif args.suite is None:
            compare(args)
        else:
            suite(args)
    except (BenchError, subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"bench/run: {error}")
