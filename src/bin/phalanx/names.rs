//! Things that a scene refers to by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};

/// Only this much of a name is compared when looking for a near one, as the comparison is quadratic.
const COMPARED_CHARS: usize = 64;

/// Values by name. A name in another letter case is found too, if it fits only one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Names<T>(BTreeMap<String, T>);

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Names<T> {
    /// `kind` is what the values are, such as `group`, for messages.
    pub fn add(&mut self, kind: &str, name: &str, value: T) -> Result<()> {
        self.check_free(kind, name).map(|()| self.replace(name, value))
    }

    pub fn check_free(&self, kind: &str, name: &str) -> Result<()> {
        if self.0.contains_key(name) {
            return Err(Failure::BadInput(format!("name is {name:?}, but another {kind} has that name")));
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn replace(&mut self, name: &str, value: T) {
        self.0.insert(name.to_owned(), value);
    }

    pub fn get(&self, kind: &str, name: &str) -> Result<&T> {
        self.find(kind, name).map(|(_, value)| value)
    }

    pub fn remove(&mut self, kind: &str, name: &str) -> Result<T> {
        let key = self.find(kind, name)?.0.clone();
        self.0.remove(&key).ok_or(Failure::BadInput(key))
    }

    fn find(&self, kind: &str, name: &str) -> Result<(&String, &T)> {
        if let Some(entry) = self.0.get_key_value(name) {
            return Ok(entry);
        }
        let lower = name.to_lowercase();
        let mut fits = self.0.iter().filter(|(known, _)| known.to_lowercase() == lower);
        if let (Some(entry), None) = (fits.next(), fits.next()) {
            return Ok(entry);
        }
        Err(Failure::BadInput(match nearest(name, self.0.keys().map(String::as_str)) {
            Some(near) => format!("there is no {kind} {name:?} at that tick; the nearest name is {near:?}"),
            None => format!("there is no {kind} {name:?} at that tick, nor any other"),
        }))
    }
}

/// The known word that takes the fewest edits to reach from `word`.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |word: &str| word.chars().take(COMPARED_CHARS).flat_map(char::to_lowercase).collect::<String>();
    let word = plain(word);
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&word, &plain(other));
    known.into_iter().map(|other| (likeness(other), other)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other)
}
