//! A guest of a match: it takes the host's snapshot, catches up, and then sends its own input.

use std::collections::VecDeque;
use std::sync::Arc;

use super::hashes::{Desync, HashCheck};
use super::link::Link;
use super::message::{Closing, Header, Message};
use super::welcome::Welcome;
use super::{Received, Session, wrong_state};
use crate::base::error::Result;
use crate::base::limits::MAX_JOIN_SNAPSHOT_BYTES;
use crate::lockstep::Address;
use crate::serial::require;
use crate::world::{Command, Packet, World};

/// A snapshot that does not compress grows a little.
const MAX_HOST_MESSAGE_BYTES: usize = MAX_JOIN_SNAPSHOT_BYTES + (1 << 20);

#[derive(Clone, Copy, Default)]
enum Stage {
    /// It has no snapshot yet.
    #[default]
    Outside,
    /// It plays the others' input, and ticks do not wait for it.
    Joining { reported_tick: u32 },
    /// Ticks wait for it. `next` is the address of its next packet.
    Playing { next: Address },
}

#[derive(Clone, Default)]
pub struct Guest {
    pub link: Link,
    stage: Stage,
    peer: u32,
    input_delay: u32,
    epoch: u32,
    /// Where the host's world was when it last closed a turn.
    host_tick: u32,
    hashes: HashCheck,
    /// Input that waits for this guest's first tick.
    held: VecDeque<Vec<Command>>,
    /// Packets that the host may not have taken yet, and that a resync would then lose.
    unconfirmed: VecDeque<Packet>,
}

impl Guest {
    pub fn peer(&self) -> Option<u32> {
        (!matches!(self.stage, Stage::Outside)).then_some(self.peer)
    }

    pub fn is_joining(&self) -> bool {
        matches!(self.stage, Stage::Joining { .. })
    }

    pub fn host_tick(&self) -> u32 {
        self.host_tick
    }

    pub fn take_desync(&mut self, world: &World) -> Option<Desync> {
        self.hashes.take_desync(world, self.peer)
    }

    pub fn send(&mut self, world: &mut World, commands: Vec<Command>) -> Result<Address> {
        self.send_held(world)?;
        match self.stage {
            Stage::Outside => Err(wrong_state("no match is running, so there is nobody to send a packet to")),
            Stage::Joining { .. } => self.hold(commands),
            Stage::Playing { next } => self.send_packet(world, Packet::new(next, commands)).map(|()| next),
        }
    }

    fn hold(&mut self, commands: Vec<Command>) -> Result<Address> {
        let address = Address { tick: Session::FIRST_TICK, peer: self.peer, sequence: self.held.len() as u32 };
        let packet = Packet::new(address, commands);
        // Any fault is reported now, to the caller that made it.
        packet.encode()?;
        self.held.push_back(packet.commands);
        Ok(address)
    }

    fn send_held(&mut self, world: &mut World) -> Result<()> {
        while let Stage::Playing { next } = self.stage
            && let Some(commands) = self.held.pop_front()
        {
            self.send_packet(world, Packet::new(next, commands))?;
        }
        Ok(())
    }

    fn send_packet(&mut self, world: &mut World, packet: Packet) -> Result<()> {
        self.publish(world, Message::packet(&packet.encode()?))?;
        self.stage = Stage::Playing { next: Address { sequence: packet.address.sequence + 1, ..packet.address } };
        self.unconfirmed.push_back(packet);
        Ok(())
    }

    pub fn close_turns(&mut self, world: &mut World) -> Result<()> {
        self.hashes.compare(world);
        self.send_held(world)?;
        if matches!(self.stage, Stage::Joining { reported_tick } if reported_tick != world.tick()) {
            self.report_progress(world);
        }
        while let Stage::Playing { next } = self.stage
            && let Some(closing) = Closing::due(next, world, self.input_delay)?
        {
            self.publish(world, Message::new(Header::Close(closing)))?;
            self.stage = Stage::Playing { next: closing.next_turn() };
        }
        Ok(())
    }

    fn report_progress(&mut self, world: &World) {
        self.stage = Stage::Joining { reported_tick: world.tick() };
        self.tell_host(Message::new(Header::Progress { tick: world.tick() }));
    }

    fn publish(&mut self, world: &mut World, message: Message<'_>) -> Result<()> {
        message.apply(world)?;
        self.tell_host(message);
        Ok(())
    }

    fn tell_host(&mut self, message: Message<'_>) {
        self.link.push(Arc::new(Message { epoch: self.epoch, ..message }.encode()));
    }

    pub fn receive(&mut self, world: &mut World, bytes: &[u8]) -> Result<Received> {
        // A connection may outlive a match. Whatever comes before the first snapshot belongs to an earlier one.
        let is_outside = self.peer().is_none();
        if is_outside && self.link.is_stray(&Message::decode(bytes)?) {
            return Ok(Received::Done);
        }
        let Some(whole) = self.link.assemble(bytes, MAX_HOST_MESSAGE_BYTES)? else { return Ok(Received::Done) };
        let message = Message::decode(&whole)?;
        match message.header {
            Header::Welcome(welcome) => Ok(Received::Restored { host_data: self.restore(world, welcome, &message)? }),
            _ if is_outside => Ok(Received::Done),
            _ => self.follow(world, &message).map(|()| Received::Done),
        }
    }

    /// Takes in what the host says or passes on.
    fn follow(&mut self, world: &mut World, message: &Message<'_>) -> Result<()> {
        match message.header {
            Header::Join { peer, tick } if peer == self.peer => {
                require(self.is_joining(), "the host let this guest join twice")?;
                message.apply(world)?;
                self.stage = Stage::Playing { next: Address::first_of(tick, peer) };
            }
            Header::Close(closing) if closing.peer == Session::HOST => {
                message.apply(world)?;
                self.host_tick = closing.now;
                self.hashes.note(&closing);
                // The host could not have played those ticks without this guest's packets for them.
                self.unconfirmed.retain(|packet| packet.address.tick >= closing.now);
            }
            _ => message.apply(world)?,
        }
        Ok(())
    }

    /// Starts to join from a snapshot, and gives the game's section of it.
    fn restore(&mut self, world: &mut World, welcome: Welcome, message: &Message<'_>) -> Result<Vec<u8>> {
        world.require_network("joining a match")?;
        let host_data = world.restore(&welcome.unpack(message.body)?)?.host.to_vec();

        // Nothing fails from here on.
        self.keep_lost_input(&welcome);
        self.peer = welcome.peer;
        self.input_delay = welcome.input_delay;
        self.epoch = message.epoch;
        self.host_tick = world.tick();
        self.hashes = HashCheck::default();
        self.link.clear_outbox();
        self.report_progress(world);
        Ok(host_data)
    }

    /// After a resync, the packets that the host did not take go out again on this guest's first tick.
    fn keep_lost_input(&mut self, welcome: &Welcome) {
        if welcome.peer != self.peer {
            self.held.clear();
        }
        for packet in self.unconfirmed.drain(..).rev() {
            if welcome.resend_from.is_some_and(|first| packet.address >= first) {
                self.held.push_front(packet.commands);
            }
        }
    }
}
