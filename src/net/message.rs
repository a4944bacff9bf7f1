//! What peers tell each other, and its bytes.

use serde::{Deserialize, Serialize};

use super::welcome::Welcome;
use super::wrong_state;
use crate::base::error::Result;
use crate::lockstep::Address;
use crate::serial::{Format, Reader, Tag, Writer, codec, damaged, require};
use crate::world::World;

const SECTION: Tag = b"MESG";

/// A variant is stored by its position, so new ones go at the end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Header {
    /// The body is the bytes from `offset` on of a message of `size` bytes.
    Part { offset: u32, size: u32 },
    /// From the host. The body is a compressed snapshot.
    Welcome(Welcome),
    /// The body is a packet.
    Packet,
    /// A peer has sent all its packets for a tick.
    Close(Closing),
    /// From the host: ticks wait for `peer` from `tick` on.
    Join { peer: u32, tick: u32 },
    /// From the host: ticks no longer wait for `peer` from `tick` on.
    Leave { peer: u32, tick: u32 },
    /// From a joining guest: it has played up to `tick`.
    Progress { tick: u32 },
}

/// The end of a turn, which is one peer's input for one tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Closing {
    pub tick: u32,
    pub peer: u32,
    pub packet_count: u32,
    /// The tick that the sender's world was at.
    pub now: u32,
    /// The hash of that tick.
    pub hash: Option<u64>,
}

impl Closing {
    /// Ends the turn in which `next` would be the next packet.
    pub fn of(next: Address, world: &World) -> Self {
        let now = world.tick();
        Self { tick: next.tick, peer: next.peer, packet_count: next.sequence, now, hash: world.hash_at(now).ok() }
    }

    /// Ends the turn of `next` if it is `input_delay` ticks ahead of the world, or less.
    pub fn due(next: Address, world: &World, input_delay: u32) -> Result<Option<Self>> {
        let now = world.tick();
        if next.tick < now {
            return Err(wrong_state(format!("the world is at tick {now}, but the session never closed {}", next.tick)));
        }
        let is_due = next.tick - now <= input_delay && next.tick < u32::MAX;
        Ok(is_due.then(|| Self::of(next, world)))
    }

    /// The address of the peer's first packet after this.
    pub fn next_turn(&self) -> Address {
        Address::first_of(self.tick.saturating_add(1), self.peer)
    }
}

#[derive(Clone, Copy)]
pub struct Message<'a> {
    /// Counts the snapshots that a guest has been sent, so that the host can pass over what it said before the latest.
    pub epoch: u32,
    pub header: Header,
    pub body: &'a [u8],
}

impl<'a> Message<'a> {
    /// One without a body, of epoch 0.
    pub fn new(header: Header) -> Self {
        Self { epoch: 0, header, body: &[] }
    }

    pub fn packet(body: &'a [u8]) -> Self {
        Self { body, ..Self::new(Header::Packet) }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::new(Format::MESSAGE, 64 + self.body.len());
        writer.section(SECTION, |bytes| {
            codec::encode(&self.epoch, bytes);
            codec::encode(&self.header, bytes);
            bytes.extend_from_slice(self.body);
            Ok(())
        });
        writer.finish().expect("the limits on packets and snapshots keep a body within a section")
    }

    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        Self::read(Reader::new(Format::MESSAGE, bytes)?).map_err(|cause| Format::MESSAGE.blame(cause))
    }

    fn read(mut reader: Reader<'a>) -> Result<Self> {
        let (tag, mut body) = reader.next().ok_or_else(|| damaged("it is cut short"))??;
        require(tag == SECTION && reader.next().is_none(), "it holds something other than one message")?;
        let epoch = codec::take(&mut body)?;
        let header = codec::take(&mut body)?;
        Ok(Self { epoch, header, body })
    }

    /// Does to a world what the message says. Every peer does so with the same messages.
    pub fn apply(&self, world: &mut World) -> Result<()> {
        match self.header {
            Header::Packet => world.submit(self.body).map(drop),
            Header::Close(Closing { tick, peer, packet_count, .. }) => {
                world.close_tick(tick, peer, packet_count).map(drop)
            }
            Header::Join { peer, tick } => world.set_presence(peer, tick, true),
            Header::Leave { peer, tick } => world.set_presence(peer, tick, false),
            other => Err(damaged(format!("the message {other:?} is out of place"))),
        }
    }
}
