"""One module with many users, and the same story made of edited copies."""

from collections.abc import Iterator

from .plain import Generator

USERS = 1000
QUESTIONS = 100
ANSWERS = 5

Modules = dict[str, list[str]]


def topic(writer: Generator) -> Iterator[str]:
    for question in range(QUESTIONS):
        yield from ("menu", f"* {writer.text(5)} [once] [@ask_{question}]")
        for answer in range(ANSWERS):
            yield f"    npc: {writer.text(11)} [@say_{question}_{answer}]"
        yield f"* {writer.text(3)} [@pass_{question}]"


def uses_and_copies(seed: int) -> tuple[Modules, Modules]:
    """Each user rewords a line, adds one and guards a choice. Both stories play alike."""
    writer = Generator(0, seed)
    shared = list(topic(writer))
    row_of = {row.rpartition("[@")[2].rstrip("]"): index for index, row in enumerate(shared)}
    opening = ["global gold = 12", "== start", "-> user_0"]
    uses, copies = {"story": opening, "topic": ["== start", *shared]}, {"story": opening}
    for user in range(USERS):
        question = writer.rng.between(0, QUESTIONS - 1)
        reworded, followed = f"say_{question}_0", f"say_{question}_2"
        guarded, guard = f"ask_{(question + 1) % QUESTIONS}", f"[if gold > {user % 24}]"
        wording, added = writer.text(11), f"npc: {writer.text(11)}"
        onward = f"-> user_{(user + 1) % USERS}"
        uses[f"user_{user}"] = [
            "use topic as common",
            f"    reword @{reworded}: {wording}",
            f"    after @{followed}",
            f"        {added}",
            f"    guard @{guarded} {guard}",
            "== start",
            "call common",
            onward,
        ]
        copy = shared.copy()
        copy[row_of[reworded]] = f"    npc: {wording} [@{reworded}]"
        copy[row_of[followed]] += f"\n    {added}"
        copy[row_of[guarded]] += f" {guard}"
        copies[f"user_{user}"] = ["== start", *copy, onward]
    return uses, copies
