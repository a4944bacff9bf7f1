//! The kinds of command that a packet holds.

use std::ffi::c_void;

use super::call::guarded;
use super::output::{Array, Out};
use super::packets::packet_bytes;
use super::result::PhxResult;
use super::types::Choices;
use crate::{CommandKind, Packet};

/// One of the PHX_COMMAND_ constants: the call that put a command into a packet. Later releases add kinds, so vet a
/// packet by the kinds that you allow.
pub type PhxCommandKind = u32;
/// phx_agents_spawn and phx_agents_spawn_with_users.
pub const PHX_COMMAND_SPAWN: PhxCommandKind = 0;
/// phx_agents_remove.
pub const PHX_COMMAND_REMOVE: PhxCommandKind = 1;
/// phx_agents_kill.
pub const PHX_COMMAND_KILL: PhxCommandKind = 2;
/// phx_agents_change.
pub const PHX_COMMAND_CHANGE: PhxCommandKind = 3;
/// phx_agents_move, and the move of phx_formation_march.
pub const PHX_COMMAND_MOVE: PhxCommandKind = 4;
/// phx_agents_stop.
pub const PHX_COMMAND_STOP: PhxCommandKind = 5;
/// phx_agents_hold.
pub const PHX_COMMAND_HOLD: PhxCommandKind = 6;
/// phx_agents_teleport.
pub const PHX_COMMAND_TELEPORT: PhxCommandKind = 7;
/// phx_agents_displace.
pub const PHX_COMMAND_DISPLACE: PhxCommandKind = 8;
/// phx_agents_drive.
pub const PHX_COMMAND_DRIVE: PhxCommandKind = 9;
/// phx_map_set, phx_map_set_with_surfaces and phx_map_clear.
pub const PHX_COMMAND_SET_MAP: PhxCommandKind = 10;
/// phx_map_patch and phx_map_patch_surfaces.
pub const PHX_COMMAND_PATCH_CELLS: PhxCommandKind = 11;
/// phx_obstacle_add and phx_obstacle_add_with.
pub const PHX_COMMAND_ADD_OBSTACLE: PhxCommandKind = 12;
/// phx_obstacle_remove.
pub const PHX_COMMAND_REMOVE_OBSTACLE: PhxCommandKind = 13;
/// phx_team_set_attitude and phx_team_clear_attitude.
pub const PHX_COMMAND_SET_TEAM_ATTITUDE: PhxCommandKind = 14;
/// Any call that asks or resets the world's attitude solver.
pub const PHX_COMMAND_SET_ATTITUDE_SOLVER: PhxCommandKind = 15;
/// phx_formation_request.
pub const PHX_COMMAND_REQUEST_FORMATION: PhxCommandKind = 16;
/// phx_formation_cancel, and the taking of a result.
pub const PHX_COMMAND_CANCEL_FORMATION: PhxCommandKind = 17;
/// phx_agents_set_grudge and phx_agents_clear_grudge.
pub const PHX_COMMAND_SET_GRUDGE: PhxCommandKind = 18;
/// phx_agents_set_attitude_solver and phx_agents_invalidate_attitudes.
pub const PHX_COMMAND_SET_AGENT_SOLVERS: PhxCommandKind = 19;
/// phx_agents_register_sources and phx_agents_unregister_sources.
pub const PHX_COMMAND_REGISTER_SOURCES: PhxCommandKind = 20;
/// phx_stimuli_report.
pub const PHX_COMMAND_REPORT: PhxCommandKind = 21;
/// phx_agents_chase.
pub const PHX_COMMAND_CHASE: PhxCommandKind = 22;
/// phx_agents_patrol.
pub const PHX_COMMAND_PATROL: PhxCommandKind = 23;
/// phx_world_mix_checksum.
pub const PHX_COMMAND_MIX_CHECKSUM: PhxCommandKind = 24;
/// phx_peer_add.
pub const PHX_COMMAND_ADD_PEER: PhxCommandKind = 25;
/// phx_peer_remove.
pub const PHX_COMMAND_REMOVE_PEER: PhxCommandKind = 26;
/// phx_routes_prepare.
pub const PHX_COMMAND_PREPARE_ROUTES: PhxCommandKind = 27;
/// phx_agents_hit.
pub const PHX_COMMAND_HIT: PhxCommandKind = 28;
/// phx_area_hit.
pub const PHX_COMMAND_HIT_AREA: PhxCommandKind = 29;
/// phx_world_set_damage_table.
pub const PHX_COMMAND_SET_DAMAGE_TABLE: PhxCommandKind = 30;
/// phx_fog_set and phx_fog_clear.
pub const PHX_COMMAND_SET_FOG: PhxCommandKind = 31;
/// phx_fog_share.
pub const PHX_COMMAND_SHARE_VISION: PhxCommandKind = 32;
/// phx_fog_reveal.
pub const PHX_COMMAND_REVEAL: PhxCommandKind = 33;
/// phx_agents_guard.
pub const PHX_COMMAND_GUARD: PhxCommandKind = 34;
/// phx_squad_form.
pub const PHX_COMMAND_FORM_SQUAD: PhxCommandKind = 35;
/// phx_squads_disband.
pub const PHX_COMMAND_DISBAND_SQUADS: PhxCommandKind = 36;
/// phx_squads_march.
pub const PHX_COMMAND_MARCH_SQUADS: PhxCommandKind = 37;
/// phx_squads_halt.
pub const PHX_COMMAND_HALT_SQUADS: PhxCommandKind = 38;
/// phx_squad_reshape.
pub const PHX_COMMAND_RESHAPE_SQUAD: PhxCommandKind = 39;
/// phx_agents_join_squad.
pub const PHX_COMMAND_JOIN_SQUAD: PhxCommandKind = 40;
/// phx_agents_leave_squad.
pub const PHX_COMMAND_LEAVE_SQUAD: PhxCommandKind = 41;
/// phx_squad_split.
pub const PHX_COMMAND_SPLIT_SQUAD: PhxCommandKind = 42;
/// phx_squad_merge.
pub const PHX_COMMAND_MERGE_SQUADS: PhxCommandKind = 43;
/// phx_squads_attack.
pub const PHX_COMMAND_ATTACK_WITH_SQUADS: PhxCommandKind = 44;

pub(super) const COMMAND_KINDS: Choices<CommandKind> = Choices {
    prefix: "PHX_COMMAND_",
    values: &[
        (PHX_COMMAND_SPAWN, CommandKind::Spawn),
        (PHX_COMMAND_REMOVE, CommandKind::Remove),
        (PHX_COMMAND_KILL, CommandKind::Kill),
        (PHX_COMMAND_CHANGE, CommandKind::Change),
        (PHX_COMMAND_MOVE, CommandKind::Move),
        (PHX_COMMAND_STOP, CommandKind::Stop),
        (PHX_COMMAND_HOLD, CommandKind::Hold),
        (PHX_COMMAND_TELEPORT, CommandKind::Teleport),
        (PHX_COMMAND_DISPLACE, CommandKind::Displace),
        (PHX_COMMAND_DRIVE, CommandKind::Drive),
        (PHX_COMMAND_SET_MAP, CommandKind::SetMap),
        (PHX_COMMAND_PATCH_CELLS, CommandKind::PatchCells),
        (PHX_COMMAND_ADD_OBSTACLE, CommandKind::AddObstacle),
        (PHX_COMMAND_REMOVE_OBSTACLE, CommandKind::RemoveObstacle),
        (PHX_COMMAND_SET_TEAM_ATTITUDE, CommandKind::SetTeamAttitude),
        (PHX_COMMAND_SET_ATTITUDE_SOLVER, CommandKind::SetAttitudeSolver),
        (PHX_COMMAND_REQUEST_FORMATION, CommandKind::RequestFormation),
        (PHX_COMMAND_CANCEL_FORMATION, CommandKind::CancelFormation),
        (PHX_COMMAND_SET_GRUDGE, CommandKind::SetGrudge),
        (PHX_COMMAND_SET_AGENT_SOLVERS, CommandKind::SetAgentSolvers),
        (PHX_COMMAND_REGISTER_SOURCES, CommandKind::RegisterSources),
        (PHX_COMMAND_REPORT, CommandKind::Report),
        (PHX_COMMAND_CHASE, CommandKind::Chase),
        (PHX_COMMAND_PATROL, CommandKind::Patrol),
        (PHX_COMMAND_MIX_CHECKSUM, CommandKind::MixChecksum),
        (PHX_COMMAND_ADD_PEER, CommandKind::AddPeer),
        (PHX_COMMAND_REMOVE_PEER, CommandKind::RemovePeer),
        (PHX_COMMAND_PREPARE_ROUTES, CommandKind::PrepareRoutes),
        (PHX_COMMAND_HIT, CommandKind::Hit),
        (PHX_COMMAND_HIT_AREA, CommandKind::HitArea),
        (PHX_COMMAND_SET_DAMAGE_TABLE, CommandKind::SetDamageTable),
        (PHX_COMMAND_SET_FOG, CommandKind::SetFog),
        (PHX_COMMAND_SHARE_VISION, CommandKind::ShareVision),
        (PHX_COMMAND_REVEAL, CommandKind::Reveal),
        (PHX_COMMAND_GUARD, CommandKind::Guard),
        (PHX_COMMAND_FORM_SQUAD, CommandKind::FormSquad),
        (PHX_COMMAND_DISBAND_SQUADS, CommandKind::DisbandSquads),
        (PHX_COMMAND_MARCH_SQUADS, CommandKind::MarchSquads),
        (PHX_COMMAND_HALT_SQUADS, CommandKind::HaltSquads),
        (PHX_COMMAND_RESHAPE_SQUAD, CommandKind::ReshapeSquad),
        (PHX_COMMAND_JOIN_SQUAD, CommandKind::JoinSquad),
        (PHX_COMMAND_LEAVE_SQUAD, CommandKind::LeaveSquad),
        (PHX_COMMAND_SPLIT_SQUAD, CommandKind::SplitSquad),
        (PHX_COMMAND_MERGE_SQUADS, CommandKind::MergeSquads),
        (PHX_COMMAND_ATTACK_WITH_SQUADS, CommandKind::AttackWithSquads),
    ],
};

/// Checks a packet, and gives the kind of each of its commands in their order. It needs no world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_packet_list_commands(
    packet: *const c_void,
    packet_size: usize,
    kinds: *mut PhxCommandKind,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        let kinds = Array::new("kinds", kinds, capacity)?;
        let count = Out::new("count", count)?;
        let packet = Packet::decode(packet_bytes(packet, packet_size)?)?;
        kinds.deliver(packet.command_kinds().map(|kind| COMMAND_KINDS.encode(kind)), count)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_a_constant() {
        assert_eq!(Vec::from_iter(COMMAND_KINDS.values.iter().map(|value| value.1)), CommandKind::ALL);
    }
}
