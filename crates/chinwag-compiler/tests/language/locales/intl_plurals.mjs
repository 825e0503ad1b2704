// Prints Node's CLDR version, then the categories of each language and each tag given that it has.
// The arguments are those tags, `--`, and the numbers.
const given = process.argv.slice(2);
const numbers = given.slice(given.indexOf("--") + 1).map(Number);
const letters = [..."abcdefghijklmnopqrstuvwxyz"];
const longer = (codes) => codes.flatMap((code) => letters.map((letter) => code + letter));
const tags = [...longer(letters), ...longer(longer(letters)), ...given.slice(0, given.indexOf("--"))];

console.log(Number.parseInt(process.versions.cldr));
for (const tag of Intl.PluralRules.supportedLocalesOf(tags).sort()) {
  for (const [kind, type] of [["plural", "cardinal"], ["selectordinal", "ordinal"]]) {
    const rules = new Intl.PluralRules(tag, { type, maximumFractionDigits: 20 });
    console.log(tag, kind, numbers.map((number) => rules.select(number)).join(" "));
  }
}
