//! A screenplay as one page that needs no other file.

use std::fmt::Write;

use super::model::{
    Kind, LEGEND, NOWHERE, Number, Part, Row, Same, Scene, Screenplay, UNTRANSLATED,
};
use super::prose::{Prose, Span};

const OPENING: &str = "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
    <meta name=\"generator\" content=\"chinwag script\">\n";
/// Deeper branches are told apart by their numbers alone, so that lines keep their width.
const DEEPEST_INSET: usize = 8;

impl Screenplay {
    /// Whether a file is a page that [`Self::html`] wrote.
    pub fn is_html(bytes: &[u8]) -> bool {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(2 * OPENING.len())]);
        head.replace('\r', "").starts_with(OPENING)
    }

    /// As a page, for the screen and for print.
    pub fn html(&self) -> String {
        let mut page = Page { play: self, out: OPENING.into() };
        page.front();
        self.parts.iter().enumerate().for_each(|(index, part)| page.part(index, part));
        page.glossary();
        page.out + "</html>\n"
    }
}

/// A page may hold no control characters, so each is shown by its picture.
fn escape(text: &str) -> String {
    quick_xml::escape::escape(super::prose::visible(text)).into_owned()
}

struct Page<'p> {
    play: &'p Screenplay,
    out: String,
}

macro_rules! put {
    ($page:expr, $($text:tt)*) => {{
        let text = format!($($text)*);
        $page.out += &text;
    }};
}

impl Page<'_> {
    fn front(&mut self) {
        let (play, title) = (self.play, escape(&self.play.title));
        put!(
            self,
            "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n"
        );
        put!(
            self,
            "<style>\n{}</style>\n<header>\n<h1 dir=\"auto\">{title}</h1>\n",
            include_str!("page.css")
        );
        if let Some(actor) = &play.actor {
            put!(self, "<p class=\"whose\">The scenes of <bdi>{}</bdi></p>\n", escape(actor));
        }
        put!(self, "<h2>How to read it</h2>\n<p>{}</p>\n", LEGEND.join("</p>\n<p>"));
        put!(self, "<h2>Cast</h2>\n<div class=\"columns\">\n");
        for role in &play.cast {
            let runs = role.runs().map(|(first, last)| match first == last {
                true => format!("<a href=\"#s{first}\">{first}</a>"),
                false => format!("<a href=\"#s{first}\">{first}–{last}</a>"),
            });
            let scenes = if role.scenes.len() == 1 { "scene" } else { "scenes" };
            let (name, runs) = (escape(&role.name), Vec::from_iter(runs).join(", "));
            put!(self, "<p><b><bdi>{name}</bdi></b>&ensp;{scenes} {runs}</p>\n");
            role.note.iter().for_each(|note| self.note(note));
        }
        put!(self, "</div>\n<h2>Contents</h2>\n<nav class=\"columns\">\n");
        for (index, part) in play.parts.iter().enumerate() {
            put!(self, "<p><a href=\"#p{index}\"><b><bdi>{}</bdi></b></a>", escape(&part.title));
            for Scene { number, name, same, .. } in &part.scenes {
                let label = match same {
                    Some(same) => same.range(),
                    None if part.scenes.len() == 1 => number.to_string(),
                    None => format!("{number}&nbsp;<bdi>{}</bdi>", escape(name)),
                };
                put!(self, " <a href=\"#s{number}\">{label}</a>");
            }
            put!(self, "</p>\n");
        }
        put!(self, "</nav>\n</header>\n");
    }

    fn part(&mut self, index: usize, part: &Part) {
        put!(self, "<h2 class=\"part\" id=\"p{index}\"><bdi>{}</bdi></h2>\n", escape(&part.title));
        part.about.iter().for_each(|it| put!(self, "<p class=\"about\">{}</p>\n", self.prose(it)));
        part.scenes.iter().for_each(|scene| self.scene(scene));
    }

    fn scene(&mut self, scene: &Scene) {
        if let Some(same) = &scene.same {
            put!(self, "<section><div class=\"row same\">");
            self.same(same);
            return put!(self, "</div></section>\n");
        }
        let (number, title, source) = (scene.number, escape(&scene.title), escape(&scene.source));
        put!(self, "<section>\n<h3 id=\"s{number}\"><span class=\"n\">{number}</span>");
        put!(
            self,
            "<small><bdi>{source}</bdi></small><bdi>{title}</bdi></h3>\n<div class=\"head\">"
        );
        self.terms(scene.terms.iter().chain([&scene.ways_in]).filter(|it| !it.is_empty()));
        scene.notes.iter().for_each(|note| self.note(note));
        put!(self, "</div>\n");
        let (mut depth, mut before) = (0, None);
        for row in &scene.rows {
            self.inset(&mut depth, row.depth.min(DEEPEST_INSET));
            self.row(row, before);
            before = Some(row);
        }
        self.inset(&mut depth, 0);
        put!(self, "</section>\n");
    }

    fn inset(&mut self, depth: &mut usize, wanted: usize) {
        self.out += &"</div>".repeat(depth.saturating_sub(wanted));
        self.out += &"<div class=\"in\">".repeat(wanted.saturating_sub(*depth));
        *depth = wanted;
    }

    fn same(&mut self, same: &Same) {
        let is_needed = |number: &&Number| number.row == 0 || self.play.targets.contains(number);
        for number in same.numbers.iter().filter(is_needed) {
            _ = write!(self.out, "<a id=\"s{number}\"></a>");
        }
        put!(self, "<p><b>{}</b> {}</p>", same.label(), self.prose(&same.words()));
    }

    fn row(&mut self, row: &Row, before: Option<&Row>) {
        let runs_on = before.is_some_and(|before| row.runs_on_from(before));
        let class = match &row.kind {
            Kind::Line { speaker: Some(_), .. } if runs_on => "speech more",
            Kind::Line { speaker: Some(_), .. } => "speech",
            Kind::Line { .. } => "narration",
            Kind::Choice => "choice",
            Kind::Fork => "fork",
            Kind::Way => "way",
            Kind::Member => "member",
            Kind::Effect if before.is_some_and(|it| self.shares_line(row, it)) => "effect more",
            Kind::Effect => "effect",
            Kind::Guide => "guide",
            Kind::Same(_) => "same",
        };
        let [marked, rival] = [(row.is_marked, " marked"), (row.is_rival, " rival")]
            .map(|(is_so, class)| if is_so { class } else { "" });
        put!(self, "<div class=\"row {class}{marked}{rival}\"");
        match row.number {
            Some(number) => put!(self, " id=\"s{number}\"><span class=\"n\">{number}</span>"),
            None => put!(self, ">"),
        }
        match &row.kind {
            Kind::Line { speaker, continues } => {
                self.terms(row.terms.iter());
                if let Some(speaker) = speaker.as_ref().filter(|_| !runs_on) {
                    let more = if *continues { " (continuing)" } else { "" };
                    put!(self, "<p class=\"who\"><bdi>{}</bdi>{more}</p>", escape(speaker));
                }
                self.spoken(row);
            }
            Kind::Choice => {
                self.spoken(row);
                self.terms(row.terms.iter());
            }
            Kind::Fork | Kind::Way | Kind::Member | Kind::Effect | Kind::Guide => {
                row.notes.iter().for_each(|note| self.note(note));
                put!(self, "<p>{}</p>", self.prose(&row.sentence()));
            }
            Kind::Same(same) => self.same(same),
        }
        put!(self, "</div>\n");
    }

    /// Changes that stand together take one paragraph, so that they do not crowd out the lines.
    fn shares_line(&self, row: &Row, before: &Row) -> bool {
        matches!(before.kind, Kind::Effect)
            && (before.depth, row.is_rival, row.notes.len()) == (row.depth, false, 0)
            && !row.number.is_some_and(|it| self.play.targets.contains(&it))
    }

    fn spoken(&mut self, row: &Row) {
        row.notes.iter().for_each(|note| self.note(note));
        if !row.directions.is_empty() {
            put!(self, "<p class=\"how\">(<bdi>{}</bdi>)</p>", escape(&row.directions.join(", ")));
        }
        let play = self.play;
        let language =
            escape(if row.is_untranslated { &play.source_language } else { &play.language });
        let continues = matches!(row.kind, Kind::Line { continues: true, .. });
        let lead = if continues { "<span class=\"sign\">…</span>" } else { "" };
        put!(
            self,
            "<p class=\"said\" lang=\"{language}\" dir=\"auto\">{lead}{}",
            self.prose(&row.words)
        );
        if row.is_untranslated {
            put!(self, " <bdi class=\"hint\" lang=\"en\">{UNTRANSLATED}</bdi>");
        }
        put!(self, "</p>");
    }

    fn terms<'t>(&mut self, terms: impl Iterator<Item = &'t Prose>) {
        let terms = Vec::from_iter(terms.map(|term| self.prose(term)));
        if !terms.is_empty() {
            put!(self, "<p class=\"terms\">{}</p>", terms.join(" · "));
        }
    }

    fn note(&mut self, note: &str) {
        put!(self, "<p class=\"note\" dir=\"auto\">{}</p>", escape(note));
    }

    fn glossary(&mut self) {
        if self.play.glossary.is_empty() {
            return;
        }
        put!(self, "<h2 class=\"part\">What names stand for</h2>\n<table>\n");
        for entry in &self.play.glossary {
            let (name, meaning) = (self.prose(&entry.name), self.prose(&entry.meaning));
            let said = if entry.is_text { " class=\"said\" dir=\"auto\"" } else { "" };
            put!(self, "<tr><td>{name}<td><p{said}>{meaning}</p>");
            entry.note.iter().for_each(|note| self.note(note));
        }
        put!(self, "</table>\n");
    }

    fn prose(&self, prose: &Prose) -> String {
        prose.0.iter().map(|span| self.span(span)).collect()
    }

    fn span(&self, span: &Span) -> String {
        match span {
            Span::Own(words) => escape(words),
            Span::Name(name) => format!("<i><bdi>{}</bdi></i>", escape(name)),
            Span::Quoted(words) => format!("<bdi>{}</bdi>", escape(words)),
            Span::Said(words, style) => {
                let tags =
                    [(style.is_italic, "i"), (style.is_bold, "b")].into_iter().filter(|it| it.0);
                tags.fold(escape(words), |words, (_, tag)| format!("<{tag}>{words}</{tag}>"))
            }
            Span::Value(value) => {
                format!("<span class=\"value\" dir=\"ltr\">{{{}}}</span>", self.prose(value))
            }
            Span::Hint(hint) => {
                format!("<span class=\"hint\" dir=\"ltr\">{}</span>", self.prose(hint))
            }
            Span::Sign(sign) => format!("<span class=\"sign\">{sign}</span>"),
            Span::Link(link) => {
                let Some(to) = self.play.reference(*link) else { return NOWHERE.into() };
                let label = match to.title {
                    Some(title) => format!("scene {} (<bdi>{}</bdi>)", to.number, escape(title)),
                    None => to.number.to_string(),
                };
                if to.is_present {
                    format!("<a href=\"#s{}\">{label}</a>", to.number)
                } else {
                    label
                }
            }
        }
    }
}
