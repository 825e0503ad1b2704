"""Generates rules for barks, the situations in which one is picked, and what must then be said."""

from collections.abc import Iterator
from pathlib import Path

from .files import write_project, write_rows
from .plain import NAMES, Generator
from .reference import Spoken, checksums_of

FILES = 25
CONCEPTS = [f"concept_{number}" for number in range(50)]
PLACES = [f"place_{number}" for number in range(12)]
SPEAKERS = NAMES[:10]
FLAGS = [f"flag_{number}" for number in range(20)]
LEVELS = [f"level_{number}" for number in range(4)]
STEPS = range(10, 100, 10)

Situation = dict[str, str | int]


def true_terms(facts: Situation) -> Iterator[str]:
    yield from (f"{name} == {facts[name]}" for name in ("npc", "concept", "place"))
    yield from (flag if facts[flag] == "true" else f"not {flag}" for flag in FLAGS)
    for level in LEVELS:
        yield from (f"{level} {'<' if int(facts[level]) < n else '>='} {n}" for n in STEPS)


class BarkGenerator:
    """With `has_concepts`, a rule names its concept, mostly its speaker, and up to four facts.
    Without, it has one to six facts, and compares nothing with `==`."""

    def __init__(self, count: int, picks: int, has_concepts: bool, seed: int) -> None:
        words = Generator(0, seed)
        self.rng = words.rng
        self.rules = [self.rule(has_concepts) for _ in range(count)]
        self.lines = [f"{words.text(6)} {number}" for number in range(count)]
        self.situations = [self.situation() for _ in range(picks)]

    def fact(self, name: str) -> str:
        if name == "place":
            return f"place == {self.rng.pick(PLACES)}"
        if name in LEVELS:
            return f"{name} {self.rng.pick(['<', '>='])} {self.rng.pick(STEPS)}"
        return name if self.rng.chance(50) else f"not {name}"

    def rule(self, has_concepts: bool) -> list[str]:
        names = FLAGS + LEVELS + ["place"] * has_concepts
        count = self.rng.between(0, 4) if has_concepts else self.rng.between(1, 6)
        facts = [self.fact(names.pop(self.rng.between(0, len(names) - 1))) for _ in range(count)]
        if not has_concepts:
            return facts
        speaker = [f"npc == {self.rng.pick(SPEAKERS)}"] * self.rng.chance(70)
        return [f"concept == {self.rng.pick(CONCEPTS)}", *speaker, *facts]

    def situation(self) -> Situation:
        facts: Situation = {
            "npc": self.rng.pick(SPEAKERS),
            "concept": self.rng.pick(CONCEPTS),
            "place": self.rng.pick(PLACES),
        }
        facts.update({flag: self.rng.pick(["true", "false"]) for flag in FLAGS})
        facts.update({level: self.rng.between(0, 99) for level in LEVELS})
        return facts

    def modules(self, is_pooled: bool) -> dict[str, list[str]]:
        """Without a pool, `pick best` calls each bark, whose priority is its number of terms."""
        main = [
            f"enum Concept: {', '.join(CONCEPTS)}",
            f"enum Place: {', '.join(PLACES)}",
            f"global concept = {CONCEPTS[0]}",
            f"global place = {PLACES[0]}",
            *(f"global {flag} = false" for flag in FLAGS),
            *(f"global {level} = 0" for level in LEVELS),
            *(["pool barks", "pick specific from barks"] if is_pooled else ["pick best"]),
        ]
        modules = {"main": main}
        for number, (rule, line) in enumerate(zip(self.rules, self.lines, strict=True)):
            module = f"barks_{number * FILES // len(self.rules):02}"
            standing = "[in barks]" if is_pooled else f"[priority {len(rule)}]"
            header = f"== bark_{number} {standing} [if {' and '.join(rule)}]"
            modules.setdefault(module, []).extend([header, f"npc: {line}"])
            main.extend([] if is_pooled else [f"    call {module}.bark_{number}"])
        return modules

    def said(self) -> Iterator[Spoken]:
        """Of the rules that pass with the most terms, it is the one that was taken longest ago."""
        rules = [frozenset(rule) for rule in self.rules]
        taken: dict[int, int] = {}
        for turn, facts in enumerate(self.situations, 1):
            true = set(true_terms(facts))
            passing = (number for number, rule in enumerate(rules) if rule <= true)
            best = min(passing, key=lambda it: (-len(rules[it]), taken.get(it, 0)), default=None)
            if best is not None:
                taken[best] = turn
                yield Spoken(str(facts["npc"]), self.lines[best])

    def write(self, folder: Path) -> None:
        write_project(folder / "calls", self.modules(is_pooled=False))
        write_project(folder / "pool", self.modules(is_pooled=True))
        rows = (" ".join(f"{key}={value}" for key, value in it.items()) for it in self.situations)
        write_rows(folder / "situations", rows)
        write_rows(folder / "checksum", checksums_of(self.said(), [len(self.situations)]))
