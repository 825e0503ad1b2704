//! The declarations, conditions and actions of which random stories are made.

pub const GLOBALS: &str = r#"
enum Mood: calm, angry
enum Item: key "a key", map, coin "a coin"
character Ida "Captain Ida" [#rank: 2]
character Tom
global flag = false
global lamp = true
global dial = 0
global count = 0
global trust = 0 per npc
global fame = false per player [#grammar]
global mood = Mood.calm
global weight = 0.5
global word = "1"
global who: speaker = Ida
global clues: tags = "rope"
global loose: any = 0
query has(item: text) -> bool
query level() -> int
query temper() -> Mood
extern door: bool
command buy() -> bool
command wave(times: int)
pool barks
pool topics
command tell(words: text)
global bag: set of Item = set(map)
global pouch: set of Item = set() per npc
global held = Item.key
global rolls = list(1)
global notes: list of text = list()
query moods() -> set of Mood
query stock() -> list of text
query owns(items: set of Item) -> bool
command deal() -> set of Mood
global let over(a: int, b: int) = a > b
global let carries(item: Item) = item in bag
global let sum(n: int) -> int = if n == 0 then 0 else n + sum(n - 1)
global phrase share(n: int): {6 / n} each
global phrase hail: {cycle {Hi} {Yo}}
global phrase cheer: {shuffle {Hi} {Yo} {Ho}}
"#;
pub const OWN: &str = "
var warm = false per talk
var page: section = s1
let bright = lamp and not flag
phrase motto: dial {dial}
let part(n: int) = 6 / n
phrase aside(words: text): ({words})
phrase wager: {sequence {none} {{6 / dial}}}
";

/// Sections that take and give values. `%` is a condition, and `&` an action.
pub const HELPERS: [(&str, &str); 4] = [
    (
        "check(",
        "== check(dc: int) -> bool\ntemp roll = random(0, 1)\n& [if roll == 1]\nreturn true [if %]\nreturn roll + 1 >= dc\n",
    ),
    (
        "depth(",
        "== depth(n: int) -> int\nreturn 0 [if n <= 0]\ntemp own = n\ntemp below = call depth(n - 1)\n: Below. [if own == below + 1]\nend [if own == 3 and (%)]\nreturn own\n",
    ),
    (
        "choose(",
        "== choose() -> Item\n* Take {it}. [for it in bag]\n    return it\n* Nothing. [if %]\n    -> pocket\nreturn key\n== pocket -> Item\nreturn held\n",
    ),
    (
        "wares(",
        "== wares(cost: int)\n* Buy. [if cost == 1 or (%)] [#each: {6 / cost}]\n    : Dear. [if cost > 1]\n    &\n* Sell {it}. [for it in bag] [once]\n    set bag -= it\n",
    ),
];

/// What a `[for]` goes through, with a condition and an action for its item, which is `^`.
pub const LOOPS: [(&str, &str, &str); 8] = [
    ("bag", "^ == key", "set bag -= ^"),
    ("all(Item)", "^ in bag", "set bag += ^"),
    ("set(key, coin)", "^ > held", "set held = ^"),
    ("rolls", "6 / ^ > 3", "set dial = ^"),
    ("range(1, dial)", "^ == 2", "set dial = ^ - 1"),
    ("list(2, 0, 2)", "^ == dial", "set dial = ^"),
    ("clues", "has(^)", "set word = ^"),
    ("moods()", "^ == mood", "set mood = ^"),
];

/// The rows that declare a `temp`, each with a condition and an action for it.
pub const TEMPS: [(&str, &str, &str); 8] = [
    ("temp ^ = dial", "^ == #", "set ^ = #"),
    ("temp ^ = level()", "^ == #", "set ^ = 0"),
    ("temp ^ = do buy()", "^", "set flag = ^"),
    ("temp ^ = do deal()", "angry in ^", "set ^ -= angry"),
    ("temp ^ = bag", "key in ^", "set bag = ^"),
    ("temp ^ = call check(#)", "^", "set ^ = call check(2)"),
    ("temp ^ = call depth(#)", "^ == #", "set dial = ^"),
    ("temp ^ = call choose()", "^ == map", "set bag -= ^"),
];

/// Each pairs a condition with an action that bears on it. `#` is a small number, `$` a section's
/// number, and `?` some statement's id.
pub const THEMES: [(&str, &str); 68] = [
    ("flag", "set flag = true"),
    ("not flag", "set flag = not flag"),
    ("bright", "set lamp = has(\"oil\")"),
    ("warm", "set warm = true"),
    ("dial == #", "set dial = (dial + 1) % 3"),
    ("6 / dial <= 3", "set dial = #"),
    ("dial * dial - 1 != 0", "set dial = random(0, 2)"),
    ("count >= #", "set count += 1"),
    ("count < #", "set count = 0"),
    ("trust == #", "set trust = #"),
    ("trust of Ida > 0", "set trust of who = 1"),
    ("fame", "set fame = true"),
    ("seen(?)", "do wave(dial)"),
    ("not seen(?)", "set flag = do buy()"),
    ("visits(s$) > 1", "call down(#)"),
    ("available(s$) and not seen(s$)", "set flag = true"),
    ("available(s$)", "set lamp = false"),
    ("has(\"key\")", "set door = true"),
    ("level() == #", "do wave(1)"),
    ("door", "set mood = temper()"),
    ("mood == angry", "set mood = angry"),
    ("random(0, 1) == 1", "set flag = false"),
    ("offered() == 1", "set warm = not warm"),
    ("round(weight) + floor(weight) > ceil(sqrt(weight))", "set weight = float(dial) + 1.5"),
    ("min(dial, 1) + max(dial, 2) == clamp(abs(dial), 1, 2) + 2", "set dial = pow(2, dial) % 3"),
    ("bit_and(dial, 1) == bit_xor(bit_or(dial, 1), 1)", "set dial = #"),
    ("int(word) == 1 and bool(word)", "set word = if flag then \"x\" else text(dial)"),
    ("word == \"dial 0\" or contains(word, \"l 2\")", "set word = motto"),
    ("who.name == \"Captain Ida\" and who.rank == 2", "set who = Tom"),
    ("npc == Ida or player == who", "set who = player"),
    ("\"knife\" in clues", "set clues += \"Knife\""),
    ("not \"rope\" in clues", "set clues -= \"rope\""),
    ("loose > 0", "set loose = if flag then word else \"calm\""),
    ("loose", "set dial = loose"),
    ("page == s2", "set page = s$"),
    ("price == #", "set loose = price"),
    ("key in bag", "set bag += key"),
    ("not map in bag", "set bag -= set(map, coin)"),
    ("carries(coin)", "set bag += held"),
    ("count(bag) == #", "set bag += random(all(Item))"),
    ("first(bag) == map", "set bag -= last(bag)"),
    ("set(key, map) in bag", "set bag = all(Item) - bag"),
    ("bag == pouch", "set pouch = common(bag, list(map, map))"),
    ("key in pouch of Ida", "set pouch of who += key"),
    ("owns(bag)", "set bag -= map"),
    ("held >= map", "set held = max(held, at(all(Item), #))"),
    ("int(held) == #", "set held = call choose()"),
    ("calm in moods()", "set mood = first(moods())"),
    ("\"ale\" in stock() and not \"bread\" in stock()", "do wave(count(stock()))"),
    ("# in rolls", "set rolls = list(last(rolls), #)"),
    ("at(rolls, dial) == 1", "set rolls = range(1, #)"),
    ("rolls == list(1)", "set rolls = common(rolls + #, list(0, 1, 1))"),
    ("list(1, 1) in rolls + rolls", "set rolls -= 1"),
    ("\"3 each\" in notes", "set notes = list(share(dial), word)"),
    ("count(clues) > 1", "set notes = clues"),
    ("over(count, #)", "set count += 1"),
    ("over(level(), #)", "set flag = over(dial, 1)"),
    ("sum(dial) == 3", "set dial = #"),
    ("part(dial) == 3", "set dial = part(3)"),
    ("word == \"(dial 0)\"", "set word = aside(motto)"),
    ("flag", "set flag = call check(#)"),
    ("dial == #", "set dial = call depth(#)"),
    ("hail == \"Yo\"", "do tell(hail)"),
    ("cheer == \"Ho\"", "do tell(cheer)"),
    ("word == \"Yo\"", "set word = hail"),
    ("flag and word == \"none\"", "set word = wager"),
    ("word == \"Yo!\"", "set word = hail + \"!\""),
    ("who == Tom", "set who = Tom"),
];
pub const TEXTS: [&str; 26] = [
    "{bag, list, and}",
    "{held}",
    "{first(rolls)} {notes, list, or}",
    "{share(dial)}",
    "{aside(word)}",
    "{motto}",
    "<b>{6 / dial}</b> <pause 1/>",
    "{dial, plural, offset:1 =0 {none} one {{word}} other {#}}",
    "{dial, selectordinal, one {#st} other {#th}}",
    "{mood, select, calm {well} other {{1 / dial}}}",
    "{speaker.name}",
    "{word}",
    "{dial, number} {6 / weight, number}",
    "{hail + \"!\"}",
    "{if lamp {{cycle {a} {{1 / dial}}}}}",
    "{cycle {<b>a</b>} {{if flag {b}}}}",
    "{hail}",
    "{wager}",
    "{random {a} {b}}",
    "{cycle {a} {}} {6 / dial}",
    "{sequence {a} {{has(word)}} {{6 / dial}}}",
    "{shuffle {a} {{random {b} {{1 / dial}}}}}",
    "{if flag {{word}} else if dial > 0 {{6 / dial}}}",
    "{if lamp {a} else {{6 / dial}}}",
    "{hail, select, Yo {{6 / dial}} other {a}}",
    "{if speaker == Tom {{6 / speaker.rank}}}",
];
/// Terms that imply or exclude one another.
pub const RANGES: [&str; 7] = [
    "level() > #",
    "not level() >= #",
    "# >= level()",
    "level() == #",
    "level() != #",
    "temper() == calm",
    "temper() != angry",
];
