//! The labels at which the game starts talks.

use std::collections::{HashMap, HashSet};

use super::flow::{Flow, Node};
use super::labels::{INIT, OPENING, START};
use super::model::{Choice, Kind, Script};
use crate::starts::starts;

/// `start`, or else the first label; then those that nothing leads to.
pub fn of(script: &Script, flow: &Flow) -> Vec<String> {
    let names = flow.sections.iter().map(|section| section.name.as_str());
    let numbers: HashMap<&str, usize> = names.clone().zip(0..).collect();
    let target = |row: &usize| match &script.rows[*row].kind {
        Kind::Jump(target) | Kind::Choice(Choice { target, .. }) => target.as_deref(),
        Kind::CallInit => Some(INIT),
        _ => None,
    };
    let mut ways = Vec::new();
    for (from, section) in flow.sections.iter().enumerate() {
        let (mut blocks, mut targets) = (vec![section.body], Vec::new());
        while let Some(block) = blocks.pop() {
            for node in &flow.blocks[block] {
                match node {
                    Node::Row(row) => targets.extend(target(row)),
                    Node::Menu(rows) => targets.extend(rows.iter().filter_map(target)),
                    Node::If(branches) => blocks.extend(branches.iter().map(|branch| branch.1)),
                    Node::GoOn { section, .. } => targets.push(section),
                    Node::Remark(_) => {}
                }
            }
        }
        ways.extend(targets.into_iter().filter_map(|name| Some((from, *numbers.get(name)?))));
    }
    let usual = numbers.get(START).copied().or_else(|| names.clone().position(|name| name != INIT));
    // The game cannot name a section that the import has made up.
    let labels = script.rows.iter().filter_map(|row| match &row.kind {
        Kind::Label(label) if label != OPENING => Some(label),
        _ => None,
    });
    let labels: HashSet<_> = labels.collect();
    let is_label = |index: &usize| labels.contains(&flow.sections[*index].name);
    let starts = starts(flow.sections.len(), usual, ways.into_iter()).into_iter();
    let named = starts.filter(|index| Some(*index) == usual || is_label(index));
    named.map(|index| format!("{}.{}", script.module, flow.sections[index].name)).collect()
}
