//! Runs a dialogue's Python as it stands.

use std::collections::BTreeMap;

const LEVELS: [&[&str]; 8] = [
    &["or"],
    &["and"],
    &["not"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["|"],
    &["&"],
    &["+", "-"],
    &["*"],
];

#[derive(Clone, Default)]
pub struct Python {
    /// By the name that the code uses: `demo.gate`, `the_npc.met`, or a bare one.
    pub variables: BTreeMap<String, i64>,
    /// The engine's methods that were called.
    pub calls: Vec<String>,
}

impl Python {
    pub fn evaluate(&self, code: &str) -> i64 {
        self.level(&mut &tokens(code)[..], 0)
    }

    /// Runs rows of code, and gives the text that they return, if any.
    pub fn run(&mut self, code: &str) -> Option<String> {
        // For each open block: its `if`'s indentation, whether it runs, and whether its chain is over.
        let mut blocks: Vec<(usize, bool, bool)> = Vec::new();
        for row in code.lines().filter(|row| !tokens(row).is_empty()) {
            let indent = row.len() - row.trim_start().len();
            let closed = std::iter::from_fn(|| blocks.pop_if(|block| block.0 >= indent)).last();
            let runs = blocks.iter().all(|block| block.1);
            let tokens = tokens(row);
            match tokens[0].as_str() {
                keyword @ ("if" | "elif" | "else") => {
                    let is_over = keyword != "if" && closed.unwrap().2;
                    let passes = keyword == "else" || self.level(&mut &tokens[1..], 0) != 0;
                    blocks.push((indent, passes && !is_over, passes || is_over));
                }
                _ if !runs => {}
                "return" => return row.split('"').nth(1).map(str::to_owned),
                _ => self.statement(&tokens),
            }
        }
        None
    }

    fn statement(&mut self, tokens: &[String]) {
        let (name, value) = match (tokens[0].split_once('.'), tokens[1].as_str()) {
            (_, "=") => (tokens[0].clone(), self.level(&mut &tokens[2..], 0)),
            (_, "+=") => {
                (tokens[0].clone(), self.get(&tokens[0]) + self.level(&mut &tokens[2..], 0))
            }
            (Some((owner, "set_val")), _) => {
                (format!("{owner}.{}", &tokens[2][1..]), self.level(&mut &tokens[4..], 0))
            }
            (call, _) => return self.calls.push(call.unwrap().1.to_owned()),
        };
        self.variables.insert(name, value);
    }

    fn level(&self, tokens: &mut &[String], level: usize) -> i64 {
        let Some(signs) = LEVELS.get(level) else { return self.operand(tokens) };
        if signs == &["not"] && tokens[0] == "not" {
            *tokens = &tokens[1..];
            return i64::from(self.level(tokens, level) == 0);
        }
        let mut left = self.level(tokens, level + 1);
        while let Some(sign) = tokens.first().filter(|it| signs.contains(&it.as_str())) {
            *tokens = &tokens[1..];
            let right = self.level(tokens, level + 1);
            left = match sign.as_str() {
                "or" if left != 0 => left,
                "and" if left == 0 => left,
                "or" | "and" => right,
                "==" => i64::from(left == right),
                "!=" => i64::from(left != right),
                "<" => i64::from(left < right),
                "<=" => i64::from(left <= right),
                ">" => i64::from(left > right),
                ">=" => i64::from(left >= right),
                "|" => left | right,
                "&" => left & right,
                "+" => left + right,
                "-" => left - right,
                _ => left * right,
            };
        }
        left
    }

    fn operand(&self, tokens: &mut &[String]) -> i64 {
        let first = tokens.split_off_first().unwrap();
        let (value, rest) = match (first.as_str(), first.split_once('.')) {
            ("(", _) => (self.level(tokens, 0), 1),
            ("HUMAN", _) => (3, 0),
            ("DWARF", _) => (0, 0),
            (_, Some((owner, "get_val" | "get"))) => {
                (self.get(&format!("{owner}.{}", &tokens[1][1..])), 3)
            }
            _ => (first.parse().unwrap_or_else(|_| self.get(first)), 0),
        };
        *tokens = &tokens[rest..];
        value
    }

    pub fn get(&self, name: &str) -> i64 {
        self.variables.get(name).copied().unwrap_or(0)
    }
}

/// Every stored variable that code reads or sets.
pub fn stored_names(code: &str) -> Vec<String> {
    let tokens: Vec<_> = code.lines().flat_map(tokens).collect();
    let name = |(at, token): (usize, &String)| match token.split_once('.')? {
        _ if token.starts_with('"') => None,
        (owner, "get" | "get_val" | "set_val") => Some(format!("{owner}.{}", &tokens[at + 2][1..])),
        _ => tokens.get(at + 1).is_none_or(|next| next != "(").then(|| token.clone()),
    };
    tokens.iter().enumerate().filter_map(name).collect()
}

/// A dotted name is one token, with the first name of a character. A string keeps its first quote.
fn tokens(row: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    let mut rest = row.split('#').next().unwrap().trim();
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let length = match first {
            '"' => rest[1..].find('"').unwrap() + 1,
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => 1 + usize::from(rest[1..].starts_with('=')),
        };
        let is_capital = |word: &str| word.starts_with(char::is_uppercase);
        match tokens.last_mut().filter(|last| is_capital(last) && is_capital(rest)) {
            Some(first_name) => first_name.extend([" ", &rest[..length]]),
            None => tokens.push(rest[..length].to_owned()),
        }
        rest = rest[length + usize::from(first == '"')..].trim_start();
    }
    tokens
}
