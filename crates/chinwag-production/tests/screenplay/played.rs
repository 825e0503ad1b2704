//! Whatever play shows is on the page.

use chinwag::{Event, Story};
use chinwag_compiler::Notes;
use chinwag_drafts::{Draft, Play};
use chinwag_production::{Layout, Screenplay};

use crate::{assert_links_lead_somewhere, between};

/// A line as it is printed.
#[derive(Debug)]
enum Part {
    Words(String),
    Value,
    Wordings(Vec<Vec<Part>>),
}

fn unescaped(text: &str) -> String {
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    entities.iter().fold(text.into(), |text: String, (entity, sign)| text.replace(entity, sign))
}

fn parse(mut html: &str) -> Vec<Part> {
    let mut open = vec![vec![Vec::new()]];
    while !html.is_empty() {
        let (words, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
        let mut parts = vec![Part::Words(unescaped(words))];
        let (mut sign, end) = ("", if rest.starts_with("<span") { "</span>" } else { ">" });
        html = match rest.split_once(end) {
            Some((span, rest)) => {
                parts.extend(span.starts_with("<span class=\"value\"").then_some(Part::Value));
                sign = span.strip_prefix("<span class=\"sign\">").unwrap_or("");
                rest
            }
            None => "",
        };
        open.last_mut().unwrap().last_mut().unwrap().extend(parts);
        match sign {
            "[" => open.push(vec![Vec::new()]),
            " / " => open.last_mut().unwrap().push(Vec::new()),
            "]" => {
                let mut all = open.pop().unwrap();
                // An `if` with no `else`.
                all.extend((all.len() == 1).then(Vec::new));
                let wordings = Part::Wordings(all);
                open.last_mut().unwrap().last_mut().unwrap().push(wordings);
            }
            _ => {}
        }
    }
    open.remove(0).remove(0)
}

/// What may be left of each text once these parts have been read from its start.
fn rests<'t>(parts: &[Part], texts: Vec<&'t str>) -> Vec<&'t str> {
    parts.iter().fold(texts, |texts, part| {
        let mut rests: Vec<&str> = match part {
            Part::Words(words) => texts.iter().filter_map(|it| it.strip_prefix(&**words)).collect(),
            Part::Value => {
                texts.iter().flat_map(|it| (0..=it.len()).filter_map(|at| it.get(at..))).collect()
            }
            Part::Wordings(all) => all.iter().flat_map(|it| rests(it, texts.clone())).collect(),
        };
        rests.sort_unstable();
        rests.dedup();
        rests
    })
}

/// Each line and choice, with the name over it.
fn printed(page: &str) -> Vec<(String, Vec<Part>)> {
    let (mut who, mut all) = (String::new(), Vec::new());
    for row in between(page, "<div class=\"row ", "</div>") {
        let Some(said) = between(row, "<p class=\"said\"", "</p>").next() else { continue };
        if !row.starts_with("speech more") {
            who = between(row, "<p class=\"who\"><bdi>", "</bdi>").map(unescaped).collect();
        }
        let said = said.split_once('>').unwrap().1.split(" <bdi class=\"hint\"").next().unwrap();
        all.push((if row.starts_with("choice") { "*".into() } else { who.clone() }, parse(said)));
    }
    all
}

fn may_say(heading: &str, speaker: &str) -> bool {
    let is_anyone = ["Player", "NPC", "another", "Whoever spoke last"];
    heading == speaker
        || heading.ends_with("(as the game decides)")
        || heading.split(" or ").any(|it| it == speaker || is_anyone.contains(&it))
        || speaker.is_empty() && heading.starts_with("Narrator")
}

/// Gives how many texts were looked for.
fn check(story: &Story, start: &str, seed: u64) -> usize {
    let layout = Layout { is_full: true, ..Layout::default() };
    let page = Screenplay::of(story, &Notes::default(), layout).unwrap().html();
    assert_links_lead_somewhere(&page);
    let (printed, mut shown) = (printed(&page), std::collections::BTreeSet::new());
    let mut play = Play::new(story, start, seed);
    for _ in 0..300 {
        play.step();
        match play.talk.waiting() {
            Some(Event::Line(line)) => {
                let who =
                    if line.statement().is_choice() { "*" } else { line.speaker().unwrap_or("") };
                shown.insert((who.to_owned(), line.words().to_owned()));
            }
            Some(Event::Menu(menu)) => {
                shown.extend(menu.choices().map(|it| ("*".into(), it.text().to_owned())));
            }
            _ => {}
        }
    }
    for (speaker, text) in &shown {
        let fits = |(heading, parts): &(String, Vec<Part>)| {
            may_say(heading, speaker) && rests(parts, vec![text]).contains(&"")
        };
        assert!(printed.iter().any(fits), "seed {seed}: no `{speaker}: {text}` in\n{page}");
    }
    shown.len()
}

#[test]
fn every_line_that_plays_is_printed_under_its_speaker() {
    let mut texts = 0;
    for seed in 0..150 {
        let draft = Draft::with_logic(seed);
        texts += check(&draft.story().unwrap(), &draft.start(), seed);
        texts += check(&draft.translated(), &draft.start(), seed);
    }
    assert!(texts > 3000, "only {texts} texts were played");
}
