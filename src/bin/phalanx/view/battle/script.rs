//! A scene as text, and the commands that were played on top of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::failure::{Failure, Result};
use crate::scene::{Scene, map_file_name};
use crate::view::request::Typed;

/// All that it takes to play a scene again, without reading a file.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// How many changes of settings the text has taken in from restarts as tuned.
    pub tuned: usize,
    /// The files that it names.
    maps: BTreeMap<String, String>,
}

/// A command as its keys and their values, in TOML.
pub struct Played {
    pub tick: u32,
    pub keys: Vec<(String, String)>,
}

/// Text that takes the place of some of the source's.
type Edit = (Range<usize>, String);

impl Source {
    /// `open` gives the text of a file that the scene names.
    pub fn read(name: &str, text: String, open: &dyn Fn(&str) -> Result<String>) -> Result<(Self, Scene)> {
        let maps = RefCell::new(BTreeMap::new());
        let keep = |file: &str| open(file).inspect(|map| _ = maps.borrow_mut().insert(file.to_owned(), map.clone()));
        let scene = Scene::parse(name, &text, &keep)?;
        Ok((Self { name: name.to_owned(), text, tuned: 0, maps: maps.into_inner() }, scene))
    }

    /// The scene with `played` after its own commands, and with its maps inside. All else stays as it was written.
    pub fn with(&self, played: &[Played], ticks: u32) -> Result<String> {
        let root = parse(&self.text)?;
        let commands = root.get("commands");
        let mut edits = Vec::from_iter(root.get("ticks").map(|value| (value.span(), ticks.to_string())));
        let tables = commands.and_then(|list| list.get_ref().as_array()).into_iter().flat_map(|list| list.iter());
        for table in tables.chain(root.get("map")).filter_map(|value| value.get_ref().as_table()) {
            edits.extend(self.embed_map(table).into_iter().flatten());
        }
        edits.push(match commands.filter(|list| !self.text[list.span()].starts_with("[[")) {
            Some(list) => append_inline(list, played),
            None => (self.text.len()..self.text.len(), append_tables(played)),
        });

        edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = self.text.clone();
        for (span, replacement) in edits {
            text.replace_range(span, &replacement);
        }
        Ok(text)
    }

    fn embed_map(&self, table: &DeTable) -> Option<[Edit; 2]> {
        let (key, file) = table.get_key_value("file")?;
        let map = self.maps.get(&map_file_name(file.get_ref().as_str()?))?;
        Some([(key.span(), "text".into()), (file.span(), quoted(map))])
    }
}

fn append_tables(played: &[Played]) -> String {
    played.iter().map(|command| format!("\n\n[[commands]]\n{}", command.joined("\n"))).chain(["\n".into()]).collect()
}

/// For a scene that says `commands = [...]`, which no table can add to.
fn append_inline(list: &Spanned<DeValue>, played: &[Played]) -> Edit {
    let last = list.get_ref().as_array().and_then(|items| items.last());
    let items = played.iter().map(|command| format!("\n    {{ {} }}", command.joined(", ")));
    match last.map(|item| item.span().end) {
        Some(end) => (end..end, items.map(|item| format!(",{item}")).collect()),
        None => (list.span(), format!("[{}\n]", items.collect::<Vec<_>>().join(","))),
    }
}

impl Played {
    pub fn new(tick: u32, text: &str) -> Result<Self> {
        Ok(Self { tick, keys: entries(&parse(text)?) })
    }

    fn joined(&self, separator: &str) -> String {
        let keys = self.keys.iter().map(|(key, value)| format!("{separator}{key} = {value}"));
        format!("tick = {}{}", self.tick, keys.collect::<String>())
    }
}

fn parse(text: &str) -> Result<DeTable<'_>> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| Failure::BadInput(error.message().to_owned()))
}

/// In the order in which they were written.
fn entries(table: &DeTable) -> Vec<(String, String)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| (as_key(key.get_ref()), inline(value.get_ref()))).collect()
}

/// Numbers keep their digits, which `toml::Value` would not do for the largest.
fn inline(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => quoted(text),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => list(items.iter().map(|item| inline(item.get_ref()))),
        DeValue::Table(table) => braced(entries(table)),
    }
}

/// What the user typed, in TOML. Text that is no value becomes a string, which the scene reader then judges.
pub fn typed(value: &Typed) -> String {
    match value {
        Typed::Text(text) => {
            DeValue::parse(text.trim()).map_or_else(|_| quoted(text.trim()), |it| inline(it.get_ref()))
        }
        Typed::List(items) => list(items.iter().map(typed)),
        Typed::Group(members) => braced(members.iter().map(|(key, value)| (as_key(key), typed(value))).collect()),
    }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn braced(entries: Vec<(String, String)>) -> String {
    let entries: Vec<_> = entries.into_iter().map(|(key, value)| format!("{key} = {value}")).collect();
    format!("{{ {} }}", entries.join(", "))
}

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub fn as_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
    if is_bare { key.to_owned() } else { quoted(key) }
}
