"""The plain story as Yarn."""

from collections.abc import Iterator
from math import isqrt

from .model import Statement, Story, initial_values
from .spelling import assigned_value, expression, literal


def yarn_node(title: str, block: list[Statement], jump: str) -> Iterator[str]:
    yield from (f"title: {title}", "---")
    for statement in block:
        if statement["kind"] != "line":
            yield f"<<set ${statement['var']} = {assigned_value(statement, '$')}>>"
            continue
        line = f"{statement['speaker']}: {statement['text'].replace('{', '{$')}"
        if statement["condition"] is None:
            yield line
        else:
            yield f"<<if {expression(statement['condition'], '$')}>>"
            yield f"    {line}"
            yield "<<endif>>"
    yield from (f"<<jump {jump}>>", "===")


def emit_yarn(story: Story) -> Iterator[str]:
    """One node per greeting, hub and branch; once-only is `not visited(...)`."""
    yield from ("title: Start", "---")
    for name, value in initial_values(story).items():
        yield f"<<declare ${name} = {literal(value)}>>"
    yield from (f"<<jump {story['conversations'][0]['id']}>>", "===")
    for conversation in story["conversations"]:
        hub = f"{conversation['id']}_hub"
        yield from yarn_node(conversation["id"], conversation["greeting"], hub)
        yield from (f"title: {hub}", "---")
        for choice in conversation["choices"]:
            tests = [f'not visited("{choice["id"]}")'] if choice["once"] else []
            if choice["condition"]:
                tests.append(expression(choice["condition"], "$"))
            guard = f" <<if {' and '.join(tests)}>>" if tests else ""
            yield f"-> {choice['text']}{guard}"
            yield f"    <<jump {choice['id']}>>"
        yield "==="
        for choice in conversation["choices"]:
            jump = conversation["next"] if choice["exit"] else hub
            yield from yarn_node(choice["id"], choice["body"], jump)


def yarn_files(story: Story) -> list[list[str]]:
    """yarnspinner's compiler is quadratic both in a file's size and in the number of files.

    This many files is near its best, and far better than one.
    """
    files: list[list[str]] = [[] for _ in range(1 + isqrt(story["spoken_lines"]) // 8)]
    nodes = 0
    for row in emit_yarn(story):
        files[nodes % len(files)].append(row)
        nodes += row == "==="
    return files
