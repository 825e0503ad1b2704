"""The plain story, in a form that belongs to no engine.

Play starts in the first conversation. A conversation runs its greeting, then shows its hub: every
choice whose condition holds and which is not a used once-only choice, in order. The picked choice
runs its body (its text is not echoed) and returns to the hub, except for the exit, which goes on
to the conversation named by `next`. The last one leads to the first, so play never ends.
`{name}` in a text is the value of an integer variable.
"""

from typing import Literal, TypedDict


class Condition(TypedDict):
    """`is` compares a flag with a bool; `>=` and `<` compare a counter."""

    var: str
    op: Literal["is", ">=", "<"]
    value: int


class Line(TypedDict):
    kind: Literal["line"]
    speaker: str
    text: str
    condition: Condition | None


class SetFlag(TypedDict):
    kind: Literal["set"]
    var: str
    value: bool


class AddCounter(TypedDict):
    """var = (var + amount) % modulus"""

    kind: Literal["add"]
    var: str
    amount: int
    modulus: int


Statement = Line | SetFlag | AddCounter


class Choice(TypedDict):
    id: str
    text: str
    once: bool
    exit: bool
    condition: Condition | None
    body: list[Statement]


class Conversation(TypedDict):
    id: str
    next: str
    greeting: list[Statement]
    choices: list[Choice]


class Story(TypedDict):
    seed: int
    spoken_lines: int
    flags: dict[str, bool]
    counters: dict[str, int]
    conversations: list[Conversation]


def initial_values(story: Story) -> dict[str, int]:
    return {**story["flags"], **story["counters"]}
