"""The reference interpreter. An engine has played the same game if it has the same checksum.

A step is one line delivered, or one menu delivered and answered.

The choice policy has a state that starts at 1. For each menu of `count` choices:
    state = (state * 1664525 + 1013904223) mod 2**32
    index = (state >> 16) mod count

The checksum is 32-bit FNV-1a over these bytes:
    line: speaker, 0x1F, text, 0x0A
    menu: (text, 0x1E) for each choice, then the index as one byte
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .model import Condition, Statement, Story, initial_values

MASK32 = (1 << 32) - 1


class Spoken(NamedTuple):
    speaker: str
    text: str

    def encode(self) -> bytes:
        return f"{self.speaker}\x1f{self.text}\n".encode()


class Menu(NamedTuple):
    options: list[str]
    picked: int

    def encode(self) -> bytes:
        options = "".join(f"{option}\x1e" for option in self.options)
        return options.encode() + bytes([self.picked])


def play(story: Story) -> Iterator[Spoken | Menu]:
    """Yield the endless sequence of steps that the choice policy produces."""
    variables = initial_values(story)
    by_id = {item["id"]: item for item in story["conversations"]}
    used: set[str] = set()
    state = 1

    def holds(condition: Condition | None) -> bool:
        if condition is None:
            return True
        left, right = variables[condition["var"]], condition["value"]
        results = {"is": left == right, ">=": left >= right, "<": left < right}
        return results[condition["op"]]

    def run(block: list[Statement]) -> Iterator[Spoken]:
        for item in block:
            if item["kind"] == "set":
                variables[item["var"]] = item["value"]
            elif item["kind"] == "add":
                total = variables[item["var"]] + item["amount"]
                variables[item["var"]] = total % item["modulus"]
            elif holds(item["condition"]):
                yield Spoken(item["speaker"], item["text"].format_map(variables))

    conversation = story["conversations"][0]
    while True:
        yield from run(conversation["greeting"])
        while True:
            available = [
                choice
                for choice in conversation["choices"]
                if choice["id"] not in used and holds(choice["condition"])
            ]
            state = (state * 1664525 + 1013904223) & MASK32
            index = (state >> 16) % len(available)
            yield Menu([choice["text"] for choice in available], index)
            picked = available[index]
            if picked["once"]:
                used.add(picked["id"])
            yield from run(picked["body"])
            if picked["exit"]:
                break
        conversation = by_id[conversation["next"]]


def checksums(story: Story, stretches: list[int]) -> list[str]:
    """Play each stretch of steps in turn, and give the checksum so far after each."""
    return checksums_of(play(story), stretches)


def checksums_of(steps: Iterator[Spoken | Menu], stretches: list[int]) -> list[str]:
    checksum, found = 0x811C9DC5, []
    for stretch in stretches:
        for step in islice(steps, stretch):
            for byte in step.encode():
                checksum = ((checksum ^ byte) * 0x01000193) & MASK32
        found.append(f"{checksum:08x}")
    return found
