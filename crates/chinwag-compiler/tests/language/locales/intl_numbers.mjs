// Prints Node's CLDR version, then some numbers in each of the tags given that it has.
// The arguments are those tags, `--`, and the numbers.
const given = process.argv.slice(2);
const numbers = given.slice(given.indexOf("--") + 1).map(Number);

console.log(Number.parseInt(process.versions.cldr));
for (const tag of Intl.NumberFormat.supportedLocalesOf(given.slice(0, given.indexOf("--")))) {
  const style = new Intl.NumberFormat(tag, { numberingSystem: "latn", maximumFractionDigits: 6 });
  console.log(tag, numbers.map(style.format).join("|"));
}
