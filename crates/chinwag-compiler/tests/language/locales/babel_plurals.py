"""Prints Babel's CLDR version, then each locale's categories for the numbers given."""

import sys
from decimal import Decimal

from babel import Locale, core, localedata

numbers = [Decimal(number) for number in sys.argv[1:]]
print(core.get_cldr_version())
known: dict[str, str] = {}
for name in sorted(localedata.locale_identifiers()):
    locale = Locale.parse(name)
    for kind, rule in ("plural", locale.plural_form), ("selectordinal", locale.ordinal_form):
        if repr(rule) not in known:
            known[repr(rule)] = " ".join(rule(number) for number in numbers)
        print(name, kind, known[repr(rule)])
