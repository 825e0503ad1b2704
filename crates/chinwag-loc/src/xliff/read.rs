use std::mem::take;
use std::sync::Arc;

use chinwag::view::language_tag;
use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::state::{REMOVED, is_draft};
use super::{PREVIOUS, TRANSLATOR};
use crate::{Catalogue, Entry, Revision};

const DEEPEST: usize = 100;

pub fn read(file: &Arc<SourceFile>) -> Result<Catalogue, Diagnostic> {
    let mut xml = quick_xml::Reader::from_str(&file.text);
    xml.config_mut().expand_empty_elements = true;
    let mut reader = Reader::default();
    loop {
        let start = xml.buffer_position() as usize;
        let event = xml.read_event();
        let bound = |at| file.text.floor_char_boundary(at);
        let span = Span::new(bound(start), bound(start.max(xml.buffer_position() as usize)));
        let place = Place::new(file, span);
        let read = match event {
            Ok(Event::Eof) if !reader.has_root => Err("this is not an XLIFF file".into()),
            Ok(Event::Eof) if reader.open.is_empty() => return Ok(reader.catalogue),
            Ok(Event::Eof) => Err("the file is cut short".into()),
            Ok(event) => reader.event(event, &place),
            Err(cause) => Err(damaged(cause)),
        };
        read.map_err(|cause| Diagnostic::error(place, cause))?;
    }
}

/// What an element is to us.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Above the units.
    Outer,
    Unit,
    /// Version 2 splits a unit into segments, and keeps its notes together.
    Segment,
    Ignorable,
    Notes,
    Previous,
    Text(Field),
    Skipped,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Source,
    Translation,
    OldSource,
    Comments,
    /// Notes and context, wherever a tool has put them. The revision is among them.
    Context,
}

#[derive(Default)]
struct Reader {
    catalogue: Catalogue,
    open: Vec<Role>,
    has_root: bool,
    entry: Entry,
    is_retired: bool,
    context: String,
    /// Whether some segment of the unit has no translation.
    has_gap: bool,
    /// The lengths of source and translation when the segment opened.
    segment_start: (usize, usize),
}

impl Reader {
    fn event(&mut self, event: Event, place: &Place) -> Result<(), String> {
        match event {
            Event::Start(_) if self.open.len() >= DEEPEST => {
                return Err(format!("elements are nested deeper than the limit of {DEEPEST}"));
            }
            Event::Start(tag) => {
                let role = self.begin(&tag, place)?;
                self.open.push(role);
            }
            Event::End(_) => self.end()?,
            Event::Text(text) => self.add(&text.xml10_content()),
            Event::CData(text) => self.add(&text.xml10_content()),
            Event::GeneralRef(name) => {
                self.add(&unescape(&format!("&{};", &*name)).map_err(damaged)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, tag: &BytesStart, place: &Place) -> Result<Role, String> {
        let get = |name| attribute(tag, name);
        let is = |name, value| Ok::<_, String>(get(name)?.as_deref() == Some(value));
        let name = tag.local_name().into_inner();
        let Some(&parent) = self.open.last() else {
            self.has_root = name == "xliff";
            self.set_language(get("trgLang")?, place)?;
            return Ok(if self.has_root { Role::Outer } else { Role::Skipped });
        };
        Ok(match (parent, name) {
            (Role::Outer, "trans-unit" | "unit") => {
                // Some tools number the units, and keep our id as a name.
                let names = [get("id")?, get("resname")?, get("name")?];
                let key = names.iter().flatten().find(|name| name.contains(['@', ':']));
                self.entry.key = key.or(names[0].as_ref()).cloned().unwrap_or_default();
                self.entry.place = Some(place.clone());
                Role::Unit
            }
            (Role::Outer, _) => {
                self.set_language(get("target-language")?, place)?;
                Role::Outer
            }
            (Role::Unit, "segment" | "ignorable") => {
                self.segment_start = (self.entry.source.len(), self.entry.translation.len());
                self.add_state(get("state")?, get("subState")?);
                if name == "segment" { Role::Segment } else { Role::Ignorable }
            }
            (Role::Unit, "notes" | "context-group") => Role::Notes,
            (Role::Unit, "alt-trans") if is("alttranstype", PREVIOUS)? => Role::Previous,
            (Role::Previous, "source") if self.entry.old_source.is_none() => {
                Role::Text(Field::OldSource)
            }
            (Role::Unit | Role::Segment | Role::Ignorable, "source") => Role::Text(Field::Source),
            (Role::Unit | Role::Segment | Role::Ignorable, "target") => {
                if get("order")?.is_some() {
                    return Err("this unit's segments are reordered; join them into one".into());
                }
                self.add_state(get("state")?, get("state-qualifier")?);
                self.entry.place = Some(place.clone());
                Role::Text(Field::Translation)
            }
            (Role::Unit | Role::Notes, "note")
                if is("from", TRANSLATOR)? || is("category", TRANSLATOR)? =>
            {
                self.entry.comments.extend((!self.entry.comments.is_empty()).then_some('\n'));
                Role::Text(Field::Comments)
            }
            (Role::Unit | Role::Notes, "note" | "context") => {
                self.context.push(' ');
                Role::Text(Field::Context)
            }
            (Role::Text(Field::Context), _) => parent,
            (Role::Text(_), "mrk" | "sm" | "em") => parent,
            (Role::Text(_), "ph" | "bpt" | "ept" | "it") if get("dataRef")?.is_none() => parent,
            (Role::Text(_), _) => {
                let text = get("equiv-text")?.or(get("equiv")?).filter(|text| !text.is_empty());
                self.add(&text.ok_or_else(|| {
                    format!("`<{name}>` is an XML element here; markup is written `&lt;b&gt;`")
                })?);
                Role::Skipped
            }
            _ => Role::Skipped,
        })
    }

    fn end(&mut self) -> Result<(), String> {
        let (source_start, translation_start) = self.segment_start;
        let role = self.open.pop();
        let is_untranslated = self.entry.translation.len() == translation_start;
        match role {
            Some(Role::Segment) => self.has_gap |= is_untranslated,
            Some(Role::Ignorable) if is_untranslated => {
                self.entry.translation.push_str(&self.entry.source[source_start..]);
            }
            Some(Role::Unit) => {
                let mut entry = take(&mut self.entry);
                entry.revisions.extend(Revision::all_in(&take(&mut self.context)));
                if take(&mut self.has_gap) && !entry.translation.trim().is_empty() {
                    return Err(format!("only some segments of `{}` are translated", entry.key));
                }
                if take(&mut self.is_retired) {
                    entry.is_stale = entry.old_source.is_some();
                    entry.needs_approval = entry.is_stale;
                    self.catalogue.retired.push(entry);
                } else {
                    self.catalogue.entries.push(entry);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, text: &str) {
        let Some(Role::Text(field)) = self.open.last() else { return };
        let entry = &mut self.entry;
        match field {
            Field::Source => &mut entry.source,
            Field::Translation => &mut entry.translation,
            Field::OldSource => entry.old_source.get_or_insert_default(),
            Field::Comments => &mut entry.comments,
            Field::Context => &mut self.context,
        }
        .push_str(text);
    }

    /// A unit is a draft if any of its segments is.
    fn add_state(&mut self, state: Option<String>, detail: Option<String>) {
        let [state, detail] = [state, detail].map(Option::unwrap_or_default);
        self.entry.is_stale |= is_draft(&state, &detail);
        self.entry.needs_approval = self.entry.is_stale;
        self.is_retired |= state == REMOVED;
    }

    fn set_language(&mut self, language: Option<String>, place: &Place) -> Result<(), String> {
        let Some(own) = language.filter(|name| !name.is_empty()) else { return Ok(()) };
        match &self.catalogue.language {
            Some(first) if language_tag::is_same(first, &own) => {}
            Some(first) => return Err(format!("this file holds both `{first}` and `{own}`")),
            None => {
                self.catalogue.language = Some(own);
                self.catalogue.language_place = Some(place.clone());
            }
        }
        Ok(())
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, String> {
    let Some(found) = tag.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into()))
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the XML is damaged here: {cause}")
}
