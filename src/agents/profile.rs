//! Settings that agents share. An army has a few kinds of unit, so each agent holds only an index.

use std::collections::{BTreeMap, HashMap};

use glam::Vec2;

use crate::base::error::Result;
use crate::base::hash::hash_seeded;
use crate::base::math::{direction, max, min};
use crate::base::slab::Slab;
use crate::serial::{Splices, require};
use crate::settings::AgentDef;
use crate::terrain::shape::{Corner, outline};

/// An agent looks for neighbours as far as it walks in this many seconds.
pub const LOOK_AHEAD: f32 = 0.45;
/// The crowd that presses on an agent grows with its outline, so by default its mass does too.
const MASS_PER_CM: f32 = 2.5;
/// Pushes never move an agent faster than this times its speed, or than `SLOWEST_PUSH` if that is more.
pub const PUSH_FACTOR: f32 = 1.4;
const SLOWEST_PUSH: f32 = 420.0;
/// Pushes may close a gap of this part of an agent's longest step.
pub const CONTACT_MARGIN: f32 = 0.5;

/// An [`AgentDef`] less what each agent has for itself, with what the step derives from it.
#[derive(Clone)]
pub struct Profile {
    pub def: AgentDef,
    /// The half axes of the avoidance ellipse.
    pub axes: Vec2,
    /// The longer of them.
    pub extent: f32,
    pub half_height: f32,
    pub inverse_mass: f32,
    /// It has a turn radius, and moves by itself.
    pub is_vehicle: bool,
    /// The gap within which it wants to know its neighbours, in cm.
    pub look: f32,
    /// The most speed that it gains and loses in a tick.
    pub speed_up: f32,
    pub slow_down: f32,
    /// The farthest that it moves in a tick, pushes included, unless its pace is raised.
    pub max_step: f32,
    /// How far from its centre it may notice another's edge in the next tick.
    pub reach: f32,
    /// The cosine and sine of its greatest turn in a tick.
    pub turn: Vec2,
    /// The cosine and sine of the half angle of its sight.
    pub view: Vec2,
    /// Within the first gap it has any target in range, lines of fire aside, and beyond the second none.
    pub ranges: [f32; 2],
    /// It flies, or the host sets its height.
    pub is_aloft: bool,
    /// The gap to which it closes on anybody who is not aloft, unless that depends on more.
    pub ground_range: Option<f32>,
    /// The outline of a building in its own frame. Other agents have none.
    pub(super) footprint: Box<[Corner]>,
    key: u128,
    users: u32,
}

impl Profile {
    fn new(def: AgentDef, key: u128, dt: f32) -> Self {
        let axes = Vec2::new(max(def.avoidance.x, def.radius), max(def.avoidance.y, def.radius));
        let extent = max(axes.x, axes.y);
        let look = min(max(LOOK_AHEAD * def.speed, min(3.0 * extent, 120.0)), 10.0 * extent);
        let step = def.speed * dt;
        let footprint = def.is_building().then(|| outline(&def.footprint).ok()).flatten();
        Self {
            axes,
            extent,
            half_height: max(def.half_height, def.radius),
            is_vehicle: def.steering.turn_radius > 0.0 && def.movable && !def.host_driven,
            inverse_mass: 1.0 / if def.mass == 0.0 { MASS_PER_CM * def.radius } else { max(def.mass, 0.001) },
            look,
            speed_up: def.acceleration * dt,
            slow_down: def.deceleration * dt,
            max_step: max(PUSH_FACTOR * def.speed, SLOWEST_PUSH) * dt,
            reach: extent + look + 2.0 * step,
            turn: if def.is_building() { Vec2::X } else { direction(min(def.turn_rate * dt, 180.0)) },
            view: direction(def.sight.half_angle),
            ranges: ranges(&def),
            is_aloft: def.flying || def.lock_z,
            ground_range: ground_range(&def),
            footprint: footprint.unwrap_or_default().into(),
            def,
            key,
            users: 0,
        }
    }

    /// Its [`reach`](Self::reach) if it minds only whom it may touch once it has gone so `far`.
    #[inline(always)]
    pub fn reach_within(&self, far: f32) -> f32 {
        min(self.def.radius + CONTACT_MARGIN * self.max_step + far, self.reach)
    }

    /// A hash of its settings.
    pub fn key(&self) -> u128 {
        self.key
    }

    /// The radius that holds the capsule, the avoidance ellipse and any footprint.
    pub fn bounding_radius(&self) -> f32 {
        max(max(self.half_height, self.extent), self.outer_radius())
    }

    /// The span of heights above the ground that it takes up.
    pub fn heights(&self) -> [f32; 2] {
        let bottom = if self.def.flying { self.def.flight_height } else { 0.0 };
        [bottom, bottom + 2.0 * self.half_height]
    }

    /// Whether an agent of this profile is kept out of one of `other`.
    pub fn collides_with(&self, other: &Self) -> bool {
        let ([bottom, top], [other_bottom, other_top]) = (self.heights(), other.heights());
        self.def.mask & other.def.layers != 0 && bottom < other_top && other_bottom < top
    }

    /// Whether it is a vehicle that cannot turn while it stands.
    #[inline(always)]
    pub fn drives_to_turn(&self) -> bool {
        self.is_vehicle && !self.def.steering.pivot
    }

    /// Whether it walks by itself.
    pub fn takes_orders(&self) -> bool {
        self.def.movable && !self.def.host_driven && !self.is_building()
    }
}

fn ranges(def: &AgentDef) -> [f32; 2] {
    let of_weapons = def.weapons.iter().map(|it| [if it.min_range > 0.0 { 0.0 } else { it.reach() }, it.reach()]);
    let of_weapons = of_weapons.reduce(|[sure, longest], it| [min(sure, it[0]), max(longest, it[1])]);
    of_weapons.map_or([def.chase.range; 2], |[sure, longest]| [sure, max(longest, def.chase.range)])
}

fn ground_range(def: &AgentDef) -> Option<f32> {
    if def.weapons.is_empty() {
        return Some(def.chase.range);
    }
    let is_plain = !def.flying && !def.lock_z && def.weapons.iter().all(|weapon| weapon.min_range == 0.0);
    def.weapons.iter().filter(|weapon| is_plain && weapon.hits_ground).map(|weapon| weapon.reach()).reduce(max)
}

#[derive(Default)]
pub struct Profiles {
    slab: Slab<Profile>,
    /// Only ever looked up, so its order reaches nothing.
    by_key: HashMap<u128, u32>,
    summary: Summary,
}

/// What is known of all profiles together. It depends on those that there are now, and never on those that there were.
#[derive(Default)]
struct Summary {
    digest: u64,
    /// How many rank targets.
    ranked: usize,
    /// The bounding radii of units.
    unit_radii: Tally,
    collider_radii: Tally,
    earshots: Tally,
}

/// How many have each length, by its bits, which have its order.
#[derive(Default)]
struct Tally(BTreeMap<u32, usize>);

impl Tally {
    fn add(&mut self, length: f32) {
        *self.0.entry(length.abs().to_bits()).or_default() += 1;
    }

    fn remove(&mut self, length: f32) {
        if let Some(count @ 2..) = self.0.remove(&length.abs().to_bits()) {
            self.0.insert(length.abs().to_bits(), count - 1);
        }
    }

    fn greatest(&self) -> f32 {
        self.0.last_key_value().map_or(0.0, |(&bits, _)| f32::from_bits(bits))
    }
}

impl Summary {
    fn add(&mut self, index: u32, profile: &Profile) {
        self.digest ^= entry_digest(index, profile.key);
        self.ranked += usize::from(profile.def.targeting.has_ranks());
        self.tally(profile, Tally::add);
    }

    fn remove(&mut self, index: u32, profile: &Profile) {
        self.digest ^= entry_digest(index, profile.key);
        self.ranked -= usize::from(profile.def.targeting.has_ranks());
        self.tally(profile, Tally::remove);
    }

    fn tally(&mut self, profile: &Profile, change: fn(&mut Tally, f32)) {
        if !profile.is_building() {
            change(&mut self.unit_radii, profile.bounding_radius());
        }
        change(&mut self.collider_radii, profile.def.radius);
        if profile.def.hearing.enable {
            change(&mut self.earshots, profile.def.hearing.range);
        }
    }
}

fn entry_digest(index: u32, key: u128) -> u64 {
    hash_seeded(&key.to_le_bytes(), index.into())
}

/// `def` less what each agent has for itself, and the key of that.
fn shared_part(def: &AgentDef) -> (AgentDef, u128) {
    let plain = AgentDef::default();
    let def = AgentDef { team: plain.team, facing: plain.facing, user: plain.user, ..def.clone() };
    let key = def.digest();
    (def, key)
}

impl Profiles {
    /// The index of the profile of `def`, which now has `users` more users.
    pub(super) fn acquire(&mut self, def: &AgentDef, users: u32, dt: f32) -> u32 {
        let (def, key) = shared_part(def);
        let index = *self.by_key.entry(key).or_insert_with(|| {
            let index = self.slab.insert(Profile::new(def, key, dt));
            self.summary.add(index, &self.slab[index]);
            index
        });
        self.slab[index].users += users;
        index
    }

    pub(super) fn release(&mut self, index: u32) {
        let profile = &mut self.slab[index];
        profile.users -= 1;
        if profile.users == 0 {
            self.summary.remove(index, profile);
            self.by_key.remove(&profile.key);
            self.slab.remove(index);
        }
    }

    /// Each with its index. The indices may have gaps.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Profile)> {
        self.slab.iter()
    }

    /// If false, all targets have the same rank.
    pub fn has_ranks(&self) -> bool {
        self.summary.ranked > 0
    }

    /// The greatest [bounding radius](Profile::bounding_radius) of any agent but a building. A search by centres must reach
    /// this much farther. One keep would widen it many times, so it asks the terrain for buildings.
    pub fn largest_unit_radius(&self) -> f32 {
        self.summary.unit_radii.greatest()
    }

    /// The greatest radius of a capsule, which a building's outline has no part in.
    pub fn largest_collider_radius(&self) -> f32 {
        self.summary.collider_radii.greatest()
    }

    /// The longest range of any agent that hears.
    pub fn longest_earshot(&self) -> f32 {
        self.summary.earshots.greatest()
    }

    /// More than any index.
    pub fn end(&self) -> usize {
        self.slab.entries().len()
    }

    pub fn digest(&self) -> u64 {
        self.summary.digest
    }

    /// The settings at each index.
    pub fn save(&self) -> Splices {
        Splices::of(self.slab.entries().iter().map(|entry| entry.as_ref().map(|profile| &profile.def)))
    }

    /// The profiles of saved settings, given how many agents hold each index.
    pub fn restore(defs: &Splices, users: &[u32], dt: f32) -> Result<Self> {
        let mut profiles = Self::default();
        let restore = |((index, def), &users): ((u32, Result<Option<AgentDef>>), &u32)| {
            let def = def?;
            require(def.is_some() == (users > 0), "some settings are missing, or are nobody's")?;
            let Some((def, key)) = def.as_ref().map(shared_part) else { return Ok(None) };
            def.validate()?;
            require(profiles.by_key.insert(key, index).is_none(), "the same settings are there twice")?;
            let profile = Profile { users, ..Profile::new(def, key, dt) };
            profiles.summary.add(index, &profile);
            Ok(Some(profile))
        };
        let entries = (0..).zip(defs.decode()).zip(users).map(restore).collect::<Result<_>>()?;
        Ok(Self { slab: Slab::from_entries(entries), ..profiles })
    }

    pub fn memory(&self) -> usize {
        self.slab.memory() + self.by_key.capacity() * size_of::<(u128, u32)>()
    }
}

impl std::ops::Index<u32> for Profiles {
    type Output = Profile;

    #[inline]
    fn index(&self, index: u32) -> &Profile {
        &self.slab[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_radius_forgets_those_who_have_gone() {
        let mut profiles = Profiles::default();
        let mut add = |radius, speed| profiles.acquire(&AgentDef { radius, speed, ..AgentDef::default() }, 1, 0.1);
        let in_order_of_leaving = [add(900.0, 100.0), add(900.0, 200.0), add(300.0, 100.0)];
        let largest = in_order_of_leaving.map(|index| {
            profiles.release(index);
            profiles.largest_unit_radius()
        });
        assert_eq!(largest, [900.0, 300.0, 0.0]);
    }

    #[test]
    fn so_does_the_longest_earshot_which_leaves_out_the_deaf() {
        let mut profiles = Profiles::default();
        let [owl, ..] = [(true, 9000.0), (true, 500.0), (false, 20_000.0)].map(|(enable, range)| {
            let mut def = AgentDef::default();
            (def.hearing.enable, def.hearing.range) = (enable, range);
            profiles.acquire(&def, 1, 0.1)
        });
        assert_eq!(profiles.longest_earshot(), 9000.0);
        profiles.release(owl);
        assert_eq!(profiles.longest_earshot(), 500.0);
    }
}
