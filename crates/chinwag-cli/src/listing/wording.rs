//! Enough of a compiled statement's words to recognise it. Markup and sums are left out.

use chinwag::format::{NONE, Node, NodeKind, OpCode, PartKind, Run, Type};
use chinwag::view::At;

const LEFT_OUT: &str = "…";

/// A word for its kind, and its text or what it names.
pub fn of(at: At) -> (&'static str, String) {
    let (a, nothing) = (at.node.a, String::new());
    match at.kind() {
        NodeKind::Section => ("section", section_name(at).into()),
        NodeKind::Line => ("line", text(at.wording())),
        NodeKind::Choice => ("choice", text(at.wording())),
        NodeKind::Jump => ("jump", destination(at)),
        NodeKind::Call if at.redirect().is_none() => ("call", destination(at)),
        NodeKind::Offer => ("offer", destination(at)),
        _ if at.redirect().is_some() => ("jump", destination(at)),
        NodeKind::Set => ("set", name(at, at.code.ops.at(a).a)),
        NodeKind::Do => ("do", name(at, a)),
        NodeKind::End if a != NONE => ("end", name(at, a)),
        NodeKind::End => ("end", nothing),
        NodeKind::Return => ("return", nothing),
        NodeKind::If => ("if", name(at, at.detail().condition)),
        NodeKind::Else if at.detail().condition != NONE => {
            ("else if", name(at, at.detail().condition))
        }
        NodeKind::Else => ("else", nothing),
        NodeKind::Pick => ("pick", nothing),
        NodeKind::Menu => ("menu", nothing),
        NodeKind::OnEnd => ("on end", nothing),
        _ => ("statement", nothing),
    }
}

pub fn speaker(at: At) -> Option<String> {
    let op = at.detail().operand;
    (at.kind() == NodeKind::Line && op != NONE).then(|| name(at, op))
}

pub fn section_name(section: At<'_>) -> &str {
    section.code.text.at(section.code.section_symbol(*section.node).name)
}

/// A place in another module or use is spelled in full, as `--at` takes it.
fn destination(jump: At) -> String {
    if let Some(way) = jump.computed_way() {
        return format!("{{{}}}", name(way, way.node.a));
    }
    let (story, target) = (jump.story, jump.target());
    let is_near = target.pos.instance == jump.root().pos.instance;
    let path = if is_near { "".into() } else { story.instance_path(target.pos.instance) };
    match target.kind() {
        NodeKind::Section if is_near => section_name(target).into(),
        NodeKind::Section => format!("{path}.{}", section_name(target)),
        _ => format!("{path}@{}", target.id()),
    }
}

/// An expression, if it is a plain name or constant.
fn name(at: At, op: u32) -> String {
    let code = at.code;
    let mut op = code.ops.at(op);
    if matches!(op.code(), OpCode::Fit | OpCode::Name) {
        op = code.ops.at(op.a);
    }
    match (op.code(), Type::from_byte(op.mode)) {
        (OpCode::Read | OpCode::Ask, _) => code.text.at(code.imports.at(op.a).name).into(),
        (OpCode::Local, _) => {
            at.root().parameters().nth(op.a as usize).map_or(LEFT_OUT, |(name, _)| name).into()
        }
        (OpCode::Npc, _) => "npc".into(),
        (OpCode::Player, _) => "player".into(),
        (OpCode::Speaker, _) => "speaker".into(),
        (OpCode::Constant, Type::Int) => format!("{}", op.bits() as i64),
        (OpCode::Constant, ty) if !ty.is_scalar() => code.text.at(op.run()).into(),
        _ => LEFT_OUT.into(),
    }
}

fn text(wording: At) -> String {
    let (code, first) = (wording.code, wording.node.a);
    if !wording.node.has(Node::RICH) {
        let run = Run { start: first, len: wording.node.len.into() };
        return code.text.at(run).into();
    }
    // Where each open form and case ends.
    let (mut out, mut ends) = (String::new(), Vec::new());
    for index in first.saturating_add(1)..code.parts.at(first).a.min(code.parts.len() as u32) {
        let part = code.parts.at(index);
        let mut open = |words: String| {
            ends.push(part.b);
            words
        };
        out += &match part.kind() {
            PartKind::Literal => code.text.at(part.run()).into(),
            PartKind::Value => format!("{{{}}}", name(wording, part.a)),
            PartKind::Number => "#".into(),
            PartKind::Plural => open(format!("{{{}, plural,", name(wording, part.a))),
            PartKind::Ordinal => open(format!("{{{}, selectordinal,", name(wording, part.a))),
            PartKind::Select => open(format!("{{{}, select,", name(wording, part.a))),
            PartKind::Case if Type::from_byte(code.ops.at(part.a).mode) == Type::Int => {
                open(format!(" ={} {{", name(wording, part.a)))
            }
            PartKind::Case => open(format!(" {} {{", name(wording, part.a))),
            _ => String::new(),
        };
        while ends.pop_if(|end| *end <= index + 1).is_some() {
            out.push('}');
        }
    }
    out
}
