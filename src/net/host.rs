//! The host of a match: it checks what each guest says, and passes that on to the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catch_up::CatchUp;
use super::hashes::{Desync, HashCheck};
use super::link::Link;
use super::message::{Closing, Header, Message};
use super::welcome::Welcome;
use super::{CommandKind, Session};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{MAX_GUEST_BYTES, MAX_INPUT_DELAY, MAX_PEERS};
use crate::lockstep::Address;
use crate::serial::{damaged, require};
use crate::world::{Command, Packet, World};

/// What the host knows of one guest.
#[derive(Clone, Default)]
struct Seat {
    link: Link,
    epoch: u32,
    hashes: HashCheck,
    /// `None` once ticks wait for the guest.
    catch_up: Option<CatchUp>,
    /// The address of the next packet that the host takes from it, or would have taken but for a resync.
    next: Option<Address>,
}

impl Seat {
    /// The address of its next packet, if ticks wait for it.
    fn turn(&self) -> Option<Address> {
        self.next.filter(|_| self.catch_up.is_none())
    }

    /// The snapshot holds all that has yet to go out, so it takes the place of that.
    fn welcome(&mut self, welcome: Welcome, snapshot: &[u8]) {
        self.epoch = self.epoch.wrapping_add(1);
        self.hashes = HashCheck::default();
        self.catch_up = Some(CatchUp::default());
        let header = Header::Welcome(Welcome { resend_from: self.next, ..welcome });
        self.link.clear_outbox();
        self.link.push(Arc::new(Message { epoch: self.epoch, header, body: snapshot }.encode()));
    }
}

#[derive(Clone)]
pub struct Host {
    input_delay: u32,
    /// The address of the host's own next packet. No peer can have begun that tick.
    next: Address,
    /// Numbers are never used twice.
    last_guest: u32,
    seats: BTreeMap<u32, Seat>,
}

impl Host {
    pub fn start(world: &mut World, input_delay: u32) -> Result<Self> {
        if input_delay > MAX_INPUT_DELAY {
            let message = format!("the input delay is {input_delay}, but must be at most {MAX_INPUT_DELAY} ticks");
            return Err(Error::invalid(message));
        }
        let last_guest = world.last_peer().unwrap_or(Session::HOST);
        let next = world.keep_only_peer(Session::HOST)?;
        Ok(Self { input_delay, next, last_guest, seats: BTreeMap::new() })
    }

    pub fn admit(&mut self, world: &World, host_data: &[u8]) -> Result<u32> {
        if self.seats.len() + 1 >= MAX_PEERS || self.last_guest >= u32::MAX - 1 {
            return Err(Error::new(ErrorKind::Limit, format!("a guest would pass the limit of {MAX_PEERS} peers")));
        }
        let guest = self.last_guest + 1;
        let (welcome, snapshot) = Welcome::pack(world, host_data, guest, self.input_delay)?;
        self.seats.entry(guest).or_default().welcome(welcome, &snapshot);
        self.last_guest = guest;
        Ok(guest)
    }

    /// The host ends the guest's open turn for it, and lets it leave after that, so that nobody waits for the snapshot.
    pub fn resync(&mut self, world: &mut World, guest: u32, host_data: &[u8]) -> Result<()> {
        let last_turn = self.seat(guest)?.turn().map(|next| Closing::of(next, world));
        let (welcome, snapshot) = Welcome::pack(world, host_data, guest, self.input_delay)?;
        let farewell = last_turn
            .map(|closing| [Header::Close(closing), Header::Leave { peer: guest, tick: closing.next_turn().tick }]);
        let farewell: Vec<_> = farewell.into_iter().flatten().map(Message::new).collect();
        farewell.iter().try_for_each(|message| message.apply(world))?;

        // The snapshot lacks the farewell, so this guest needs that too.
        self.seat(guest)?.welcome(welcome, &snapshot);
        farewell.iter().for_each(|message| self.broadcast(message, Session::HOST));
        Ok(())
    }

    pub fn dismiss(&mut self, world: &mut World, guest: u32) -> Result<()> {
        if let Some(Address { tick, .. }) = self.seat(guest)?.turn() {
            self.publish(world, &Message::new(Header::Leave { peer: guest, tick }), guest)?;
        }
        self.seats.remove(&guest);
        Ok(())
    }

    pub fn send(&mut self, world: &mut World, commands: Vec<Command>) -> Result<Address> {
        let address = self.next;
        let packet = Packet::new(address, commands).encode()?;
        self.publish(world, &Message::packet(&packet), Session::HOST)?;
        self.next.sequence += 1;
        Ok(address)
    }

    pub fn close_turns(&mut self, world: &mut World) -> Result<()> {
        self.seats.values_mut().for_each(|seat| seat.hashes.compare(world));
        while let Some(closing) = Closing::due(self.next, world, self.input_delay)? {
            self.publish(world, &Message::new(Header::Close(closing)), Session::HOST)?;
            self.next = closing.next_turn();
        }
        Ok(())
    }

    pub fn receive(&mut self, world: &mut World, guest: u32, bytes: &[u8], forbidden: &[CommandKind]) -> Result<()> {
        let seat = self.seat(guest)?;
        let Some(whole) = seat.link.assemble(bytes, MAX_GUEST_BYTES)? else { return Ok(()) };
        let message = Message::decode(&whole)?;
        if message.epoch < seat.epoch {
            // The guest has yet to see its latest snapshot, after which it sends such packets again.
            return Ok(());
        }
        require(message.epoch == seat.epoch, "a guest answered a snapshot that it was never sent")?;
        match (message.header, seat.turn()) {
            (Header::Progress { tick }, _) => self.note_progress(world, guest, tick),
            (Header::Packet, Some(next)) => self.relay_packet(world, next, message.body, forbidden),
            (Header::Close(closing), Some(next)) => self.relay_closing(world, next, closing),
            (Header::Packet | Header::Close(_), None) => Err(damaged("a guest sent input before it had joined")),
            (other, _) => Err(damaged(format!("a guest sent {other:?}, which is not for a guest to send"))),
        }
    }

    fn note_progress(&mut self, world: &mut World, guest: u32, tick: u32) -> Result<()> {
        require(tick <= self.next.tick, "a guest claims to have played a tick that is still open")?;
        let (open_tick, input_delay) = (self.next.tick, self.input_delay);
        let seat = self.seat(guest)?;
        let lag = world.tick().saturating_sub(tick);
        if !seat.catch_up.as_mut().is_some_and(|catch_up| catch_up.is_over(lag, input_delay)) {
            return Ok(());
        }

        // After a resync, the turn that the host ended for it may still lie ahead.
        let tick = seat.next.map_or(open_tick, |ended| open_tick.max(ended.tick.saturating_add(1)));
        self.publish(world, &Message::new(Header::Join { peer: guest, tick }), Session::HOST)?;
        let seat = self.seat(guest)?;
        seat.catch_up = None;
        seat.next = Some(Address::first_of(tick, guest));
        Ok(())
    }

    fn relay_packet(
        &mut self,
        world: &mut World,
        next: Address,
        bytes: &[u8],
        forbidden: &[CommandKind],
    ) -> Result<()> {
        // The rest of the world's room is kept for the host, so that no guest can stop the match by filling it.
        if world.waiting_bytes() + bytes.len() > MAX_GUEST_BYTES {
            let message = format!("a guest's packet would make more than {MAX_GUEST_BYTES} bytes of packets wait");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let packet = Packet::decode(bytes)?;
        if packet.address != next {
            return Err(damaged(format!("a guest sent {}, but {next} is due", packet.address)));
        }
        vet(&packet, forbidden)?;
        self.publish(world, &Message::packet(bytes), next.peer)?;
        self.seat(next.peer)?.next = Some(Address { sequence: next.sequence + 1, ..next });
        Ok(())
    }

    fn relay_closing(&mut self, world: &mut World, next: Address, closing: Closing) -> Result<()> {
        let Closing { tick, peer, packet_count, now, .. } = closing;
        if (Address { tick, peer, sequence: packet_count }) != next {
            let claim = format!("a guest closed tick {tick} for peer {peer} with {packet_count} packets");
            return Err(damaged(format!("{claim}, but {next} is due")));
        }
        let is_in_time = now <= self.next.tick && tick.checked_sub(now).is_some_and(|lead| lead <= self.input_delay);
        require(is_in_time, "a guest closed a tick further ahead than the input delay allows")?;
        self.publish(world, &Message::new(Header::Close(closing)), peer)?;
        let seat = self.seat(peer)?;
        seat.next = Some(closing.next_turn());
        seat.hashes.note(&closing);
        Ok(())
    }

    /// Applies a message here, and sends it to all guests but its `sender`.
    fn publish(&mut self, world: &mut World, message: &Message<'_>, sender: u32) -> Result<()> {
        message.apply(world)?;
        self.broadcast(message, sender);
        Ok(())
    }

    fn broadcast(&mut self, message: &Message<'_>, sender: u32) {
        let bytes = Arc::new(message.encode());
        for (_, seat) in self.seats.iter_mut().filter(|(guest, _)| **guest != sender) {
            seat.link.push(bytes.clone());
        }
    }

    pub fn take_desync(&mut self, world: &World) -> Option<Desync> {
        self.seats.iter_mut().find_map(|(&guest, seat)| seat.hashes.take_desync(world, guest))
    }

    pub fn joining_guests(&self) -> impl Iterator<Item = u32> + '_ {
        self.seats.iter().filter(|(_, seat)| seat.catch_up.is_some()).map(|(&guest, _)| guest)
    }

    pub fn link(&self, guest: u32) -> Option<&Link> {
        self.seats.get(&guest).map(|seat| &seat.link)
    }

    pub fn link_mut(&mut self, guest: u32) -> Option<&mut Link> {
        self.seats.get_mut(&guest).map(|seat| &mut seat.link)
    }

    fn seat(&mut self, guest: u32) -> Result<&mut Seat> {
        let unknown = || Error::new(ErrorKind::Stale, format!("peer {guest} is no guest of this host"));
        self.seats.get_mut(&guest).ok_or_else(unknown)
    }
}

/// Who takes part is for the session alone to say, since a peer that never answers would stall the match for good.
fn vet(packet: &Packet, forbidden: &[CommandKind]) -> Result<()> {
    let is_about_peers = |kind: &CommandKind| matches!(kind, CommandKind::AddPeer | CommandKind::RemovePeer);
    match packet.command_kinds().find(|kind| is_about_peers(kind) || forbidden.contains(kind)) {
        Some(kind) => Err(Error::invalid(format!("{} holds {kind:?}, which guests may not send", packet.address))),
        None => Ok(()),
    }
}
