"""Prints Babel's CLDR version, then the lists given, which have `,` between their items, in each locale."""

import sys

from babel import Locale, core, localedata
from babel.lists import format_list

print(core.get_cldr_version())
for name in sorted(localedata.locale_identifiers()):
    locale = Locale.parse(name)
    lists = (items.split(",") for items in sys.argv[1:])
    print(name, "|".join(format_list(it, style, locale) for it in lists for style in ("standard", "or")))
