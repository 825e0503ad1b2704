"""The plain story as ink."""

from collections.abc import Iterator

from .model import Statement, Story, initial_values
from .spelling import assigned_value, expression, literal


def ink_block(block: list[Statement]) -> Iterator[str]:
    for statement in block:
        if statement["kind"] != "line":
            yield f"~ {statement['var']} = {assigned_value(statement)}"
            continue
        line = f"{statement['speaker']}: {statement['text']}"
        if statement["condition"] is None:
            yield line
        else:
            yield f"{{ {expression(statement['condition'])}:"
            yield f"    {line}"
            yield "}"


def emit_ink(story: Story) -> Iterator[str]:
    """One knot per conversation, with its hub as a stitch."""
    for name, value in initial_values(story).items():
        yield f"VAR {name} = {literal(value)}"
    yield f"-> {story['conversations'][0]['id']}"
    for conversation in story["conversations"]:
        yield ""
        yield f"=== {conversation['id']} ==="
        yield from ink_block(conversation["greeting"])
        yield "-> hub"
        yield "= hub"
        for choice in conversation["choices"]:
            condition = choice["condition"]
            guard = f"{{{expression(condition)}}} " if condition else ""
            yield f"{'*' if choice['once'] else '+'} {guard}[{choice['text']}]"
            yield from (f"    {row}" for row in ink_block(choice["body"]))
            yield f"    -> {conversation['next'] if choice['exit'] else 'hub'}"
