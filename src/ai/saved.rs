//! Chases, patrols and guards in a snapshot, and in the hash.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::patrol::{Member, Patrol};
use super::{Ai, Chase, Guard, Motive, Patrols, Stance};
use crate::agents::{Activity, Agents, Column};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::limits::{MAX_COORDINATE, MAX_PATROL_WAYPOINTS};
use crate::base::math::{HUGE, are_within};
use crate::exec::Executor;
use crate::orders::Orders;
use crate::serial::{Sections, Tag, Writer, record, require};

pub const CHASES: Tag = b"CHAS";
const MEMBERS: Tag = b"BEAT";
const PATROLS: Tag = b"ROND";
const GUARDS: Tag = b"WARD";
/// An offset can be as long as the world is wide.
const FARTHEST: f32 = 4.0 * MAX_COORDINATE;

record!(Chase {
    target,
    resume_goal,
    post_facing,
    anchor,
    wait_until,
    ignore_until,
    resume,
    in_range,
    motive,
    hunts,
    stance,
    searches,
    setbacks,
    dead_ends,
    place,
    ahead,
    wary_until
});
record!(enum Motive);
record!(enum Stance);
record!(Guard { ward, distance, leash, attacks; padding });
record!(Member { patrol, stage, pause_until, offset });

#[derive(Serialize, Deserialize)]
struct SavedPatrols<'a> {
    by_key: Cow<'a, BTreeMap<u32, Patrol>>,
    last_key: u32,
}

impl Ai {
    pub fn save(&self, out: &mut Writer) {
        let Self { chases, patrols, guards, claims: _, fighting: _, outboxes: _ } = self;
        let Patrols { members, by_key, last_key, digest: _ } = patrols;
        out.table(CHASES, &***chases);
        out.table(MEMBERS, &**members);
        out.value(PATROLS, &SavedPatrols { by_key: Cow::Borrowed(by_key), last_key: *last_key });
        if !guards.is_empty() {
            out.table(GUARDS, &**guards);
        }
    }

    /// Reads the chases and patrols of `agents`, and checks that they agree with those and with their `orders`.
    pub fn load(from: &Sections, agents: &Agents, orders: &Orders) -> Result<Self> {
        let rows = agents.bodies().len();
        let ai = Self {
            chases: Column::load(from, CHASES, rows)?.into(),
            patrols: Patrols::load(from, rows)?,
            guards: from.optional(GUARDS).map(|_| Column::load(from, GUARDS, rows)).transpose()?.unwrap_or_default(),
            ..Self::default()
        };
        let all_suit = (0..rows).all(|row| ai.suits(row, agents, orders));
        require(all_suit, "a chase, a patrol or a guard does not suit its agent").map(|()| ai)
    }

    fn suits(&self, row: usize, agents: &Agents, orders: &Orders) -> bool {
        let (body, chase, member) = (agents.body(row), &self.chases[row], &self.patrols.members[row]);
        if !body.is_living() {
            return self.chases.is_blank(row) && self.patrols.members.is_blank(row) && self.guards.is_blank(row);
        }
        let is_chasing = body.activity == Activity::Chasing;
        let is_mobile =
            !matches!(body.activity, Activity::Holding | Activity::InRank) && agents.profile(row).takes_orders();
        let is_on_patrol = [body.activity, chase.resume].contains(&Activity::Patrolling);
        let may_resume =
            is_chasing && matches!(chase.resume, Activity::Moving | Activity::Patrolling | Activity::Guarding);
        let is_on_guard = [body.activity, chase.resume].contains(&Activity::Guarding);
        let is_investigating = chase.stance == Stance::Investigating;
        let guard = &self.guards[row];
        are_within(&[chase.resume_goal, chase.anchor, chase.place, member.offset], FARTHEST)
            && are_within(&[chase.post_facing], 2.0)
            && is_chasing == ((chase.has_target() || is_investigating) && is_mobile)
            && (!is_investigating || (is_chasing && !chase.has_target()))
            && is_on_guard == guard.has_ward()
            && (!is_on_guard || (row < self.chases.len() && (is_chasing || is_mobile)))
            && [guard.distance, guard.leash].iter().all(|length| (0.0..=HUGE).contains(length))
            && (chase.resume == Activity::Idle || may_resume)
            && (chase.resume == Activity::Moving) == orders.is_suspended(row)
            && is_on_patrol == (member.patrol != 0)
            && is_on_patrol == self.patrols.by_key.contains_key(&member.patrol)
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        let Patrols { members, last_key, digest, .. } = &self.patrols;
        let [chases, members, guards] = [self.chases.digest(exec), members.digest(exec), self.guards.digest(exec)];
        hash(bytemuck::bytes_of(&[chases, members, guards, *digest, (*last_key).into()]))
    }

    /// An agent's records, for a diff.
    #[cfg(feature = "cli")]
    pub fn records(&self, row: usize) -> impl serde::Serialize {
        use crate::serial::named;
        (named("chase", self.chases[row]), named("patrol", self.patrols.members[row]), named("guard", self.guards[row]))
    }

    /// What agents share, for a diff.
    #[cfg(feature = "cli")]
    pub fn describe_shared(&self) -> serde_json::Value {
        serde_json::json!({
            "patrols": self.patrols.by_key,
            "last_patrol": self.patrols.last_key,
            "rows_that_chase_or_patrol": [self.chases.len(), self.patrols.members.len()],
            "rows_that_guard": self.guards.len(),
        })
    }
}

impl Patrols {
    fn load(from: &Sections, rows: usize) -> Result<Self> {
        let SavedPatrols { by_key, last_key } = from.value(PATROLS)?;
        let members: Column<Member> = Column::load(from, MEMBERS, rows)?;
        let (mut by_key, mut digest) = (by_key.into_owned(), 0);
        for member in members.iter() {
            by_key.entry(member.patrol).and_modify(|patrol| patrol.users += 1);
        }
        for (&key, patrol) in &by_key {
            patrol.def.validate()?;
            let has_way = patrol.waypoints.len() <= MAX_PATROL_WAYPOINTS && are_within(&patrol.waypoints, FARTHEST);
            require(key != 0 && patrol.users > 0 && has_way, "a patrol is nobody's, or is out of range")?;
            digest ^= patrol.digest(key);
        }
        Ok(Self { members, by_key, last_key, digest })
    }
}
