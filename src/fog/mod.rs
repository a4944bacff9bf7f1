//! Fog of war: what each team sees now, and what it has explored.
//!
//! The fog is bits in tiles, which exist only where a team has been, so it needs no bounds. It is redone in cycles. The
//! first tick of a cycle notes where the observers stand, every tick casts a share of them, and the last shows the result
//! to all teams at once. So no step takes all the work, and no place learns anything sooner than another.

mod canvas;
mod cycle;
mod def;
mod observers;
mod occluders;
mod read;
mod saved;
mod shadows;
mod tiles;

use std::collections::BTreeSet;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use def::FogDef;
pub use read::Visibility;

use self::cycle::Scratch;
use self::observers::Observer;
use self::occluders::Occluders;
use self::tiles::Tiles;
use crate::base::clock::Clock;
use crate::base::error::{Error, ErrorKind, Result, check_point, check_range};
use crate::base::limits::{MAX_FOG_SIDE, MAX_REVEALED_SQUARES, MAX_REVEALS};
use crate::base::memory::held;
use crate::teams::Team;

/// A circle that a team sees, whatever stands in the way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Reveal {
    team: Team,
    center: Vec2,
    radius: f32,
    until: u32,
}

impl Reveal {
    /// Its radius in cells, squared.
    fn square(&self, def: &FogDef) -> u64 {
        ((self.radius / def.cell_size) as u64).pow(2)
    }
}

/// Reveals that last are drawn again in every cycle, so both their number and their area are limited.
fn check_lasting(count: usize, squares: u64) -> Result<()> {
    let message = if count > MAX_REVEALS {
        format!("{count} reveals would last at once, but the limit is {MAX_REVEALS}")
    } else if squares > MAX_REVEALED_SQUARES {
        format!(
            "the squared radii of the reveals that last would add up to {squares} cells, but the limit is {MAX_REVEALED_SQUARES}"
        )
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Limit, message))
}

/// All that is simulated but the tiles and the observers.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Rules {
    /// `None` while there is no fog.
    def: Option<FogDef>,
    /// Pairs of a team and another whose vision it has.
    shares: BTreeSet<(Team, Team)>,
    reveals: Vec<Reveal>,
    /// The ticks that are left of this cycle.
    ticks_left: u32,
}

#[derive(Default)]
pub struct Fog {
    rules: Rules,
    tiles: Tiles,
    /// The observers that this cycle has yet to cast. The last go first.
    pending: Vec<Observer>,
    /// The sum of the [squares](Reveal::square) of the reveals that last.
    revealed_squares: u64,

    // A cache and scratch space, which never affect results.
    occluders: Occluders,
    scratch: Scratch,
}

impl Fog {
    pub fn def(&self) -> Option<&FogDef> {
        self.rules.def.as_ref()
    }

    /// What was explored stays, unless the fog ends or its cells change their size.
    pub fn set_def(&mut self, def: Option<FogDef>) -> Result<()> {
        def.as_ref().map_or(Ok(()), FogDef::validate)?;
        if self.def().map(|old| old.cell_size) != def.map(|new| new.cell_size) {
            let shares = if def.is_some() { std::mem::take(&mut self.rules.shares) } else { BTreeSet::new() };
            *self = Self::default();
            self.rules.shares = shares;
        }
        self.rules.def = def;
        self.clear_cache();
        Ok(())
    }

    fn require_def(&self) -> Result<FogDef> {
        self.rules.def.ok_or_else(|| Error::new(ErrorKind::WrongState, "the world has no fog; set that first"))
    }

    /// Lets `to` see what `from` sees with its own agents, or ends that. It keeps what `from` has explored by then.
    pub fn share(&mut self, from: Team, to: Team, is_shared: bool) -> Result<()> {
        from.validate("from")?;
        to.validate("to")?;
        self.require_def()?;
        if is_shared && from != to {
            self.rules.shares.insert((to, from));
        } else if self.rules.shares.remove(&(to, from)) {
            self.tiles.copy_explored(from, to);
        }
        Ok(())
    }

    /// Shows a circle to a team at once, for at least `seconds`. With 0 it is only explored.
    pub fn reveal(&mut self, team: Team, center: Vec2, radius: f32, seconds: f32, clock: Clock) -> Result<()> {
        team.validate("team")?;
        check_point("center", center.extend(0.0))?;
        check_range("seconds", seconds, 0.0, 1e6)?;
        let def = self.require_def()?;
        check_range("radius", radius, 0.0, MAX_FOG_SIDE as f32 * def.cell_size)?;
        let reveal = Reveal { team, center, radius, until: clock.tick.saturating_add(clock.ticks(seconds)) };
        if seconds > 0.0 {
            check_lasting(self.rules.reveals.len() + 1, self.revealed_squares + reveal.square(&def))?;
        }
        self.check_memory_for(&reveal, &def)?;
        self.draw_reveal(&reveal, &def, seconds > 0.0);
        if seconds > 0.0 {
            self.rules.reveals.push(reveal);
            self.revealed_squares += reveal.square(&def);
        }
        Ok(())
    }

    fn add_up_reveals(&mut self, def: &FogDef) {
        self.revealed_squares = self.rules.reveals.iter().map(|reveal| reveal.square(def)).sum();
    }

    pub fn clear_cache(&mut self) {
        self.occluders = Occluders::default();
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let state = self.tiles.memory() + held(&self.pending) + held(&self.rules.reveals);
        state + self.occluders.memory() + self.scratch.memory()
    }
}
