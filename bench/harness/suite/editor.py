"""The part of the suite that opens the editor, and types in it and through the language server."""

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

from stories.files import write_project
from stories.wag import emit_wag

from .. import install, material
from ..paths import BENCH, COMMAND
from ..sampling import BenchError, Job, medians
from ..units import count
from .commands import layouts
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
SMALL_MODULE = 50
# How many times as long as in the small module an edit may take.
LARGE_MODULES = {5000: 2, 100_000: 10}
GRAPH_EDITS = {"reword": "rewording", "add": "adding a line"}
ROUNDS_PER_RUN = 3
BROWSER_SECONDS = 1200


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


def in_chromium(driver: str, *arguments: Path | int) -> Job:
    if not (chromium := shutil.which("chromium")):
        raise BenchError("chromium is not on PATH")
    program = BENCH / f"editor/dist/{driver}.js"
    return Job(["node", program, chromium, COMMAND, *arguments], limit=BROWSER_SECONDS)


def stamped_copy(unstamped: Path) -> Path:
    project = unstamped.with_suffix(".stamped")
    material.remove(project)
    shutil.copytree(unstamped, project)
    Job([COMMAND, "fmt", project]).finish()
    return project


def one_module(lines: int, seed: int) -> Path:
    def write(folder: Path) -> None:
        write_project(folder / "one", emit_wag(material.plain_story(lines, seed)))

    return stamped_copy(material.generated(f"module-{lines}-{seed}", write) / "one") / "story.wag"


def key_to_screen(seed: int, runs: int) -> Iterator[Pair]:
    scripts = [one_module(lines, seed) for lines in (SMALL_MODULE, *LARGE_MODULES)]
    small, *large = json.loads(in_chromium("keys", runs * ROUNDS_PER_RUN, *scripts).finish())
    for edit, name in GRAPH_EDITS.items():
        for (lines, limit), times in zip(LARGE_MODULES.items(), large, strict=True):
            case = f"key to screen, {name}, {count(lines)} lines"
            yield pair(case, "time", median(small[edit]), median(times[edit]), limit)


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
    install.browser_drivers()
    project = stamped_copy(layouts(100_000, seed) / "many")
    served = median(first_graph(project) for _ in range(runs))
    yield pair("opening, to the first graph", "time", OPENING_SECONDS, served, 1)
    drawn = medians([in_chromium("open", project)], runs)[0]["time"]
    yield pair("opening, to a node on screen", "time", OPENING_SECONDS, drawn, 1)
    check = median(checking(project) for _ in range(runs))
    for case, taken in typing(project):
        yield pair(f"diagnostics after {case}", "time", check, taken, SHARE_OF_CHECK)
    yield from key_to_screen(seed, runs)
