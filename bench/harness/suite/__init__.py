"""What is measured of Chinwag alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import barks, commands, editor, runtime, translation
from .pair import Pair


class Part(NamedTuple):
    measure: Callable[[int, int], Iterator[Pair]]
    # The headings of a pair's two figures.
    columns: tuple[str, str]
    needs_command: bool = False
    needs_runner: bool = True


PARTS = {
    "steadiness": Part(runtime.steadiness, ("first", "second")),
    "rich": Part(runtime.rich, ("plain", "rich")),
    "modules": Part(runtime.modules, ("copies", "uses")),
    "barks": Part(barks.picking, ("`pick best` of calls", "pool")),
    "edit": Part(runtime.edit, ("full build", "edit")),
    "editor": Part(editor.editor, ("yardstick", "editor"), needs_command=True, needs_runner=False),
    "scale": Part(commands.scale, ("100k lines", "a million"), needs_command=True),
    "import": Part(commands.importing, ("10k lines", "100k lines"), needs_command=True),
    "translation": Part(translation.playing, ("source", "translation"), needs_command=True),
    "loc": Part(translation.exchanging, ("10k lines", "100k lines"), needs_command=True),
    "protocol": Part(commands.protocol, ("Rust API", "`play --json`"), needs_command=True),
}
