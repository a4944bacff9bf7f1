//! The agents and projectiles in view, in a few bytes each.

use std::hash::{DefaultHasher, Hasher};

use phalanx::{Activity, AgentId, Glimpse, Team, Vec2, World};
use serde_json::{Value, json};

use crate::view::request::Look;
use crate::view::selection::{Selection, slot};

/// | Bytes | Hold |
/// | --- | --- |
/// | 0 to 3 | X and Y on the frame's [`Grid`] |
/// | 4 to 7 | The slot in 21 bits, and then the team in 9 |
/// | 8 | The facing, as a [`diamond_angle`] |
/// | 9 | The health in 255ths, rounded down, or 255 without any |
/// | 10, 11 | The half axes, as [`size_code`]s |
/// | 12 | Flags, from the lowest bit: selected, dying, flying, building |
pub const RECORD: usize = 13;
const TEAMS: usize = Team::UNAFFILIATED.0 as usize + 1;
const SLOT_BITS: u32 = 21;
const _: () = assert!(phalanx::limits::MAX_AGENTS <= 1 << SLOT_BITS);

/// The most agents that overlays are drawn for.
pub const MAX_SUBJECTS: usize = 500;

/// 16 bits for each coordinate, over twice the view so that there is room for those who only reach into it.
pub struct Grid {
    pub low: Vec2,
    pub step: Vec2,
    per_cm: Vec2,
}

impl Grid {
    pub fn new(look: &Look) -> Self {
        let size = look.high - look.low;
        let step = size * (2.0 / f32::from(u16::MAX));
        Self { low: look.low - 0.5 * size, step, per_cm: step.recip() }
    }

    #[inline]
    fn place(&self, point: Vec2) -> [u8; 4] {
        let at = (point - self.low) * self.per_cm + 0.5;
        (u32::from(at.x as u16) | u32::from(at.y as u16) << 16).to_le_bytes()
    }
}

/// What is learnt of all agents on the way.
pub struct Tally {
    living: [u32; TEAMS],
    pub selected: u32,
    pub least_selected_radius: f32,
    /// Changes when what [`buildings`] gives does.
    pub buildings_digest: DefaultHasher,
    /// Those in view that overlays are for: of the selection, or of all if there is none.
    pub subjects: Vec<AgentId>,
}

impl Tally {
    pub fn teams(&self) -> Value {
        self.living.iter().enumerate().filter(|&(_, &count)| count > 0).map(|entry| json!(entry)).collect()
    }
}

pub fn write(bytes: &mut Vec<u8>, world: &World, selection: &Selection, look: &Look, grid: &Grid) -> Tally {
    let (buildings_digest, subjects) = Default::default();
    let mut tally =
        Tally { living: [0; TEAMS], selected: 0, least_selected_radius: f32::MAX, buildings_digest, subjects };
    let wants_subjects = !look.overlays.is_empty();
    for agent in world.glimpses() {
        let is_selected = selection.contains(agent.id);
        if agent.activity != Activity::Dying {
            tally.living[usize::from(agent.team.0).min(TEAMS - 1)] += 1;
            if is_selected {
                tally.selected += 1;
                tally.least_selected_radius = tally.least_selected_radius.min(agent.axes.min_element());
            }
        }
        if !agent.footprint.is_empty() {
            digest_building(&mut tally.buildings_digest, &agent, is_selected);
        }
        let reach = agent.axes.x.max(agent.axes.y);
        if (agent.position + reach).cmpge(look.low).all() && (agent.position - reach).cmple(look.high).all() {
            bytes.extend_from_slice(&record(&agent, is_selected, grid));
            if wants_subjects && (is_selected || selection.is_empty()) {
                tally.subjects.push(agent.id);
            }
        }
    }
    // By slot, so that the same agents are chosen from one frame to the next.
    let stride = tally.subjects.len().div_ceil(MAX_SUBJECTS).next_power_of_two();
    tally.subjects.retain(|&agent| slot(agent).is_multiple_of(stride));
    tally.subjects.truncate(2 * MAX_SUBJECTS);
    tally
}

#[inline]
fn record(agent: &Glimpse, is_selected: bool, grid: &Grid) -> [u8; RECORD] {
    let identity = slot(agent.id) as u32 | u32::from(agent.team.0) << SLOT_BITS;
    let is_whole = agent.health == agent.max_health;
    let flags = [is_selected, agent.activity == Activity::Dying, agent.is_flying, !agent.footprint.is_empty()];
    let mut record = [0; RECORD];
    record[..4].copy_from_slice(&grid.place(agent.position));
    record[4..8].copy_from_slice(&identity.to_le_bytes());
    record[8] = diamond_angle(agent.facing);
    record[9] = if is_whole { u8::MAX } else { (254.0 * agent.health as f32 / agent.max_health as f32) as u8 };
    record[10] = size_code(agent.axes.x);
    record[11] = size_code(agent.axes.y);
    record[12] = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(flag));
    record
}

/// An angle measured round the diamond |x| + |y| = 1, with 64 to a quarter turn. It takes no trigonometry.
#[inline]
fn diamond_angle(facing: Vec2) -> u8 {
    let half_turn = 64.0 - 64.0 * facing.x / (facing.x.abs() + facing.y.abs());
    ((half_turn.copysign(facing.y) + 256.5) as u32) as u8
}

/// A float from 1 to 65,536, with four bits each of exponent and fraction.
#[inline]
fn size_code(length: f32) -> u8 {
    ((length.to_bits() + (1 << 18)) >> 19).wrapping_sub(127 << 4) as u8
}

fn digest_building(hasher: &mut DefaultHasher, building: &Glimpse, is_selected: bool) {
    hasher.write(bytemuck::cast_slice(building.footprint));
    hasher.write(bytemuck::cast_slice(&[building.position, building.facing]));
    hasher.write_u16(building.team.0);
    hasher.write(&[is_selected.into(), (building.activity == Activity::Dying).into()]);
}

/// Every building, in view or not, as they seldom change.
pub fn buildings(world: &World, selection: &Selection) -> Value {
    let describe = |it: Glimpse| {
        let corners: Vec<_> =
            it.footprint.iter().map(|&corner| (it.position + it.facing.rotate(corner)).round()).collect();
        json!({
            "slot": slot(it.id), "team": it.team.0, "corners": corners,
            "selected": selection.contains(it.id), "dying": it.activity == Activity::Dying,
        })
    };
    world.glimpses().filter(|it| !it.footprint.is_empty()).map(describe).collect()
}

/// Where each was a step ago and is now, and then its team as a `u16`.
pub fn write_projectiles(bytes: &mut Vec<u8>, world: &World, look: &Look, grid: &Grid) {
    for projectile in world.projectiles() {
        let at = projectile.position.truncate();
        if at.cmpge(look.low).all() && at.cmple(look.high).all() {
            bytes.extend(grid.place(projectile.previous_position.truncate()));
            bytes.extend(grid.place(at));
            bytes.extend(projectile.team.0.to_le_bytes());
        }
    }
}
