//! A conversation as a tree, with the wrappers of true and false branches taken out.

use chinwag_syntax::{Span, is_blank};
use jsonc_parser::ast::Value;

use super::json::{self, field};
use crate::report::{Report, hint};
use crate::writer::Names;

const ROOT_KEYS: [&str; 3] = ["id", "nodes", "status"];
const NODE_KEYS: [&str; 7] = [
    "id",
    "text",
    "nodeFunctionType",
    "functionName",
    "functionParams",
    "nodeCaseType",
    "responses",
];
/// The C# names of the values 0, 1 and 2.
const FUNCTION_TYPES: [&str; 3] = ["FunctionNone", "PreFunction", "PostFunction"];
const CASE_TYPES: [&str; 3] = ["CaseNone", "CaseTrue", "CaseFalse"];

pub struct Conversation {
    pub id: Option<i64>,
    pub nodes: Vec<Node>,
}

pub struct Node {
    /// Its text, or else its opening brace.
    pub span: Span,
    /// Unlike the number in the file, it is unique.
    pub id: String,
    pub text: String,
    pub call: Option<Call>,
    /// What follows if the function's answer is true, and if it is false.
    pub branches: Option<[Vec<Node>; 2]>,
    /// What follows if there are no branches. Beside branches, it never plays.
    pub responses: Vec<Node>,
    case: Option<bool>,
}

pub struct Call {
    pub name: String,
    pub args: Vec<String>,
    /// Whether it runs before its node is shown.
    pub is_pre: bool,
}

impl Node {
    pub fn has_pre_function(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.is_pre)
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.branches.iter().flatten().flatten().chain(&self.responses)
    }

    fn spelled_case(&self) -> Option<bool> {
        self.text.trim().to_lowercase().parse().ok()
    }
}

impl Conversation {
    pub fn read(root: &Value, report: &mut Report) -> Self {
        let mut reader = Reader { report, ids: Names::new() };
        reader.check_keys(root, &ROOT_KEYS);
        let id = reader.text(root, "id").trim().parse().ok();
        let nodes = reader.nodes(root, "nodes");
        if nodes.is_empty() && !report.has_errors() {
            report.error(
                json::opening(root),
                "this conversation has no nodes",
                "add one to `nodes`",
            );
        }
        Self { id, nodes }
    }
}

struct Reader<'r> {
    report: &'r mut Report,
    ids: Names,
}

impl Reader<'_> {
    fn nodes(&mut self, object: &Value, key: &str) -> Vec<Node> {
        self.list(object, key).iter().filter_map(|value| self.node(value)).collect()
    }

    fn node(&mut self, value: &Value) -> Option<Node> {
        if !matches!(value, Value::Object(_)) {
            let help = r#"a node is written as { "id": 1, "text": "Hello." }"#;
            self.report.error(json::opening(value), "a node is needed here", help);
            return None;
        }
        self.check_keys(value, &NODE_KEYS);
        let number = self.text(value, "id");
        let mut node = Node {
            span: json::opening(field(value, "text").unwrap_or(value)),
            id: self.ids.fresh(&format!("n{}", number.trim())),
            text: self.text(value, "text"),
            call: self.call(value),
            case: self.one_of(value, "nodeCaseType", CASE_TYPES),
            branches: None,
            responses: self.nodes(value, "responses"),
        };
        if node.call.is_some() {
            self.sort_into_branches(&mut node);
        }
        Some(node)
    }

    fn sort_into_branches(&mut self, node: &mut Node) {
        let mut branches: [Option<Vec<Node>>; 2] = [None, None];
        for child in std::mem::take(&mut node.responses) {
            // With no case of its own, "True" may be something that is said, as in a quiz.
            let is_wrapper = node.has_pre_function() && matches!(&*child.text, "true" | "false");
            let Some(case) = child.case.or(child.spelled_case().filter(|_| is_wrapper)) else {
                node.responses.push(child);
                continue;
            };
            let has_no_words = is_blank(&child.text) || child.spelled_case().is_some();
            match &mut branches[usize::from(!case)] {
                branch if !has_no_words || child.call.is_some() => {
                    branch.get_or_insert_default().push(child);
                }
                branch @ None => *branch = Some(child.responses),
                Some(_) => node.responses.extend(child.responses),
            }
        }
        if node.has_pre_function() {
            for (_, case) in branches.iter().zip([true, false]).filter(|it| it.0.is_none()) {
                let cause = format!("this node's pre-function has no response for {case}");
                self.report.remark(node.span, cause);
            }
        }
        if branches.iter().any(Option::is_some) {
            node.branches = Some(branches.map(Option::unwrap_or_default));
        }
    }

    fn call(&mut self, node: &Value) -> Option<Call> {
        let is_pre = self.one_of(node, "nodeFunctionType", FUNCTION_TYPES);
        let name = self.text(node, "functionName").trim().to_owned();
        let args = self.list(node, "functionParams").iter().map(|arg| self.as_text(arg)).collect();
        let (key, cause) = match (is_pre, name.is_empty()) {
            (Some(is_pre), false) => return Some(Call { name, args, is_pre }),
            (None, true) => return None,
            (Some(_), true) => ("nodeFunctionType", "no function is called: its name is missing"),
            (None, false) => {
                ("functionName", "this is never called, as `nodeFunctionType` is not 1 or 2")
            }
        };
        self.report.remark(json::opening(field(node, key)?), cause);
        None
    }

    /// A C# enum of three, by number or name: none, then true for the second or false for the last.
    fn one_of(&mut self, node: &Value, key: &str, names: [&str; 3]) -> Option<bool> {
        let value = field(node, key)?;
        let written = json::text(value).unwrap_or_default();
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(written.trim()));
        let (span, cause) = (json::opening(value), format!("`{key}` must be 0, 1 or 2"));
        match named.map_or_else(|| written.trim().parse(), |index| Ok(index as f64)) {
            Ok(0.0) => {}
            Ok(1.0) => return Some(true),
            Ok(2.0) => return Some(false),
            Ok(_) => self.report.remark(span, format!("{cause}, so this counts as 0")),
            Err(_) => self.report.error(span, cause, format!("they mean {}", names.join(", "))),
        }
        None
    }

    fn list<'v, 't>(&mut self, object: &'v Value<'t>, key: &str) -> &'v [Value<'t>] {
        let Some(value) = field(object, key) else { return &[] };
        json::items(value).unwrap_or_else(|| {
            let cause = format!("`{key}` must be a list, or null");
            self.report.error(json::opening(value), cause, "put `[` and `]` around it");
            &[]
        })
    }

    fn text(&mut self, object: &Value, key: &str) -> String {
        field(object, key).map(|value| self.as_text(value)).unwrap_or_default()
    }

    fn as_text(&mut self, value: &Value) -> String {
        if matches!(value, Value::Object(_) | Value::Array(_)) {
            self.report.error(json::opening(value), "text is needed here", "write it in quotes");
        }
        json::text(value).unwrap_or_default().into_owned()
    }

    fn check_keys(&mut self, object: &Value, known: &[&str]) {
        let Value::Object(object) = object else { return };
        for property in self.report.properties(object) {
            let key = property.name.as_str();
            if !key.starts_with('$') && !known.iter().any(|it| it.eq_ignore_ascii_case(key)) {
                let hint = hint(key, known.iter().copied());
                let cause =
                    format!("this key means nothing in a conversation, and is left out{hint}");
                self.report.remark(json::span(&property.name), cause);
            }
        }
    }
}
