"""Generates the plain story. It depends only on its size and seed."""

from collections.abc import Sequence
from typing import TypeVar

from .model import AddCounter, Choice, Condition, Conversation, Line, SetFlag, Statement, Story

T = TypeVar("T")
MASK64 = (1 << 64) - 1
COUNTER_MODULUS = 100
LINES_PER_FLAG = 80
LINES_PER_COUNTER = 320

NAMES = """Aldric Brenna Corvin Dagny Edric Fenna Garrick Hilde Ivor Jorun Kestrel
    Liora Marek Nessa Osric Petra Quill Rowan Sable Tamsin Ulric Vesna Wren""".split()
WORDS = """the the the a a of of to to and and in on for with from you you your we
    they my our is was were have had will never always not but before after
    north road bridge river tower gate market harbour forest mine temple inn
    king captain smith merchant stranger brother sister thief guard wolves
    sword letter coin map lantern ring bread winter storm night morning debt
    promise rumour secret trouble old cold broken quiet honest strange lost
    heard saw found took sold burned carried remember believe follow return
    yesterday beneath somewhere nothing everyone perhaps dangerous""".split()


class Rng:
    """SplitMix64, so that output does not depend on the Python version."""

    def __init__(self, seed: int) -> None:
        self.state = seed & MASK64

    def between(self, low: int, high: int) -> int:
        """Return an integer from low to high, both included."""
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & MASK64
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK64
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK64
        return low + (z ^ (z >> 31)) % (high - low + 1)

    def chance(self, percent: int) -> bool:
        return self.between(1, 100) <= percent

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]


class Generator:
    """Builds whole conversations until the story has enough spoken lines."""

    def __init__(self, lines: int, seed: int, variables: int | None = None) -> None:
        self.target = lines
        self.seed = seed
        self.rng = Rng(seed)
        flags, counters = max(8, lines // LINES_PER_FLAG), max(4, lines // LINES_PER_COUNTER)
        if variables is not None:
            counters = variables * counters // (flags + counters)
            flags = variables - counters
        self.flags = [f"flag_{i}" for i in range(flags)]
        self.counters = [f"count_{i}" for i in range(counters)]
        self.texts: set[str] = set()
        self.spoken = 0

    def text(self, length: int, interpolate: bool = False) -> str:
        """Return a sentence of `length` words that the story has not used."""
        while True:
            words = [self.rng.pick(WORDS) for _ in range(length)]
            if length > 8:
                words[self.rng.between(2, length - 4)] += ","
            if interpolate:
                words[-2] = "{" + self.rng.pick(self.counters) + "}"
            text = " ".join(words).capitalize() + self.rng.pick("....?!")
            if text not in self.texts:
                self.texts.add(text)
                return text

    def condition(self) -> Condition:
        rng = self.rng
        if rng.chance(60):
            return Condition(var=rng.pick(self.flags), op="is", value=rng.chance(50))
        return Condition(
            var=rng.pick(self.counters),
            op=">=" if rng.chance(50) else "<",
            value=rng.between(20, 80),
        )

    def line(self, speaker: str, conditional: bool = False) -> Line:
        rng = self.rng
        self.spoken += 1
        length = rng.between(15, 32) if rng.chance(20) else rng.between(3, 14)
        return Line(
            kind="line",
            speaker=speaker,
            text=self.text(length, interpolate=rng.chance(12)),
            condition=self.condition() if conditional else None,
        )

    def assignment(self) -> Statement:
        rng = self.rng
        if rng.chance(50):
            return SetFlag(kind="set", var=rng.pick(self.flags), value=rng.chance(50))
        return AddCounter(
            kind="add",
            var=rng.pick(self.counters),
            amount=rng.between(1, 20),
            modulus=COUNTER_MODULUS,
        )

    def topic(self, choice_id: str, npc: str) -> Choice:
        rng = self.rng
        body: list[Statement] = []
        for index in range(rng.between(2, 8)):
            speaker = "Player" if rng.chance(30) else npc
            body.append(self.line(speaker, conditional=index > 0 and rng.chance(15)))
            if rng.chance(12):
                body.append(self.assignment())
        return Choice(
            id=choice_id,
            text=self.text(rng.between(3, 8)),
            once=rng.chance(40),
            exit=False,
            condition=self.condition() if rng.chance(30) else None,
            body=body,
        )

    def conversation(self, index: int) -> Conversation:
        rng = self.rng
        name, npc = f"conv_{index}", rng.pick(NAMES)
        greeting: list[Statement] = [self.line(npc) for _ in range(rng.between(1, 2))]
        choices = [self.topic(f"{name}_t{i}", npc) for i in range(rng.between(2, 5))]
        choices.append(
            Choice(
                id=f"{name}_exit",
                text=self.text(rng.between(3, 5)),
                once=False,
                exit=True,
                condition=None,
                body=[self.line(npc)],
            )
        )
        return Conversation(id=name, next=f"conv_{index + 1}", greeting=greeting, choices=choices)

    def story(self) -> Story:
        flags = {name: self.rng.chance(50) for name in self.flags}
        counters = {name: self.rng.between(0, COUNTER_MODULUS - 1) for name in self.counters}
        conversations = [self.conversation(0)]
        while self.spoken < self.target:
            conversations.append(self.conversation(len(conversations)))
        conversations[-1]["next"] = conversations[0]["id"]
        return Story(
            seed=self.seed,
            spoken_lines=self.spoken,
            flags=flags,
            counters=counters,
            conversations=conversations,
        )
