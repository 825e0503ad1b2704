//! Which translation each text is shown in.

use chinwag::Story;
use chinwag::view::At;

/// The translations that serve the chosen language.
#[derive(Clone, Default)]
pub struct Languages {
    /// The closest first, each with the story as it alone has it.
    each: Vec<(String, Story)>,
    /// False for a variant of the scripts' own language, which leaves out what is the same.
    should_have_all: bool,
}

impl Languages {
    /// `source` is the tag of the scripts' own language.
    pub fn of(story: &Story, source: &str) -> Self {
        let Some(tag) = story.language() else { return Self::default() };
        let alone = |it: &chinwag::Language| match story.translations().count() {
            1 => (it.tag().to_owned(), story.clone()),
            _ => (it.tag().to_owned(), story.in_language(tag, std::slice::from_ref(it))),
        };
        let base = |tag: &str| tag.split(['-', '_']).next().map(str::to_lowercase);
        let each = story.translations().map(alone).collect();
        Self { each, should_have_all: base(tag) != base(source) }
    }

    /// The languages whose recordings would have the words on show. With none, it is the source's.
    pub fn speaking(&self, statement: At) -> Vec<String> {
        let has_it = |(_, story): &(String, Story)| {
            let text = story.linked().at(statement.pos).statement().text();
            text.is_some_and(|text| text.translated().is_some())
        };
        let count = self.each.iter().position(has_it).map_or(0, |index| index + 1);
        self.each[..count].iter().map(|(tag, _)| tag.clone()).collect()
    }

    pub fn lacks(&self, statement: At) -> bool {
        self.should_have_all && !statement.is_empty_piece() && self.speaking(statement).is_empty()
    }
}
