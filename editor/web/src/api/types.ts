// Written by editor/examples/types.rs, from the types in Rust. Do not edit.

/**
 * What an override does.
 */
export type Action = "reword" | "replace" | "before" | "after" | "extend" | "guard" | "redirect" | "remove";

/**
 * The value for a param: code, or for a `text` or `speaker` also plain words.
 */
export type Argument = { name: string, value: string, };

export type Completion = { text: string, kind: TokenKind,
/**
 * A type, or the row that an id names.
 */
detail: string | null, };

/**
 * All that fits the place, whatever has been typed of it: the editor narrows it down.
 */
export type Completions = {
/**
 * What has been typed, which an item replaces.
 */
range: TextRange, items: Array<Completion>, };

export type CoverageInfo = { lines: number, tested: number, played: number, tests: number,
/**
 * One for each test that does not pass.
 */
failures: Array<Problem>, };

/**
 * A step of the breadcrumbs.
 */
export type Crumb = {
/**
 * The use's alias, or at the top the module's name.
 */
name: string, module: string, view: View, };

/**
 * `[#key: value]`
 */
export type Datum = { key: string, value: string | null, };

/**
 * A variable, character, param or the like.
 */
export type Declaration = {
/**
 * `setText`, `setNote` and `delete` take it.
 */
key: string,
/**
 * The word for its kind: `global`, `var`, `param`, `character` and so on.
 */
keyword: string, name: string,
/**
 * Its code, without attributes.
 */
text: string, note: string | null, file: string, line: number, };

/**
 * An arrow.
 */
export type Edge = {
/**
 * Unique in its graph.
 */
key: string, kind: EdgeKind,
/**
 * The key of the node that it leaves.
 */
from: string,
/**
 * The statement that makes it, which `unlink` takes. If `from` is a use, it is inside that.
 */
statement: string,
/**
 * The key of the node that it enters.
 */
to: string,
/**
 * The section or statement that it names, which may be inside a use or outside.
 */
target: string,
/**
 * Words to show on it, where an end is hidden inside a use or outside.
 */
label: string | null,
/**
 * Whether a condition, once-mark or `[for]` stands on the statement or around it.
 */
conditional: boolean, standing: Standing, };

export type EdgeKind = "jump" | "call" | "offer" | "choice" | "redirect" | "member";

export type EditReply = {
/**
 * The key of what was added or changed, to select.
 */
key: string | null,
/**
 * The files that were written.
 */
files: Array<string>,
/**
 * What was done beyond what the edit names.
 */
notices: Array<string>, };

/**
 * A paragraph of the transcript.
 */
export type Entry = { "kind": "line", speaker: string | null, words: Words, voice: string | null, } | { "kind": "piece", words: Words, voice: string | null, } | { "kind": "picked", words: Words, voice: string | null, } | { "kind": "call", text: string, answer: string | null, } | { "kind": "note", text: string, } | { "kind": "fault", text: string, };

/**
 * A script as it is typed: with `\n` for line ends, and no byte-order mark.
 */
export type FileText = { file: string, text: string, };

export type Finding = {
/**
 * What the playtest's `replay` takes.
 */
id: number, kind: FindingKind, message: string, file: string, line: number,
/**
 * The use of its module in which it was found, such as `inn.rain`.
 */
usedAs: string | null, canReplay: boolean, };

export type FindingKind = "fault" | "loop" | "trap" | "unreachable" | "undecided" | "broken" | "holds";

/**
 * One view, with every override applied.
 */
export type Graph = { view: View,
/**
 * The module on show: the last of the crumbs.
 */
module: string, file: string,
/**
 * From the dialogue that was opened down to this view.
 */
crumbs: Array<Crumb>,
/**
 * Sections in source order, then uses, then pools, then what lies outside.
 */
nodes: Array<Node>, edges: Array<Edge>,
/**
 * Those of the module on show. Uses are nodes instead.
 */
declarations: Array<Declaration>,
/**
 * Speakers to suggest, as `setSpeaker` takes them.
 */
speakers: Array<string>,
/**
 * Overrides of this module whose target is gone. They can only be reverted.
 */
strays: Array<Layer>, };

export type GraphPart = Node | Statement | Edge | Declaration;

/**
 * Each list of a graph, as made from the same list of an earlier one.
 */
export type GraphPatch = { nodes: Array<Patch>, edges: Array<Patch>, declarations: Array<Patch>, };

export type GraphReply = {
/**
 * To hand back with an edit that is made on this graph.
 */
revision: number,
/**
 * To hand back as `since`, and be sent only what has changed.
 */
tag: string, graph: Graph,
/**
 * If present, it gives the lists that `graph` then leaves empty.
 */
patch: GraphPatch | null,
/**
 * Where nodes have been moved to, by `layoutId`.
 */
positions: { [key in string]: Position }, };

/**
 * What the tests and the last `verify` have against the project.
 */
export type Health = { failingTests: number,
/**
 * Faults, loops, traps and broken statements.
 */
faults: number, unreachable: number,
/**
 * As that of [`Marks`].
 */
isOutdated: boolean, };

/**
 * A match of a search.
 */
export type Hit = { place: Located,
/**
 * The section or use that it is in.
 */
within: string | null, speaker: string | null, text: string, };

export type Hover = { range: TextRange, parts: Array<HoverPart>, };

/**
 * Plain words, and perhaps some script beneath them.
 */
export type HoverPart = { words: string, script: string | null, };

/**
 * One override.
 */
export type Layer = {
/**
 * What `revert` takes.
 */
key: string, action: Action,
/**
 * The module that wrote it.
 */
module: string, file: string, line: number,
/**
 * Whether it stands under `patch`, and so applies to every use.
 */
isPatch: boolean,
/**
 * A guard's condition, a redirect's target, or the words that a reword covers.
 */
detail: string | null,
/**
 * Whether the text beneath it has changed since it was written.
 */
isStale: boolean,
/**
 * Whether it is in the dialogue that was opened, so that it can be reverted from here.
 */
revertible: boolean, };

export type LinkKind = "jump" | "call" | "offer";

/**
 * Where something is to be seen.
 */
export type Located = { view: View,
/**
 * The key of its node. A declaration has none.
 */
node: string | null, key: string, file: string, line: number, };

/**
 * What is known of a statement. A text counts once, however many uses its module has.
 */
export type Mark = {
/**
 * Whether a recorded test shows it. Absent if it has no text, or there are no tests.
 */
tested: boolean | null,
/**
 * Whether a playtest has shown it.
 */
played: boolean,
/**
 * Those of `verify`.
 */
findings: Array<Finding>, };

export type Marks = {
/**
 * By the key of a statement in the view that was asked for.
 */
byKey: { [key in string]: Mark },
/**
 * Whether the scripts have changed since the findings were made.
 */
isOutdated: boolean, };

/**
 * A section that is in a pool.
 */
export type Member = { key: string, name: string, module: string, condition: string | null,
/**
 * Whether it belongs to a mod's game, and so cannot be opened.
 */
isGames: boolean, };

/**
 * The first members of a pool, in its order.
 */
export type Members = { first: Array<Member>,
/**
 * How many it has in all.
 */
count: number, };

/**
 * An unknown word at one place.
 */
export type Misspelt = { word: string,
/**
 * As the script has it, with any markup inside it.
 */
written: string, file: string, range: TextRange,
/**
 * The start of its row, which tells it from one that has moved to the same place.
 */
row: string, };

/**
 * A row of the module tree.
 */
export type ModuleEntry = {
/**
 * A use's alias, or at the top the module's name.
 */
name: string, module: string,
/**
 * Absent if the module does not exist.
 */
file: string | null, view: View,
/**
 * How many uses it has: the rows under it.
 */
uses: number,
/**
 * How many overrides its `use` holds.
 */
overrides: number,
/**
 * Whether any module uses it.
 */
isUsed: boolean,
/**
 * What a new use of it can be given.
 */
params: Array<ModuleParam>, };

/**
 * A `param` of a module.
 */
export type ModuleParam = { name: string,
/**
 * As written, if it is.
 */
typeName: string | null,
/**
 * Absent if the param is required.
 */
default: string | null, };

/**
 * A statement to add.
 */
export type NewStatement = { "kind": "line", speaker: string | null, direction: string | null, text: string, } | { "kind": "piece", text: string, } | { "kind": "choice", text: string, once: boolean | null, } | { "kind": "code", code: string, };

/**
 * A box on the canvas.
 */
export type Node = { key: string, kind: NodeKind,
/**
 * A section's name, a use's alias, or the name of something outside.
 */
name: string,
/**
 * A section's parameters or a use's arguments, as written, without the brackets.
 */
parameters: string | null,
/**
 * The type of the value that a section gives.
 */
gives: string | null,
/**
 * Whether a talk with the module begins here.
 */
isStart: boolean, condition: string | null, once: OnceMark | null,
/**
 * The pools that a section's `[in]`s name.
 */
pools: Array<string>,
/**
 * As a statement's.
 */
flags: Array<string>, data: Array<Datum>, note: string | null, file: string, line: number, standing: Standing,
/**
 * For a section, the overrides that name it. For a use, all that reach into it.
 */
layers: Array<Layer>, statements: Array<Statement>,
/**
 * For a use or something outside: its module.
 */
module: string | null,
/**
 * The view that opening it leads to. A use of a missing module has none.
 */
opens: View | null,
/**
 * For a use: its sections, as ends for a link. Its start is first.
 */
ports: Array<Port>,
/**
 * For a pool.
 */
members: Members | null,
/**
 * Its name in the layout file of the module on show.
 */
layoutId: string, };

export type NodeKind = "section" | "onEnd" | "use" | "pool" | "outside";

/**
 * What bears on whether a `pick` takes something.
 */
export type Odds = "priority" | "cooldown" | "weight";

export type Offered = {
/**
 * Its key and any item, and a number too if the menu offers that more than once.
 */
id: string, words: Words, enabled: boolean, };

/**
 * `[once shown per npc]`
 */
export type OnceMark = { shown: boolean, per: OncePer | null, };

export type OncePer = "talk" | "npc" | "player" | "game";

/**
 * One gesture, made in a view. Keys are those of that view's graph.
 *
 * Inside a used module it writes an override in the dialogue that was opened.
 */
export type Operation = { "kind": "setText", key: string, text: string, } | { "kind": "setSpeaker", key: string, speaker: string | null, } | { "kind": "setDirection", key: string, direction: string | null, } | { "kind": "setCondition", key: string, condition: string | null, } | { "kind": "setNeeds", key: string, needs: string | null, } | { "kind": "setEach", key: string, each: string | null, } | { "kind": "setGives", key: string, gives: string | null, } | { "kind": "setOnce", key: string, once: OnceMark | null, } | { "kind": "setPools", key: string, pools: string | null, } | { "kind": "setOdds", key: string, odds: Odds, number: string | null, } | { "kind": "setNote", key: string, note: string | null, } | { "kind": "add", at: Spot, statement: NewStatement, } | { "kind": "addSection", name: string, from: string | null, } | { "kind": "addDeclaration", code: string, } | { "kind": "delete", key: string, } | { "kind": "move", key: string, to: Spot, } | { "kind": "link", from: string, to: string, how: LinkKind | null, } | { "kind": "unlink", key: string, } | { "kind": "addUse", module: string, alias: string | null, arguments: Array<Argument>, } | { "kind": "createModule", name: string, } | { "kind": "rename", key: string, name: string, } | { "kind": "renameModule", module: string, name: string, } | { "kind": "moveToModule", key: string, module: string, } | { "kind": "extract", from: string, to: string, name: string, } | { "kind": "confirm", key: string, } | { "kind": "revert", key: string, };

/**
 * Rows that were written here, and that another program then saved over.
 */
export type Overwritten = { file: string, rows: string, };

export type Patch = { "kind": "keep", from: number, count: number, by: number, } | { "kind": "put", part: GraphPart, from: number | null, rows: Array<Patch>, };

/**
 * A stretch of text, and the markup around it.
 */
export type Piece = { text: string, tags: Array<Tag>, };

/**
 * Values are text, as a person types them.
 */
export type PlayAction = { "kind": "start", at: string, } | { "kind": "playFrom", at: string, } | { "kind": "talk", at: string, } | { "kind": "restart" } | { "kind": "forget" } | { "kind": "setup", setup: PlaySetup, } | { "kind": "next" } | { "kind": "skip" } | { "kind": "choose", id: string, } | { "kind": "answer", call: string, value: string, } | { "kind": "leave" } | { "kind": "back" } | { "kind": "set", name: string, value: string, } | { "kind": "language", tag: string | null, } | { "kind": "askAlways", on: boolean, } | { "kind": "replay", finding: number, };

export type PlaySetup = { seed: number, npc: string, player: string, };

export type PlayState = {
/**
 * Where the latest talk began; absent before the first.
 */
at: string | null, setup: PlaySetup,
/**
 * The latest entries.
 */
transcript: Array<Entry>, prompt: Prompt,
/**
 * The statement to light, and the view that shows it.
 */
current: Located | null,
/**
 * Where a talk can start.
 */
places: Array<string>, canGoBack: boolean, asksAlways: boolean, language: string | null, languages: Array<string>,
/**
 * Whether the scripts have errors, so that this is the last story that had none.
 */
isOutdated: boolean, };

/**
 * A section of a used module.
 */
export type Port = { key: string, name: string, };

export type Position = { x: number, y: number, };

/**
 * An error or warning.
 */
export type Problem = { isError: boolean, message: string, help: string | null, file: string | null,
/**
 * Counted from 1; 0 if there is no file.
 */
line: number, };

export type ProjectInfo = {
/**
 * The pulse's `project`. While it stands, so does every graph.
 */
version: number, name: string,
/**
 * What was opened. The browser keeps unsaved words under it.
 */
path: string,
/**
 * Whether one script was opened alone, so that no module can be added.
 */
isLone: boolean,
/**
 * Each script's path in the project, sorted.
 */
files: Array<string>,
/**
 * The module to show first.
 */
start: string | null,
/**
 * The language that the scripts are written in.
 */
language: string,
/**
 * Errors first, and at most a thousand.
 */
problems: Array<Problem>, errors: number, warnings: number, overwritten: Array<Overwritten>,
/**
 * What undo and redo would do, if anything.
 */
undo: string | null, redo: string | null, };

/**
 * What play is waiting for.
 */
export type Prompt = { "kind": "idle" } | { "kind": "next" } | { "kind": "menu", choices: Array<Offered>, timeout: string | null, } | { "kind": "answer", call: string, question: string, wanted: string, options: Array<string>, standIn: string | null, };

/**
 * Counters that go up as things change.
 */
export type Pulse = {
/**
 * Scripts, settings, translations, layout, and what can be undone.
 */
project: number, play: number,
/**
 * The progress and findings of `verify`.
 */
verify: number, };

/**
 * Why a call was not carried out.
 */
export type Refusal = { kind: RefusalKind, message: string, remedy: Remedy | null, };

export type RefusalKind = "denied" | "stale" | "missing" | "refused" | "broken";

/**
 * What the writer can do so that a refused operation goes through.
 */
export type Remedy = { label: string, operation: Operation, };

/**
 * To make a word read `word`, put `text` in place of `range`.
 */
export type Respelling = { word: string, range: TextRange, text: string, };

export type SpellingState = {
/**
 * That of the project which was checked.
 */
version: number,
/**
 * Empty if nothing is checked.
 */
dictionaries: Array<string>,
/**
 * What stops the check.
 */
problems: Array<Problem>,
/**
 * How many different words are unknown in the project.
 */
unknown: number,
/**
 * The first two hundred of those.
 */
words: Array<UnknownWord>,
/**
 * Those in the files that were asked for, up to five thousand.
 */
misspelt: Array<Misspelt>, };

/**
 * A place among statements.
 */
export type Spot = { "kind": "before", key: string, } | { "kind": "after", key: string, } | { "kind": "start", key: string, } | { "kind": "end", key: string, };

/**
 * How a statement came to be as it is.
 */
export type Standing = "own" | "inherited" | "changed" | "added" | "removed";

/**
 * A row of a section, as it plays.
 */
export type Statement = { key: string, kind: StatementKind,
/**
 * As `setSpeaker` takes it. Narration has none.
 */
speaker: string | null,
/**
 * How a line is said. One that is worked out in play is among the data instead.
 */
direction: string | null,
/**
 * Whether it is a `+` row. Its text then begins with its blank, if it has one.
 */
isPiece: boolean,
/**
 * What `setText` takes: the words of a line or choice with their `{values}` and markup, or
 * else the whole code, such as `set gold += 1` or `-> hub`. It holds no attributes.
 */
text: string,
/**
 * Where it leads, as written: for a jump, call, offer, choice or redirected line.
 */
target: string | null,
/**
 * What follows the `for` of its `[for]`: `ware in stock()`.
 */
each: string | null,
/**
 * Its `[if]` and its guards, joined by `and`.
 */
condition: string | null, needs: string | null, once: OnceMark | null,
/**
 * Its other attributes, without brackets: `say`, `runs on`, `fallback`, `priority 2`, `cooldown 3`.
 */
flags: Array<string>, data: Array<Datum>, note: string | null,
/**
 * The module and file that hold its row.
 */
module: string, file: string, line: number,
/**
 * Whether a syntax error cut its row short. Its kind is then `invalid`.
 */
broken: boolean, standing: Standing,
/**
 * The overrides that added, changed or removed it, innermost first. One that adds or removes
 * a whole block is named only at its top.
 */
layers: Array<Layer>,
/**
 * Its block.
 */
children: Array<Statement>, };

export type StatementKind = "line" | "choice" | "menu" | "offer" | "jump" | "call" | "return" | "end" | "if" | "elseIf" | "else" | "pick" | "set" | "do" | "invalid";

export type Tag = { name: string, value: string | null, };

export type TextLocation = { file: string, range: TextRange, };

export type TextMarks = { tokens: Array<Token>,
/**
 * What is said, which has a direction of its own.
 */
prose: Array<TextRange>,
/**
 * Those of the whole file, up to a thousand.
 */
problems: Array<TextProblem>, };

/**
 * Both count from 0.
 */
export type TextPosition = { line: number, character: number, };

export type TextProblem = { range: TextRange, isError: boolean, message: string, help: string | null,
/**
 * Other places involved, each with its part in the matter.
 */
related: Array<[TextLocation, string]>, };

export type TextRange = { start: TextPosition, end: TextPosition, };

/**
 * It lies in one line.
 */
export type Token = { line: number, start: number, length: number, kind: TokenKind, };

export type TokenKind = "comment" | "note" | "keyword" | "operator" | "number" | "string" | "text" | "choice" | "markup" | "speaker" | "section" | "module" | "variable" | "function" | "type" | "variant" | "id" | "data";

export type UnknownWord = { first: Misspelt, count: number, };

export type Variable = { name: string, value: string, isBool: boolean,
/**
 * Whether it is an extern or the answer to a call, which a game would give.
 */
isAnswer: boolean,
/**
 * Whether it differs from its first value.
 */
isChanged: boolean, };

export type Variables = {
/**
 * Whose `per npc` values they are.
 */
npc: string,
/**
 * Whether the writer has set any, which `playFrom` would keep.
 */
hasSet: boolean,
/**
 * Those that match, by name. If they are too many, the changed ones are kept.
 */
shown: Array<Variable>, total: number,
/**
 * The name and value of each parameter, temp and item of the running section.
 */
locals: Array<[string, string]>, };

export type VerifyProgress = { lines: number, decided: number, states: number, };

export type VerifyState = {
/**
 * Present while it runs.
 */
progress: VerifyProgress | null,
/**
 * Present once it has run: a sentence for what was and was not settled.
 */
summary: string | null, assumptions: Array<string>, findings: Array<Finding>,
/**
 * Why it could not run.
 */
problems: Array<Problem>,
/**
 * Whether the scripts have changed since.
 */
isOutdated: boolean, };

/**
 * A dialogue, and the uses that have been descended into from it.
 */
export type View = {
/**
 * The dialogue that was opened. Every edit is written to its file.
 */
module: string,
/**
 * The alias of each use on the way down.
 */
path: Array<string>, };

/**
 * The text of a line or choice.
 */
export type Words = { key: string, pieces: Array<Piece>, data: Array<string>,
/**
 * Whether the source stands in for a translation that is missing or stale.
 */
isUntranslated: boolean, };

export type WriteReply = {
/**
 * What the file now holds. It has any changes that were made elsewhere meanwhile.
 */
text: string,
/**
 * Present if both changed the same lines. It tells the writer where each version is.
 */
conflict: string | null, };
