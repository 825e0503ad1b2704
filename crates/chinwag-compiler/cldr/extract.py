"""Prints facts.tsv from three unpacked npm packages: `extract.py CLDR_CORE CLDR_MISC_FULL CLDR_NUMBERS_FULL`."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def supplemental(package: Path, name: str) -> Any:
    return json.loads((package / f"supplemental/{name}.json").read_bytes())["supplemental"]


def facts(package: Path) -> Iterator[tuple[str, str, str]]:
    """Each is a kind, a tag, and what holds for that tag."""
    aliases = supplemental(package, "aliases")["metadata"]["alias"]
    for old, new in aliases["languageAlias"].items():
        if "-" not in old:
            yield "alias", old, new["_replacement"].lower()
    for old, new in aliases["territoryAlias"].items():
        if len(old) == 2:
            yield "region-alias", old, new["_replacement"].split()[0].lower()

    for tag, full in supplemental(package, "likelySubtags")["likelySubtags"].items():
        language, script, _ = full.lower().split("-")
        if tag.split("-")[0] != "und" and (script != "latn" or tag != language):
            if all(len(part) != 4 for part in tag.split("-")):
                yield "script", tag, script

    # The regions that a language and script stand for: `de-DE`, `zh-Hant-TW`.
    for tag in json.loads((package / "defaultContent.json").read_bytes())["defaultContent"]:
        language, _, region = tag.rpartition("-")
        if len(region) != 4:
            yield "home", language, region.lower()

    parents = supplemental(package, "parentLocales")["parentLocales"]["parentLocale"]
    for tag, parent in parents.items():
        if "-" in parent and parent.split("-")[0] == tag.split("-")[0]:
            yield "parent", tag, parent.lower().split("-")[-1]

    for file, kind in ("plurals", "cardinal"), ("ordinals", "ordinal"):
        for tag, rules in supplemental(package, file)[f"plurals-type-{kind}"].items():
            categories = "zero", "one", "two", "few", "many"
            found = (rules.get(f"pluralRule-count-{it}", "") for it in categories)
            if tag != "und":
                yield kind, tag, ";".join(rule.split("@")[0].strip() for rule in found)


def by_locale(package: Path, name: str) -> dict[str, Any]:
    files = package.glob(f"main/*/{name}.json")
    return {it.parent.name: json.loads(it.read_bytes())["main"][it.parent.name][name] for it in files}


def uninherited(core: Path, kind: str, values: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """The value of each locale that does not have its parent's."""
    parents = supplemental(core, "parentLocales")["parentLocales"]["parentLocale"]

    def parent_of(tag: str) -> str:
        stated = parents.get(tag, "")
        is_kin = stated.split("-")[0] == tag.split("-")[0]
        return stated if is_kin else tag.rpartition("-")[0] or "und"

    for tag, own in values.items():
        if tag == "und" or own != values.get(parent_of(tag)):
            yield kind, tag, own


def list_facts(core: Path, misc: Path) -> Iterator[tuple[str, str, str]]:
    found = by_locale(misc, "listPatterns")
    for kind, style in ("list-and", "standard"), ("list-or", "or"):
        places = "2", "start", "middle", "end"
        patterns = {
            tag: ";".join(styles[f"listPattern-type-{style}"][place] for place in places)
            for tag, styles in found.items()
        }
        yield from uninherited(core, kind, patterns)


def number_facts(core: Path, numbers: Path) -> Iterator[tuple[str, str, str]]:
    """How each locale writes a number with the digits 0 to 9."""

    def style(own: Any) -> str:
        marks = own["symbols-numberSystem-latn"]
        groups = own["decimalFormats-numberSystem-latn"]["standard"].split(".")[0].split(",")[1:]
        sizes = str(len(groups[-1])), str(len(groups[0])), own["minimumGroupingDigits"]
        return ";".join((marks["decimal"], marks["group"], marks["minusSign"], *sizes))

    styles = {tag: style(own) for tag, own in by_locale(numbers, "numbers").items()}
    return uninherited(core, "number", styles)


def version(package: Path) -> str:
    return str(json.loads((package / "package.json").read_bytes())["version"])


def main() -> None:
    core, misc, numbers = map(Path, sys.argv[1:])
    rows: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for kind, tag, value in *facts(core), *list_facts(core, misc), *number_facts(core, numbers):
        rows[kind, value].append(tag.lower())
    others = f"the list patterns of {version(misc)} and the numbers of {version(numbers)}"
    print(f"# Made by extract.py from CLDR {version(core)}, with {others}.")
    print("# © Unicode, Inc., under the Unicode License v3.")
    print("# A row is a kind of fact, its value, and the tags for which it holds.")
    for (kind, value), tags in sorted(rows.items()):
        print(kind, value, " ".join(sorted(tags)), sep="\t")


main()
