//! Which phrases need the blank that they begin with. ink drops it at the start of a line, and
//! after another blank.

use super::Functions;
use crate::ink::model::*;

/// What comes straight before a node.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    LineEnd,
    Blank,
    /// Words, as far as is known.
    Words,
}

struct Survey<'a> {
    functions: &'a Functions<'a>,
    may_follow_words: Vec<bool>,
    /// The phrases that are called at the start of a line.
    opening: Vec<FlowId>,
    /// Whether glue or a divert may carry words on to the start of another line, with no blank.
    has_tight_join: bool,
}

/// For each flow, whether it may be called with words straight before it.
pub fn tight_calls(story: &Story, functions: &Functions) -> Vec<bool> {
    let may_follow_words = vec![false; story.flows.len()];
    let mut survey =
        Survey { functions, may_follow_words, opening: Vec::new(), has_tight_join: false };
    for flow in &story.flows {
        let is_function = flow.kind == FlowKind::Function;
        survey.block(
            &flow.body,
            if is_function { Before::Words } else { Before::LineEnd },
            is_function,
        );
    }
    survey.opening.iter().for_each(|&it| survey.may_follow_words[it] |= survey.has_tight_join);
    survey.may_follow_words
}

impl Survey<'_> {
    /// A function may drop its line ends, so in one they do not count.
    fn block(&mut self, nodes: &[Node], mut before: Before, is_function: bool) -> Before {
        for (index, node) in nodes.iter().enumerate() {
            self.note_calls(node, before);
            let has_words_next =
                matches!(nodes.get(index + 1), Some(Node { kind: Kind::Text(_), .. }));
            self.has_tight_join |= match node.kind {
                Kind::Glue => before != Before::Blank && !has_words_next,
                Kind::Onward(_) | Kind::TunnelReturn(_) | Kind::Done | Kind::Stop => {
                    before == Before::Words
                }
                _ => node.kind.jump().is_some() && before == Before::Words,
            };
            before = match &node.kind {
                Kind::Newline if !is_function => Before::LineEnd,
                Kind::Text(words) if words.ends_with(' ') => Before::Blank,
                Kind::Text(_) | Kind::Print(_) | Kind::Run(_) => Before::Words,
                Kind::Glue if before == Before::LineEnd => Before::Words,
                Kind::Choice(choice) => {
                    let start = self.block(&choice.start, Before::LineEnd, false);
                    self.block(&choice.bracketed, start, false);
                    self.block(&choice.body, start, false);
                    before
                }
                other => other.blocks().into_iter().fold(before, |all, nodes| {
                    if self.block(nodes, before, is_function) == all { all } else { Before::Words }
                }),
            };
        }
        before
    }

    fn note_calls(&mut self, node: &Node, before: Before) {
        let mut called = Vec::new();
        for expr in node.kind.expressions() {
            expr.walk(&mut |part| called.extend(self.functions.called_by(part)));
        }
        if let Kind::Print(value) | Kind::Run(value) = &node.kind
            && self.functions.phrase_called(value).is_some()
            && before != Before::Words
        {
            self.opening.extend(Some(called.remove(0)).filter(|_| before == Before::LineEnd));
        }
        called.into_iter().for_each(|it| self.may_follow_words[it] = true);
    }
}
