"""The part of the suite that opens the editor, and types through the language server."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any

from ..paths import BENCH, COMMAND, ROOT
from ..sampling import BenchError, Job, medians
from .commands import command_jobs, layouts
from .pair import Pair, pair

OPENING_SECONDS = 1
SHARE_OF_CHECK = 0.1
EDITS = 40
# What is typed at the end of a line's words and then taken back, and whether it is an error.
TYPED = {
    "rewording a line": (" again", False),
    "adding a line": ("\nVesna: Again.", False),
    "making and mending an error": (" {nothing}", True),
}


def first_graph(project: Path) -> float:
    start = time.monotonic()
    command: list[str | Path] = [COMMAND, "edit", project, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if not (address := re.search(r"http://(\S+)/#token=(\S+)", server.stdout.readline())):
                raise BenchError("`chinwag edit` printed no address")
            connection = HTTPConnection(address[1])

            def call(name: str, body: object) -> Any:
                headers = {"authorization": f"Bearer {address[2]}"}
                connection.request("POST", f"/api/{name}", json.dumps(body), headers)
                return json.load(connection.getresponse())

            view = {"module": call("project", {})["start"], "path": []}
            if not call("graph", {"view": view})["graph"]["nodes"]:
                raise BenchError("the first graph is empty")
            return time.monotonic() - start
        finally:
            server.kill()


def first_node(project: Path, runs: int) -> float:
    if not (chromium := shutil.which("chromium")):
        raise BenchError("chromium is not on PATH")
    page = ROOT / "editor/web"
    if not (page / "node_modules/playwright-core").is_dir():
        subprocess.run(["npm", "ci", "--loglevel=error"], cwd=page, check=True)
    job = Job(["node", BENCH / "editor/open.mjs", chromium, COMMAND, project])
    return medians([job], runs)[0]["time"]


def checking(project: Path) -> float:
    start = time.monotonic()
    Job([COMMAND, "check", project]).finish()
    return time.monotonic() - start


class Client:
    def __init__(self, server: "subprocess.Popen[bytes]", script: Path) -> None:
        assert server.stdin and server.stdout
        self.input, self.output = server.stdin, server.stdout
        self.document = {"uri": script.as_uri(), "version": 0}
        self.version = 0

    def send(self, method: str, params: object, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def has_error(self) -> bool:
        """Wait for the diagnostics of the latest version."""
        while header := self.output.readline():
            self.output.readline()
            params = json.loads(self.output.read(int(header.split()[1]))).get("params", {})
            if params.get("version") == self.version:
                return any(found["severity"] == 1 for found in params["diagnostics"])
        raise BenchError("`chinwag lsp` stopped")

    def change(self, start: tuple[int, int], end: tuple[int, int], text: str) -> bool:
        self.version += 1
        ends = [{"line": line, "character": character} for line, character in (start, end)]
        change = {"range": dict(zip(("start", "end"), ends, strict=True)), "text": text}
        document = self.document | {"version": self.version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        return self.has_error()


def typing(project: Path) -> Iterator[tuple[str, float]]:
    script = project / "part_250.wag"
    text = script.read_text()
    rows = enumerate(text.splitlines())
    line, row = next((line, row) for line, row in rows if re.match(r"\w+: [^{[]+ \[@", row))
    at = (line, row.index(" [@"))
    with subprocess.Popen(
        [COMMAND, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        try:
            client = Client(server, script)
            client.send("initialize", {"rootUri": project.as_uri(), "capabilities": {}}, id=1)
            client.send("textDocument/didOpen", {"textDocument": client.document | {"text": text}})
            client.has_error()
            for case, (typed, is_error) in TYPED.items():
                last = typed.split("\n")[-1]
                end = (line, at[1] + len(typed)) if last == typed else (line + 1, len(last))
                times = []
                for old_end, new in [(at, typed), (end, "")] * (EDITS // 2):
                    start = time.monotonic()
                    if client.change(at, old_end, new) != (is_error and new == typed):
                        raise BenchError(f"{case}: the diagnostics are wrong")
                    times.append(time.monotonic() - start)
                yield case, median(times)
        finally:
            server.kill()


def editor(seed: int, runs: int) -> Iterator[Pair]:
    unstamped = layouts(100_000, seed) / "many"
    command_jobs(unstamped)["fmt"].finish()
    project = unstamped.with_suffix(".stamped")
    served = median(first_graph(project) for _ in range(runs))
    yield pair("opening, to the first graph", "time", OPENING_SECONDS, served, 1)
    yield pair(
        "opening, to a node on screen", "time", OPENING_SECONDS, first_node(project, runs), 1
    )
    check = median(checking(project) for _ in range(runs))
    for case, taken in typing(project):
        yield pair(f"diagnostics after {case}", "time", check, taken, SHARE_OF_CHECK)
