//! Turns computed speech into the lines that a writer would have written, so that each can be
//! voiced and translated, and reads the marks at the start of a text.

use super::Report;
use super::model::{Code, Dialect, Kind, Part, Row, Script, Tags, Variable, Words};
use super::symbols::Cast;

pub fn spell_out(script: &mut Script, cast: &Cast) {
    inline_scratch(&mut script.rows);
    let mut speech =
        Speech { dialect: script.dialect, report: &mut script.report, groups: 0, keys_told: false };
    let room = Vec::with_capacity(script.rows.len());
    for mut row in std::mem::replace(&mut script.rows, room) {
        let mut lines = Vec::new();
        match row.kind {
            Kind::Say { speaker, words } => speech.say(row.line, &speaker, words, &mut lines),
            Kind::Do { name, mut args, .. } if is_say_line(&name, &args, cast) => {
                let Code::Variable(speaker) = args.remove(0) else { continue };
                for words in args {
                    speech.say(row.line, speaker.name(), words, &mut lines);
                }
            }
            _ => {
                if let Kind::Choice(choice) = &mut row.kind {
                    speech.choice(row.line, &mut choice.words);
                }
                script.rows.push(row);
                continue;
            }
        }
        script.rows.extend(row.tags.guard(row.line, lines));
    }
}

/// Whether a call is the engine's own way to speak: `sayLine(ann, "Hello.")`.
fn is_say_line(name: &str, args: &[Code], cast: &Cast) -> bool {
    let [Code::Variable(speaker), texts @ ..] = args else { return false };
    let all_texts = !texts.is_empty() && texts.iter().all(|it| matches!(it, Code::Text(_)));
    name == "sayLine" && all_texts && cast.is_actor(speaker)
}

/// Makes one row of `{ _ <- text }` and `ann: $_`, if `_` has no other use in the file.
fn inline_scratch(rows: &mut Vec<Row>) {
    let scratch = Variable::Path("_".to_owned());
    let read = Code::Variable(scratch.clone());
    let acting: Vec<_> = (0..rows.len()).filter(|&index| !rows[index].is_remark()).collect();
    let is_pair = |pair: &&[usize]| {
        let (set, say) = (&rows[pair[0]], &rows[pair[1]]);
        set.tags.is_empty()
            && matches!(&set.kind, Kind::Set { variable, op: None, .. } if *variable == scratch)
            && matches!(&say.kind, Kind::Say { words, .. } if *words == read)
    };
    let pairs: Vec<_> = acting.windows(2).filter(is_pair).collect();
    let mut reads = 0;
    rows.iter().for_each(|row| row.walk(&mut |code| reads += usize::from(*code == read)));
    if reads != pairs.len() {
        return;
    }
    let mut is_inlined = vec![false; rows.len()];
    for pair in pairs {
        let set = std::mem::replace(&mut rows[pair[0]].kind, Kind::Blank);
        if let (Kind::Set { value, .. }, Kind::Say { words, .. }) = (set, &mut rows[pair[1]].kind) {
            *words = value;
        }
        is_inlined[pair[0]] = true;
    }
    let mut is_inlined = is_inlined.into_iter();
    rows.retain(|_| is_inlined.next() == Some(false));
}

struct Speech<'a> {
    dialect: Dialect,
    report: &'a mut Report,
    /// How many groups of random lines were made.
    groups: u32,
    keys_told: bool,
}

impl Speech<'_> {
    fn say(&mut self, line: u32, speaker: &str, words: Code, out: &mut Vec<Row>) {
        match words {
            Code::Either(parts) => {
                let [test, then, otherwise] = *parts;
                out.push(Row { line, kind: Kind::If, tags: Tags::test(test) });
                self.say(line, speaker, then, out);
                out.push(Row::new(line, Kind::Else));
                self.say(line, speaker, otherwise, out);
                out.push(Row::new(line, Kind::EndIf));
            }
            Code::Call(name, texts) if name == "randomfrom" && texts.len() > 1 => {
                self.groups += 1;
                let tags = Tags { random: Some(self.groups), ..Tags::default() };
                for words in texts {
                    let mut lines = Vec::new();
                    self.say(line, speaker, words, &mut lines);
                    out.extend(tags.clone().guard(line, lines));
                }
            }
            words => out.push(Row::new(line, self.line(line, speaker, Words::of(words)))),
        }
    }

    fn line(&mut self, line: u32, speaker: &str, mut words: Words) -> Kind {
        self.read_marks(line, &mut words);
        if !words.is_blank() {
            return Kind::Say { speaker: speaker.to_owned(), words: Code::Text(words) };
        }
        if let Some(animation) = words.marks.animation {
            let args = vec![Code::path(speaker), Code::text(animation)];
            return Kind::Do { name: "animate".to_owned(), args, into: None };
        }
        self.report.warn(line, "this line has no text", "it is kept as a comment");
        let mark = if words.marks.keeps_still { "{notalk}" } else { "" };
        Kind::Comment(format!("{speaker}: {}{mark}", words.marks.aside.unwrap_or_default()))
    }

    fn choice(&mut self, line: u32, code: &mut Code) {
        let mut words = Words::of(std::mem::replace(code, Code::Bool(false)));
        self.read_marks(line, &mut words);
        if words.is_blank() {
            self.report.error(line, "this choice has no text", "write what the player picks");
        }
        *code = Code::Text(words);
    }

    fn read_marks(&mut self, line: u32, words: &mut Words) {
        words.marks.untranslated = words.take_caret();
        let Some(Part::Plain(first)) = words.parts.first_mut() else { return };
        if self.dialect == Dialect::Thimbleweed {
            words.marks.aside = take_enclosed(first, '(', ')');
            let animation = take_enclosed(first, '{', '}');
            words.marks.keeps_still = animation.as_deref() == Some("notalk");
            words.marks.animation =
                animation.filter(|name| !words.marks.keeps_still && !name.trim().is_empty());
        }
        let is_number = |it: &&str| !it.is_empty() && it.bytes().all(|c| c.is_ascii_digit());
        let Some(key) = first.strip_prefix('@').filter(is_number).map(str::to_owned) else {
            return;
        };
        words.set_number(&key);
        if !std::mem::replace(&mut self.keys_told, true) {
            let message = format!("texts such as `@{key}` are keys into the game's table of texts");
            let help = "each is kept as the text and the voice key; write the words in their place";
            self.report.warn(line, message, help);
        }
    }
}

fn take_enclosed(text: &mut String, open: char, close: char) -> Option<String> {
    let (inside, after) = text.strip_prefix(open)?.split_once(close)?;
    let inside = inside.to_owned();
    *text = after.trim_start().to_owned();
    Some(inside)
}
