//! One player's machine.

use std::collections::BTreeMap;
use std::net::TcpStream;
use std::time::Duration;

use phalanx::*;

use crate::Result;
use crate::connection::Connection;

const LAST_TICK: u32 = 300;
/// A player's input applies this many ticks later, which gives it time to reach the others.
const INPUT_DELAY: u32 = 6;
/// The most ticks that a joining guest adds to a frame.
const CATCH_UP_TICKS: u32 = 4;
/// Far shorter than a game's, so that the example is soon over.
const FRAME: Duration = Duration::from_millis(3);

pub struct Peer {
    world: World,
    session: Session,
    /// The host has one to each guest, and a guest one to the host.
    connections: BTreeMap<u32, Connection>,
    /// The game's own state, which travels in the snapshot and is mixed into the hash.
    arrivals: u64,
}

fn army(team: u32) -> Result<Command> {
    let mut def = AgentDef::default();
    def.team = Team(team as u16);
    let mut block = FormationDef::default();
    block.center = [Vec3::X, Vec3::NEG_X, Vec3::Y][team as usize] * 1500.0;
    Ok(Command::Spawn { def, positions: formation_lattice(&block, 100)?, users: Vec::new() })
}

impl Peer {
    fn new() -> Result<Self> {
        let mut def = WorldDef::default();
        def.network = true;
        Ok(Self { world: World::new(&def)?, session: Session::default(), connections: BTreeMap::new(), arrivals: 0 })
    }

    /// Only the host sets the world up. Guests get it by snapshot.
    pub fn host() -> Result<Self> {
        let mut host = Self::new()?;
        let polygon = vec![Vec2::new(-150.0, -400.0), Vec2::new(150.0, -400.0), Vec2::new(0.0, 400.0)];
        host.world.apply(&Command::AddObstacle { id: 1, polygon })?;
        host.world.apply(&army(Session::HOST)?)?;
        host.session.allow_only(&[CommandKind::Spawn, CommandKind::Move]);
        host.session.host(&mut host.world, INPUT_DELAY)?;
        Ok(host)
    }

    /// Waits for the host's snapshot, and then asks for an army. That comes on the tick on which this guest joins.
    pub fn guest(socket: TcpStream) -> Result<Self> {
        let mut guest = Self::new()?;
        guest.connections.insert(Session::HOST, Connection::new(socket)?);
        let number = loop {
            guest.exchange_messages()?;
            match guest.session.peer() {
                Some(number) => break number,
                None => guest.require_connection(Session::HOST)?,
            }
        };
        guest.session.send(&mut guest.world, vec![army(number)?])?;
        Ok(guest)
    }

    pub fn admit(&mut self, socket: TcpStream) -> Result {
        let guest = self.session.admit(&self.world, &self.arrivals.to_le_bytes())?;
        self.connections.insert(guest, Connection::new(socket)?);
        Ok(())
    }

    /// Runs no tick until all guests have joined, so that they start together.
    pub fn wait_for_guests(&mut self) -> Result {
        while let Some(&guest) = self.session.joining_guests().first() {
            self.require_connection(guest)?;
            self.exchange_messages()?;
        }
        Ok(())
    }

    pub fn play_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result {
        while !is_done(self) {
            self.exchange_messages()?;
            for _ in 0..=self.session.ticks_behind(&self.world).min(CATCH_UP_TICKS) {
                if !is_done(self) {
                    self.try_tick()?;
                }
            }
            if let Some(Desync { peer, tick, .. }) = self.session.take_desync(&self.world) {
                return Err(format!("peer {peer} is out of step at tick {tick}").into());
            }
        }
        Ok(())
    }

    /// Waits for the next frame. Then takes in what has come, and sends what each connection has room for.
    fn exchange_messages(&mut self) -> Result {
        std::thread::sleep(FRAME);
        for (&peer, connection) in &mut self.connections {
            while let Some(message) = connection.receive() {
                if let Received::Restored { host_data: game, .. } =
                    self.session.receive(&mut self.world, peer, &message)?
                {
                    self.arrivals = u64::from_le_bytes(game[..].try_into()?);
                }
            }
        }
        for (&peer, connection) in &mut self.connections {
            let mut room = Connection::BYTES_IN_A_FRAME;
            while let Some(message) = self.session.take_message(peer, room) {
                connection.send(&message)?;
                room -= message.len();
            }
        }
        Ok(())
    }

    fn try_tick(&mut self) -> Result {
        self.session.close_turns(&mut self.world)?;
        match self.world.begin_tick()? {
            Step::Done => self.run_tick(),
            Step::Stalled(Stall::Peer(peer)) if self.connections.contains_key(&peer) => self.require_connection(peer),
            Step::Stalled(Stall::Peer(_)) => self.require_connection(Session::HOST),
            Step::Stalled(_) => Ok(self.world.wait()?),
        }
    }

    fn run_tick(&mut self) -> Result {
        // The logic frame: game rules run here, the same on every peer.
        self.world.apply(&Command::MixChecksum(self.arrivals))?;
        assert_eq!(self.world.step()?, Step::Done, "a tick that has begun never stalls");
        let arrived = self.world.drain_events(usize::MAX).filter(|event| event.kind == EventKind::Arrived);
        self.arrivals += arrived.count() as u64;

        if self.tick() % 50 == 1 {
            self.give_orders()?;
        }
        Ok(())
    }

    /// What the player does. No other peer could work it out.
    fn give_orders(&mut self) -> Result {
        let is_mine = |state: AgentState| Some(state.team.0.into()) == self.session.peer();
        let agents = self.world.agent_ids().filter(|&agent| self.world.agent(agent).is_ok_and(is_mine)).collect();
        let whim = |prime: u32| ((std::process::id() + self.tick()) % prime * 20) as f32 - 1000.0;
        let goals = vec![Vec3::new(whim(101), whim(97), 0.0)];
        self.session.send(&mut self.world, vec![Command::Move { agents, goals, def: MoveDef::default() }])?;
        Ok(())
    }

    /// A game would dismiss a guest that has gone, and play on.
    fn require_connection(&self, peer: u32) -> Result {
        if self.connections[&peer].is_closed() { Err(format!("peer {peer} has gone").into()) } else { Ok(()) }
    }

    pub fn tick(&self) -> u32 {
        self.world.tick()
    }

    pub fn is_over(&self) -> bool {
        self.tick() == LAST_TICK
    }

    pub fn ending(&self) -> String {
        format!("{:016x} with {} agents and {} arrivals", self.world.hash(), self.world.agent_count(), self.arrivals)
    }

    /// Sends what the others still need to reach the last tick.
    pub fn hang_up(mut self) -> Result {
        let is_busy = |session: &Session, peer: u32| session.link(peer).is_some_and(|link| link.queued_bytes > 0);
        while self.connections.keys().any(|&peer| is_busy(&self.session, peer)) {
            self.exchange_messages()?;
        }
        self.connections.values().try_for_each(Connection::stop_sending)?;
        self.connections.into_values().for_each(Connection::wait_for_the_other_end);
        Ok(())
    }
}
