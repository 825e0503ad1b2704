"""Generates a story of locks and keys, in which each room lies behind all the earlier ones."""

from collections.abc import Iterator

from .plain import Generator

QUESTIONS = 3
ANSWERS = 4
RUMOURS = 3


class LockGenerator:
    """A keeper gives his key for three right answers, and otherwise throws the player out."""

    def __init__(self, rooms: int, seed: int) -> None:
        self.rooms = rooms
        self.words = Generator(0, seed)
        self.rng = self.words.rng

    def sentence(self) -> str:
        return self.words.text(self.rng.between(3, 10))

    def hall(self, room: int) -> Iterator[str]:
        yield from (f"== room_{room}", f"Keeper: {self.sentence()}")
        # Rumours open no door. They make the states too many to try them all.
        for rumour in range(RUMOURS):
            own = f"rumour_{room}_{rumour}"
            earlier = f"rumour_{self.rng.between(0, room)}_{self.rng.between(0, RUMOURS - 1)}"
            yield from (f"global {own} = false", f"* {self.sentence()} -> room_{room}")
            yield from (f"    set {own} = not {own}", f"    : {self.sentence()} [if {earlier}]")
        yield f"global key_{room} = false"
        yield f"* {self.sentence()} -> riddle_{room} [if not key_{room}]"
        yield f"* {self.sentence()} -> room_{room + 1} [needs key_{room}]"
        yield from (f"* {self.sentence()}", "    end")
        if room:
            yield f"* {self.sentence()} -> room_{room - 1}"

    def riddle(self, room: int) -> Iterator[str]:
        yield from (f"== riddle_{room}", "set score = 0")
        for _ in range(QUESTIONS):
            yield f"Keeper: {self.sentence()}"
            right = self.rng.between(0, ANSWERS - 1)
            for answer in range(ANSWERS):
                yield f"* {self.sentence()}"
                yield from ["    set score += 1"] * (answer == right)
        yield from (f"if score < {QUESTIONS}", f"    Keeper: {self.sentence()}", "    end")
        yield from (f"Keeper: {self.sentence()}", f"set key_{room} = true", f"-> room_{room}")

    def rows(self) -> Iterator[str]:
        yield "global score = 0"
        for room in range(self.rooms):
            yield from self.hall(room)
            yield from self.riddle(room)
        yield from (f"== room_{self.rooms}", f": {self.sentence()}", "end")
