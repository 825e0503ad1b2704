//! A script's texts as they are written: from the script itself, the mod's LANGUAGE, or the game.

use std::collections::{BTreeSet, HashSet};

use chinwag_syntax::{Place, Span, quote};

use super::book::Wordings;
use super::pages::{Body, Helper};
use super::{Report, words};
use crate::strife::host::{GOODBYE_SET, HAVE_ENOUGH_KEY};
use crate::strife::language::codes;
use crate::strife::limits::MAX_WARNINGS_PER_FILE;
use crate::strife::model::{Rules, Script};
use crate::strife::report::quoted;
use crate::writer::{Attributes, Expr, Text, Type, legal_name};

pub const GOODBYES: i64 = 3;
const LINES_IN_A_SET: i64 = 10;
/// The entry that words a price, with `%u` for the amount.
const PRICE_KEY: &str = "TXT_TRADE";
/// Vanilla Strife has room for this much of a LOGn lump.
const LONGEST_VANILLA_LOG: usize = 299;

pub enum Words {
    Known(Wordings),
    /// Only the game knows them.
    Asked(Expr),
}

/// A line's or choice's text, with an id if it comes from a language key or has translations.
pub struct Said {
    pub text: Text,
    pub id: Option<String>,
}

impl Said {
    pub fn attributes(&self, others: Attributes) -> Attributes {
        self.id.iter().fold(others, Attributes::id)
    }
}

/// The keys that a script uses and the mod lacks, each with the page or choice that first does.
#[derive(Default)]
pub struct Missing {
    seen: HashSet<String>,
    keys: Vec<(String, Place)>,
}

impl Missing {
    pub fn tell(&self, script: &Script, report: &mut Report) {
        let is_lump_missing = script.lexicon.has_no_keys();
        let told = if is_lump_missing { 1 } else { MAX_WARNINGS_PER_FILE }.min(self.keys.len());
        for (count, (key, place)) in (1..).zip(&self.keys[..told]) {
            let (start, spelled) = (place.span.start as usize, format!("\"${key}\""));
            let found = place.file.text[start..].find(&spelled).map(|at| start + at);
            let span = found.map_or(place.span, |at| Span::new(at, at + spelled.len()));
            let keys = match self.keys.len() - told {
                more @ 1.. if count == told => format!("{} and {more} more", quoted(key)),
                _ => quoted(key),
            };
            let help = match is_lump_missing {
                true => "none was found; give the whole mod, or the game must supply the words",
                false => "add it there, unless it is one of the game's own texts",
            };
            let cause = format!("no LANGUAGE lump has the key {keys}");
            report.warn(&Place::new(&place.file, span), cause, help);
        }
    }
}

impl Body<'_> {
    /// What a text of the page or choice at `place` stands for.
    pub fn resolve(&mut self, words: &str, place: &Place) -> Words {
        let Some(key) = words::language_key(words, self.script) else {
            self.tell_of_hidden_key(words, place);
            return Words::Known(Wordings::literal(words));
        };
        self.required(key, place).map_or_else(
            || Words::Asked(Expr::call("strife.text", [Expr::text(key)], Type::Text)),
            Words::Known,
        )
    }

    pub fn say(&mut self, words: Words) -> Said {
        let wordings = match words {
            Words::Asked(value) => return Said { text: words::value(value), id: None },
            Words::Known(wordings) => wordings,
        };
        let stem = wordings.key.as_deref().or((!wordings.others.is_empty()).then_some("offer"));
        let id = stem.map(|stem| self.ids.unique(legal_name(&stem.to_lowercase())));
        let statement = format!("{}@{}", self.script.module, id.as_deref().unwrap_or_default());
        Said { text: self.book.add(&statement, &wordings, words::text), id }
    }

    /// A page's text or goodbye: one, or those of a random set. `empty` stands in for no words.
    pub fn speech(&mut self, words: &str, empty: &str, place: &Place) -> Vec<Said> {
        let Some(set) = words::random_set(words, self.script.rules) else {
            let words = self.resolve(words, place);
            return vec![self.say_or(words, empty)];
        };
        let key = |roll| format!("TXT_RANDOM_{set}_{roll:02}");
        self.mods_set(set, LINES_IN_A_SET, key, empty, Some(place)).unwrap_or_else(|| {
            vec![self.say(Words::Asked(words::random_line(set, LINES_IN_A_SET)))]
        })
    }

    /// The goodbyes of a page that has none of its own.
    pub fn usual_goodbye(&mut self, empty: &str) -> Vec<Said> {
        let key = |roll| format!("TXT_RANDOMGOODBYE_{roll}");
        self.mods_set(GOODBYE_SET, GOODBYES, key, empty, None).unwrap_or_else(|| {
            self.helpers.insert(Helper::Goodbye);
            vec![self.say(Words::Asked(Expr::name("goodbye", Type::Text)))]
        })
    }

    /// What is said when a gift is refused.
    pub fn have_enough(&mut self) -> Said {
        let own = self.engines(HAVE_ENOUGH_KEY).map(Words::Known);
        self.helpers.extend(own.is_none().then_some(Helper::HaveEnough));
        self.say(own.unwrap_or(Words::Asked(Expr::name("have_enough", Type::Text))))
    }

    /// A choice's text, with its price in the text's last colour.
    pub fn offer(&mut self, words: &str, price: Option<i32>, place: &Place) -> Said {
        let words = self.resolve(words, place);
        let Some(price) = price.map(|price| price.to_string()) else { return self.say(words) };
        let trade = self.engines(PRICE_KEY);
        let label = |tag: &str, is_source: bool| {
            let is_english = codes::language(tag) == codes::ENGLISH;
            let own = trade.as_ref().and_then(|trade| match trade.translated(tag) {
                Some(words) if !is_source => Some(words),
                _ => (codes::language(tag) == self.book.language).then_some(&*trade.source),
            });
            // The engine has this word in each language, and we have not.
            let words = own.unwrap_or(if is_english { "for %u" } else { "(%u)" });
            format!(" {}", words.replace("%u", &price))
        };
        let own_label = label(&self.book.language, true);
        let wordings = match words {
            Words::Known(wordings) => wordings,
            Words::Asked(value) => {
                let mut text = words::value(value);
                text.push(&format!(" {}", words::uncoloured(&own_label).0));
                return Said { text, id: None };
            }
        };
        let tags = trade.iter().chain([&wordings]).flat_map(|it| it.others.keys());
        let priced = |tag: &String| {
            let words = wordings.translated(tag).unwrap_or(&wordings.source);
            (tag.clone(), [words.trim_end(), &label(tag, false)].concat())
        };
        let others = BTreeSet::from_iter(tags).into_iter().map(priced).collect();
        let source = [wordings.source.trim_end(), &own_label].concat();
        self.say(Words::Known(Wordings { key: wordings.key, source, others }))
    }

    /// The text of a numbered log, if the mod has it.
    pub fn log_words(&mut self, number: u32, place: &Place) -> Option<Words> {
        if let Some(wordings) = self.engines(&format!("TXT_LOGTEXT{number}")) {
            return Some(Words::Known(wordings));
        }
        let text = self.script.lexicon.log(number).filter(|it| self.book.admit(it, place))?;
        Some(match self.script.rules {
            Rules::GzDoom => self.resolve(text.trim_end(), place),
            Rules::Vanilla => {
                let shown = String::from_iter(text.chars().take(LONGEST_VANILLA_LOG));
                Words::Known(Wordings::literal(&shown))
            }
        })
    }

    /// Words as a value for a command. Those that are known are declared here as a phrase.
    pub fn phrase(&mut self, words: Words) -> String {
        match words {
            Words::Asked(value) => value.to_string(),
            Words::Known(wordings) if wordings.is_blank() => quote(""),
            Words::Known(wordings) => {
                let name = self.names.fresh("log");
                let plain = |words: &str| Text::plain(&words::uncoloured(words).0);
                let text =
                    self.book.add(&format!("{}@:{name}", self.script.module), &wordings, plain);
                self.out.row(format_args!("phrase {name}: {text}"));
                name
            }
        }
    }

    fn tell_of_hidden_key(&mut self, words: &str, place: &Place) {
        let plain = words::uncoloured(words).0;
        if let Some(key) = words::language_key(&plain, self.script)
            && self.script.lexicon.find(key, Some(codes::ENGINES_OWN)).is_some()
            && !self.report.is_muted
            && self.missing.seen.insert(words.to_owned())
        {
            let cause =
                format!("{} is shown as it stands, as something is before the `$`", quoted(&plain));
            self.report.warn(place, cause, "move the colour or blank into the LANGUAGE lump");
        }
    }

    fn say_or(&mut self, words: Words, empty: &str) -> Said {
        let filled = |words: &str| if words.is_empty() { empty } else { words }.to_owned();
        self.say(match words {
            Words::Known(wordings) => Words::Known(wordings.map(filled)),
            asked @ Words::Asked(_) => asked,
        })
    }

    /// The lines of a random set, if the mod has any of them. The game is asked for the rest, and
    /// with a `place` they are told of as missing, unless the set is one of Strife's.
    fn mods_set(
        &mut self,
        set: &str,
        count: i64,
        key: impl Fn(i64) -> String,
        empty: &str,
        place: Option<&Place>,
    ) -> Option<Vec<Said>> {
        let found = Vec::from_iter((1..=count).map(|roll| self.engines(&key(roll))));
        found.iter().flatten().next()?;
        let line = |(roll, wordings): (i64, Option<Wordings>)| {
            if let (None, Some(place), false) = (&wordings, place, words::is_strifes_set(set)) {
                self.miss(&key(roll), place);
            }
            let asked = || Words::Asked(words::line_of(set, Expr::Int(roll)));
            self.say_or(wordings.map_or_else(asked, Words::Known), empty)
        };
        Some((1..).zip(found).map(line).collect())
    }

    /// An entry that GZDoom looks up by itself, if the mod has its own.
    fn engines(&mut self, key: &str) -> Option<Wordings> {
        let is_read = self.script.rules == Rules::GzDoom;
        is_read.then(|| self.book.look_up(&self.script.lexicon, key))?
    }

    fn required(&mut self, key: &str, place: &Place) -> Option<Wordings> {
        let found = self.book.look_up(&self.script.lexicon, key);
        if found.is_none() {
            self.miss(key, place);
        }
        found
    }

    fn miss(&mut self, key: &str, place: &Place) {
        if !self.report.is_muted && self.missing.seen.insert(key.to_ascii_uppercase()) {
            self.missing.keys.push((key.to_owned(), place.clone()));
        }
    }
}
