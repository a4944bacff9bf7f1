//! Snapshots, past hashes and recording.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::call::{Call, PhxWorld, command, guarded, with_world};
use super::input::{bytes, check_address};
use super::output::{Array, Out};
use super::result::{Fault, PHX_OK, PhxResult};
use super::types::{PhxBool, check_bits};
use crate::{Command, SnapshotInfo, World};

/// Some of the PHX_SNAPSHOT_ bits, or 0 for a snapshot of everything.
pub type PhxSnapshotFlags = u32;
/// Names the map and the obstacles by their digest, for rollback. Only a world that has the same can restore it.
pub const PHX_SNAPSHOT_WITHOUT_TERRAIN: PhxSnapshotFlags = 1u32 << 0;

/// What a snapshot says about itself.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSnapshotInfo {
    /// Where the host's own section starts within the snapshot, in bytes. It has no alignment.
    pub host_offset: u64,
    /// The size of that section, in bytes.
    pub host_size: u64,
    /// The steps completed.
    pub tick: u32,
    /// The phx_simulation_version that saved it. Under another, the match goes on, but not as it would have.
    pub simulation_version: u32,
    /// 0 if it was saved with PHX_SNAPSHOT_WITHOUT_TERRAIN.
    pub has_terrain: PhxBool,
    /// Always 0.
    pub reserved: u32,
}

impl Call<'_> {
    /// Forgets what the C API knew of the world that a restore has replaced.
    pub(super) fn note_restore(&mut self) {
        self.local.stall = None;
        self.local.solver.note_restore();
    }
}

/// Writes a snapshot. `host` is up to 1 GiB of the host's own state, which is carried but not hashed.
/// Learning the size costs as much as saving, so keep the buffer and grow it on PHX_ERROR_SHORT_BUFFER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_snapshot_save(
    world: *mut PhxWorld,
    flags: PhxSnapshotFlags,
    host: *const c_void,
    host_size: usize,
    buffer: *mut c_void,
    capacity: usize,
    snapshot_size: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            check_bits("flags", flags.into(), PHX_SNAPSHOT_WITHOUT_TERRAIN.into(), "PHX_SNAPSHOT_")?;
            let (buffer, size) = (Array::bytes("buffer", buffer, capacity)?, Out::new("snapshot_size", snapshot_size)?);
            let save = if flags & PHX_SNAPSHOT_WITHOUT_TERRAIN == 0 { World::save } else { World::save_for_rollback };
            buffer.deliver_bytes(&save(call.world, bytes("host", host, host_size)?)?, size)
        })
    }
}

/// Makes the world the one that was saved, with its tick rate, seed, peers and waiting packets. Submit again any packet
/// that came after the save. Events are cleared, and handles of formations with `max_ticks` 0 turn stale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_snapshot_restore(
    world: *mut PhxWorld,
    snapshot: *const c_void,
    snapshot_size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            call.world.restore(bytes("snapshot", snapshot, snapshot_size)?)?;
            call.note_restore();
            Ok(PHX_OK)
        })
    }
}

/// Checks the checksums of a snapshot, and says where the host's section is. It needs no world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_snapshot_read(
    snapshot: *const c_void,
    snapshot_size: usize,
    info: *mut PhxSnapshotInfo,
    size: usize,
) -> PhxResult {
    guarded(|| {
        // SAFETY: the caller keeps the contract.
        let (whole, info) = unsafe { (bytes("snapshot", snapshot, snapshot_size)?, Out::sized("info", info, size)?) };
        let SnapshotInfo { tick, simulation_version, has_terrain, host } = SnapshotInfo::read(whole)?;
        let (host_offset, host_size) = ((host.as_ptr().addr() - whole.as_ptr().addr()) as u64, host.len() as u64);
        let has_terrain = has_terrain.into();
        info.set(PhxSnapshotInfo { host_offset, host_size, tick, simulation_version, has_terrain, reserved: 0 })
    })
}

/// Gives the hash as it was right after `tick` steps, before any change that followed. It gives PHX_ERROR_STALE for a
/// tick that has left the world's `hash_history`, and PHX_ERROR_WRONG_STATE for one that has yet to come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_hash_at(world: *mut PhxWorld, tick: u32, hash: *mut u64) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| Out::new("hash", hash)?.set(call.world.hash_at(tick)?)) }
}

/// Mixes a checksum of the host's own state, such as health, into this hash and all later ones. It is a change like
/// any other, so in network mode it belongs in the logic frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_mix_checksum(world: *mut PhxWorld, checksum: u64) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::MixChecksum(checksum))) }
}

/// Writes a snapshot to the file at `path`, in UTF-8, then each change and each step's hash as they come, for
/// `phalanx replay`. Every `keyframe_interval` ticks it adds a snapshot to seek from; 0 is never.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_recording_start(
    world: *mut PhxWorld,
    path: *const c_char,
    keyframe_interval: u32,
) -> PhxResult {
    // SAFETY: the caller keeps the contract, and ends the path with a zero.
    unsafe {
        with_world(world, |call| {
            check_address("path", path)?;
            let path = CStr::from_ptr(path);
            let text = path.to_str().map_err(|_| Fault::invalid(format!("path is {path:?}, but must be UTF-8")))?;
            Ok(call.world.start_recording(Path::new(text), keyframe_interval).map(|()| PHX_OK)?)
        })
    }
}

/// Ends the recording with a snapshot. A write that failed since it began never stops the match: it is logged, and
/// returned here as PHX_ERROR_SYSTEM. The recording has ended either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_recording_stop(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| Ok(call.world.stop_recording().map(|()| PHX_OK)?)) }
}
