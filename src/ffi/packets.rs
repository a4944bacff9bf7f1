//! Packets, the logic frame and peers.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};

use super::call::{Call, PhxWorld, command, guarded, with_world};
use super::input::bytes;
use super::output::{Array, Out};
use super::result::{Fault, PHX_DUPLICATE, PHX_ERROR_LIMIT, PHX_ERROR_WRONG_STATE, PHX_OK, PhxResult, Result};
use crate::base::limits::MAX_PACKET_COMMANDS;
use crate::base::memory::check_available;
use crate::serial::DECODED_SIZE;
use crate::{Address, Applied, Command, Packet, Submitted, World};

/// A player's machine, or the server: any number but PHX_NO_PEER. Packets of one tick apply in this order.
pub type PhxPeer = u32;
/// No peer.
pub const PHX_NO_PEER: PhxPeer = 0xffff_ffff_u32;

/// What a packet says about itself.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxPacketInfo {
    /// It applies just before the step from this tick to the next.
    pub tick: u32,
    /// Who claims to have sent it.
    pub peer: PhxPeer,
    /// Its place among that peer's packets for that tick.
    pub sequence: u32,
    /// The calls that it holds, 0 to 65,536.
    pub command_count: u32,
}

pub(super) fn capture(packet: &mut Packet, command: Command) -> Result<Applied> {
    if packet.commands.len() == MAX_PACKET_COMMANDS {
        return Err(Fault::new(
            PHX_ERROR_LIMIT,
            format!("the open packet is at its limit of {MAX_PACKET_COMMANDS} calls"),
        ));
    }
    packet.commands.push(command);
    Ok(Applied::Done)
}

pub(super) fn open_packet<'a>(call: &'a mut Call<'_>) -> Result<&'a mut Packet> {
    let closed = || Fault::new(PHX_ERROR_WRONG_STATE, "no packet is open; call phx_packet_begin first");
    call.local.packet.as_mut().ok_or_else(closed)
}

/// Borrows a packet, if there is the memory to decode it.
///
/// # Safety
/// As for `bytes`.
pub(super) unsafe fn packet_bytes<'a>(packet: *const c_void, size: usize) -> Result<&'a [u8]> {
    // SAFETY: passed on from the caller.
    let packet = unsafe { bytes("packet", packet, size) }?;
    check_available("the packet", DECODED_SIZE.saturating_mul(size))?;
    Ok(packet)
}

fn outcome(submitted: Submitted) -> PhxResult {
    if submitted == Submitted::Duplicate { PHX_DUPLICATE } else { PHX_OK }
}

/// Opens a packet. Until it ends, each call that would change the world goes into the packet instead, and gives null
/// for any id or handle: events report those when it applies. Reads, and formations with `max_ticks` 0, work as ever.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_packet_begin(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            call.refuse_open_packet()?;
            call.local.packet = Some(Packet::new(Address::default(), Vec::new()));
            Ok(PHX_OK)
        })
    }
}

/// Ends the open packet, and writes its bytes for every peer, this one too, to submit. `sequence` is any
/// number that `peer` uses once for `tick`. If `capacity` is too small, the packet stays open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_packet_end(
    world: *mut PhxWorld,
    tick: u32,
    peer: PhxPeer,
    sequence: u32,
    buffer: *mut c_void,
    capacity: usize,
    packet_size: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (buffer, size) = (Array::bytes("buffer", buffer, capacity)?, Out::new("packet_size", packet_size)?);
            let packet = open_packet(call)?;
            packet.address = Address { tick, peer, sequence };
            buffer.deliver_bytes(&packet.encode()?, size).inspect(|_| call.local.packet = None)
        })
    }
}

/// Drops the open packet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_packet_cancel(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| open_packet(call).map(|_| PHX_OK).inspect(|_| call.local.packet = None)) }
}

/// Checks a packet and describes it, for example to see that it names the peer that it came from. It needs no world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_packet_read(
    packet: *const c_void,
    packet_size: usize,
    info: *mut PhxPacketInfo,
    size: usize,
) -> PhxResult {
    guarded(|| {
        // SAFETY: the caller keeps the contract.
        let (packet, info) = unsafe { (packet_bytes(packet, packet_size)?, Out::sized("info", info, size)?) };
        let Packet { address: Address { tick, peer, sequence }, commands } = Packet::decode(packet)?;
        info.set(PhxPacketInfo { tick, peer, sequence, command_count: commands.len() as u32 })
    })
}

/// Keeps a copy of a packet until its tick. Gives PHX_DUPLICATE for one that the world has had, PHX_ERROR_LATE if its
/// tick has begun, and PHX_ERROR_BAD_DATA if it is malformed. A call in it that is invalid when it applies raises
/// PHX_EVENT_REJECTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_packet_submit(
    world: *mut PhxWorld,
    packet: *const c_void,
    packet_size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| Ok(outcome(call.world.submit(packet_bytes(packet, packet_size)?)?))) }
}

/// Applies the tick's packets and opens the logic frame, which lasts until phx_world_step. In network mode, that is
/// where game rules change the world, on every peer alike. It gives PHX_STALLED where the step would, and the step
/// that follows it then never does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_tick_begin(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| call.advance(World::begin_tick)) }
}

/// In network mode, says that `peer` sends `packet_count` packets for `tick` in all, which may be 0. They may arrive
/// before or after this. A repeat gives PHX_DUPLICATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_tick_close(
    world: *mut PhxWorld,
    tick: u32,
    peer: PhxPeer,
    packet_count: u32,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| Ok(outcome(call.world.close_tick(tick, peer, packet_count)?))) }
}

/// In network mode, makes each tick from `tick` on wait for `peer`. All peers must name the same tick, which must not
/// have begun; a packet is the easy way to agree. It is allowed outside the logic frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_peer_add(world: *mut PhxWorld, peer: PhxPeer, tick: u32) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::AddPeer { peer, tick })) }
}

/// As phx_peer_add, but ignores `peer` and its packets from `tick` on, also if that tick already waits for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_peer_remove(world: *mut PhxWorld, peer: PhxPeer, tick: u32) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::RemovePeer { peer, tick })) }
}

/// Gives the peers that take part in the present tick, ascending. There are at most 1,024.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_peers_list(
    world: *mut PhxWorld,
    peers: *mut PhxPeer,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let present: Vec<_> = call.world.peers().collect();
            Array::new("peers", peers, capacity)?.deliver(present.into_iter(), Out::new("count", count)?)
        })
    }
}
