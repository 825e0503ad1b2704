//! Drops the unwritten steps of a flattened weave that do nothing.

use super::tree::{Form, Item, Way};
use crate::ink::model::Kind;

pub fn tidy(block: &mut Vec<Item>) {
    // The index of the last item that does anything, if that one leaves.
    let mut leaver: Option<usize> = None;
    for item in std::mem::take(block) {
        match &item.form {
            Form::Plain(Kind::Comment(_))
            | Form::Todo(_)
            | Form::Include(_)
            | Form::Global { .. }
            | Form::List { .. }
            | Form::External { .. } => {}
            Form::Plain(Kind::Newline) if leaver.is_some() => continue,
            Form::Plain(Kind::Onward(_) | Kind::Stop | Kind::Done | Kind::Return(_)) => {
                if leaver.is_some() {
                    continue;
                }
                leaver = Some(block.len());
            }
            Form::Plain(Kind::Gather(place)) => {
                if let Some(index) = leaver.take()
                    && matches!(block[index].form, Form::Plain(Kind::Onward(it)) if it == *place)
                {
                    block.remove(index);
                }
            }
            Form::Go(Way::Divert, _) | Form::TunnelReturn(_) | Form::Return(_) => {
                leaver = Some(block.len());
            }
            _ => leaver = None,
        }
        block.push(item);
    }
    // A body ends with the item that leaves it, even if comments or declarations follow that.
    if let Some(index) = leaver {
        block[index..].rotate_left(1);
    }
}
