// Prints Node's CLDR version, then some lists in each of the tags given that it has.
// The arguments are those tags, `--`, and the lists, which have `,` between their items.
const given = process.argv.slice(2);
const lists = given.slice(given.indexOf("--") + 1).map((list) => list.split(","));

console.log(Number.parseInt(process.versions.cldr));
for (const tag of Intl.ListFormat.supportedLocalesOf(given.slice(0, given.indexOf("--")))) {
  const styles = ["conjunction", "disjunction"].map((type) => new Intl.ListFormat(tag, { type }));
  console.log(tag, lists.flatMap((list) => styles.map((style) => style.format(list))).join("|"));
}
