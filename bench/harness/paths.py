"""Where things are."""

import os
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent
PEERS = BENCH / "peers"
INSTALLED = BENCH / "installed"
WORK = BENCH / "work"
RESULTS = WORK / "results.json"
PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/performance.svg"

RUNNER = BENCH / "target/release/chinwag-runner"
FLOOR = BENCH / "target/release/floor"
USAGE = BENCH / "target/release/usage"
SEARCHER = BENCH / "target/release/searcher"
# CHINWAG names a command that is already built.
GIVEN_COMMAND = os.environ.get("CHINWAG")
COMMAND = Path(GIVEN_COMMAND).resolve() if GIVEN_COMMAND else ROOT / "target/release/chinwag"

NATIVE = ROOT / "target/release"
C_DRIVER = INSTALLED / "chinwag-c"
CSHARP_DRIVER = ROOT / "bindings/csharp/artifacts/bin/Bench/release/Bench.dll"
