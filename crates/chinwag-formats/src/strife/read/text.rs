//! From blocks and keys to the model. As in the engine, a value of the wrong type is passed over.

use super::keys::ARGS;
use super::tree::{Block, Setting, Tree, Value};
use crate::strife::model::{
    Choice, Conversation, Dialect, Include, Item, Link, Log, Need, Page, Special, Target,
};
use crate::strife::report::Report;

pub struct Contents {
    pub includes: Vec<Include>,
    pub conversations: Vec<Conversation>,
}

/// There is one conversation, page, choice and need for each such block, in the same order.
pub fn contents(tree: &Tree, report: &mut Report) -> Contents {
    let mut reader = Reader { dialect: tree.dialect, report };
    let blocks = &tree.root.blocks;
    let includes = tree.root.settings.iter().filter_map(|setting| {
        let name = reader.text_of(setting)?;
        let position = blocks.partition_point(|block| block.span < setting.span);
        Some(Include { name, place: reader.report.place(setting.span), position, script: None })
    });
    let includes = includes.collect();
    Contents { includes, conversations: blocks.iter().map(|it| reader.conversation(it)).collect() }
}

struct Reader<'a> {
    dialect: Dialect,
    report: &'a mut Report,
}

impl Reader<'_> {
    fn conversation(&mut self, block: &Block) -> Conversation {
        let (actor, id) = (self.item(block, "actor"), self.number(block, "id"));
        if block.get("actor").or(block.get("id")).is_none() {
            let keys = if self.dialect == Dialect::Usdf { "`actor`" } else { "`actor` or `id`" };
            let cause = format!("this conversation has no {keys}");
            self.report.ignored(block.span, &cause, "say who holds it");
        }
        Conversation {
            place: self.report.place(block.span),
            actor,
            id,
            menu_class: self.text(block, "class"),
            pages: block.all("page").map(|page| self.page(page)).collect(),
        }
    }

    fn page(&mut self, block: &Block) -> Page {
        let numbered = self.number(block, "voicenumber").filter(|&number| number != 0);
        let named = Some(self.text(block, "voice")).filter(|voice| !voice.is_empty());
        Page {
            place: self.report.place(block.span),
            label: self.text(block, "pagename"),
            name: self.text(block, "name"),
            panel: self.text(block, "panel"),
            voice: named.or(numbered.map(|number| format!("VOC{number}"))).unwrap_or_default(),
            dialog: self.text(block, "dialog"),
            goodbye: self.text(block, "goodbye"),
            userstring: self.text(block, "userstring"),
            drop: self.item(block, "drop").filter(|item| *item != Item::Number(0)),
            link: self.link(block, "link"),
            if_items: self.needs(block, "ifitem"),
            choices: block.all("choice").map(|choice| self.choice(choice)).collect(),
        }
    }

    fn choice(&mut self, block: &Block) -> Choice {
        let (mut next, mut closes) =
            (self.link(block, "nextpage"), self.flag(block, "closedialog"));
        if let Some(Link { target: Target::Number(number @ ..0), .. }) = &mut next {
            (*number, closes) = (number.saturating_neg(), !closes);
        }
        Choice {
            place: self.report.place(block.span),
            text: self.text(block, "text"),
            display_cost: self.flag(block, "displaycost"),
            yes_message: self.text(block, "yesmessage"),
            no_message: self.text(block, "nomessage"),
            log: self.log(block),
            give: self.item(block, "giveitem").filter(|item| *item != Item::Number(-1)),
            special: self.special(block),
            args: ARGS.map(|name| self.number(block, name).unwrap_or(0)),
            closes: closes || next.is_none(),
            next,
            costs: self.needs(block, "cost"),
            requires: self.needs(block, "require"),
            excludes: self.needs(block, "exclude"),
        }
    }

    fn needs(&mut self, parent: &Block, name: &str) -> Vec<Need> {
        let needs = parent.all(name).map(|block| {
            if block.get("item").is_none() {
                let message = format!("this `{name}` names no item");
                self.report.warn(block.span, message, "add `item = …;`");
            }
            Need {
                place: self.report.place(block.span),
                item: self.item(block, "item").unwrap_or(Item::Number(0)),
                amount: self.number(block, "amount").unwrap_or(-1),
            }
        });
        needs.collect()
    }

    /// Of `special` and `specialname`, the later counts.
    fn special(&mut self, block: &Block) -> Option<Special> {
        let number = self.number(block, "special").filter(|&number| number != 0);
        let name = Some(self.text(block, "specialname")).filter(|name| !name.is_empty());
        let (number, name) = (number.map(Special::Number), name.map(Special::Name));
        let is_name_later = block.span_of("specialname") > block.span_of("special");
        if is_name_later { name.or(number) } else { number.or(name) }
    }

    fn log(&mut self, block: &Block) -> Option<Log> {
        let text = Some(self.text(block, "log")).filter(|text| !text.is_empty())?;
        if self.dialect != Dialect::Usdf {
            return Some(Log::Text(text));
        }
        let number = text.to_ascii_uppercase().strip_prefix("LOG").and_then(|it| it.parse().ok());
        if number.is_none() {
            let help = "in the Strife namespace it names a lump, as in `log = \"LOG12\";`";
            self.report.ignored(block.span_of("log"), "this is not the name of a log", help);
        }
        number.filter(|&number| number != 0).map(Log::Number)
    }

    fn link(&mut self, block: &Block, name: &str) -> Option<Link> {
        let setting = block.get(name)?;
        let target = match &setting.value {
            Value::Number(0) => return None,
            Value::Number(number) => Target::Number(*number),
            Value::Text(label) if label.is_empty() => return None,
            Value::Text(label) if self.dialect == Dialect::Gzsdf => Target::Label(label.clone()),
            _ => {
                let help = "a page can be named only with `namespace = \"GZDoom\";` and `pagename`";
                return self.mistyped(setting, "a page's number", help);
            }
        };
        Some(Link { place: self.report.place(setting.span), target })
    }

    fn item(&mut self, block: &Block, name: &str) -> Option<Item> {
        let setting = block.get(name)?;
        match (&setting.value, self.dialect == Dialect::Usdf) {
            (Value::Number(number), true) => Some(Item::Number(*number)),
            // `None` is the engine's name for no class.
            (Value::Text(class), false) if class.eq_ignore_ascii_case("None") => None,
            (Value::Text(class), false) => (!class.is_empty()).then(|| Item::Class(class.clone())),
            (_, true) => {
                let help = "class names need `namespace = \"ZDoom\";`";
                self.mistyped(setting, "a whole number in the Strife namespace", help)
            }
            (_, false) => {
                let help = "numbers need `namespace = \"Strife\";`";
                self.mistyped(setting, "a class name in quotation marks", help)
            }
        }
    }

    fn number(&mut self, block: &Block, name: &str) -> Option<i32> {
        let setting = block.get(name)?;
        let Value::Number(number) = setting.value else {
            let help = "write a number such as 10, with no quotation marks and no 0 in front";
            return self.mistyped(setting, "a whole number", help);
        };
        Some(number)
    }

    fn flag(&mut self, block: &Block, name: &str) -> bool {
        let flag = block.get(name).and_then(|setting| match setting.value {
            Value::Bool(flag) => Some(flag),
            _ => self.mistyped(setting, "`true` or `false`", "write it with no quotation marks"),
        });
        flag.unwrap_or(false)
    }

    fn text(&mut self, block: &Block, name: &str) -> String {
        block.get(name).and_then(|setting| self.text_of(setting)).unwrap_or_default()
    }

    fn text_of(&mut self, setting: &Setting) -> Option<String> {
        match &setting.value {
            Value::Text(text) => Some(text.clone()),
            _ => self.mistyped(setting, "a text", "put it in quotation marks"),
        }
    }

    fn mistyped<T>(&mut self, setting: &Setting, wanted: &str, help: &str) -> Option<T> {
        self.report.ignored(
            setting.span,
            &format!("this `{}` is not {wanted}", setting.name),
            help,
        );
        None
    }
}
