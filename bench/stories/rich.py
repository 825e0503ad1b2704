"""A story that uses what the plain one leaves out. It is for Chinwag alone.

Each person is a module that uses a shared topic and overrides it. A talk ends with the name of
the next person's module as its outcome.
"""

from collections.abc import Iterator

from .plain import Rng

LINES_PER_PERSON = 20
PEOPLE_PER_TOPIC = 50
WORDS = """the old bridge river your never coin road forêt été château señor mañana Brücke über
    größer øl fjäll дорога река мост письмо θάλασσα γέφυρα 宿屋 手紙 旅人 다리 طريق נהר""".split()
CHARACTERS = {"Zoë": "female", "Søren": "male", "Ярослава": "female", "春樹": "male"}

DECLARATIONS = """\
global gold = 12
global talks = 0
global trust = 0 per npc
enum Mood: calm, wary, angry
global mood = Mood.calm per npc
query has(item: text) -> bool
query price(item: text) -> int
command give(item: text, count: int)
""".splitlines()


class RichGenerator:
    def __init__(self, lines: int, seed: int) -> None:
        self.rng = Rng(seed)
        self.people = max(1, lines // LINES_PER_PERSON)
        self.topics = max(1, self.people // PEOPLE_PER_TOPIC)

    def words(self, most: int = 5) -> str:
        return " ".join(self.rng.pick(WORDS) for _ in range(self.rng.between(2, most)))

    def text(self) -> str:
        some = self.words(3)
        middle = self.rng.pick(
            [
                some,
                f"<b>{some}</b>",
                f"<wave speed=2>{some} <i>{{trust}}</i></wave><pause 0.5/>",
                "{gold, plural, one {# pièce} other {# pièces}}",
                "{talks, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}",
                "{mood, select, calm {ruhig} wary {méfiant} other {зол}}",
                "{player.name}",
                '{price("ale")}',
            ]
        )
        return f"«{self.words()}» {middle} {self.words()}…"

    def lines(self, speaker: str, count: int) -> Iterator[str]:
        attributes = ["", "", "", " [#worried]", " [#portrait: sad]", " [if trust < 3]"]
        for _ in range(count):
            yield f"    {speaker}: {self.text()}{self.rng.pick(attributes)}"

    def topic(self) -> Iterator[str]:
        yield from ("param teller: speaker", "var asked = 0 per npc", "== start")
        for index, attribute in enumerate(["[once per npc]", "[once per talk]", "[if asked < 9]"]):
            yield f"* {self.words()}? {attribute} [@ask_{index}]"
            yield f"    teller: {self.text()} [@answer_{index}]"
            yield from self.lines("teller", 3)
            yield "    set asked += 1"

    def person(self, index: int) -> Iterator[str]:
        name = self.rng.pick(list(CHARACTERS))
        yield f"use topic_{index % self.topics}(teller = {name}) as gossip"
        yield f"    reword @answer_0: {self.text()}"
        yield "    after @answer_1"
        yield f"        npc: {self.text()}"
        yield "    guard @ask_2 [if not wealthy]"
        yield from ("let wealthy = gold > 40", "var met = 0 per npc")
        yield from ("== start", "set met += 1", "pick first")
        yield f"    {name}: {self.text()} [once per npc]"
        yield f"    {name}: {self.text()}"
        yield from ("-> hub", "== hub", "offer gossip")
        yield f'* {self.words()}? [if has("map")] [say]'
        yield from self.lines(name, 4)
        yield "    set trust = (trust + 1) % 5"
        yield f'* {self.words()}! [needs gold >= price("ale")]'
        yield from ('    set gold -= price("ale")', '    do give("ale", 1)')
        yield from self.lines("npc", 4)
        yield f"* {self.words()}. [once per talk]"
        yield "    set mood = if trust > 2 then Mood.calm else Mood.wary"
        yield f"    pick {self.rng.pick(['shuffle', 'cycle', 'random', 'best'])}"
        yield from (f"    {row}" for row in self.lines(name, 7))
        yield f"* {self.words()}."
        yield from self.lines(name, 1)
        yield from ("    set gold = (gold + 7) % 60", "    set talks += 1")
        yield from (f"    end person_{(index + 1) % self.people}", "-> hub")

    def modules(self) -> dict[str, list[str]]:
        characters = [f"character {name} [#gender: {kind}]" for name, kind in CHARACTERS.items()]
        return {
            "story": [*DECLARATIONS, *characters, "== start", "end person_0"],
            **{f"topic_{index}": list(self.topic()) for index in range(self.topics)},
            **{f"person_{index}": list(self.person(index)) for index in range(self.people)},
        }
