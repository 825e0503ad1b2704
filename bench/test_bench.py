"""Small runs with a debug build, which show that the benchmark still measures the right game."""

import json
import tempfile
import unittest
from pathlib import Path

from harness.comparison import Size, ratings
from harness.paths import BENCH
from harness.sampling import RESUMED_STEPS, BenchError, Job
from harness.tables import goals_table
from stories.barks import BarkGenerator
from stories.files import write_plain, write_project
from stories.locks import LockGenerator
from stories.plain import Generator
from stories.reference import checksums
from stories.rich import RichGenerator
from stories.wag import emit_wag

RUNNER = BENCH / "target/debug/chinwag-runner"
FLOOR = BENCH / "target/debug/floor"
SEARCHER = BENCH / "target/debug/searcher"
STEPS = 5000


class Runs(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.story = Generator(1000, seed=1).story()
        self.played, self.resumed = checksums(self.story, [STEPS, RESUMED_STEPS])

    def build(self, modules: dict[str, list[str]]) -> Path:
        project, built = Path(tempfile.mkdtemp(dir=self.folder)), self.folder / "story.wagc"
        write_project(project, modules)
        Job([RUNNER, "stamp", project]).finish()
        Job([RUNNER, "read", "compile", project, built]).finish()
        return built

    def test_chinwag_plays_saves_and_resumes_as_the_reference_does(self) -> None:
        for files in (1, 5):
            built = self.build(emit_wag(self.story, files))
            expected = {"checksum": self.played, "resumed": self.resumed}
            self.assertTrue(Job([RUNNER, "mapped", "play", built, STEPS], expected).figures())

    def test_the_floor_plays_as_the_reference_does(self) -> None:
        write_plain(self.folder, self.story)
        job = Job([FLOOR, "read", "play", self.folder / "story.json", STEPS])
        self.assertEqual(job.checksum(), self.played)

    def test_another_game_is_refused(self) -> None:
        built = self.build(emit_wag(Generator(1000, seed=2).story()))
        with self.assertRaisesRegex(BenchError, f"not {self.played}"):
            Job([RUNNER, "read", "play", built, STEPS], {"checksum": self.played}).figures()

    def test_the_rich_story_resumes_as_if_never_saved(self) -> None:
        built = self.build(RichGenerator(1000, seed=1).modules())
        unbroken = Job([RUNNER, "rich", "play", built, STEPS + RESUMED_STEPS]).checksum()
        job = Job([RUNNER, "rich", "play", built, STEPS], {"resumed": unbroken})
        self.assertTrue(job.figures())

    def test_a_pool_and_a_pick_of_calls_say_the_barks_that_the_reference_does(self) -> None:
        for has_concepts in (True, False):
            barks = BarkGenerator(500, 200, has_concepts, seed=1)
            barks.write(self.folder)
            self.assertGreater(len(set(barks.said())), 50)
            expected = {"checksum": (self.folder / "checksum").read_text().strip()}
            for is_pooled in (True, False):
                built = self.build(barks.modules(is_pooled))
                job = Job([RUNNER, "barks", built, self.folder / "situations"], expected)
                self.assertTrue(job.figures())

    def test_verify_and_random_play_count_the_same_lines(self) -> None:
        built = self.build({"story": list(LockGenerator(1, seed=1).rows())})
        found = json.loads(Job([SEARCHER, "verify", built, 30]).finish())
        random = json.loads(Job([SEARCHER, "random", built, "0.1"]).finish())
        self.assertEqual([found["reached"], random["reached"]], [found["lines"]] * 2)


class Ratings(unittest.TestCase):
    def test_each_measure_has_its_own_best_peer_and_a_loss_is_named(self) -> None:
        engines = {
            "chinwag": {"play": 60.0, "load": 4.0},
            "inkjs": {"play": 3.0, "load": 8.0},
            "inkcpp": {"play": 2.0, "load": 1.0},
            "yarnspinner": {},
            "floor": {"play": 100.0},
        }
        sizes = [Size(lines=1000, engines=engines)]
        self.assertEqual(
            [(it["measure"], it["peer"], it["ratio"]) for it in ratings(sizes)],
            [("play", "inkjs", 20), ("floor", "floor", 0.6), ("load", "inkcpp", 0.25)],
        )
        self.assertIn("0.25×, a loss", goals_table(sizes))
