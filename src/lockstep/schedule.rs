//! Packets that wait for their tick, and the peers that each tick waits for.
//!
//! No outcome may depend on the order of arrival. So a packet is kept whoever sent it, since it may overtake the news
//! that its peer joins, and who takes part is only looked at when its tick begins.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{MAX_PEERS, MAX_SCHEDULED_BYTES, REMEMBERED_PACKET_TICKS};
use crate::serial::require;

/// What an entry counts for beyond its bytes, so that the limit also bounds a flood of small ones.
const ENTRY_BYTES: usize = 64;

/// When a packet applies. Packets of one tick apply in the order of their peers, then of their sequence numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address {
    /// It applies just before the step from this tick to the next.
    pub tick: u32,
    /// Who sent it: any number but `u32::MAX`.
    pub peer: u32,
    /// Any number that the peer uses once for this tick.
    pub sequence: u32,
}

impl Address {
    pub(crate) fn first_of(tick: u32, peer: u32) -> Self {
        Self { tick, peer, sequence: 0 }
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "packet {} of peer {} for tick {}", self.sequence, self.peer, self.tick)
    }
}

/// What became of a packet, or of the closing of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submitted {
    /// It waits for its tick.
    Scheduled,
    /// The world has had it before, and nothing changed.
    Duplicate,
}

/// What one peer has sent for one tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Turn {
    /// By sequence number, as they arrived.
    packets: BTreeMap<u32, Vec<u8>>,
    /// The packet count that it closed the tick with.
    count: Option<u32>,
}

impl Turn {
    fn is_complete(&self) -> bool {
        self.count.is_some_and(|count| count as usize <= self.packets.len())
    }

    fn bytes(&self) -> usize {
        ENTRY_BYTES + self.packets.values().map(|packet| ENTRY_BYTES + packet.len()).sum::<usize>()
    }
}

/// The ticks from `first` up to, but not including, `end` in which a peer takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Stay {
    peer: u32,
    first: u32,
    end: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Schedule {
    /// By tick, then peer.
    turns: BTreeMap<(u32, u32), Turn>,
    /// Sorted.
    stays: Vec<Stay>,
    /// The latest packets that have applied, by which a repeat is told from one that is late.
    applied: BTreeSet<Address>,
    /// Whether the packets of the present tick have applied.
    has_begun: bool,
    #[serde(skip)]
    bytes: usize,
}

pub fn check_peer(peer: u32) -> Result<()> {
    if peer == u32::MAX { Err(Error::invalid(format!("peer is {peer}, but must be less than that"))) } else { Ok(()) }
}

impl Schedule {
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// The earliest tick that has not begun, when the present one is `now`.
    pub fn first_open(&self, now: u32) -> u32 {
        now.saturating_add(self.has_begun.into())
    }

    pub fn submit(&mut self, address: Address, packet: &[u8], now: u32) -> Result<Submitted> {
        let (Address { tick, peer, sequence }, open) = (address, self.first_open(now));
        check_peer(peer)?;
        if self.applied.contains(&address) {
            return Ok(Submitted::Duplicate);
        }
        if tick < open {
            return Err(Error::new(ErrorKind::Late, format!("{address} is late: the earliest open tick is {open}")));
        }
        let turn = self.turns.get(&(tick, peer));
        match turn.and_then(|turn| turn.packets.get(&sequence)) {
            Some(known) if known == packet => return Ok(Submitted::Duplicate),
            Some(_) => return Err(Error::invalid(format!("{address} came before with other commands"))),
            None if turn.is_some_and(Turn::is_complete) => {
                return Err(Error::invalid(format!("{address} is one more than the peer closed that tick with")));
            }
            None => {}
        }
        self.make_room(tick, peer, ENTRY_BYTES + packet.len())?.packets.insert(sequence, packet.to_vec());
        Ok(Submitted::Scheduled)
    }

    pub fn close(&mut self, tick: u32, peer: u32, count: u32, now: u32) -> Result<Submitted> {
        check_peer(peer)?;
        let (closed, received) = self.turns.get(&(tick, peer)).map_or((None, 0), |it| (it.count, it.packets.len()));
        // A tick only begins once all who matter have closed it.
        if tick < self.first_open(now) || closed == Some(count) {
            return Ok(Submitted::Duplicate);
        }
        let conflict = match closed {
            Some(closed) => format!("has closed tick {tick} with {closed}"),
            None if received > count as usize => format!("has sent {received} packets for tick {tick}"),
            None => {
                self.make_room(tick, peer, 0)?.count = Some(count);
                return Ok(Submitted::Scheduled);
            }
        };
        Err(Error::invalid(format!("count is {count}, but peer {peer} {conflict}")))
    }

    fn make_room(&mut self, tick: u32, peer: u32, bytes: usize) -> Result<&mut Turn> {
        let total = self.bytes + bytes + if self.turns.contains_key(&(tick, peer)) { 0 } else { ENTRY_BYTES };
        if total > MAX_SCHEDULED_BYTES {
            let message = format!("{total} bytes of waiting packets would pass the limit of {MAX_SCHEDULED_BYTES}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.bytes = total;
        Ok(self.turns.entry((tick, peer)).or_default())
    }

    /// Says whether `peer` takes part from `tick` on, whatever was agreed for those ticks before.
    pub fn set_presence(&mut self, peer: u32, tick: u32, is_present: bool, now: u32) -> Result<()> {
        check_peer(peer)?;
        let open = self.first_open(now);
        if tick < open {
            return Err(Error::new(ErrorKind::Late, format!("tick is {tick}, but the earliest open tick is {open}")));
        }
        if is_present && self.stays.len() >= MAX_PEERS {
            return Err(Error::new(ErrorKind::Limit, format!("peer {peer} would pass the limit of {MAX_PEERS} peers")));
        }
        self.stays.iter_mut().filter(|stay| stay.peer == peer).for_each(|stay| stay.end = stay.end.min(tick));
        self.stays.retain(|stay| stay.first < stay.end);
        self.stays.extend(is_present.then_some(Stay { peer, first: tick, end: u32::MAX }));
        self.stays.sort_unstable();
        Ok(())
    }

    /// The highest peer that takes part in any tick from the present one on.
    pub fn last_peer(&self) -> Option<u32> {
        self.stays.last().map(|stay| stay.peer)
    }

    /// Leaves `peer` as the only one, without those that have yet to join, and drops the others' input.
    /// Gives the address of its next packet, which follows the input that it has sent ahead.
    pub fn keep_only(&mut self, peer: u32, now: u32) -> Address {
        self.stays = vec![Stay { peer, first: now, end: u32::MAX }];
        self.turns.retain(|&(_, sender), _| sender == peer);
        self.bytes = self.turns.values().map(Turn::bytes).sum();

        let is_open = |tick: &u32| !self.turns.get(&(*tick, peer)).is_some_and(Turn::is_complete);
        let tick = (self.first_open(now)..u32::MAX).find(is_open).unwrap_or(u32::MAX);
        let sequence = self.turns.get(&(tick, peer)).map_or(0, |turn| turn.packets.len() as u32);
        Address { tick, peer, sequence }
    }

    /// What counts toward [`MAX_SCHEDULED_BYTES`].
    pub fn waiting_bytes(&self) -> usize {
        self.bytes
    }

    /// The peers that take part in `tick`, ascending.
    pub fn peers(&self, tick: u32) -> impl Iterator<Item = u32> + '_ {
        self.stays.iter().filter(move |stay| (stay.first..stay.end).contains(&tick)).map(|stay| stay.peer)
    }

    /// The first peer that has yet to close `tick`, or of which a packet for it is missing.
    pub fn awaited(&self, tick: u32) -> Option<u32> {
        self.peers(tick).find(|&peer| !self.turns.get(&(tick, peer)).is_some_and(Turn::is_complete))
    }

    /// Begins `tick`, and gives its packets in their order.
    pub fn begin(&mut self, tick: u32) -> Vec<(Address, Vec<u8>)> {
        self.has_begun = true;
        let mut due = Vec::new();
        while let Some(entry) = self.turns.first_entry().filter(|entry| entry.key().0 == tick) {
            let ((_, peer), turn) = entry.remove_entry();
            self.bytes -= turn.bytes();
            due.extend(turn.packets.into_iter().map(|(sequence, packet)| (Address { tick, peer, sequence }, packet)));
        }
        self.applied.extend(due.iter().map(|packet| packet.0));
        due
    }

    /// Ends the tick before `next`.
    pub fn end(&mut self, next: u32) {
        self.has_begun = false;
        self.stays.retain(|stay| stay.end > next);
        let oldest = Address::first_of(next.saturating_sub(REMEMBERED_PACKET_TICKS), 0);
        while self.applied.first().is_some_and(|&first| first < oldest) {
            self.applied.pop_first();
        }
    }

    /// Checks a schedule that was saved at the tick `now`. `address_of` checks a packet.
    pub fn loaded(mut self, now: u32, address_of: impl Fn(&[u8]) -> Result<Address>) -> Result<Self> {
        let open = self.first_open(now);
        require(self.stays.len() <= MAX_PEERS && self.stays.is_sorted(), "the peers are too many, or out of order")?;
        require(self.applied.last().is_none_or(|last| last.tick < open), "a packet has applied before its tick")?;
        for (&(tick, peer), turn) in &self.turns {
            require(tick >= open && peer != u32::MAX, "a waiting packet is late, or of no peer")?;
            for (&sequence, packet) in &turn.packets {
                require(address_of(packet)? == Address { tick, peer, sequence }, "a waiting packet is out of place")?;
            }
        }
        self.bytes = self.turns.values().map(Turn::bytes).sum();
        Ok(self)
    }

    pub fn memory(&self) -> usize {
        self.bytes + self.applied.len() * size_of::<Address>() + self.stays.capacity() * size_of::<Stay>()
    }
}
