//! The senses, and their settings.

use serde::{Deserialize, Serialize};

use super::AgentDef;
use crate::base::error::{Error, Result, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_MEMORY, MAX_SEEN};
use crate::teams::{Attitude, AttitudeSet};

const HOSTILE: AttitudeSet = AttitudeSet(1 << Attitude::Hostile as u8);
const LONGEST_TIME: f32 = 1e6;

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

/// Declares the settings of a sense, which end in the filter and the maximum age that every sense has.
macro_rules! sense_def {
    ($(#[$about:meta])* $def:ident detects $detect:expr, $which:literal;
     $($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $def {
            $($(#[$doc])* pub $name: $type,)*
            #[doc = concat!("It notices only those whom the listener regards in these ways. Default ", $which, ".")]
            pub detect: AttitudeSet,
            /// Seconds for which it remembers what it no longer senses, up to 1e6. The default 0 is no limit.
            pub max_age: f32,
        }

        impl Default for $def {
            fn default() -> Self {
                Self { $($name: $default,)* detect: $detect, max_age: 0.0 }
            }
        }
    };
}

sense_def! {
    /// How an agent sees. Distances are between centres, in XY.
    SightDef detects HOSTILE, "hostile";
    /// Default false.
    enable: bool = false,
    /// It notices agents within this many cm. Default 3,000.
    radius: f32 = 3000.0,
    /// It keeps seeing them within this many cm. Less than `radius` means `radius`. Default 3,500.
    lose_radius: f32 = 3500.0,
    /// Degrees to each side of the facing, 0 to 180. Default 90.
    half_angle: f32 = 90.0,
    /// Whether walls and obstacles hide agents. They never hide flyers, nor from flyers. Default true.
    line_of_sight: bool = true,
    /// A seen agent stays seen while it is within this many cm of where it was last in view. The default 0 is off.
    auto_success_range: f32 = 0.0,
    /// Seconds between checks; 0 is every tick. Default 0.5.
    interval: f32 = 0.5,
    /// It sees only the nearest so many, 1 to 64. Default 8.
    max_seen: u32 = 8,
}

sense_def! {
    /// How an agent hears.
    HearingDef detects HOSTILE, "hostile";
    /// Default false.
    enable: bool = false,
    /// It hears a noise of loudness 1 within this many cm. Default 3,000.
    range: f32 = 3000.0,
}

sense_def! {
    /// How an agent notices damage or touch.
    SenseDef detects AttitudeSet::ALL, "all";
    /// Default false.
    enable: bool = false,
}

sense_def! {
    /// How an agent learns what the agents of its own team see.
    TeamSenseDef detects HOSTILE, "hostile";
    /// Default false.
    enable: bool = false,
    /// It learns from teammates within this many cm. Default 3,000.
    range: f32 = 3000.0,
    /// Seconds between checks; 0 is every tick. Default 0.5.
    interval: f32 = 0.5,
}

sense_def! {
    /// How an agent notices the stimuli of the host's own senses.
    CustomSenseDef detects AttitudeSet::ALL, "all";
    /// The senses that it listens with, out of 8 to 31. Default none.
    senses: SenseSet = SenseSet(0),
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

    pub(crate) fn validate_senses(&self) -> Result<()> {
        let names = ["sight", "hearing", "damage", "touch", "team_sense", "custom_senses"];
        for ((detect, max_age), name) in (0..).map(|sense| self.terms_of(Sense(sense))).zip(names) {
            let checked = detect.validate("detect").and(check_range("max_age", max_age, 0.0, LONGEST_TIME));
            checked.map_err(|error| Error::invalid(format!("{name}.{error}")))?;
        }
        check_range("sight.radius", self.sight.radius, 0.0, MAX_COORDINATE)?;
        check_range("sight.lose_radius", self.sight.lose_radius, 0.0, MAX_COORDINATE)?;
        check_range("sight.half_angle", self.sight.half_angle, 0.0, 180.0)?;
        check_range("sight.auto_success_range", self.sight.auto_success_range, 0.0, MAX_COORDINATE)?;
        check_range("sight.interval", self.sight.interval, 0.0, LONGEST_TIME)?;
        check_range("hearing.range", self.hearing.range, 0.0, MAX_COORDINATE)?;
        check_range("team_sense.range", self.team_sense.range, 0.0, MAX_COORDINATE)?;
        check_range("team_sense.interval", self.team_sense.interval, 0.0, LONGEST_TIME)?;
        let (seen, memory, custom) = (self.sight.max_seen, self.memory, self.custom_senses.senses.0);
        if !(1..=MAX_SEEN).contains(&seen) {
            return Err(Error::invalid(format!("sight.max_seen is {seen}, but must be from 1 to {MAX_SEEN}")));
        }
        if memory > MAX_MEMORY {
            return Err(Error::invalid(format!("memory is {memory}, but must be at most {MAX_MEMORY}")));
        }
        if custom & !SenseSet::CUSTOM.0 != 0 {
            return Err(Error::invalid(format!("custom_senses.senses is {custom:#x}, but may only have bits 8 to 31")));
        }
        Ok(())
    }
}
