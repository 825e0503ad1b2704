//! Compiled expressions, spelled in full and much as a script has them.

use chinwag::Value;
use chinwag::view::{At, Binary, Collective, Expr, Exprs, Function, Hole, Origin, Term, Type};
use chinwag_syntax::Precedence;

/// A damaged story may have expressions of any size.
const MOST_TERMS: usize = 10_000;
const DEEPEST: usize = 300;

/// An expression in full. `parameters` are those of the function or phrase that holds it.
pub fn formula(expr: Expr, parameters: &[&str]) -> String {
    Speller { parameters, terms: 0, depth: 0 }.spell(expr, false).0
}

/// Each in full, with commas between them.
pub fn arguments(args: Exprs) -> String {
    Vec::from_iter(args.map(|it| formula(it, &[]))).join(", ")
}

/// The row of a line or choice, or the words of any other text, with its values in full.
pub fn text_row(row: At) -> String {
    let parameters = Vec::from_iter(row.parameters().map(|it| it.0));
    let spell = |hole: Hole| match hole.origin {
        Origin::Script(value) if hole.to_string() == "…" => formula(value, &parameters),
        Origin::Script(_) | Origin::Grammar(_) => hole.to_string(),
        Origin::Speaker | Origin::Player | Origin::Npc => hole.to_string(),
    };
    let (whole, words) = (row.to_string(), row.text().to_string());
    let lead = whole.strip_suffix(words.trim_end()).filter(|_| row.has_text());
    [lead.unwrap_or_default(), &row.text().spelled_with(&spell)].concat()
}

struct Speller<'p> {
    parameters: &'p [&'p str],
    terms: usize,
    depth: usize,
}

fn sign(operator: Binary) -> (&'static str, Precedence) {
    use Binary::*;
    match operator {
        Add | AddTags => ("+", Precedence::Sum),
        Subtract | RemoveTags => ("-", Precedence::Sum),
        Multiply => ("*", Precedence::Product),
        Divide => ("/", Precedence::Product),
        Remainder => ("%", Precedence::Product),
        Equal => ("==", Precedence::Comparison),
        NotEqual => ("!=", Precedence::Comparison),
        Less => ("<", Precedence::Comparison),
        LessOrEqual => ("<=", Precedence::Comparison),
        Greater => (">", Precedence::Comparison),
        GreaterOrEqual => (">=", Precedence::Comparison),
        In => ("in", Precedence::Comparison),
    }
}

/// `BitAnd` is `bit_and`.
fn called(function: impl std::fmt::Debug) -> String {
    format!("{function:?}").replace("Bit", "bit_").to_lowercase()
}

impl Speller<'_> {
    /// With `is_of_enum`, a text is a variant, and a variant's place stands for the variant.
    fn spell(&mut self, expr: Expr, is_of_enum: bool) -> (String, Precedence) {
        self.terms += 1;
        if self.terms > MOST_TERMS || self.depth > DEEPEST {
            return ("…".into(), Precedence::Atom);
        }
        self.depth += 1;
        let spelled = self.term(expr, is_of_enum);
        self.depth -= 1;
        spelled
    }

    fn term(&mut self, expr: Expr, is_of_enum: bool) -> (String, Precedence) {
        use Term::*;
        let atom = match expr.term() {
            Fit { value, .. } | ShownName(value) => return self.spell(value, is_of_enum),
            Collective { function: self::Collective::All, of: Some(of), .. } => {
                format!("all({})", of.declared().name())
            }
            Collective { function, args, .. } => {
                return self.collective(function, args, is_of_enum);
            }
            And(left, right) => return self.infix([left, right], ("and", Precedence::And)),
            Or(left, right) => return self.infix([left, right], ("or", Precedence::Or)),
            Binary { operator, left, right } => return self.infix([left, right], sign(operator)),
            Not(inner) => {
                return (
                    format!("not {}", self.operand(inner, false, |it| it >= Precedence::Not)),
                    Precedence::Not,
                );
            }
            Conditional { condition, then, otherwise } => {
                let [condition, then] =
                    [condition, then].map(|it| self.operand(it, false, |it| it > Precedence::If));
                let otherwise = self.spell(otherwise, false).0;
                return (format!("if {condition} then {then} else {otherwise}"), Precedence::If);
            }
            Constant(Value::Text(text)) if !is_of_enum => format!("{text:?}"),
            Constant(Value::Float(number)) => format!("{number:?}"),
            Read { whose: Some(whose), .. } => {
                format!("{expr:#} of {}", self.operand(whose, false, |it| it == Precedence::Atom))
            }
            Datum { speaker, key, .. } => format!("{}.{key}", self.spell(speaker, true).0),
            Argument { index, .. } => {
                self.parameters.get(index as usize).unwrap_or(&"…").to_string()
            }
            Apply { args, .. } => {
                let name = expr.import().map_or("…".into(), |name| format!("{name:#}"));
                self.call(&name, args, false)
            }
            Ask(call) => self.call(&expr.to_string(), call.args, false),
            Function { function, args } => self.function(function, args, is_of_enum),
            Seen(target) => format!("seen({})", target_name(target)),
            Visits(target) => format!("visits({})", target_name(target)),
            Available(target) => format!("available({})", target_name(target)),
            Offered => "offered()".into(),
            Read { .. } => format!("{expr:#}"),
            Constant(_) | Local { .. } | Temp(_) | Section(_) => expr.to_string(),
            Npc | Player | Speaker | Damaged => expr.to_string(),
        };
        (atom, Precedence::Atom)
    }

    fn function(&mut self, function: Function, args: Exprs, is_of_enum: bool) -> String {
        let takes_variants =
            matches!(function, Function::Int | Function::Float) && args.into_iter().any(is_place);
        self.call(&called(function), args, is_of_enum || takes_variants)
    }

    fn collective(
        &mut self,
        function: Collective,
        args: Exprs,
        is_of_enum: bool,
    ) -> (String, Precedence) {
        use Collective::*;
        let operator = match (function, &Vec::from_iter(args)[..]) {
            (Shown, &[only]) => return self.spell(only, is_of_enum),
            (Variant, &[only]) => return self.spell(only, true),
            (Place, &[only]) if is_of_enum => return self.spell(only, true),
            (Place, _) => return (self.call("int", args, true), Precedence::Atom),
            (Add, &[left, right]) => ([left, right], Binary::Add),
            (Remove, &[left, right]) => ([left, right], Binary::Subtract),
            (Within, &[left, right]) => ([left, right], Binary::In),
            (Equal, &[left, right]) => ([left, right], Binary::Equal),
            _ => return (self.call(&called(function), args, function == Set), Precedence::Atom),
        };
        self.infix(operator.0, sign(operator.1))
    }

    fn infix(
        &mut self,
        [left, right]: [Expr; 2],
        (sign, own): (&str, Precedence),
    ) -> (String, Precedence) {
        let compares = own == Precedence::Comparison;
        let is_of_enum = compares && (is_place(left) && is_place(right) || is_variant(left));
        let left = self.operand(left, is_of_enum, |it| it > own || it == own && !compares);
        let right = self.operand(right, is_of_enum, |it| it > own);
        (format!("{left} {sign} {right}"), own)
    }

    fn operand(
        &mut self,
        expr: Expr,
        is_of_enum: bool,
        is_bare: impl Fn(Precedence) -> bool,
    ) -> String {
        let (spelled, binding) = self.spell(expr, is_of_enum);
        if is_bare(binding) { spelled } else { format!("({spelled})") }
    }

    fn call(&mut self, name: &str, args: Exprs, is_of_enum: bool) -> String {
        format!(
            "{name}({})",
            Vec::from_iter(args.map(|it| self.spell(it, is_of_enum).0)).join(", ")
        )
    }
}

fn is_place(expr: Expr) -> bool {
    matches!(expr.term(), Term::Collective { function: Collective::Place, .. })
}

fn is_variant(expr: Expr) -> bool {
    let ty =
        if let Term::Temp(temp) = expr.term() { Some(temp.ty()) } else { expr.declared_type() };
    matches!(ty, Some(Type::Enum(_)))
}

fn target_name(target: At) -> String {
    target.section().map_or_else(|| format!("@{}", target.id()), |it| it.name().into())
}
