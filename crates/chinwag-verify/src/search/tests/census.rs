//! Which parts of the language some stories have used, as read from their compiled form.

use std::collections::BTreeSet;
use std::fmt::Debug;

use chinwag::Story;
use chinwag::format::*;

#[derive(Default)]
pub struct Census(BTreeSet<String>);

/// Every variant of a kind, so that a new one is missed until the stories use it.
fn all<T: Debug>(group: &str, from_byte: fn(u8) -> T) -> Vec<String> {
    (0..=u8::MAX).map(|byte| format!("{group} {:?}", from_byte(byte))).collect()
}

impl Census {
    fn note(&mut self, group: &str, what: impl Debug) {
        self.0.insert(format!("{group} {what:?}"));
    }

    pub fn add(&mut self, story: &Story) {
        let linked = story.linked();
        for (instance, own) in (0..).zip(linked.links.instances.iter()) {
            let code = linked.code(own.module);
            self.note("role", own.role());
            self.note("role within", (own.role(), linked.instance_record(own.parent).role()));
            code.parts.iter().for_each(|part| self.note("part", part.kind()));
            for symbol in code.symbols.iter() {
                self.note("symbol", symbol.kind());
            }
            for op in code.ops.iter() {
                self.note("op", op.code());
                match op.code() {
                    OpCode::Binary => self.note("binary", Binary::from_byte(op.mode)),
                    OpCode::Function => self.note("function", Function::from_byte(op.mode)),
                    OpCode::Read => self.note("type", Type::from_byte(op.mode)),
                    _ => {}
                }
            }
            for at in (0..code.nodes.len() as u32).map(|node| linked.at(Pos { instance, node })) {
                let (kind, detail) = (at.kind(), at.detail());
                self.note("node", kind);
                at.parent().iter().for_each(|parent| self.note("within", (kind, parent.kind())));
                at.own_once()
                    .iter()
                    .for_each(|once| self.note("once", (once.scope, once.when_shown)));
                let attributes = [
                    ("if", detail.condition != NONE),
                    ("once", at.own_once().is_some()),
                    ("needs", detail.operand != NONE),
                    ("say", detail.say != NONE),
                    ("priority", detail.priority != 0),
                    ("fallback", at.node.has(Node::FALLBACK)),
                    ("computed", at.node.has(Node::COMPUTED)),
                ];
                attributes.iter().filter(|it| it.1).for_each(|it| self.note(it.0, kind));
                match kind {
                    NodeKind::Pick => self.note("pick", PickMode::from_byte(at.node.a as u8)),
                    NodeKind::Jump => self.note("jump to", at.target().kind()),
                    _ => {}
                }
            }
        }
    }

    pub fn missing(&self) -> BTreeSet<String> {
        use NodeKind::*;
        let mut wanted = [
            all("role", Role::from_byte),
            all("part", PartKind::from_byte),
            all("symbol", SymbolKind::from_byte),
            all("op", OpCode::from_byte),
            all("binary", Binary::from_byte),
            all("function", Function::from_byte),
            all("type", Type::from_byte),
            all("node", NodeKind::from_byte),
            all("pick", PickMode::from_byte),
        ]
        .concat();
        wanted.retain(|it| !it.ends_with("Damaged") && it != "type Nothing");
        wanted.extend(["Used", "Layer"].map(|role| format!("role within ({role}, Used)")));
        for scope in (0..=u8::MAX).map(Scope::from_byte) {
            wanted.extend([false, true].map(|shown| format!("once {:?}", (scope, shown))));
        }
        let statements = [Line, Set, Do, Jump, Call, Return, End, If, Pick, Menu];
        for holder in [Section, OnEnd, Line, Choice, If, Else, Pick] {
            let held = statements.iter().filter(|&&kind| (kind, holder) != (Menu, Pick));
            wanted.extend(held.map(|kind| format!("within {:?}", (kind, holder))));
        }
        let pairs = [(Offer, Menu), (Pick, Menu), (Choice, Pick)];
        wanted.extend(pairs.map(|pair| format!("within {pair:?}")));
        let by_kind: [(&str, &[NodeKind]); 8] = [
            ("if", &[Section, Line, Choice, Menu, Offer, Pick, Jump, Call, Set, Do, Return, End]),
            ("once", &[Section, Line, Choice, Menu, Offer, Pick, If, Jump, Call, Set]),
            ("needs", &[Choice, Menu]),
            ("say", &[Choice, Menu]),
            ("fallback", &[Choice, Menu]),
            ("priority", &[Section, Line, Choice]),
            ("computed", &[Jump, Call]),
            ("jump to", &[Section, Line, Choice, Offer, Pick, If, Call]),
        ];
        for (group, kinds) in by_kind {
            wanted.extend(kinds.iter().map(|kind| format!("{group} {kind:?}")));
        }
        wanted.into_iter().filter(|it| !self.0.contains(it)).collect()
    }
}
