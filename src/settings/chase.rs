//! The settings of a chase.

use super::LONGEST_TIME;
use super::declare::settings;
use super::types::Group;
use crate::base::error::Result;
use crate::base::limits::MAX_COORDINATE;

settings! {
    /// How an agent chases, whether on an order, in an attack-move, on patrol or of its own accord.
    #[derive(Copy)]
    pub struct ChaseDef {
        /// Whether it takes on the hostiles that it senses while it is idle or holds.
        enable: bool = false;
        /// It is in range within this gap between the two capsules. Less than 5 means 5.
        range: f32 = 50.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// It is out of range again only when the gap is this much wider.
        range_margin: f32 = 50.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// Scales its speed while it chases.
        speed_mult: f32 = 1.0, range 0.0..=100.0;
        /// It gives up this far from its post, or from where it left its order. 0 is no limit.
        leash: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// How long it goes after a hostile that it has lost, heard or been hit by.
        give_up_time: f32 = 3.0, unit "s", range 0.0..=LONGEST_TIME;
    }
}

impl ChaseDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        self.check_as("chase")
    }
}
