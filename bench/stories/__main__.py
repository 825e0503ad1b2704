"""Write the plain story in every language, and print its checksum."""

import argparse
from pathlib import Path

from .files import write_plain
from .plain import Generator
from .reference import checksums

parser = argparse.ArgumentParser(prog="python3 -m stories", description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--lines", type=int, default=1000, help="spoken lines")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--steps", type=int, default=200_000, help="steps that the checksum covers")
args = parser.parse_args()
story = Generator(args.lines, args.seed).story()
write_plain(args.folder, story)
print(*checksums(story, [args.steps]))
