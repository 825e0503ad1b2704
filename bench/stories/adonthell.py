"""An Adonthell graph with the plain story's size and shape, to time the importer."""

from .model import Choice, Statement, Story
from .spelling import without_braces

PLAYER, NPC = 1, 2


class Graph:
    """Format 1, in which a node's number is its rank."""

    def __init__(self) -> None:
        self.circles: list[str] = []
        self.arrows: list[str] = []

    def node(self, kind: int, text: str, fields: str) -> int:
        number = len(self.circles)
        place = f"Pos {number % 100 * 20} {number // 100 * 20}"
        self.circles.append(f"Circle Type {kind} {place} Text §{text}§ {fields} End")
        return number

    def link(self, sources: list[int], target: int) -> None:
        self.arrows.extend(f"Arrow Prev {source} Next {target} End" for source in sources)

    def speech(self, sources: list[int], block: list[Statement]) -> list[int]:
        """Chain the block's lines after `sources`, and return the last."""
        for statement in block:
            if statement["kind"] == "line":
                line = self.node(NPC, without_braces(statement["text"]), "Loop 1")
                self.link(sources, line)
                sources = [line]
        return sources

    def reply(self, choice: Choice) -> int:
        fields = [] if choice["once"] else ["Loop 1"]
        if condition := choice["condition"]:
            operator = condition["op"].replace("is", "==")
            fields.append(f"Cond §if quest.{condition['var']} {operator} {condition['value']:d}:§")
        changed = [statement["var"] for statement in choice["body"] if statement["kind"] != "line"]
        if changed:
            fields.append(f"Vars §quest.{changed[0]} = quest.{changed[0]} + 1§")
        return self.node(PLAYER, choice["text"], " ".join(fields))


def emit_adonthell(story: Story) -> list[str]:
    graph = Graph()
    onward: list[int] = []
    for conversation in story["conversations"]:
        hub = graph.speech(onward, conversation["greeting"])
        replies = [graph.reply(choice) for choice in conversation["choices"]]
        for reply, choice in zip(replies, conversation["choices"], strict=True):
            onward = graph.speech([reply], choice["body"])
            if not choice["exit"]:
                hub += onward
        for reply in replies:
            graph.link(hub, reply)
    return graph.circles + graph.arrows
