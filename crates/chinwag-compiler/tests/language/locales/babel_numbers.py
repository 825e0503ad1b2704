"""Prints Babel's CLDR version, then the numbers given in each locale."""

import sys
from decimal import Decimal

from babel import core, localedata
from babel.numbers import format_decimal

print(core.get_cldr_version())
for name in sorted(localedata.locale_identifiers()):
    print(name, "|".join(format_decimal(Decimal(it), locale=name) for it in sys.argv[1:]))
