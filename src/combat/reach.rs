//! Whom a weapon can hit from where its owner stands.

use glam::{Vec2, Vec3};

use super::Battlefield;
use crate::agents::{Agents, Profile};
use crate::base::math::{direction, length, max, min};
use crate::settings::WeaponDef;
use crate::terrain::Terrain;

/// The cosine by which an arc is wider than it says, since a chaser faces its target only nearly.
const ARC_SLACK: f32 = 0.001;

/// From a point to an agent's edge, in XY. It is negative inside.
#[inline]
pub fn gap_to_point(agents: &Agents, row: usize, point: Vec2) -> f32 {
    agents.gap_from(point, row).width
}

/// Between the edges of two agents, in XY.
#[inline]
pub fn gap(agents: &Agents, row: usize, other: usize) -> f32 {
    agents.gap(row, other).width
}

/// Between an agent's capsule and a span of heights. It is negative where they overlap.
#[inline]
pub fn height_gap(agents: &Agents, row: usize, [low, high]: [f32; 2]) -> f32 {
    let bottom = agents.body(row).z;
    max(bottom - high, low - (bottom + 2.0 * agents.profile(row).half_height))
}

/// The middle of an agent's capsule.
#[inline]
pub fn middle(agents: &Agents, row: usize) -> Vec3 {
    agents.body(row).feet() + Vec3::Z * agents.profile(row).half_height
}

/// The point of `other` at which an attack from `origin` is aimed.
#[inline]
pub fn aim_point(agents: &Agents, terrain: &Terrain, origin: Vec2, other: usize) -> Vec3 {
    let point = agents.aim_point(other, origin);
    point.extend(middle(agents, other).z + agents.rise_at(terrain, other, point))
}

#[inline]
fn hits_layer_of(weapon: &WeaponDef, target: &Profile) -> bool {
    if target.def.flying { weapon.hits_air } else { weapon.hits_ground }
}

/// Whether the weapon can hit `other` at all, from near enough.
#[inline]
fn suits(weapon: &WeaponDef, agents: &Agents, row: usize, other: usize) -> bool {
    let (own, theirs) = (agents.profile(row), agents.profile(other));
    if !hits_layer_of(weapon, theirs) {
        return false;
    }
    // Between two who stand on the ground, a difference in height is only a slope.
    let is_aloft = own.is_aloft || theirs.is_aloft;
    let z = agents.body(row).z;
    !is_aloft || weapon.projectile.enable || height_gap(agents, other, [z, z + 2.0 * own.half_height]) <= weapon.reach()
}

/// Whether walls stop it.
#[inline]
pub fn needs_line(weapon: &WeaponDef) -> bool {
    !(weapon.projectile.enable && weapon.projectile.lobbed)
}

#[inline]
fn has_line(weapon: &WeaponDef, field: Battlefield, row: usize, other: usize) -> bool {
    !needs_line(weapon) || field.agents.has_clear_shot(field.terrain, row, other)
}

fn is_in_arc(weapon: &WeaponDef, agents: &Agents, row: usize, other: usize) -> bool {
    let body = agents.body(row);
    let offset = agents.aim_point(other, body.position) - body.position;
    let (ahead, distance) = (body.facing.dot(offset), length(offset));
    // A building cannot turn, and shoots all round. Most others face their targets, which spares the cosine.
    agents.profile(row).is_building()
        || ahead >= (1.0 - ARC_SLACK) * distance
        || ahead >= (direction(weapon.half_angle).x - ARC_SLACK) * distance
}

/// False for a vehicle that must drive to turn, while `other` is outside the arcs of the weapons that it would use.
#[inline(always)]
pub fn can_bear_on(agents: &Agents, row: usize, other: usize) -> bool {
    let own = agents.profile(row);
    !own.drives_to_turn() || own.def.weapons.is_empty() || has_in_arc(agents, row, other)
}

#[inline(never)]
fn has_in_arc(agents: &Agents, row: usize, other: usize) -> bool {
    let needed = min(gap(agents, row, other), chase_range(agents, row, other));
    let weapons = agents.profile(row).def.weapons.iter();
    let mut used = weapons.filter(|weapon| weapon.reach() >= needed && suits(weapon, agents, row, other)).peekable();
    used.peek().is_none() || used.any(|weapon| is_in_arc(weapon, agents, row, other))
}

/// Whether a blow at `other` can start.
#[inline]
pub fn can_start(weapon: &WeaponDef, field: Battlefield, row: usize, other: usize) -> bool {
    (weapon.min_range..=weapon.reach()).contains(&max(gap(field.agents, row, other), 0.0))
        && suits(weapon, field.agents, row, other)
        && is_in_arc(weapon, field.agents, row, other)
        && has_line(weapon, field, row, other)
}

/// Whether a blow that has started can be released at `other`.
#[inline]
pub fn can_release(weapon: &WeaponDef, field: Battlefield, row: usize, other: usize) -> bool {
    let range = weapon.min_range - weapon.range_margin..=weapon.reach() + weapon.range_margin;
    range.contains(&max(gap(field.agents, row, other), 0.0))
        && suits(weapon, field.agents, row, other)
        && has_line(weapon, field, row, other)
}

/// The longest range among the weapons with which the agent could hit `other` from where it is, or from nearer.
#[inline(never)]
fn longest_usable(agents: &Agents, row: usize, other: usize) -> Option<f32> {
    let (weapons, gap) = (agents.profile(row).def.weapons.iter(), max(gap(agents, row, other), 0.0));
    let usable = weapons.filter(|weapon| weapon.min_range <= gap && suits(weapon, agents, row, other));
    usable.map(WeaponDef::reach).reduce(max)
}

/// The same from any distance.
#[inline(never)]
pub fn longest_suited(agents: &Agents, row: usize, other: usize) -> Option<f32> {
    let suited = agents.profile(row).def.weapons.iter().filter(|weapon| suits(weapon, agents, row, other));
    suited.map(WeaponDef::reach).reduce(max)
}

/// The range at which the agent fights `other`, if that follows from their settings alone.
#[inline(always)]
fn plain_range(agents: &Agents, row: usize, other: usize) -> Option<f32> {
    let own = agents.profile(row);
    own.ground_range.filter(|_| own.def.weapons.is_empty() || !agents.profile(other).is_aloft)
}

/// The gap to which a chase of `other` closes from here: the longest range among the weapons that could hit it. If it is
/// only too near for them, to go nearer would not help.
#[inline(always)]
pub fn chase_range(agents: &Agents, row: usize, other: usize) -> f32 {
    let longest = || longest_usable(agents, row, other).or_else(|| longest_suited(agents, row, other));
    let of_weapons = || longest().unwrap_or(agents.profile(row).def.chase.range);
    plain_range(agents, row, other).unwrap_or_else(of_weapons)
}

/// Whether the agent should take `other` on of its own accord. One without weapons leaves that to the host's rules.
#[inline(always)]
pub fn can_engage(agents: &Agents, row: usize, other: usize) -> bool {
    plain_range(agents, row, other).is_some() || longest_usable(agents, row, other).is_some()
}

/// False if their settings alone rule out that it [can engage](can_engage) `other`.
#[inline]
pub fn may_ever_engage(agents: &Agents, row: usize, other: usize) -> bool {
    let mut weapons = agents.profile(row).def.weapons.iter();
    plain_range(agents, row, other).is_some() || weapons.any(|weapon| hits_layer_of(weapon, agents.profile(other)))
}

/// Whether the agent could lob something at `other` from where it stands, and so needs no line of fire.
#[inline]
pub fn can_lob_at(agents: &Agents, row: usize, other: usize) -> bool {
    let gap = || gap(agents, row, other);
    agents.profile(row).def.weapons.iter().any(|weapon| {
        !needs_line(weapon)
            && (weapon.min_range..=weapon.reach()).contains(&max(gap(), 0.0))
            && suits(weapon, agents, row, other)
    })
}
