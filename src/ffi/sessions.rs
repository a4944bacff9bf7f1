//! Sessions: a match between a host and its guests.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, TryLockError};

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, guarded, with_world};
use super::command_kinds::{COMMAND_KINDS, PhxCommandKind};
use super::input::{borrow, bytes, check_address};
use super::output::{Array, Out};
use super::packets::{PHX_NO_PEER, PhxPacketInfo, PhxPeer, open_packet};
use super::result::{Fault, PHX_ERROR_BUSY, PHX_ERROR_PANIC, PHX_OK, PhxResult, Result};
use super::types::PhxBool;
use crate::base::limits::{MAX_PACKET_COMMANDS, MIN_MESSAGE_BYTES};
use crate::lockstep::check_peer;
use crate::{Address, Received, Session};

/// The host of a session, as a peer.
pub const PHX_HOST_PEER: PhxPeer = 0;
/// The `tick` of a packet that waits until its sender has joined. It applies on that peer's first tick.
pub const PHX_FIRST_TICK: u32 = 0xffff_ffff_u32;
/// The least room that phx_session_take_message can use, in bytes.
pub const PHX_MIN_MESSAGE_BYTES: usize = 64;

const _: () = assert!(PHX_HOST_PEER == Session::HOST && PHX_FIRST_TICK == Session::FIRST_TICK);
const _: () = assert!(PHX_MIN_MESSAGE_BYTES == MIN_MESSAGE_BYTES);

/// One peer's end of a match. Always give it the same world, which must be in network mode.
/// One thread at a time uses it.
pub struct PhxSession(Mutex<State>);

#[derive(Clone, Default)]
struct State {
    session: Session,
    /// The game's section of the latest snapshot that came.
    host_data: Vec<u8>,
}

/// A session as it is now.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSessionState {
    /// This peer's number, or PHX_NO_PEER until it hosts or has the host's snapshot.
    pub peer: PhxPeer,
    /// Whether this is a guest that has the snapshot, but that ticks do not wait for yet.
    pub joining: PhxBool,
    /// On the host: the guests that were sent a snapshot, and that ticks do not wait for yet.
    pub joining_guest_count: u32,
}

/// What is under way between two peers, in bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxLinkState {
    /// What waits for phx_session_take_message.
    pub queued_bytes: u64,
    /// What has arrived of a message that comes in parts, such as a snapshot.
    pub received_bytes: u64,
    /// The whole size of that message, or 0 if there is none.
    pub expected_bytes: u64,
}

/// A guest's state differed from the host's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxDesync {
    /// The guest, or PHX_NO_PEER if there is nothing to report.
    pub peer: PhxPeer,
    /// The steps completed when they were first seen to differ.
    pub tick: u32,
}

impl PhxSession {
    fn create(state: State) -> *mut Self {
        Box::into_raw(Box::new(Self(Mutex::new(state))))
    }
}

/// # Safety
/// `session` keeps the contract for `'a`.
unsafe fn lock<'a>(session: *mut PhxSession) -> Result<MutexGuard<'a, State>> {
    check_address("session", session)?;
    // SAFETY: it is neither null nor misaligned.
    unsafe { &*session }.0.try_lock().map_err(|cause| match cause {
        TryLockError::WouldBlock => {
            Fault::new(PHX_ERROR_BUSY, "session is in another call; one thread at a time may use it")
        }
        TryLockError::Poisoned(_) => {
            Fault::new(PHX_ERROR_PANIC, "session can only be destroyed, after an internal error")
        }
    })
}

/// Makes a session. It is a guest that waits for a host's snapshot, until phx_session_host makes it the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_create(session: *mut *mut PhxSession) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { Out::new("session", session) }?.set(PhxSession::create(State::default())))
}

/// Makes a second session in the same state, with the same messages waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_copy(session: *mut PhxSession, copy: *mut *mut PhxSession) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { Out::new("copy", copy)?.set(PhxSession::create(lock(session)?.clone())) })
}

/// Frees a session, and leaves its world alone. `session` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_destroy(session: *mut PhxSession) -> PhxResult {
    guarded(|| {
        if session.is_null() {
            return Ok(PHX_OK);
        }
        check_address("session", session)?;
        // SAFETY: `create` boxed it, and the caller makes no other call with it from now on.
        drop(unsafe { Box::from_raw(session) });
        Ok(PHX_OK)
    })
}

/// Starts a match from the world as it is. Input applies `input_delay` ticks later than it would alone, 0 to 120.
/// If the world was restored from a match, the input that its host had sent ahead still applies. Its guests are gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_host(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    input_delay: u32,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| done(lock(session)?.session.host(call.world, input_delay))) }
}

/// On the host: sends a new guest a compressed snapshot, and gives the guest's number. `host` is the game's own section
/// of it. The match goes on meanwhile: ticks only wait for the guest once it has caught up. Within a logic frame it gives
/// PHX_ERROR_WRONG_STATE, as does phx_session_resync.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_admit(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    host: *const c_void,
    host_size: usize,
    guest: *mut PhxPeer,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let guest = Out::new("guest", guest)?;
            guest.set(lock(session)?.session.admit(call.world, bytes("host", host, host_size)?)?)
        })
    }
}

/// On the host: puts a guest back in step with a snapshot. It joins anew, and none of its packets is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_resync(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    guest: PhxPeer,
    host: *const c_void,
    host_size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            done(lock(session)?.session.resync(call.world, guest, bytes("host", host, host_size)?))
        })
    }
}

/// On the host: goes on without a guest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_dismiss(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    guest: PhxPeer,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| done(lock(session)?.session.dismiss(call.world, guest))) }
}

/// Makes a host refuse guests' packets that hold any of these kinds. It replaces the earlier list. Guests may never
/// add or remove peers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_forbid(
    session: *mut PhxSession,
    kinds: *const PhxCommandKind,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        let kinds = read_kinds(kinds, count)?;
        lock(session)?.session.forbid(&kinds);
        Ok(PHX_OK)
    })
}

/// As phx_session_forbid, for all kinds but these, and so also for those that later releases add.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_allow_only(
    session: *mut PhxSession,
    kinds: *const PhxCommandKind,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        let kinds = read_kinds(kinds, count)?;
        lock(session)?.session.allow_only(&kinds);
        Ok(PHX_OK)
    })
}

unsafe fn read_kinds(kinds: *const PhxCommandKind, count: usize) -> Result<Vec<crate::CommandKind>> {
    // SAFETY: the caller keeps the contract.
    let kinds = unsafe { borrow("kinds", kinds, count, MAX_PACKET_COMMANDS) }?;
    kinds.iter().map(|&kind| COMMAND_KINDS.decode("an entry of kinds", kind)).collect()
}

/// Ends the world's open packet, sends it to all peers, and tells when it applies. A guest that is joining keeps it for
/// its first tick, and `info` has PHX_FIRST_TICK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_send_packet(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    info: *mut PhxPacketInfo,
    size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let info = Out::sized("info", info, size)?;
            // A copy, since the packet stays open if the call fails.
            let commands = open_packet(call)?.commands.clone();
            let command_count = commands.len() as u32;
            let Address { tick, peer, sequence } = lock(session)?.session.send(call.world, commands)?;
            call.local.packet = None;
            info.set(PhxPacketInfo { tick, peer, sequence, command_count })
        })
    }
}

/// Ends this peer's input for the tick that is the input delay ahead. Call it before each attempt to begin a tick.
/// Outside a match it does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_close_turns(session: *mut PhxSession, world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| done(lock(session)?.session.close_turns(call.world))) }
}

/// Takes in a message from another peer. On a guest, `from` is PHX_HOST_PEER. `restored` tells whether the message
/// completed a snapshot, which the world has then become. If it fails on the host, dismiss the guest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_receive(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    from: PhxPeer,
    message: *const c_void,
    message_size: usize,
    restored: *mut PhxBool,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            check_peer(from)?;
            let restored = Out::new("restored", restored)?;
            let mut state = lock(session)?;
            let message = bytes("message", message, message_size)?;
            let Received::Restored { host_data } = state.session.receive(call.world, from, message)? else {
                return restored.set(false.into());
            };
            state.host_data = host_data;
            call.note_restore();
            restored.set(true.into())
        })
    }
}

/// Writes the next message for a peer. `capacity` is what the connection takes now: a larger message comes in parts.
/// `message_size` is 0 if nothing waits for that peer, or if `capacity` is below PHX_MIN_MESSAGE_BYTES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_take_message(
    session: *mut PhxSession,
    to: PhxPeer,
    buffer: *mut c_void,
    capacity: usize,
    message_size: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        check_peer(to)?;
        let buffer = Array::bytes("buffer", buffer, capacity)?;
        let size = Out::new("message_size", message_size)?;
        match lock(session)?.session.take_message(to, capacity) {
            Some(message) => buffer.deliver_bytes(&message, size),
            None => size.set(0),
        }
    })
}

/// Gives a tick after which a guest and the host differed. It comes once on each of them, until the next resync.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_take_desync(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    desync: *mut PhxDesync,
    size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let desync = Out::sized("desync", desync, size)?;
            desync.set(match lock(session)?.session.take_desync(call.world) {
                Some(found) => PhxDesync { peer: found.peer, tick: found.tick },
                None => PhxDesync { peer: PHX_NO_PEER, tick: 0 },
            })
        })
    }
}

/// Gives the ticks that a joining guest should run on top of those that its clock asks for. It is 0 for all others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_ticks_behind(
    session: *mut PhxSession,
    world: *mut PhxWorld,
    ticks: *mut u32,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| Out::new("ticks", ticks)?.set(lock(session)?.session.ticks_behind(call.world))) }
}

/// Tells who this peer is, and who is joining.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_read(
    session: *mut PhxSession,
    state: *mut PhxSessionState,
    size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        let session = &lock(session)?.session;
        Out::sized("state", state, size)?.set(PhxSessionState {
            peer: session.peer().unwrap_or(PHX_NO_PEER),
            joining: session.is_joining().into(),
            joining_guest_count: session.joining_guests().len() as u32,
        })
    })
}

/// Tells what is under way between this peer and another. The host has a link to each guest, and a guest one to the
/// host. For any other peer it is all zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_read_link(
    session: *mut PhxSession,
    peer: PhxPeer,
    state: *mut PhxLinkState,
    size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        check_peer(peer)?;
        let link = lock(session)?.session.link(peer).unwrap_or_default();
        Out::sized("state", state, size)?.set(PhxLinkState {
            queued_bytes: link.queued_bytes as u64,
            received_bytes: link.received_bytes as u64,
            expected_bytes: link.expected_bytes as u64,
        })
    })
}

/// On a guest: writes the game's own section of the latest snapshot that came.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_session_read_host_data(
    session: *mut PhxSession,
    buffer: *mut c_void,
    capacity: usize,
    host_size: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe {
        let buffer = Array::bytes("buffer", buffer, capacity)?;
        buffer.deliver_bytes(&lock(session)?.host_data, Out::new("host_size", host_size)?)
    })
}

fn done(outcome: crate::Result<()>) -> Result {
    Ok(outcome.map(|()| PHX_OK)?)
}
