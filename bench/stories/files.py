"""Writes generated stories to disk."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from .ink import emit_ink
from .model import Story
from .wag import emit_wag
from .yarn import yarn_files


def write_rows(path: Path, rows: Iterable[str], encoding: str = "utf-8") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(f"{row}\n" for row in rows).encode(encoding))


def write_project(folder: Path, modules: Mapping[str, Iterable[str]]) -> None:
    for name, rows in modules.items():
        write_rows(folder / f"{name}.wag", rows)


def write_plain(folder: Path, story: Story) -> None:
    """The story in every language: story.ink, story.json, and the folders yarn/ and wag/."""
    write_rows(folder / "story.ink", emit_ink(story))
    for index, rows in enumerate(yarn_files(story)):
        write_rows(folder / f"yarn/{index}.yarn", rows)
    write_rows(folder / "story.json", [json.dumps(story, separators=(",", ":"))])
    write_project(folder / "wag", emit_wag(story))
