//! Walks a TOML document, and reports mistakes with their line, key and value.

use std::borrow::Cow;
use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::convert::FromValue;
use crate::failure::{Failure, Result};
use crate::names::nearest;

const QUOTED_CHARS: usize = 60;

pub struct Document<'a> {
    name: &'a str,
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), text }
    }

    /// Parses the document and hands its top table to `read`.
    pub fn read<T>(&self, read: impl FnOnce(Table<'_>) -> Result<T>) -> Result<T> {
        let root = DeTable::parse(self.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = self.line_ends.partition_point(|&end| end < at);
            let quoted = shorten(self.text.lines().nth(line).unwrap_or_default());
            self.error(at, format!("{}, in `{quoted}`", error.message()))
        })?;
        read(Table::new(self, "the scene".into(), 0, root.get_ref()))
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    fn error(&self, offset: usize, message: impl Display) -> Failure {
        Failure::at(self.name, self.line(offset), message)
    }
}

/// `text` on one short line.
fn shorten(text: &str) -> String {
    let mut characters = text.split_ascii_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    // A no-break space, as pasted from a web page, must not pass for a space.
    let visible = |c: char| match c {
        ' ' | '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    let start: String = characters.by_ref().take(QUOTED_CHARS).map(visible).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

/// The value of a key, or an item in it.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document<'a>,
    pub key: &'a str,
    /// Which item of the key's list this is, or is inside of.
    index: Option<usize>,
    /// What messages quote: that item, or else the key's whole value.
    quoted: &'a Spanned<DeValue<'a>>,
    pub data: &'a DeValue<'a>,
}

impl<'a> Value<'a> {
    fn new(document: &'a Document<'a>, key: &'a str, node: &'a Spanned<DeValue<'a>>) -> Self {
        Self { document, key, index: None, quoted: node, data: node.get_ref() }
    }

    pub fn to<T: FromValue>(self) -> Result<T> {
        T::from_value(self)
    }

    pub fn line(self) -> usize {
        self.document.line(self.quoted.span().start)
    }

    pub fn error(self, message: impl Display) -> Failure {
        self.document.error(self.quoted.span().start, message)
    }

    /// "KEY is VALUE, but must be `wanted`".
    pub fn must_be(self, wanted: impl Display) -> Failure {
        let index = self.index.map(|index| format!("[{index}]")).unwrap_or_default();
        let quoted = shorten(self.document.text.get(self.quoted.span()).unwrap_or_default());
        // `do` and `is` would read as part of the sentence.
        let key = if self.key.len() <= 2 { format!("`{}`", self.key) } else { self.key.to_owned() };
        self.error(format!("{key}{index} is {quoted}, but must be {wanted}"))
    }

    /// The items of a list. Messages about them name their index, unless they are parts of an item already.
    pub fn items(self) -> Result<impl ExactSizeIterator<Item = Value<'a>>> {
        let items = self.data.as_array().ok_or_else(|| self.must_be("a list"))?;
        Ok(items.iter().enumerate().map(move |(index, node)| match self.index {
            None => Self { index: Some(index), ..Self::new(self.document, self.key, node) },
            Some(_) => Self { data: node.get_ref(), ..self },
        }))
    }

    pub fn list<T: FromValue>(self) -> Result<Vec<T>> {
        self.items()?.map(Value::to).collect()
    }

    /// `what` names the table in messages, such as `a group`.
    pub fn table(self, what: impl Into<Cow<'static, str>>) -> Result<Table<'a>> {
        let entries = self.data.as_table().ok_or_else(|| self.must_be("a table"))?;
        Ok(Table::new(self.document, what.into(), self.quoted.span().start, entries))
    }

    /// The option with this name, in any letter case.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let word = self.data.as_str().map(str::trim);
        let found = options.iter().find(|(name, _)| word.is_some_and(|word| word.eq_ignore_ascii_case(name)));
        found.map(|&(_, option)| option).ok_or_else(|| {
            let names: Vec<&str> = options.iter().map(|&(name, _)| name).collect();
            let near = word.and_then(|word| nearest(word, names.iter().copied()));
            let hint = near.map(|near| format!("; the nearest is {near:?}")).unwrap_or_default();
            self.must_be(format!("one of {}{hint}", names.join(", ")))
        })
    }
}

/// A table that remembers which keys were asked for, so that [`Self::finish`] can refuse the rest.
pub struct Table<'a> {
    document: &'a Document<'a>,
    what: Cow<'static, str>,
    offset: usize,
    entries: &'a DeTable<'a>,
    known: Vec<&'static str>,
    /// Reported after unknown keys, since a misspelt key is the likelier cause.
    missing: Option<String>,
}

impl<'a> Table<'a> {
    fn new(document: &'a Document<'a>, what: Cow<'static, str>, offset: usize, entries: &'a DeTable<'a>) -> Self {
        Self { document, what, offset, entries, known: Vec::new(), missing: None }
    }

    pub fn line(&self) -> usize {
        self.document.line(self.offset)
    }

    pub fn error(&self, message: impl Display) -> Failure {
        self.document.error(self.offset, message)
    }

    /// Every entry, for a table whose keys the user chooses.
    pub fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let document = self.document;
        self.entries.iter().map(move |(key, node)| Value::new(document, key.get_ref(), node))
    }

    pub fn value(&mut self, key: &'static str) -> Option<Value<'a>> {
        self.known.push(key);
        self.entries.get(key).map(|node| Value::new(self.document, key, node))
    }

    pub fn get<T: FromValue>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.value(key).map(Value::to).transpose()
    }

    /// Overwrites `field` if the key is there.
    pub fn set<T: FromValue>(&mut self, key: &'static str, field: &mut T) -> Result<()> {
        if let Some(value) = self.get(key)? {
            *field = value;
        }
        Ok(())
    }

    /// A key that must be there. If it is not, this gives a placeholder and [`Self::finish`] fails.
    pub fn need<T: FromValue + Default>(&mut self, key: &'static str) -> Result<T> {
        self.need_one_of(&[key])?.map_or_else(|| Ok(T::default()), Value::to)
    }

    /// The one of `keys` that is there. If none is, [`Self::finish`] fails.
    pub fn need_one_of(&mut self, keys: &[&'static str]) -> Result<Option<Value<'a>>> {
        let found = self.one_of(keys)?;
        if found.is_none() {
            self.missing.get_or_insert_with(|| keys.join("` or `"));
        }
        Ok(found)
    }

    /// The one of `keys` that is there, if any.
    pub fn one_of(&mut self, keys: &[&'static str]) -> Result<Option<Value<'a>>> {
        match keys.iter().filter_map(|key| self.value(key)).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [a, b, ..] => Err(b.error(format!("`{}` and `{}` exclude each other", a.key, b.key))),
        }
    }

    /// Reads each table of a list such as `[[groups]]`.
    pub fn each<T>(
        &mut self,
        key: &'static str,
        what: &'static str,
        mut read: impl FnMut(&mut Table<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let Some(list) = self.value(key) else { return Ok(Vec::new()) };
        let items = list.items().map_err(|_| list.must_be(format!("a list of tables, each headed [[{key}]]")))?;
        items
            .map(|item| {
                let mut table = item.table(what)?;
                let result = read(&mut table)?;
                table.finish().map(|()| result)
            })
            .collect()
    }

    /// Refuses keys that nobody asked for, and then any that were needed but are absent.
    pub fn finish(&self) -> Result<()> {
        let unknown = self.entries.keys().filter(|key| !self.known.contains(&&**key.get_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let near = nearest(key.get_ref(), self.known.iter().copied()).unwrap_or_default();
            let (name, what) = (shorten(key.get_ref()), &self.what);
            let message = format!("unknown key `{name}` in {what}; the nearest known key is `{near}`");
            return Err(self.document.error(key.span().start, message));
        }
        self.missing.as_ref().map_or(Ok(()), |keys| Err(self.error(format!("{} needs `{keys}`", self.what))))
    }

    /// Puts a refusal by the library on the line of the key that its message starts with.
    pub fn blame(&self, error: phalanx::Error) -> Failure {
        let message = error.to_string();
        let subject = message.split([' ', '[', '\'']).next().unwrap_or_default();
        let field = subject.trim_end_matches(".x").trim_end_matches(".y").rsplit('.').next().unwrap_or_default();
        match self.values().filter(|value| field.starts_with(value.key)).max_by_key(|value| value.key.len()) {
            Some(value) => value.error(message),
            None => self.error(message),
        }
    }
}
