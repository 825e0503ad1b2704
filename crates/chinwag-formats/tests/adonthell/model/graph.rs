//! Plays a graph directly, by the game's rules. It shares no code with the importer.

use std::collections::{BTreeSet, HashMap};

use super::python::{self, Python};

pub const PLAYER: i64 = 1;

#[derive(Default)]
pub struct Node {
    pub fields: HashMap<String, String>,
    pub kind: i64,
    pub followers: Vec<usize>,
    position: (i64, i64),
    loops: bool,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The header's fields, with the first nodes as its followers.
    pub start: Node,
}

impl Node {
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }
}

impl Graph {
    /// Reads format 1, in which a node's id is its rank.
    pub fn read(bytes: &[u8]) -> Self {
        let text: String = bytes.iter().copied().map(char::from).collect();
        let mut tokens = Vec::new();
        for (index, part) in text.split('§').enumerate() {
            let words =
                part.lines().flat_map(|row| row.split('#').next().unwrap().split_whitespace());
            if index % 2 == 1 { tokens.push(part) } else { tokens.extend(words) }
        }
        let (mut graph, mut circle, mut sources) = (Self::default(), None, Vec::new());
        let mut target = 0;
        let mut tokens = tokens.into_iter();
        while let Some(keyword) = tokens.next() {
            let mut number = || tokens.next().unwrap().parse::<i64>().unwrap();
            let node = circle.as_mut().unwrap_or(&mut graph.start);
            match keyword {
                "Circle" => circle = Some(Node::default()),
                "Arrow" => {}
                "Type" | "Race" => node.kind = number(),
                "Loop" => node.loops = number() == 1,
                "Pos" => node.position = (number() / 20, number() / 20),
                "Prev" | "Link" => sources.push(number() as usize),
                "Next" => target = number() as usize,
                "End" => {
                    graph.nodes.extend(circle.take());
                    sources.drain(..).for_each(|from| graph.nodes[from].followers.push(target));
                }
                _ => _ = node.fields.insert(keyword.into(), tokens.next().unwrap().into()),
            }
        }
        let led_to: BTreeSet<_> = graph.nodes.iter().flat_map(|it| it.followers.clone()).collect();
        graph.start.followers = (0..graph.nodes.len()).filter(|it| !led_to.contains(it)).collect();
        let positions: Vec<_> = graph.nodes.iter().map(|node| node.position).collect();
        for node in graph.nodes.iter_mut().chain([&mut graph.start]) {
            node.followers.sort_by_key(|&follower| (positions[follower], follower));
        }
        graph
    }

    /// The variables that outlast a talk.
    pub fn variables(&self) -> BTreeSet<String> {
        let code = self.nodes.iter().flat_map(|node| [node.field("Cond"), node.field("Vars")]);
        let code = code.chain(["Func", "Ctor"].map(|name| self.start.field(name)));
        code.flat_map(python::stored_names).filter(|name| !name.starts_with("self.")).collect()
    }
}

pub struct Talk<'a> {
    pub graph: &'a Graph,
    pub python: Python,
    used: BTreeSet<usize>,
    /// What may be said next.
    pub candidates: Vec<usize>,
}

impl<'a> Talk<'a> {
    pub fn start(graph: &'a Graph, mut python: Python) -> Self {
        python.variables.retain(|name, _| !name.starts_with("self."));
        let mut talk = Self { graph, python, used: BTreeSet::new(), candidates: Vec::new() };
        talk.leave(&graph.start, "Ctor");
        talk
    }

    pub fn say(&mut self, node: usize) {
        self.used.extend((!self.graph.nodes[node].loops).then_some(node));
        self.leave(&self.graph.nodes[node], "Vars");
    }

    fn leave(&mut self, node: &Node, code: &str) {
        self.python.run(node.field(code));
        let mut result = 0;
        self.candidates = node.followers.clone();
        self.candidates.retain(|&follower| {
            let condition = self.graph.nodes[follower].field("Cond").trim_end_matches(':');
            let (keyword, test) = condition.split_once(' ').unwrap_or((condition, "1"));
            if keyword.starts_with("el") && result == 1 {
                return false;
            }
            result = self.python.evaluate(test);
            result == 1 && !self.used.contains(&follower)
        });
    }

    pub fn text(&self, node: usize, player: &str, is_female: bool) -> String {
        let text = self.graph.nodes[node].field("Text").trim().replace('\n', " ");
        let mut text = text.replace("\\\"", "\"").replace("$name", player).replace("$fm ", "$fm");
        while let Some((before, rest)) = text.split_once('{') {
            let (inside, after) = rest.split_once('}').unwrap();
            let shown = match inside.split_once('/') {
                Some((female, other)) => if is_female { female } else { other }.to_owned(),
                None => {
                    let mut methods = self.graph.start.field("Func").split("def ");
                    let method = methods.find(|it| it.starts_with(inside)).unwrap();
                    self.python.clone().run(method.split_once(':').unwrap().1).unwrap()
                }
            };
            text = [before.trim_end_matches("$fm"), &shown, after].concat();
        }
        text
    }
}
