//! The settings by which agents choose among targets.

use super::declare::settings;
use crate::base::limits::TARGET_KINDS;

settings! {
    /// What kind of target an agent is, and which kinds it goes for.
    #[derive(Copy)]
    pub struct TargetingDef {
        /// Its own kind, such as 0 for troops and 1 for walls.
        kind: u8 = 0, range 0..=TARGET_KINDS - 1;
        /// Attackers take it before any target of a lower priority.
        priority: u8 = 100;
        /// The kinds that it takes before all others, whatever their priority, one bit each.
        prefer: u16 = 0;
        /// The kinds that it takes only on an order, one bit each.
        ignore: u16 = 0;
        /// Attackers spread over targets that are up to this share farther than the nearest. 0 is always the nearest.
        spread: f32 = 0.3, range 0.0..=10.0;
        /// Whether it goes to where a noise was, instead of after whoever made it.
        investigate: bool = false;
    }
}

impl TargetingDef {
    /// The rank that an attacker with these settings gives to a `target`. Higher comes first.
    #[inline]
    pub(crate) fn rank_of(&self, target: &Self) -> u16 {
        (self.prefer >> target.kind & 1) << 8 | u16::from(target.priority)
    }

    #[inline]
    pub(crate) fn ignores(&self, target: &Self) -> bool {
        self.ignore >> target.kind & 1 != 0
    }

    /// Whether these settings can make one target rank above another.
    pub(crate) fn has_ranks(&self) -> bool {
        self.prefer != 0 || self.priority != Self::default().priority
    }
}
