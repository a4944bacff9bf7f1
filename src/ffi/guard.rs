//! Guarding and following.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, command, guarded};
use super::input::{Definition, copy, definition};
use super::output::set_definition;
use super::result::PhxResult;
use super::types::{PhxAgentId, PhxBool, boolean};
use crate::{Command, GuardDef};

/// How agents escort another, their ward.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxGuardDef {
    /// In bytes. Set by phx_guard_def_init.
    pub struct_size: u32,
    /// The gap that they keep to it in cm, 0 to 2,000,000. A large group forms further ranks beyond that. Default 200.
    pub distance: f32,
    /// Whether they take on the hostiles that they or the ward sense. If not, they only follow. Default 1.
    pub attack: PhxBool,
    /// How many cm beyond their distance they go from the ward to fight, 0 (no limit) to 2,000,000. Default 1,500.
    pub leash: f32,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxGuardDef {}

impl Default for PhxGuardDef {
    fn default() -> Self {
        let GuardDef { distance, attack, leash } = GuardDef::default();
        Self { struct_size: 0, distance, attack: attack.into(), leash }
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_guard_def_init(def: *mut PhxGuardDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxGuardDef::default()) })
}

/// Orders agents to escort one ward for all, or one each, until their next order or until the ward dies.
/// Dying, immovable and host-driven agents are skipped, and so is one whose ward is stale, dying or itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_guard(
    world: *mut PhxWorld,
    def: *const PhxGuardDef,
    agents: *const PhxAgentId,
    count: usize,
    wards: *const PhxAgentId,
    ward_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let PhxGuardDef { distance, attack, leash, .. } = definition("def", def)?;
            let def = GuardDef { distance, attack: boolean("attack", attack)?, leash };
            Ok(Command::Guard { agents: copy("agents", agents, count)?, wards: copy("wards", wards, ward_count)?, def })
        })
    }
}
