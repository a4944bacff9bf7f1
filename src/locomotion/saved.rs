//! Locomotion in a snapshot, and in the hash.

use glam::Vec2;

use super::walk::JUMP_TICKS;
use super::{Deference, Locomotion, Pause, Wake, Walk};
use crate::agents::{Agents, Column};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{HUGE, are_within};
use crate::exec::Executor;
use crate::serial::{Sections, Tag, Writer, damaged, record, require};

pub const WALKS: Tag = b"WALK";
const COURSES: Tag = b"CORS";
pub const AWAKE: Tag = b"AWAK";
pub const CLIMBS: Tag = b"CLMB";

record!(enum Deference);
record!(Walk {
    goal,
    rest_facing,
    pace,
    run_out,
    way,
    best_way,
    progress_tick,
    presses,
    lean,
    strain,
    jump_ticks,
    last_push,
    is_walking,
    is_cruising,
    is_stirred,
    has_turned,
    speed_change,
    deference,
    pause,
    is_hemmed_in,
    holds_velocity
});
record!(enum Pause);
record!(enum Wake);

impl Locomotion {
    pub fn save(&self, out: &mut Writer) {
        out.table(WALKS, &*self.walks);
        out.table(COURSES, &*self.courses);
        out.table(AWAKE, &*self.awake);
        out.table(CLIMBS, &*self.climbs);
    }

    /// Reads the walks of `agents`, and checks that a step can work with them.
    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        let rows = agents.bodies().len();
        let locomotion = Self {
            walks: Column::load(from, WALKS, rows)?,
            courses: Column::load(from, COURSES, rows)?,
            awake: Column::load(from, AWAKE, rows)?,
            climbs: Column::load(from, CLIMBS, rows)?,
            ..Self::default()
        };
        let lengths = [locomotion.walks.len(), locomotion.courses.len(), locomotion.awake.len()];
        require(lengths == [rows; 3], "the agents' tables differ in length")?;
        for (row, body) in agents.bodies().iter().enumerate() {
            let checked = if body.exists() { locomotion.check(row) } else { locomotion.check_blank(row) };
            checked.map_err(|cause| damaged(format!("agent row {row}: {cause}")))?;
        }
        Ok(locomotion)
    }

    /// Takes the state that was [loaded](Self::load), and keeps its own scratch space.
    pub fn replace_with(&mut self, Self { walks, courses, awake, climbs, .. }: Self) {
        *self = Self { walks, courses, awake, climbs, ..std::mem::take(self) };
        self.crowd.clear();
    }

    fn check(&self, row: usize) -> Result<()> {
        let walk = &self.walks[row];
        require(are_within(&[walk.goal], 2.0 * MAX_COORDINATE), "its goal is outside the world")?;
        let pairs = [(walk.run_out, walk.pace), (walk.way, walk.best_way), (self.climbs[row], 0.0)];
        let is_bounded = are_within(&pairs.map(Vec2::from), HUGE) && walk.pace >= 0.0;
        require(is_bounded && walk.jump_ticks <= JUMP_TICKS, "a speed, distance or time is out of range")?;
        require(are_within(&[walk.rest_facing], 2.0), "a facing is no unit vector")?;
        require(self.courses[row].is_valid(), "its course is out of range")
    }

    fn check_blank(&self, row: usize) -> Result<()> {
        let is_blank = self.walks.is_blank(row) && self.courses.is_blank(row) && self.climbs.is_blank(row);
        require(is_blank && self.awake[row] == Wake::Asleep, "it is empty, but not blank")
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        let Self { walks, courses, awake, climbs, .. } = self;
        hash(bytemuck::bytes_of(&[walks.digest(exec), courses.digest(exec), awake.digest(exec), climbs.digest(exec)]))
    }

    /// An agent's records, for a diff.
    #[cfg(feature = "cli")]
    pub fn records(&self, row: usize) -> impl serde::Serialize {
        use crate::serial::named;
        (
            named("walk", self.walks[row]),
            named("course", self.courses[row]),
            named("awake", self.awake[row]),
            named("climb", self.climbs[row]),
        )
    }
}
