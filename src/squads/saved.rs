//! Squads in a snapshot, and in the hash.

use std::borrow::Cow;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::layout::Outline;
use super::route::Route;
use super::squad::{Leg, Squad, Status};
use super::{Membership, Squads};
use crate::agents::{Activity, Agents, Column};
use crate::base::error::{Result, check_point};
use crate::base::hash::{hash, hash_seeded};
use crate::base::limits::{MAX_SQUAD_MEMBERS, MAX_SQUAD_WAYPOINTS, MAX_SQUADS};
use crate::base::math::are_within;
use crate::base::slab::Slab;
use crate::exec::Executor;
use crate::serial::{Sections, Tag, Writer, digest_long, record, require};

const SQUADS: Tag = b"SQAD";
const MEMBERSHIPS: Tag = b"SQMB";
/// No length in a squad is larger, in cm, and products of such stay finite.
const LARGEST: f32 = 1e10;

record!(Membership { squad, member });

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    squads: Cow<'a, [Option<Squad>]>,
    formed: u32,
    cursor: u32,
    overdraft: u32,
}

impl Squads {
    fn saved(&self) -> Saved<'_> {
        let Self { formed, cursor, overdraft, .. } = *self;
        Saved { squads: self.squads.entries().into(), formed, cursor, overdraft }
    }

    pub fn save(&self, out: &mut Writer) {
        if !self.is_unused() {
            out.value(SQUADS, &self.saved());
            out.table(MEMBERSHIPS, &*self.memberships);
        }
    }

    /// Reads the squads of `agents`, and checks that the two agree.
    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        let mut loaded = Self::default();
        if from.optional(SQUADS).is_some() {
            let Saved { squads, formed, cursor, overdraft } = from.value(SQUADS)?;
            require(!squads.is_empty() && squads.len() <= MAX_SQUADS, "the number of squads is out of range")?;
            let memberships = Column::load(from, MEMBERSHIPS, agents.bodies().len())?;
            let squads = Slab::from_entries(squads.into_owned());
            loaded = Self { squads, memberships, formed, cursor, overdraft, ..loaded };
        }
        for (index, squad) in loaded.squads.iter() {
            require(squad.handle.index() == index, "a squad has another's handle")?;
            squad.check()?;
        }
        let is_listed =
            |row: usize| agents.body(row).activity != Activity::InRank || loaded.listing(row, agents).is_some();
        require(agents.rows().all(is_listed), "an agent is in rank, but in no squad")?;
        Ok(loaded)
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        let counts = hash(bytemuck::bytes_of(&[self.formed, self.cursor, self.overdraft]));
        self.squads.iter().fold(counts ^ self.memberships.digest(exec), |digest, (_, squad)| squad.digest(digest))
    }

    /// For a diff.
    #[cfg(feature = "cli")]
    pub fn describe_shared(&self) -> serde_json::Value {
        serde_json::json!([self.saved(), { "memberships": &*self.memberships }])
    }
}

/// A hash of a small value of a fixed size.
fn digest_value(value: &impl Serialize, seed: u64) -> u64 {
    let mut room = [0; 4 * size_of::<Status>()];
    postcard::to_slice(value, &mut room).map_or(seed, |bytes| hash_seeded(bytes, seed))
}

impl Squad {
    fn digest(&self, seed: u64) -> u64 {
        let Self { handle, status, pattern, members, route, queue, steering: _, bouts: _, outcome: _ } = self;
        let digest = digest_value(&(handle, status, pattern.digest(), route.origin), seed);
        let digest = digest_long(members, digest_long(&route.bends, digest_long(&route.gaps, digest)));
        queue.iter().fold(digest, |digest, leg| digest_value(leg, digest))
    }

    fn check(&self) -> Result<()> {
        let Status { frame, outline, column, leg, foe, needs, members, best_lag, .. } = self.status;
        require(self.members.len() <= MAX_SQUAD_MEMBERS, "a squad has too many members")?;
        require(self.queue.len() <= MAX_SQUAD_WAYPOINTS, "a squad has too many waypoints")?;
        self.pattern.def().validate()?;
        self.queue.iter().chain(&leg).try_for_each(check_leg)?;
        require(foe.is_none_or(|foe| are_within(&[foe.aside], LARGEST)), "a squad's attack is out of range")?;
        check_outline(&outline)?;
        column.iter().try_for_each(|(full, _)| check_outline(full))?;
        check_route(&self.route)?;

        let is_sound = (0.99..1.01).contains(&frame.facing.length_squared())
            && are_within(&[frame.centre, frame.velocity, frame.shift, Vec2::splat(frame.way)], LARGEST)
            && (0.0..=if self.route.is_empty() { 0.0 } else { 1.0 }).contains(&frame.bend);
        require(is_sound, "a squad's frame is out of range")?;
        let widths = [self.column_width(), needs.layout.flatten()].into_iter().flatten();
        let sizes = [members.speed, members.mean_lag, members.worst_lag, best_lag].into_iter().chain(widths);
        require(sizes.into_iter().all(is_size), "a squad's speed, lag or width is out of range")?;
        let is_placed = self.members.iter().all(|member| are_within(&[member.place], LARGEST) && is_size(member.slack));
        require(is_placed, "a place in a squad is out of range")
    }
}

fn is_size(size: f32) -> bool {
    (0.0..=LARGEST).contains(&size)
}

fn check_leg(leg: &Leg) -> Result<()> {
    check_point("a squad's goal", leg.goal.extend(0.0))?;
    leg.def.validate()
}

fn check_outline(&Outline { front, rear, half_width, radius, pitch }: &Outline) -> Result<()> {
    let is_sound = [front, rear, half_width, radius - 1.0, pitch - 1.0].into_iter().all(is_size);
    require(is_sound, "a squad's outline is out of range")
}

fn check_route(Route { bends, gaps, .. }: &Route) -> Result<()> {
    let is_sound = bends.len() != 1
        && bends.iter().all(|bend| are_within(&[bend.at], LARGEST) && is_size(bend.way))
        && bends.windows(2).all(|pair| pair[1].way - pair[0].way >= 0.5)
        && gaps.iter().all(|gap| [gap.from, gap.to, gap.width].into_iter().all(is_size));
    require(is_sound, "a squad's route is out of range")
}
