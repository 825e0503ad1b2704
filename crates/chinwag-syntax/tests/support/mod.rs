//! Writes a tree out so that a test can read how a script was understood.

use chinwag_syntax::*;

/// A line for each row, indented by its depth in the tree.
pub fn outline(text: &str) -> String {
    let tree = parse(text);
    assert_eq!(tree.errors, [], "in {text:?}");
    Outline { text, tree: &tree }.whole()
}

pub struct Outline<'a> {
    pub text: &'a str,
    pub tree: &'a Tree,
}

fn join<T>(items: &[T], between: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(between)
}

fn maybe<T>(item: Option<T>, show: impl Fn(T) -> String) -> String {
    item.map(show).unwrap_or_default()
}

impl Outline<'_> {
    pub fn whole(&self) -> String {
        let mut out = self.attributes(self.tree.module_attributes);
        if !out.is_empty() {
            out = format!("module{out}\n");
        }
        self.tree.siblings(0..self.tree.rows.len()).for_each(|row| self.block(row, 0, &mut out));
        out
    }

    fn block(&self, index: usize, depth: usize, out: &mut String) {
        let row = &self.tree.rows[index];
        let note: String = row.note_lines(self.text).map(|line| format!(" note({line})")).collect();
        let (kind, attributes) = (self.row(row.kind), self.attributes(row.attributes));
        *out += &format!("{}{kind}{attributes}{note}\n", "  ".repeat(depth));
        self.tree.children(index).for_each(|child| self.block(child, depth + 1, out));
    }

    fn at(&self, span: Span) -> String {
        self.text[span.range()].to_owned()
    }

    fn str(&self, str: Str) -> String {
        format!("‹{}›", str.value(self.text))
    }

    fn row(&self, kind: RowKind) -> String {
        let tree = self.tree;
        match kind {
            RowKind::Section { name, params, gives } => {
                let gives = maybe(gives.non_empty(), |ty| format!(" -> {}", self.at(ty)));
                format!("section {}{}{gives}", self.at(name), self.params(params))
            }
            RowKind::Line { speaker, text, direction, .. } => {
                let speaker = match speaker {
                    Speaker::Narrator => "narrator".into(),
                    Speaker::Last => "the last".into(),
                    Speaker::Named(name) => self.str(name),
                    Speaker::Value(value) => self.expr(value),
                };
                let how = maybe(direction.non_empty(), |it| format!(" ({})", self.at(it)));
                format!("{speaker}{how} says {}", self.parts(text))
            }
            RowKind::Choice { text, target } => {
                format!(
                    "choice {}{}",
                    self.parts(text),
                    maybe(target, |to| format!(" {}", self.target(to)))
                )
            }
            RowKind::Jump(target) => format!("jump {}", self.target(target)),
            RowKind::Call(target) => format!("call {}", self.target(target)),
            RowKind::Offer(target) => format!("offer {}", self.target(target)),
            RowKind::End { outcome } => {
                format!("end{}", maybe(outcome, |outcome| self.str(outcome)))
            }
            RowKind::If(condition) => format!("if {}", self.expr(condition)),
            RowKind::ElseIf(condition) => format!("else if {}", self.expr(condition)),
            RowKind::Do(call) => format!("do {}", self.call(call)),
            RowKind::Set(set) => {
                let Assignment { is_temp, ty, name, of, op, value } = tree[set];
                let op = if is_temp {
                    format!("Temp{}", self.typed(ty, None))
                } else {
                    format!("{op:?}")
                };
                let value = match value {
                    Assigned::Value(value) => self.expr(value),
                    Assigned::Answer(call) => format!("do {}", self.call(call)),
                    Assigned::Result(target) => format!("call {}", self.target(target)),
                };
                format!(
                    "{op} {}{} {value}",
                    self.at(name),
                    maybe(of, |who| format!(" of {}", self.expr(who)))
                )
            }
            RowKind::Variable(variable) => {
                let Variable { kind, is_global_let, name, params, ty, value, per } = tree[variable];
                let (global, params) = (
                    if is_global_let { "Global " } else { "" },
                    maybe(params, |it| self.params(it)),
                );
                let per = maybe(per, |per| format!(" per {per:?}"));
                format!("{global}{kind:?} {}{params}{}{per}", self.at(name), self.typed(ty, value))
            }
            RowKind::Function(function) => {
                let Function { kind, name, params, answer, stand_in } = tree[function];
                format!(
                    "{kind:?} {}{}{}",
                    self.at(name),
                    self.params(params),
                    self.typed(answer, stand_in)
                )
            }
            RowKind::Enum { name, variants, shown } => {
                format!(
                    "enum {} {}{}",
                    self.at(name),
                    join(&tree[variants], "|", |&name| self.at(name)),
                    join(&tree[shown], "", |it| format!(
                        " {}={}",
                        self.at(it.variant),
                        self.str(it.shown)
                    ))
                )
            }
            RowKind::Character(character) => {
                let Character { name, display } = tree[character];
                format!("character {}{}", self.str(name), maybe(display, |name| self.str(name)))
            }
            RowKind::Phrase { name, params, is_global, text } => {
                let (global, params) =
                    (if is_global { "global " } else { "" }, maybe(params, |it| self.params(it)));
                format!("{global}phrase {}{params} {}", self.at(name), self.parts(text))
            }
            RowKind::Use(used) => format!("use {}", self.used(tree[used])),
            RowKind::Patch(used) => format!("patch {}", self.used(tree[used])),
            RowKind::Override { target, action } => match action {
                Override::Reword(text) => {
                    format!("Reword {} {}", self.target(target), self.parts(text))
                }
                Override::Redirect(to) => {
                    format!("Redirect {} {}", self.target(target), self.target(to))
                }
                _ => format!("{action:?} {}", self.target(target)),
            },
            RowKind::Pool(name) => format!("pool {}", self.at(name)),
            RowKind::PickFrom { mode, pool } => format!("pick {mode:?} from {}", self.at(pool)),
            RowKind::OfferFrom(pool) => format!("offer from {}", self.at(pool)),
            RowKind::Return(value) => {
                format!("Return{}", maybe(value, |it| format!(" {}", self.expr(it))))
            }
            _ => format!("{kind:?}"),
        }
    }

    fn typed(&self, ty: Option<Span>, value: Option<ExprId>) -> String {
        maybe(ty, |ty| format!(": {}", self.at(ty)))
            + &maybe(value, |value| format!(" = {}", self.expr(value)))
    }

    fn used(&self, Use { module, bindings, alias }: Use) -> String {
        let binding =
            |binding: &Binding| format!(" {}={}", self.at(binding.name), self.expr(binding.value));
        let alias = maybe(alias, |alias| format!(" as {}", self.at(alias)));
        self.str(module) + &join(&self.tree[bindings], "", binding) + &alias
    }

    fn params(&self, params: List<Param>) -> String {
        let rest = |param: &Param| if param.rest { "*" } else { "" };
        join(&self.tree[params], "", |param| {
            format!(" {}:{}{}", self.at(param.name), self.at(param.ty), rest(param))
        })
    }

    fn args(&self, args: List<ExprId>) -> String {
        join(&self.tree[args], "", |&arg| format!(" {}", self.expr(arg)))
    }

    fn call(&self, call: Call) -> String {
        format!("({}{})", self.at(call.name), self.args(call.args))
    }

    fn target(&self, target: Ref<Target>) -> String {
        let Target { path, id, args, .. } = self.tree[target];
        format!("<{}|{}{}>", self.at(path), maybe(id, |id| self.at(id)), self.args(args))
    }

    fn expr(&self, expr: ExprId) -> String {
        match self.tree[expr].kind {
            ExprKind::Invalid => "?".into(),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Int(value) => value.to_string(),
            ExprKind::Float(value) => format!("{value:?}"),
            ExprKind::Text(text) => self.str(text),
            ExprKind::Path(path) => self.at(path),
            ExprKind::Words(words) => format!("(words {})", self.at(words)),
            ExprKind::Not(inner) => format!("(Not {})", self.expr(inner)),
            ExprKind::Negate(inner) => format!("(Negate {})", self.expr(inner)),
            ExprKind::Binary { op, left, right } => {
                format!("({op:?} {} {})", self.expr(left), self.expr(right))
            }
            ExprKind::If { condition, then, otherwise } => {
                format!(
                    "(If {})",
                    join(&[condition, then, otherwise], " ", |&part| self.expr(part))
                )
            }
            ExprKind::Of { variable, who } => {
                format!("(Of {} {})", self.at(variable), self.expr(who))
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Field { object, name } => {
                format!("(Field {} {})", self.expr(object), self.at(name))
            }
            ExprKind::Seen(target) => format!("seen{}", self.target(target)),
            ExprKind::Visits(target) => format!("visits{}", self.target(target)),
            ExprKind::Available(target) => format!("available{}", self.target(target)),
        }
    }

    fn parts(&self, text: Text) -> String {
        join(&self.tree[text], " ", |&part| match part {
            Part::Literal { span, escaped: false } => format!("‹{}›", self.at(span)),
            Part::Literal { span, escaped: true } => {
                let mut plain = String::new();
                unescape_text(&self.at(span), &mut plain);
                format!("‹{}›", plain.replace('\n', "⏎"))
            }
            Part::Value(value) => format!("{{{}}}", self.expr(value)),
            Part::Grouped(it) => format!("{{{} number}}", self.expr(self.tree[it].value)),
            Part::List(it) => {
                format!("{{{} {:?}}}", self.expr(self.tree[it].items), self.tree[it].joint)
            }
            Part::Open(tag) => format!("<{}>", self.tag(self.tree[tag])),
            Part::Empty(tag) => format!("<{}/>", self.tag(self.tree[tag])),
            Part::Close(_) => "</>".into(),
            Part::Count(_) => "#".into(),
            Part::Variety(it) => {
                let branch = |&text: &Text| format!("{{{}}}", self.parts(text));
                let branches = join(&self.tree[self.tree[it].branches], " ", branch);
                format!("{:?}({branches})", self.tree[it].mode)
            }
            Part::Form(form) => {
                let Form { kind, subject, offset, cases, .. } = self.tree[form];
                let case = |case: &Case| {
                    let key = match case.key {
                        CaseKey::Word(word) => self.str(word),
                        CaseKey::Category(category) => format!("{category:?}"),
                        key => format!("{key:?}"),
                    };
                    format!("{key}{{{}}}", self.parts(case.text))
                };
                format!(
                    "{kind:?}({}, {offset}, {})",
                    self.expr(subject),
                    join(&self.tree[cases], " ", case)
                )
            }
        })
    }

    fn tag(&self, tag: Tag) -> String {
        let value = maybe(tag.value, |value| format!(" {}", self.constant(value)));
        self.at(tag.name)
            + &value
            + &join(&self.tree[tag.attributes], "", |&pair| format!(" {}", self.pair(pair)))
    }

    fn pair(&self, pair: Pair) -> String {
        format!("{}={}", self.at(pair.key), self.constant(pair.value))
    }

    fn constant(&self, constant: Constant) -> String {
        match constant {
            Constant::Text(text) => self.str(text),
            _ => format!("{constant:?}"),
        }
    }

    fn attributes(&self, attributes: List<Attribute>) -> String {
        join(&self.tree[attributes], "", |attribute| {
            let shown = match attribute.kind {
                AttributeKind::If(condition) => format!("if {}", self.expr(condition)),
                AttributeKind::Needs(condition) => format!("needs {}", self.expr(condition)),
                AttributeKind::Say(condition) => {
                    format!("say{}", maybe(condition, |c| format!(" {}", self.expr(c))))
                }
                AttributeKind::Once { shown, per } => {
                    format!(
                        "once{}{}",
                        if shown { " shown" } else { "" },
                        maybe(per, |per| format!(" {per:?}"))
                    )
                }
                AttributeKind::Data(pair) => self.pair(pair),
                AttributeKind::Id(id) => format!("@{}", self.at(id)),
                AttributeKind::FormerId(old) => {
                    format!("was @{}", self.str(Str { span: old, quoted: false }))
                }
                AttributeKind::Was(old) => format!("was {}", self.str(old)),
                AttributeKind::In(pool) => format!("in {}", self.at(pool)),
                other => format!("{other:?}"),
            };
            format!(" [{shown}]")
        })
    }
}
