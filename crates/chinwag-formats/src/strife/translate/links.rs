//! Follows a speaker's links as its engine would.

use std::collections::{HashMap, HashSet};

use super::speakers::{Cast, PageId, Speaker, common_behind, first_page, is_vanilla_common};
use super::{Report, needs};
use crate::circles::circles;
use crate::report::hint;
use crate::strife::model::{Choice, Link, Page, Rules, Script, Target, load_order};
use crate::writer::Expr;

/// How many pages of one script may be reached by speakers that they do not belong to.
const MAX_BORROWED_PAGES: usize = 10_000;

/// Suggesting a name costs time for each page, so only the first slips get one.
const MAX_SUGGESTIONS: usize = 100;

/// A page as one speaker plays it. Links are indices among that speaker's nodes.
pub struct Node<'a> {
    pub id: PageId,
    pub page: &'a Page,
    /// Whether it is another speaker's page. Its links then count among this speaker's.
    pub is_borrowed: bool,
    /// The item jump: its conditions, which must all hold, and its page.
    pub jump: Option<(Vec<Expr>, usize)>,
    pub choices: Vec<(&'a Choice, Option<usize>)>,
}

/// The pages that the speakers of one script can reach.
pub struct Links<'a> {
    scripts: &'a [Script],
    index: usize,
    /// GZDoom's one list of pages, and where in it each of the script's conversations starts.
    level: Vec<PageId>,
    roots: Vec<usize>,
    /// The first page with each label, by script, conversation and label in lower case.
    labels: HashMap<(usize, usize, String), usize>,
    /// What vanilla shows the present speaker in place of a page that is missing.
    substitute: Option<PageId>,
    borrowed: usize,
    suggestions: usize,
}

impl<'a> Links<'a> {
    pub fn new(scripts: &'a [Script], index: usize, report: &mut Report) -> Self {
        let (mut level, mut labels) = (Vec::new(), HashMap::new());
        let mut roots = vec![0; scripts[index].conversations.len()];
        for (script, conversation) in load_order(scripts, index) {
            if script == index {
                roots[conversation] = level.len();
            }
            level.extend(PageId::all(scripts, (script, conversation)));
        }
        for id in level.iter().filter(|id| !id.page(scripts).label.is_empty()) {
            let Page { label, place, .. } = id.page(scripts);
            let key = (id.script, id.conversation, label.to_ascii_lowercase());
            if *labels.entry(key).or_insert(id.page) != id.page && id.script == index {
                let cause = format!("an earlier page is also named `{label}`, and gets the links");
                report.warn(place, cause, "give this page a name of its own");
            }
        }
        Self { scripts, index, level, roots, labels, substitute: None, borrowed: 0, suggestions: 0 }
    }

    /// A speaker's own pages and then those that it borrows. The first is where it starts.
    pub fn nodes(
        &mut self,
        casts: &[Cast],
        speaker: &Speaker,
        report: &mut Report,
    ) -> Vec<Node<'a>> {
        self.substitute = self.substitute_for(casts, speaker);
        let mut ids = speaker.pages.clone();
        if ids.is_empty() {
            ids.extend(self.numbered(speaker, 1));
            if speaker.conversation.is_some() {
                let cause = "this conversation has no pages";
                report.warn(&speaker.place, cause, consequence(ids.first(), "nothing is said"));
            }
        }
        let mut known: HashMap<_, _> = ids.iter().copied().zip(0..).collect();
        let (rules, mut nodes) = (self.rules(), Vec::new());
        while let Some(&id) = ids.get(nodes.len()) {
            let (page, is_borrowed) = (id.page(self.scripts), nodes.len() >= speaker.pages.len());
            self.borrowed += usize::from(is_borrowed);
            if is_borrowed && self.borrowed > MAX_BORROWED_PAGES {
                if self.borrowed == MAX_BORROWED_PAGES + 1 {
                    let cause = format!(
                        "links lead to more than {MAX_BORROWED_PAGES} pages of other speakers"
                    );
                    report.error(&speaker.place, cause, "mend the links that pass the last page");
                }
                return Vec::new();
            }
            report.is_muted = is_borrowed;
            let mut follow = |link: &Link, is_jump, report: &mut Report| {
                let target = self.follow(speaker, id, link, is_jump, report)?;
                Some(*known.entry(target).or_insert_with(|| {
                    ids.push(target);
                    ids.len() - 1
                }))
            };
            let jump = page.link.as_ref().and_then(|link| {
                let target = follow(link, true, report);
                needs::jump(page, link, rules, report).zip(target)
            });
            let choices = page.choices_by(rules).map(|choice| {
                (choice, choice.next.as_ref().and_then(|link| follow(link, false, report)))
            });
            nodes.push(Node { id, page, is_borrowed, jump, choices: choices.collect() });
            // These lead nowhere, but a slip in one is still worth telling.
            for link in unoffered(page, rules).flat_map(|choice| &choice.next) {
                self.follow(speaker, id, link, false, report);
            }
        }
        report.is_muted = false;
        break_cycles(&mut nodes, report);
        nodes
    }

    fn rules(&self) -> Rules {
        self.scripts[self.index].rules
    }

    fn follow(
        &mut self,
        speaker: &Speaker,
        from: PageId,
        link: &Link,
        is_jump: bool,
        report: &mut Report,
    ) -> Option<PageId> {
        let otherwise = if is_jump { "the jump is not made" } else { "the talk closes here" };
        let is_vanilla = self.rules() == Rules::Vanilla;
        let number = match &link.target {
            Target::Number(..=0) if !is_vanilla => return None,
            Target::Number(number @ 256..) if is_vanilla && !is_jump => {
                let cause =
                    format!("vanilla Strife cannot remember a page above 255, like {number}");
                report.warn(&link.place, cause, format!("it is taken as page {}", number % 256));
                number % 256
            }
            Target::Number(number) => *number,
            Target::Label(label) => match self.labelled(from, label) {
                Some(page) if is_vanilla => return Some(PageId { page, ..from }),
                Some(page) => page as i32 + 1,
                None => {
                    let cause = format!("no page of this conversation is named `{label}`");
                    let meant = self.suggest(from, label);
                    report.warn(&link.place, cause, format!("{otherwise}{meant}"));
                    return None;
                }
            },
        };
        let number = number.max(1) as usize;
        let (target, count) = (self.numbered(speaker, number), speaker.pages.len());
        if number > count {
            let cause = format!("there is no page {number}: this speaker's last page is {count}");
            let is_first = target.is_some() && target == speaker.pages.first().copied();
            let help =
                if is_first { "its first page is shown" } else { consequence(target, otherwise) };
            report.warn(&link.place, cause, help);
        } else if target != Some(speaker.pages[number - 1]) {
            let cause = format!("page {number} is never shown, as this is SCRIPT00");
            let help = "there vanilla Strife shows only a speaker's first page; use a map's script";
            report.warn(&link.place, cause, help);
        }
        target
    }

    fn labelled(&self, from: PageId, label: &str) -> Option<usize> {
        self.labels.get(&(from.script, from.conversation, label.to_ascii_lowercase())).copied()
    }

    fn suggest(&mut self, from: PageId, label: &str) -> String {
        self.suggestions += 1;
        let labels = from.conversation(self.scripts).pages.iter().map(|page| page.label.as_str());
        if self.suggestions <= MAX_SUGGESTIONS { hint(label, labels) } else { String::new() }
    }

    /// The page that the engine finds for a number, counted from 1.
    fn numbered(&self, speaker: &Speaker, number: usize) -> Option<PageId> {
        if self.rules() == Rules::GzDoom {
            return self.level.get(self.roots[speaker.conversation?] + number - 1).copied();
        }
        let is_searched = !is_vanilla_common(&self.scripts[self.index]);
        speaker.pages.get(number - 1).copied().filter(|_| is_searched).or(self.substitute)
    }

    /// The speaker's first page in SCRIPT00, or else the first page of all there.
    fn substitute_for(&self, casts: &[Cast], speaker: &Speaker) -> Option<PageId> {
        let own = is_vanilla_common(&self.scripts[self.index]).then_some(self.index);
        let common = own.or_else(|| common_behind(self.scripts, self.index))?;
        let same = speaker.actor.as_ref().and_then(|actor| casts[common].with_actor(actor));
        same.and_then(|it| it.pages.first().copied()).or_else(|| first_page(self.scripts, common))
    }
}

/// The choices that [`Page::choices_by`] leaves out.
pub fn unoffered(page: &Page, rules: Rules) -> impl Iterator<Item = &Choice> {
    let mut offered = page.choices_by(rules).peekable();
    page.choices
        .iter()
        .filter(move |&choice| offered.next_if(|it| std::ptr::eq(*it, choice)).is_none())
}

fn consequence<T>(found: Option<T>, otherwise: &str) -> &str {
    found.map_or(otherwise, |_| "a page from outside this conversation is shown, as in the game")
}

/// The engines hang if all the jumps of a circle are taken. Its last jump is then left out.
fn break_cycles(nodes: &mut [Node], report: &mut Report) {
    for circle in circles(nodes.len(), |node| nodes[node].jump.as_ref().map(|jump| jump.1)) {
        let Some((&last, others)) = circle.split_last() else { continue };
        let (Some((mut own, target)), Some(link)) =
            (nodes[last].jump.take(), &nodes[last].page.link)
        else {
            continue;
        };
        let cause = "item jumps lead in a circle from here, which can hang the game";
        report.warn(&link.place, cause, "this page is shown if all of them would be made");
        let mut seen: HashSet<_> = own.iter().map(Expr::to_string).collect();
        let others = others.iter().flat_map(|&node| &nodes[node].jump).flat_map(|jump| &jump.0);
        let others = others.filter(|it| seen.insert(it.to_string())).cloned().collect();
        if let Some(all) = needs::all(others, &link.place, report) {
            own.push(all.negated());
            nodes[last].jump = Some((own, target));
        }
    }
}
