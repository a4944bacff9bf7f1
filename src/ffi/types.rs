//! The small types that every part of the API shares.

use bytemuck::{Pod, Zeroable};

use super::result::{Fault, Result};
use crate::base::limits;
use crate::{AttitudeSet, Team, Vec2, Vec3};

/// The most agents in a world, and the most items in an input array unless a comment says otherwise.
pub const PHX_MAX_AGENTS: usize = 2_000_000;
/// The most agents in one formation request.
pub const PHX_MAX_FORMATION_AGENTS: usize = 200_000;
/// The greatest magnitude of a coordinate, in cm.
pub const PHX_MAX_COORDINATE: u32 = 2_000_000;
/// The most cells along each side of a map.
pub const PHX_MAX_MAP_SIDE: u32 = 4096;

// cbindgen can only print literals.
const _: () = assert!(PHX_MAX_AGENTS == limits::MAX_AGENTS && PHX_MAX_FORMATION_AGENTS == limits::MAX_FORMATION_AGENTS);
const _: () = assert!(PHX_MAX_COORDINATE as f32 == limits::MAX_COORDINATE && PHX_MAX_MAP_SIDE == limits::MAX_GRID_SIDE);

/// 0 for false or 1 for true. Any other value is refused.
pub type PhxBool = u32;

/// Names one agent on every peer. Zero is null, and the id of a removed agent never reaches another.
pub type PhxAgentId = u64;

/// A team from 0 to 255, or PHX_TEAM_UNAFFILIATED.
pub type PhxTeam = u32;
/// An actor without a team, which is neutral both ways.
pub const PHX_TEAM_UNAFFILIATED: PhxTeam = 256;

/// PHX_ATTITUDE_SET_ bits: some of the three attitudes, each as the bit 1u << attitude.
pub type PhxAttitudeSet = u32;
/// Allies.
pub const PHX_ATTITUDE_SET_FRIENDLY: PhxAttitudeSet = 1u32 << 0;
/// Neutrals.
pub const PHX_ATTITUDE_SET_NEUTRAL: PhxAttitudeSet = 1u32 << 1;
/// Enemies.
pub const PHX_ATTITUDE_SET_HOSTILE: PhxAttitudeSet = 1u32 << 2;
/// Everyone.
pub const PHX_ATTITUDE_SET_ALL: PhxAttitudeSet =
    PHX_ATTITUDE_SET_FRIENDLY | PHX_ATTITUDE_SET_NEUTRAL | PHX_ATTITUDE_SET_HOSTILE;

/// Some senses, each as the bit 1u << sense.
pub type PhxSenseSet = u32;

/// A point, a direction or a pair of lengths in the ground plane. It never grows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxVec2 {
    /// Forward.
    pub x: f32,
    /// Right.
    pub y: f32,
}

/// A point or a velocity. It never grows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxVec3 {
    /// Forward.
    pub x: f32,
    /// Right.
    pub y: f32,
    /// Up.
    pub z: f32,
}

impl From<Vec2> for PhxVec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<PhxVec2> for Vec2 {
    fn from(PhxVec2 { x, y }: PhxVec2) -> Self {
        Self { x, y }
    }
}

impl From<Vec3> for PhxVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<PhxVec3> for Vec3 {
    fn from(PhxVec3 { x, y, z }: PhxVec3) -> Self {
        Self { x, y, z }
    }
}

pub(super) fn byte(name: &str, value: u32) -> Result<u8> {
    value.try_into().map_err(|_| Fault::invalid(format!("{name} is {value}, which is out of its range")))
}

pub(super) fn boolean(name: &str, value: PhxBool) -> Result<bool> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Fault::invalid(format!("{name} is {value}, but must be 0 or 1"))),
    }
}

pub(super) fn team(name: &str, value: PhxTeam) -> Result<Team> {
    if value <= PHX_TEAM_UNAFFILIATED {
        return Ok(Team(value as u16));
    }
    Err(Fault::invalid(format!("{name} is {value}, but must be from 0 to 255, or PHX_TEAM_UNAFFILIATED")))
}

pub(super) fn attitude_set(name: &str, value: PhxAttitudeSet) -> Result<AttitudeSet> {
    check_bits(name, value.into(), PHX_ATTITUDE_SET_ALL.into(), "PHX_ATTITUDE_SET_").map(|()| AttitudeSet(value as u8))
}

/// Refuses bits outside `known`, which are the constants that start with `prefix`.
pub(super) fn check_bits(name: &str, bits: u64, known: u64, prefix: &str) -> Result<()> {
    if bits & !known == 0 {
        return Ok(());
    }
    Err(Fault::invalid(format!("{name} is {bits:#x}, but may only combine the {prefix} bits, {known:#x}")))
}

/// The C constants that start with `prefix`, each with what it stands for.
pub(super) struct Choices<T: 'static> {
    pub prefix: &'static str,
    pub values: &'static [(u32, T)],
}

impl<T: Copy + PartialEq> Choices<T> {
    pub fn decode(&self, name: &str, code: u32) -> Result<T> {
        let found = self.values.iter().find(|choice| choice.0 == code);
        found.map(|choice| choice.1).ok_or_else(|| {
            let (prefix, last) = (self.prefix, self.values.len() - 1);
            Fault::invalid(format!("{name} is {code}, but must be a {prefix} constant, from 0 to {last}"))
        })
    }

    pub fn encode(&self, value: T) -> u32 {
        self.values.iter().find(|choice| choice.1 == value).expect("every value has a C constant").0
    }
}
