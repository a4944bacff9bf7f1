//! Settings as data, for the scene reader and for tools such as an inspector.

use glam::Vec2;

use super::SenseSet;
use crate::base::error::{Error, Result};
use crate::teams::{AttitudeSet, Team};

/// What is declared about one setting. [`AgentDef::SETTINGS`](crate::AgentDef::SETTINGS) lists them.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Its name in scenes and messages, within its group.
    pub key: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// The sort of value that it takes.
    pub kind: SettingKind,
    /// Such as `cm/s`. Empty if it has none.
    pub unit: &'static str,
    /// The least and the most of a number, of each part of a pair, or of the length of a list.
    pub range: Option<[f64; 2]>,
    pub(super) default: fn() -> SettingValue,
    pub(super) check: fn(&Self, &SettingValue) -> Result<()>,
}

impl Setting {
    /// The value of an agent that does not set it.
    pub fn default_value(&self) -> SettingValue {
        (self.default)()
    }

    /// Refuses a value that is of another kind, or out of range.
    pub fn validate(&self, value: &SettingValue) -> Result<()> {
        (self.check)(self, value)
    }

    pub(super) fn unknown(key: &str) -> Error {
        Error::invalid(format!("{key} is not a setting"))
    }
}

/// The sort of value that a setting takes. Each has the [`SettingValue`] of its name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SettingKind {
    /// True or false.
    Flag,
    /// A whole number, from 0 up to what its field holds.
    Whole(u64),
    /// Any number.
    Number,
    /// A least and a most.
    Interval,
    /// X and Y.
    Vector,
    /// A team.
    Team,
    /// Some attitudes.
    Attitudes,
    /// Some senses.
    Senses,
    /// Corners.
    Polygon,
    /// These settings.
    Group(&'static [Setting]),
    /// Any number of groups of these settings.
    List(&'static [Setting]),
}

/// The value of a setting of any [`SettingKind`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingValue {
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(u64),
    /// Any number.
    Number(f32),
    /// A least and a most.
    Interval([f32; 2]),
    /// X and Y.
    Vector(Vec2),
    /// A team.
    Team(Team),
    /// Some attitudes.
    Attitudes(AttitudeSet),
    /// Some senses.
    Senses(SenseSet),
    /// Corners.
    Polygon(Vec<Vec2>),
    /// Members by their keys. When it is set, those that it leaves out stay as they are.
    Group(Vec<(&'static str, SettingValue)>),
    /// Groups. When it is set it replaces the whole list, and members that are left out get their defaults.
    List(Vec<SettingValue>),
}
