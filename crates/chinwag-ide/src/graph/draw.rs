//! Turns a played tree into nodes and statements.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use chinwag_syntax::{Override, RowKind};
use rustc_hash::FxHashSet;

use super::item::all_of;
use super::model::*;
use super::places::{Instance, Place, Places, Site};
use super::played::PlayedTree;
use super::prose::typed;
use super::reuse::Reuse;
use crate::row::{DIRECTION, RowRef};

pub(super) struct Drawing<'s, 'a> {
    pub places: &'s Places<'a>,
    pub played: &'s PlayedTree<'a>,
    pub reuse: &'s Reuse<'s>,
}

impl<'a> Drawing<'_, 'a> {
    pub fn graph(&self) -> Graph {
        let (played, instance) = (self.played, &self.played.instance);
        let script = instance.module.script;
        let start = instance.start().map(|start| start.key());
        let mut nodes: Vec<_> = played.roots.iter().map(|&root| self.root(root, &start)).collect();
        for (count, node) in nodes.iter_mut().filter(|it| it.kind == NodeKind::OnEnd).enumerate() {
            node.layout_id = format!("on-end-{}", count + 1);
        }
        let (uses, strays) = self.overrides_by_use();
        nodes.extend(uses.iter().map(|(used, overrides)| self.use_node(used, overrides)));
        let (mut edges, mut outside) = self.edges(&uses);
        self.add_pools(&mut nodes, &mut edges);
        // The dialogue that was opened is always there to link to, and so is what this one patches.
        outside.extend(instance.lineage().skip(1).last().cloned());
        let patches = RowRef::all(script).filter(|row| matches!(row.kind(), RowKind::Patch(_)));
        outside.extend(patches.filter_map(|row| self.places.subject(&instance.site(row))));
        outside.sort_by(|a, b| a.name.cmp(&b.name));
        outside.dedup_by(|a, b| a.name == b.name);
        nodes.extend(outside.iter().map(outside_node));

        let crumb = |instance: &Rc<Instance>| Crumb {
            name: instance.view.path.last().unwrap_or(&instance.view.module).clone(),
            module: instance.module.script.source.module.clone(),
            view: instance.view.clone(),
        };
        let mut crumbs: Vec<_> = instance.lineage().map(crumb).collect();
        crumbs.reverse();
        Graph {
            view: instance.view.clone(),
            module: script.source.module.clone(),
            file: script.file().to_owned(),
            crumbs,
            speakers: self.speakers(&nodes),
            nodes,
            edges,
            declarations: RowRef::all(script).filter_map(|row| self.declaration(row)).collect(),
            strays: strays.iter().filter_map(|by| self.layer(by)).collect(),
        }
    }

    /// Each use with the overrides that reach into it, and the overrides that reach nothing.
    fn overrides_by_use(&self) -> (Vec<(Site<'a>, Vec<Site<'a>>)>, Vec<Site<'a>>) {
        let instance = &self.played.instance;
        let with_overrides = |&(_, row): &(String, RowRef<'a>)| {
            let overrides = row.children().filter(|row| row.action().is_some());
            (instance.site(row), overrides.map(|row| instance.site(row)).collect::<Vec<_>>())
        };
        let mut uses: Vec<_> = instance.module.uses().iter().map(with_overrides).collect();
        let mut strays = Vec::new();
        for by in &self.played.passing {
            let changed = self.places.shown_in(&Place::Row(by.clone()));
            match self.use_around(&changed) {
                Some(used) => uses[used].1.push(by.clone()),
                None if changed.name == instance.name => strays.push(by.clone()),
                None => {}
            }
        }
        (uses, strays)
    }

    /// Which of the uses on show an instance is, or lies within.
    pub fn use_around(&self, inner: &Instance) -> Option<usize> {
        let Instance { view, module, .. } = &*self.played.instance;
        let below = inner.view.path.strip_prefix(&view.path[..]);
        let alias = below.filter(|_| inner.view.module == view.module)?.first()?;
        module.uses().iter().position(|(name, _)| name == alias)
    }

    fn root(&self, index: usize, start: &Option<String>) -> Node {
        let item = &self.played.items[index];
        let kind = match item.row().is_none_or(RowRef::is_header) {
            true => NodeKind::Section,
            false => NodeKind::OnEnd,
        };
        let drawn = || Vec::from_iter(item.children.iter().filter_map(|&it| self.statement(it)));
        let kept = item.row().and_then(|header| self.reuse.statements(header));
        Node {
            condition: all_of(item.conditions().map(|(_, condition)| condition)),
            is_start: start.as_ref() == Some(&item.key),
            standing: self.played.standing(index),
            layers: self.played.layers(index).filter_map(|by| self.layer(by)).collect(),
            statements: kept.unwrap_or_else(|| drawn().into()),
            fingerprint: item.row().and_then(|header| self.reuse.fingerprint(header)),
            ..node_at(&item.place, kind)
        }
    }

    fn use_node(&self, row: &Site<'a>, overrides: &[Site<'a>]) -> Node {
        let used = self.places.subject(row);
        let is_changed = overrides.iter().any(|by| by.instance.name != row.instance.name);
        Node {
            standing: match row.instance.outer {
                None => Standing::Own,
                Some(_) if is_changed => Standing::Changed,
                Some(_) => Standing::Inherited,
            },
            layers: overrides.iter().filter_map(|by| self.layer(by)).collect(),
            module: row.used().map(|used| used.module.value(row.script.text()).into_owned()),
            opens: used.as_ref().map(|used| used.view.clone()),
            ports: used.as_ref().map(ports).unwrap_or_default(),
            ..node_at(&Place::Row(row.clone()), NodeKind::Use)
        }
    }

    fn statement(&self, index: usize) -> Option<Statement> {
        let item = &self.played.items[index];
        let (row, wording) = (item.row()?, item.wording()?);
        let mut data = row.data();
        for datum in item.rewords().flat_map(|by| by.data()) {
            data.retain(|old| old.key != datum.key);
            data.push(datum);
        }
        let direction = item.direction();
        data.retain(|datum| direction.is_none() || datum.key != DIRECTION);
        let target = item.link().and_then(|link| link.target_code());
        let (kind, text) = match (kind_of(row), target.filter(|_| item.redirect.is_some())) {
            (kind, Some(target)) if row.is_call() => (kind, row.calling(target)),
            (StatementKind::Jump | StatementKind::Return | StatementKind::End, Some(target)) => {
                (StatementKind::Jump, format!("-> {target}"))
            }
            (kind, _) => (kind, typed(wording.row).unwrap_or_else(|| row.code().to_owned())),
        };
        Some(Statement {
            key: item.key.clone(),
            kind,
            speaker: row.speaker().filter(|_| kind == StatementKind::Line),
            direction,
            is_piece: row.is_piece(),
            text,
            target: target.map(str::to_owned),
            each: row.each().map(str::to_owned),
            condition: all_of(item.conditions().map(|(_, condition)| condition)),
            needs: row.needs().map(str::to_owned),
            once: row.once(),
            flags: row.flags(),
            data,
            note: item.note(),
            module: row.script.source.module.clone(),
            file: row.script.file().to_owned(),
            line: row.line(),
            broken: row.row().broken,
            standing: self.played.standing(index),
            layers: self
                .played
                .layers(index)
                .filter_map(|by| self.layer(by))
                .map(|mut layer| {
                    if layer.action == Action::Reword {
                        let inner = item.rewords().take_while(|by| by.key() != layer.key).last();
                        layer.detail = typed(inner.map_or(row, |by| by.row));
                    }
                    // One override may add several statements, and each is reverted alone.
                    let is_origin = item.origin.as_ref().is_some_and(|by| by.key() == layer.key);
                    if is_origin && layer.revertible && self.played.is_addition(index) {
                        layer.key.clone_from(&item.key);
                        layer.is_stale = false;
                    }
                    layer
                })
                .collect(),
            children: item.children.iter().filter_map(|&child| self.statement(child)).collect(),
        })
    }

    fn layer(&self, by: &Site) -> Option<Layer> {
        Some(Layer {
            key: by.key(),
            action: match by.action()? {
                Override::Reword(_) => Action::Reword,
                Override::Replace => Action::Replace,
                Override::Before => Action::Before,
                Override::After => Action::After,
                Override::Extend => Action::Extend,
                Override::Guard => Action::Guard,
                Override::Redirect(_) => Action::Redirect,
                Override::Remove => Action::Remove,
            },
            module: by.script.source.module.clone(),
            file: by.script.file().to_owned(),
            line: by.line(),
            is_patch: by.instance.is_patch,
            detail: by.condition().or(by.target_code()).map(str::to_owned),
            is_stale: self.places.is_stale(by),
            revertible: by.instance.outer.is_none(),
        })
    }

    fn declaration(&self, row: RowRef<'a>) -> Option<Declaration> {
        let name = row.name().filter(|_| row.kind().is_declaration() && row.used().is_none())?;
        Some(Declaration {
            key: self.played.instance.site(row).key(),
            keyword: match row.kind() {
                RowKind::Phrase { .. } => "phrase".into(),
                RowKind::Variable(it) if row.script.tree[it].is_global_let => "let".into(),
                _ => row.code().split_whitespace().next()?.to_owned(),
            },
            name,
            text: row.code().to_owned(),
            note: row.note(),
            file: row.script.file().to_owned(),
            line: row.line(),
        })
    }

    /// Those who speak here, and then the project's other characters.
    fn speakers(&self, nodes: &[Node]) -> Vec<String> {
        let mut blocks = Vec::from_iter(nodes.iter().map(|node| &*node.statements));
        let mut here = FxHashSet::default();
        while let Some(block) = blocks.pop() {
            here.extend(block.iter().filter_map(|row| row.speaker.as_deref()));
            blocks.extend(block.iter().map(|row| &row.children).filter(|it| !it.is_empty()));
        }
        let here = BTreeSet::from_iter(here);
        let declared = self.places.workspace.census().characters.iter().map(String::as_str);
        let others: BTreeSet<_> =
            declared.chain(["player", "npc"]).filter(|name| !here.contains(*name)).collect();
        here.into_iter().chain(others).map(str::to_owned).collect()
    }
}

#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
fn kind_of(row: RowRef) -> StatementKind {
    use RowKind::*;
    match row.kind() {
        _ if row.row().broken => StatementKind::Invalid,
        Line { .. } => StatementKind::Line,
        Choice { .. } => StatementKind::Choice,
        Menu => StatementKind::Menu,
        Offer(_) | OfferFrom(_) => StatementKind::Offer,
        Jump(_) => StatementKind::Jump,
        Call(_) => StatementKind::Call,
        Return(_) => StatementKind::Return,
        End { .. } => StatementKind::End,
        If(_) => StatementKind::If,
        ElseIf(_) => StatementKind::ElseIf,
        Else => StatementKind::Else,
        Pick(_) | PickFrom { .. } => StatementKind::Pick,
        Set(_) => StatementKind::Set,
        Do(_) => StatementKind::Do,
        Invalid
        | Section { .. }
        | Override { .. }
        | OnEnd
        | Variable(_)
        | Function(_)
        | Enum { .. }
        | Character(_)
        | Phrase { .. }
        | Use(_)
        | Pool(_)
        | Patch(_) => StatementKind::Invalid,
    }
}

pub(super) fn bare_node(key: String, kind: NodeKind, name: String, instance: &Instance) -> Node {
    Node {
        key,
        kind,
        layout_id: name.clone(),
        name,
        parameters: None,
        gives: None,
        is_start: false,
        condition: None,
        once: None,
        pools: Vec::new(),
        flags: Vec::new(),
        members: None,
        data: Vec::new(),
        note: None,
        file: instance.module.script.file().to_owned(),
        line: 1,
        standing: Standing::Own,
        layers: Vec::new(),
        statements: Arc::default(),
        fingerprint: None,
        module: None,
        opens: None,
        ports: Vec::new(),
    }
}

fn node_at(place: &Place, kind: NodeKind) -> Node {
    let name = place.name().unwrap_or_else(|| "on end".into());
    let row = place.site().map(|site| site.row);
    Node {
        parameters: row.and_then(RowRef::parameters),
        gives: row.and_then(RowRef::gives).map(str::to_owned),
        once: row.and_then(RowRef::once),
        pools: row.into_iter().flat_map(RowRef::pools).map(Into::into).collect(),
        flags: row.map(RowRef::flags).unwrap_or_default(),
        data: row.map(RowRef::data).unwrap_or_default(),
        note: row.and_then(RowRef::note),
        line: place.first_row().line(),
        ..bare_node(place.key(), kind, name, place.instance())
    }
}

fn outside_node(instance: &Rc<Instance>) -> Node {
    let name = instance.name.clone();
    let mut ports = ports(instance);
    let uses = instance.module.uses().iter();
    ports.extend(
        uses.map(|(name, row)| Port { key: instance.site(*row).key(), name: name.clone() }),
    );
    Node {
        module: Some(instance.module.script.source.module.clone()),
        opens: Some(instance.view.clone()),
        ports,
        layout_id: format!("/{name}"),
        ..bare_node(name.clone(), NodeKind::Outside, name, instance)
    }
}

fn ports(instance: &Rc<Instance>) -> Vec<Port> {
    let port =
        |section: Place| Port { key: section.key(), name: section.name().unwrap_or_default() };
    let mut ports: Vec<_> = instance.sections().map(port).collect();
    ports.sort_by_key(|port| port.name != "start");
    ports
}
