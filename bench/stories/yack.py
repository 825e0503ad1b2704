"""A Yack file with the plain story's size and shape, to time the importer."""

from collections.abc import Iterator

from .model import Condition, Statement, Story
from .spelling import without_braces


def guard(condition: Condition | None) -> str:
    if condition is None:
        return ""
    operator = condition["op"].replace("is", "==")
    return f' [YACK("{condition["var"]}") {operator} {int(condition["value"])}]'


def yack_block(block: list[Statement]) -> Iterator[str]:
    for statement in block:
        if statement["kind"] == "line":
            text = without_braces(statement["text"])
            yield f'{statement["speaker"].lower()}: "{text}"{guard(statement["condition"])}'
        elif statement["kind"] == "set":
            yield f'{{ YACK("{statement["var"]}") = {int(statement["value"])} }}'
        else:
            yield f'{{ YACK("{statement["var"]}") += {statement["amount"]} }}'


def emit_yack(story: Story) -> Iterator[str]:
    yield "=== start ==="
    for conversation in story["conversations"]:
        hub = f"{conversation['id']}_hub"
        yield f"=== {conversation['id']} ==="
        yield from yack_block(conversation["greeting"])
        yield f"=== {hub} ==="
        for slot, choice in enumerate(conversation["choices"], 1):
            conditions = guard(choice["condition"]) + " [once]" * choice["once"]
            yield f'{slot} "{choice["text"]}" -> {choice["id"]}{conditions}'
        for choice in conversation["choices"]:
            yield f"=== {choice['id']} ==="
            yield from yack_block(choice["body"])
            yield f"-> {conversation['next'] if choice['exit'] else hub}"
