//! Saving and restoring all of a world.

use serde::{Deserialize, Serialize};

use super::{Command, Packet, World, WorldDef, format1};
use crate::SIMULATION_VERSION;
use crate::agents::Agents;
use crate::ai::Ai;
use crate::base::clock::Clock;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_HOST_BYTES;
use crate::charges::Charges;
use crate::combat::Combat;
use crate::exec::FloatMode;
use crate::fog::Fog;
use crate::formation::SavedRequests;
use crate::lockstep::Schedule;
use crate::locomotion::Locomotion;
use crate::orders::Orders;
use crate::pathfinding::{SavedRoutes, SavedTerrain};
use crate::perception::Perception;
use crate::serial::{END, Format, Reader, Sections, Tag, Writer, require};
use crate::squads::Squads;
use crate::teams::Attitudes;

const HEADER: Tag = b"HEAD";
const TERRAIN: Tag = b"TERR";
const ROUTES: Tag = b"ROUT";
const ATTITUDES: Tag = b"ATTI";
const FORMATIONS: Tag = b"FORM";
const SCHEDULE: Tag = b"SCHD";
const HISTORY: Tag = b"HIST";
const HOST: Tag = b"HOST";

/// What a snapshot says about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotInfo<'a> {
    /// The steps completed.
    pub tick: u32,
    /// The [`SIMULATION_VERSION`] that saved it. Under another, the match goes on, but not as it would have.
    pub simulation_version: u32,
    /// False for one from [`World::save_for_rollback`].
    pub has_terrain: bool,
    /// The host's own section.
    pub host: &'a [u8],
}

impl<'a> SnapshotInfo<'a> {
    /// Checks the checksums of a snapshot, and needs no world.
    pub fn read(snapshot: &'a [u8]) -> Result<Self> {
        open(snapshot, |sections| Self::of(&sections, &sections.value(HEADER)?))
    }

    fn of(sections: &Sections<'a>, &Header { tick, simulation_version, .. }: &Header) -> Result<Self> {
        let (has_terrain, host) = (sections.optional(TERRAIN).is_some(), sections.bytes(HOST)?);
        Ok(Self { tick, simulation_version, has_terrain, host })
    }
}

/// What a snapshot may go without.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub terrain: bool,
    pub schedule: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub simulation_version: u32,
    pub tick: u32,
    pub tick_rate: u32,
    pub seed: u64,
    pub host_checksum: u64,
}

/// A snapshot that has been read. Routes, terrain and formations are checked by those that take them.
pub(crate) struct Saved<'a> {
    pub header: Header,
    pub agents: Agents,
    pub locomotion: Locomotion,
    pub orders: Orders,
    pub ai: Ai,
    pub combat: Combat,
    pub fog: Fog,
    pub squads: Squads,
    pub charges: Charges,
    pub attitudes: Attitudes,
    pub perception: Perception,
    pub routes: SavedRoutes,
    pub formations: SavedRequests,
    schedule: Schedule,
    history: Vec<u64>,
    sections: Sections<'a>,
}

fn open<'a, T>(snapshot: &'a [u8], read: impl FnOnce(Sections<'a>) -> Result<T>) -> Result<T> {
    let reader = Reader::new(Format::SNAPSHOT, snapshot)?;
    Sections::read(reader).and_then(read).map_err(|cause| Format::SNAPSHOT.blame(cause))
}

impl<'a> Saved<'a> {
    pub fn read(snapshot: &'a [u8]) -> Result<Self> {
        open(snapshot, |sections| {
            let header: Header = sections.value(HEADER)?;
            WorldDef { tick_rate: header.tick_rate, ..WorldDef::default() }.validate()?;
            let upgrades = format1::upgrade(&sections)?;
            let current = sections.overlaid(upgrades.as_deref())?;
            let agents = Agents::load(&current, Clock::new(header.tick_rate).dt)?;
            let schedule: Schedule = sections.value(SCHEDULE)?;
            require(header.tick < u32::MAX || !schedule.has_begun(), "a tick after the last has begun")?;
            let orders = Orders::load(&current, &agents)?;
            Ok(Self {
                locomotion: Locomotion::load(&current, &agents)?,
                ai: Ai::load(&current, &agents, &orders)?,
                combat: Combat::load(&current, &agents)?,
                fog: Fog::load(&current)?,
                squads: Squads::load(&sections, &agents)?,
                charges: Charges::load(&sections)?,
                orders,
                attitudes: Attitudes::restore(sections.value(ATTITUDES)?, |id| agents.row(id).is_some())?,
                perception: Perception::load(&sections, &agents)?,
                routes: sections.value(ROUTES)?,
                formations: sections.value(FORMATIONS)?,
                schedule: schedule.loaded(header.tick, |packet| Ok(Packet::decode(packet)?.address))?,
                history: sections.value(HISTORY)?,
                header,
                agents,
                sections,
            })
        })
    }

    /// The terrain is large and seldom needed, so it is only decoded on demand.
    pub fn terrain(&self) -> Result<Option<SavedTerrain>> {
        let terrain = self.sections.optional(TERRAIN).map(|_| self.sections.value(TERRAIN));
        terrain.transpose().map_err(|cause| Format::SNAPSHOT.blame(cause))
    }
}

impl World {
    /// A snapshot of everything, which any world can [`restore`](Self::restore). It carries `host` along, unhashed.
    pub fn save(&self, host: &[u8]) -> Result<Vec<u8>> {
        self.save_parts(Parts { terrain: true, schedule: true }, host)
    }

    /// A snapshot that names the map and the obstacles by their digest, so only a world that has them can restore it.
    pub fn save_for_rollback(&self, host: &[u8]) -> Result<Vec<u8>> {
        self.save_parts(Parts { terrain: false, schedule: true }, host)
    }

    /// The commands that give an empty world this one's map and obstacles.
    pub fn terrain_commands(&self) -> Vec<Command> {
        let terrain = self.navigation.save_terrain();
        let obstacles =
            terrain.each_obstacle().map(|(id, polygon, def)| Command::add_obstacle(id, polygon.to_vec(), def));
        [Command::SetMap(terrain.map.as_deref().cloned())].into_iter().chain(obstacles).collect()
    }

    pub(super) fn save_parts(&self, parts: Parts, host: &[u8]) -> Result<Vec<u8>> {
        if host.len() > MAX_HOST_BYTES {
            let message = format!("the host's section has {} bytes, but the limit is {MAX_HOST_BYTES}", host.len());
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let Self { clock: Clock { tick, rate: tick_rate, .. }, seed, host_checksum, .. } = *self;
        let mut out = Writer::new(Format::SNAPSHOT, 4096 + 128 * self.agents.count() + host.len());
        out.value(HEADER, &Header { simulation_version: SIMULATION_VERSION, tick, tick_rate, seed, host_checksum });
        if parts.terrain {
            out.value(TERRAIN, &self.navigation.save_terrain());
        }
        self.agents.save(&mut out);
        self.locomotion.save(&mut out);
        self.orders.save(&mut out);
        self.ai.save(&mut out);
        self.combat.save(&mut out);
        self.fog.save(&mut out);
        self.squads.save(&mut out);
        self.charges.save(&mut out);
        out.value(ATTITUDES, &self.attitudes.save());
        self.perception.save(&mut out);
        out.value(ROUTES, &self.navigation.save_routes());
        out.value(FORMATIONS, &self.formations.save());
        let no_schedule = Schedule::default();
        out.value(SCHEDULE, if parts.schedule { &self.schedule } else { &no_schedule });
        out.value(HISTORY, self.history.hashes());
        out.bytes(HOST, host);
        out.bytes(END, &[]);
        out.finish()
    }

    /// Becomes the world that was saved, with its tick rate, seed, peers and waiting packets, or fails and stays as it
    /// is. Events are cleared, and local formation handles turn stale.
    pub fn restore<'a>(&mut self, snapshot: &'a [u8]) -> Result<SnapshotInfo<'a>> {
        let _mode = FloatMode::enter();
        let saved = Saved::read(snapshot)?;
        let info = SnapshotInfo::of(&saved.sections, &saved.header)?;
        let has_terrain = self.navigation.terrain().digest() == saved.routes.terrain_digest();
        let terrain = if has_terrain { None } else { saved.terrain()? };
        let formations = self.formations.admit(saved.formations, saved.header.tick)?;
        self.events.try_reserve(saved.agents.count())?;
        self.navigation.restore(terrain.as_ref(), &saved.routes, &self.exec)?;

        // Nothing fails from here on.
        self.formations.restore(formations);
        self.clock = Clock { tick: saved.header.tick, ..Clock::new(saved.header.tick_rate) };
        self.seed = saved.header.seed;
        self.host_checksum = saved.header.host_checksum;
        self.agents.replace_with(saved.agents);
        self.locomotion.replace_with(saved.locomotion);
        self.orders = saved.orders;
        self.ai = saved.ai;
        self.combat = saved.combat;
        self.fog = saved.fog;
        self.squads = saved.squads;
        self.charges = saved.charges;
        self.attitudes = saved.attitudes;
        self.perception = saved.perception;
        self.schedule = saved.schedule;
        self.history.replace(&saved.history);
        self.restore_buildings();
        self.events.drain(usize::MAX).for_each(drop);
        self.record_restore();
        Ok(info)
    }
}
