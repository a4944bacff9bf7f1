//! When commands apply: packets, the logic frame, and waiting for peers.

use super::{Applied, Command, LogLevel, Packet, Stall, Step, World};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::id::AgentId;
use crate::events::EventKind;
use crate::exec::FloatMode;
use crate::formation::{FormationDef, Requests};
use crate::lockstep::{Address, Submitted};
use crate::teams::{AttitudeTable, Attitudes};

impl Command {
    /// Whether it is about a formation that only this peer knows of.
    pub(crate) fn is_local(&self) -> bool {
        match self {
            Self::RequestFormation(job) => job.max_ticks() == 0,
            Self::CancelFormation(handle) => !Requests::is_timed(*handle),
            _ => false,
        }
    }

    /// Whether it changes what the hash covers.
    fn is_simulated(&self) -> bool {
        !self.is_local() && !matches!(self, Self::AddPeer { .. } | Self::RemovePeer { .. })
    }
}

impl World {
    /// Applies a command now, between two steps. One that fails changes nothing.
    ///
    /// In network mode, this is allowed before the first tick begins and within the logic frame.
    pub fn apply(&mut self, command: &Command) -> Result<Applied> {
        if self.is_networked && self.clock.tick > 0 && !self.schedule.has_begun() && command.is_simulated() {
            let message = "in network mode, a change outside the logic frame would reach this peer alone; send it in \
                           a packet, or make it on every peer between beginning a tick and its step";
            return Err(Error::new(ErrorKind::WrongState, message));
        }
        let applied = self.execute(command)?;
        if let Some(recorder) = self.recorder.as_mut().filter(|it| it.is_running() && command.is_simulated()) {
            recorder.command(command);
        }
        Ok(applied)
    }

    /// Keeps the bytes of a [`Packet`] until its tick. One that is late or malformed changes nothing.
    pub fn submit(&mut self, packet: &[u8]) -> Result<Submitted> {
        self.schedule.submit(Packet::decode(packet)?.address, packet, self.clock.tick)
    }

    /// Says that `peer` sends `count` packets for `tick` in all. They may arrive before or after this.
    pub fn close_tick(&mut self, tick: u32, peer: u32, count: u32) -> Result<Submitted> {
        self.require_network("closing a tick")?;
        self.schedule.close(tick, peer, count, self.clock.tick)
    }

    /// The peers that take part in the present tick, ascending.
    pub fn peers(&self) -> impl Iterator<Item = u32> + '_ {
        self.schedule.peers(self.clock.tick)
    }

    /// Whether the present tick has begun, and its step is yet to come.
    pub fn is_in_logic_frame(&self) -> bool {
        self.schedule.has_begun()
    }

    /// Applies the tick's packets and opens the logic frame, in which game rules change the world on every peer alike.
    ///
    /// It stalls where [`step`](Self::step) would, and the step that follows it then never does.
    pub fn begin_tick(&mut self) -> Result<Step> {
        let _mode = FloatMode::enter();
        let tick = self.clock.tick;
        if self.schedule.has_begun() {
            return Err(Error::new(ErrorKind::WrongState, format!("tick {tick} has begun already; step it next")));
        }
        let Some(next_tick) = tick.checked_add(1) else {
            return Err(Error::new(ErrorKind::Limit, format!("the world has reached its last tick, {tick}")));
        };
        let peer = self.schedule.awaited(tick).filter(|_| self.is_networked).map(Stall::Peer);
        if let Some(stall) = peer.or_else(|| self.formations.awaited(next_tick).map(Stall::Formation)) {
            return Ok(Step::Stalled(stall));
        }
        for (address, packet) in self.schedule.begin(tick) {
            if self.is_networked && !self.peers().any(|peer| peer == address.peer) {
                self.log(LogLevel::Warning, format_args!("{address} is dropped: its peer takes no part in that tick"));
            } else {
                self.apply_packet(Packet::decode(&packet)?);
            }
        }
        Ok(Step::Done)
    }

    fn apply_packet(&mut self, Packet { address, commands }: Packet) {
        let Address { tick, peer, sequence } = address;
        self.events.sender = Some((peer, sequence));
        for (place, command) in (0..).zip(&commands) {
            match self.apply(command) {
                Ok(Applied::Formation(handle)) => {
                    self.events.report(tick, EventKind::FormationRequested, AgentId::NULL, handle.0);
                }
                Ok(Applied::Squad(squad)) => self.events.report(tick, EventKind::SquadFormed, AgentId::NULL, squad.0),
                Ok(_) => {}
                Err(error) => {
                    self.events.report(tick, EventKind::Rejected, AgentId::NULL, place);
                    self.log(LogLevel::Warning, format_args!("command {place} of {address} is rejected: {error}"));
                }
            }
        }
        self.events.sender = None;
    }

    pub(crate) fn set_presence(&mut self, peer: u32, tick: u32, is_present: bool) -> Result<()> {
        self.require_network("adding or removing a peer")?;
        self.schedule.set_presence(peer, tick, is_present, self.clock.tick)
    }

    /// The highest peer that takes part now or later.
    pub(crate) fn last_peer(&self) -> Option<u32> {
        self.schedule.last_peer()
    }

    /// Lets a match go on with one peer alone, and gives the address of that peer's next packet.
    pub(crate) fn keep_only_peer(&mut self, peer: u32) -> Result<Address> {
        self.require_network("hosting a match")?;
        Ok(self.schedule.keep_only(peer, self.clock.tick))
    }

    /// The size of the packets that wait for their tick.
    pub(crate) fn waiting_bytes(&self) -> usize {
        self.schedule.waiting_bytes()
    }

    /// Whether an agent has the answers of a solver of its own. Snapshots and packets bring those without the solver.
    pub(crate) fn has_own_answers(&self, agent: AgentId) -> bool {
        self.agents.row(agent).is_some() && self.attitudes.personal.has_solver(agent)
    }

    /// Whether these are the answers that the world has from its solver: installing them would change nothing.
    pub(crate) fn has_answers(&self, table: &AttitudeTable) -> Result<bool> {
        let mut copy = Attitudes::restore(self.attitudes.save(), |_| true)?;
        copy.set_solver(table)?;
        Ok(copy.digest() == self.attitudes.digest())
    }

    /// Refuses to let each peer trace the ground for itself, for a request that all of them share.
    pub(crate) fn check_direct_trace(&self, def: &FormationDef) -> Result<()> {
        if self.is_networked && def.max_ticks > 0 {
            let message = "peers' traces can differ, so in network mode one peer must send a traced formation with \
                           max_ticks above 0 in a packet";
            return Err(Error::new(ErrorKind::WrongState, message));
        }
        Ok(())
    }

    pub(crate) fn require_network(&self, action: &str) -> Result<()> {
        if self.is_networked {
            return Ok(());
        }
        Err(Error::new(ErrorKind::WrongState, format!("{action} needs a world that was created in network mode")))
    }

    pub(super) fn log(&mut self, level: LogLevel, message: std::fmt::Arguments<'_>) {
        if let Some(logger) = &mut self.logger {
            logger(level, &message.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AgentDef, Vec3, WorldDef};

    #[test]
    fn a_step_that_waits_for_a_formation_has_applied_no_packet() {
        let mut world = World::new(&WorldDef::default()).unwrap();
        let spawn = Command::Spawn { def: AgentDef::default(), positions: vec![Vec3::ZERO], users: Vec::new() };
        let Ok(Applied::Spawned(agents)) = world.apply(&spawn) else { panic!("the spawn is valid") };
        world.formations.hold_worker(true);
        let def = FormationDef { max_ticks: 1, ..FormationDef::default() };
        let handle = world.request_formation(&def, &agents, &[], None).unwrap();
        world.submit(&Packet::new(Address::default(), vec![spawn]).encode().unwrap()).unwrap();
        let before = world.save(&[]).unwrap();
        assert_eq!(world.step(), Ok(Step::Stalled(Stall::Formation(handle))));
        assert_eq!(world.save(&[]), Ok(before));
        world.formations.hold_worker(false);
        world.wait().unwrap();
        assert_eq!((world.step(), world.agent_count()), (Ok(Step::Done), 2));
    }
}
