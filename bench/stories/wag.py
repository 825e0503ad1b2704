"""The plain story as Chinwag scripts, not yet stamped."""

from collections.abc import Iterator

from .model import Condition, Conversation, Statement, Story, initial_values
from .spelling import assigned_value, expression, literal


def guard(condition: Condition | None) -> str:
    return f" [if {expression(condition)}]" if condition else ""


def wag_block(block: list[Statement]) -> Iterator[str]:
    for statement in block:
        if statement["kind"] == "line":
            yield f"{statement['speaker']}: {statement['text']}{guard(statement['condition'])}"
        else:
            yield f"set {statement['var']} = {assigned_value(statement)}"


def wag_conversation(conversation: Conversation, onward: str) -> Iterator[str]:
    """One section for the greeting, and one for the hub."""
    hub = f"{conversation['id']}_hub"
    yield from ("", f"== {conversation['id']}")
    yield from wag_block(conversation["greeting"])
    yield from (f"-> {hub}", "", f"== {hub}")
    for choice in conversation["choices"]:
        yield f"* {choice['text']}{guard(choice['condition'])}{' [once]' * choice['once']}"
        yield from (f"    {row}" for row in wag_block(choice["body"]))
        if choice["exit"]:
            yield f"    -> {onward}"
    yield f"-> {hub}"


def emit_wag(story: Story, files: int = 1) -> dict[str, list[str]]:
    """The rows of each module. `story` has the globals and the first conversations."""
    conversations = story["conversations"]
    parts = ["story", *(f"part_{index}" for index in range(1, files))]
    home = {
        conversation["id"]: parts[index * files // len(conversations)]
        for index, conversation in enumerate(conversations)
    }
    declared = [
        f"global {name} = {literal(value)}" for name, value in initial_values(story).items()
    ]
    modules = {"story": declared}
    for conversation in conversations:
        module, onward = home[conversation["id"]], conversation["next"]
        target = onward if home[onward] == module else f"{home[onward]}.{onward}"
        modules.setdefault(module, []).extend(wag_conversation(conversation, target))
    return modules
