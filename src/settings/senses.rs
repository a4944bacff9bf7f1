//! The senses, and their settings.

use serde::{Deserialize, Serialize};

use super::declare::settings;
use super::{AgentDef, LONGEST_TIME};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_COORDINATE, MAX_SEEN};
use crate::teams::{Attitude, AttitudeSet};

const HOSTILE: AttitudeSet = AttitudeSet(1 << Attitude::Hostile as u8);

/// One of the five built-in senses, or one of the host's own, from 8 to 31.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::NoUninit, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Sense(pub u8);

impl Sense {
    /// The nearest agents in view.
    pub const SIGHT: Self = Self(0);
    /// Reported noises.
    pub const HEARING: Self = Self(1);
    /// Reported hits.
    pub const DAMAGE: Self = Self(2);
    /// Agents in contact.
    pub const TOUCH: Self = Self(3);
    /// What teammates see.
    pub const TEAM: Self = Self(4);

    /// The name in event files, such as `sight`. All of the host's own senses are `custom`.
    pub fn name(self) -> &'static str {
        ["sight", "hearing", "damage", "touch", "team"].get(usize::from(self.0)).unwrap_or(&"custom")
    }

    /// Whether it goes on sensing until it loses its source, rather than noting single stimuli.
    pub(crate) fn is_continuous(self) -> bool {
        matches!(self, Self::SIGHT | Self::TOUCH | Self::TEAM)
    }
}

/// Some senses, as the bits `1 << sense`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SenseSet(pub u32);

impl SenseSet {
    /// Every sense.
    pub const ALL: Self = Self(u32::MAX);
    /// All of the host's own senses.
    pub const CUSTOM: Self = Self(u32::MAX << 8);

    /// The set of these senses. Ids above 31 are left out.
    pub fn of(senses: &[Sense]) -> Self {
        Self(senses.iter().fold(0, |bits, sense| bits | 1u32.checked_shl(sense.0.into()).unwrap_or(0)))
    }

    /// Whether `sense` is in the set.
    #[inline]
    pub fn contains(self, sense: Sense) -> bool {
        self.0.checked_shr(sense.0.into()).is_some_and(|bits| bits & 1 != 0)
    }
}

settings! {
    /// How an agent sees. Distances are between centres, in XY.
    #[derive(Copy)]
    pub struct SightDef {
        /// Whether it sees.
        enable: bool = false;
        /// It notices agents within this distance.
        radius: f32 = 3000.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// It keeps seeing them within this distance. Less than `radius` means `radius`.
        lose_radius: f32 = 3500.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// How far it sees to each side of its facing.
        half_angle: f32 = 90.0, unit "degrees", range 0.0..=180.0;
        /// Whether walls and obstacles hide agents. They never hide flyers, nor from flyers.
        line_of_sight: bool = true;
        /// A seen agent stays seen while it is this near to where it was last in view. 0 is off.
        auto_success_range: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// The time between checks; 0 is every tick.
        interval: f32 = 0.5, unit "s", range 0.0..=LONGEST_TIME;
        /// It sees only the nearest so many.
        max_seen: u32 = 8, range 1..=MAX_SEEN;
        /// It notices only those whom it regards in these ways.
        detect: AttitudeSet = HOSTILE;
        /// How long it remembers what it no longer senses. 0 is no limit.
        max_age: f32 = 0.0, unit "s", range 0.0..=LONGEST_TIME;
    }
}

settings! {
    /// How an agent hears.
    #[derive(Copy)]
    pub struct HearingDef {
        /// Whether it hears reported noises.
        enable: bool = false;
        /// It hears a noise of loudness 1 within this distance.
        range: f32 = 3000.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// It notices only those whom it regards in these ways.
        detect: AttitudeSet = HOSTILE;
        /// How long it remembers what it no longer senses. 0 is no limit.
        max_age: f32 = 0.0, unit "s", range 0.0..=LONGEST_TIME;
    }
}

settings! {
    /// How an agent notices damage or touch.
    #[derive(Copy)]
    pub struct SenseDef {
        /// Whether it has this sense.
        enable: bool = false;
        /// It notices only those whom it regards in these ways.
        detect: AttitudeSet = AttitudeSet::ALL;
        /// How long it remembers what it no longer senses. 0 is no limit.
        max_age: f32 = 0.0, unit "s", range 0.0..=LONGEST_TIME;
    }
}

settings! {
    /// How an agent learns what the agents of its own team see.
    #[derive(Copy)]
    pub struct TeamSenseDef {
        /// Whether it learns what its teammates see.
        enable: bool = false;
        /// It learns from teammates within this distance.
        range: f32 = 3000.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// The time between checks; 0 is every tick.
        interval: f32 = 0.5, unit "s", range 0.0..=LONGEST_TIME;
        /// It notices only those whom it regards in these ways.
        detect: AttitudeSet = HOSTILE;
        /// How long it remembers what it no longer senses. 0 is no limit.
        max_age: f32 = 0.0, unit "s", range 0.0..=LONGEST_TIME;
    }
}

settings! {
    /// How an agent notices the stimuli of the host's own senses.
    #[derive(Copy)]
    pub struct CustomSenseDef {
        /// The senses that it listens with, out of 8 to 31.
        senses: SenseSet = SenseSet(0), check are_custom;
        /// It notices only those whom it regards in these ways.
        detect: AttitudeSet = AttitudeSet::ALL;
        /// How long it remembers what it no longer senses. 0 is no limit.
        max_age: f32 = 0.0, unit "s", range 0.0..=LONGEST_TIME;
    }
}

fn are_custom(name: &str, &SenseSet(bits): &SenseSet) -> Result<()> {
    if bits & !SenseSet::CUSTOM.0 == 0 {
        return Ok(());
    }
    Err(Error::invalid(format!("{name} is {bits:#x}, but may only have bits 8 to 31")))
}

impl AgentDef {
    /// The senses that the agent listens with.
    pub fn senses(&self) -> SenseSet {
        let built_in = [self.team_sense.enable, self.touch.enable, self.damage.enable, self.hearing.enable];
        let bits = built_in.into_iter().chain([self.sight.enable]).fold(0, |bits, on| bits << 1 | u32::from(on));
        SenseSet(bits | self.custom_senses.senses.0)
    }

    /// The filter and the maximum age of a sense.
    #[inline]
    pub(crate) fn terms_of(&self, sense: Sense) -> (AttitudeSet, f32) {
        match sense {
            Sense::SIGHT => (self.sight.detect, self.sight.max_age),
            Sense::HEARING => (self.hearing.detect, self.hearing.max_age),
            Sense::DAMAGE => (self.damage.detect, self.damage.max_age),
            Sense::TOUCH => (self.touch.detect, self.touch.max_age),
            Sense::TEAM => (self.team_sense.detect, self.team_sense.max_age),
            _ => (self.custom_senses.detect, self.custom_senses.max_age),
        }
    }

    /// Whether any sense forgets by age.
    #[inline]
    pub(crate) fn has_max_age(&self) -> bool {
        (0..6).fold(false, |any, sense| any | (self.terms_of(Sense(sense)).1 > 0.0))
    }

    pub(crate) fn senses_like(&self, other: &Self) -> bool {
        let settings = |d: &Self| (d.sight, d.hearing, d.damage, d.touch, d.team_sense, d.custom_senses, d.memory);
        settings(self) == settings(other)
    }
}
