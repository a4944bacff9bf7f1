//! A lockstep match between a host and its guests, over any reliable, ordered transport.
//!
//! The host relays for its guests, so all that a guest hears comes through one ordered stream. A snapshot in that
//! stream is therefore all it takes to join, or to get back in step: whatever the snapshot lacks follows it.

mod catch_up;
mod command_kind;
mod guest;
mod hashes;
mod host;
mod link;
mod message;
mod welcome;

pub use command_kind::CommandKind;
use guest::Guest;
pub use hashes::Desync;
use host::Host;
use link::Link;
pub use link::LinkState;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MIN_MESSAGE_BYTES;
use crate::lockstep::Address;
use crate::world::{Command, World};

/// What [`Session::receive`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Received {
    /// Nothing that the game must attend to.
    Done,
    /// The world was restored from the host's snapshot.
    #[non_exhaustive]
    Restored {
        /// The game's own section of it.
        host_data: Vec<u8>,
    },
}

#[derive(Clone)]
enum Role {
    Host(Host),
    Guest(Guest),
}

/// One peer's end of a match. Always give it the same world, which must be in network mode.
///
/// A new session is a guest that waits for a host's snapshot. [`host`](Self::host) makes it the host instead.
#[derive(Clone)]
pub struct Session {
    role: Role,
    /// The kinds of command that guests may not send.
    forbidden: Vec<CommandKind>,
}

impl Default for Session {
    fn default() -> Self {
        Self { role: Role::Guest(Guest::default()), forbidden: Vec::new() }
    }
}

impl Session {
    /// The host's number as a peer.
    pub const HOST: u32 = 0;
    /// The tick in the address of a packet that waits until its sender has joined, and applies on its first tick.
    pub const FIRST_TICK: u32 = u32::MAX;

    /// Starts a match from the world as it is. Input applies `input_delay` ticks later than it would alone.
    ///
    /// In a world from a saved match, the input that its host had sent ahead still applies. Its guests are gone.
    pub fn host(&mut self, world: &mut World, input_delay: u32) -> Result<()> {
        if self.peer().is_some() {
            return Err(wrong_state("the match has started already"));
        }
        self.role = Role::Host(Host::start(world, input_delay)?);
        Ok(())
    }

    /// On the host: sends a new guest a snapshot that carries `host_data`, and gives the guest's number.
    ///
    /// The match goes on meanwhile. Ticks only wait for the guest once it has caught up.
    pub fn admit(&mut self, world: &World, host_data: &[u8]) -> Result<u32> {
        self.role.as_host()?.admit(world, host_data)
    }

    /// On the host: puts a guest back in step with a snapshot. It joins anew, and none of its packets is lost.
    pub fn resync(&mut self, world: &mut World, guest: u32, host_data: &[u8]) -> Result<()> {
        self.role.as_host()?.resync(world, guest, host_data)
    }

    /// On the host: goes on without a guest.
    pub fn dismiss(&mut self, world: &mut World, guest: u32) -> Result<()> {
        self.role.as_host()?.dismiss(world, guest)
    }

    /// Makes a host refuse guests' packets that hold any of these kinds. It replaces the earlier list.
    ///
    /// Guests may never add or remove peers.
    pub fn forbid(&mut self, kinds: &[CommandKind]) {
        self.forbidden = kinds.to_vec();
    }

    /// [Forbids](Self::forbid) all kinds but these, and so also those that later releases add.
    pub fn allow_only(&mut self, kinds: &[CommandKind]) {
        self.forbidden = CommandKind::ALL.iter().copied().filter(|kind| !kinds.contains(kind)).collect();
    }

    /// Sends this peer's input to all peers, and tells when it applies.
    ///
    /// A guest that is joining keeps it for its first tick, and the address has [`FIRST_TICK`](Self::FIRST_TICK).
    pub fn send(&mut self, world: &mut World, commands: Vec<Command>) -> Result<Address> {
        match &mut self.role {
            Role::Host(host) => host.send(world, commands),
            Role::Guest(guest) => guest.send(world, commands),
        }
    }

    /// Ends this peer's input for the tick that is the input delay ahead. Call it before each attempt to begin a tick.
    pub fn close_turns(&mut self, world: &mut World) -> Result<()> {
        match &mut self.role {
            Role::Host(host) => host.close_turns(world),
            Role::Guest(guest) => guest.close_turns(world),
        }
    }

    /// Takes in a message from another peer's [`take_message`](Self::take_message). A guest does not look at `from`.
    ///
    /// One that is refused leaves the world and the match as they were. The host should then dismiss the guest.
    pub fn receive(&mut self, world: &mut World, from: u32, message: &[u8]) -> Result<Received> {
        match &mut self.role {
            Role::Host(host) => host.receive(world, from, message, &self.forbidden).map(|()| Received::Done),
            Role::Guest(guest) => guest.receive(world, message),
        }
    }

    /// The next message for a peer, if one waits and the connection has `room` for some of it, in bytes.
    ///
    /// A larger one comes in parts. Nothing fits into less than [`MIN_MESSAGE_BYTES`].
    pub fn take_message(&mut self, to: u32, room: usize) -> Option<Vec<u8>> {
        self.link_mut(to).filter(|_| room >= MIN_MESSAGE_BYTES)?.take(room)
    }

    /// A tick after which a guest and the host differed. It comes once on each of them, until the next resync.
    pub fn take_desync(&mut self, world: &World) -> Option<Desync> {
        match &mut self.role {
            Role::Host(host) => host.take_desync(world),
            Role::Guest(guest) => guest.take_desync(world),
        }
    }

    /// This peer's number, once it hosts or has the host's snapshot.
    pub fn peer(&self) -> Option<u32> {
        match &self.role {
            Role::Host(_) => Some(Self::HOST),
            Role::Guest(guest) => guest.peer(),
        }
    }

    /// Whether this is a guest that has the snapshot, but that ticks do not wait for yet.
    pub fn is_joining(&self) -> bool {
        matches!(&self.role, Role::Guest(guest) if guest.is_joining())
    }

    /// The ticks that a joining guest should run on top of those that its clock asks for. It is 0 for all others.
    pub fn ticks_behind(&self, world: &World) -> u32 {
        match &self.role {
            Role::Guest(guest) if guest.is_joining() => guest.host_tick().saturating_sub(world.tick()),
            _ => 0,
        }
    }

    /// On the host: the guests that were sent a snapshot, and that ticks do not wait for yet.
    pub fn joining_guests(&self) -> Vec<u32> {
        match &self.role {
            Role::Host(host) => host.joining_guests().collect(),
            Role::Guest(_) => Vec::new(),
        }
    }

    /// What is under way between this peer and another. The host has a link to each guest, and a guest one to the host.
    pub fn link(&self, peer: u32) -> Option<LinkState> {
        match &self.role {
            Role::Host(host) => host.link(peer).map(Link::state),
            Role::Guest(guest) => (peer == Self::HOST).then(|| guest.link.state()),
        }
    }

    fn link_mut(&mut self, peer: u32) -> Option<&mut Link> {
        match &mut self.role {
            Role::Host(host) => host.link_mut(peer),
            Role::Guest(guest) => (peer == Self::HOST).then_some(&mut guest.link),
        }
    }
}

impl Role {
    fn as_host(&mut self) -> Result<&mut Host> {
        match self {
            Self::Host(host) => Ok(host),
            Self::Guest(_) => Err(wrong_state("only the host of a match has guests")),
        }
    }
}

fn wrong_state(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::WrongState, message)
}
