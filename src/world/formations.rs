//! Formation requests: who gets a slot, and on what ground.

use glam::{Vec2, Vec3};

use super::apply::check_count;
use super::{Applied, Command, World};
use crate::agents::Activity;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::id::AgentId;
use crate::base::limits::MAX_FORMATION_AGENTS;
use crate::base::math::within_limits;
use crate::exec::FloatMode;
use crate::formation::{
    Altitude, FormationDef, FormationHandle, FormationJob, FormationResult, Ground, GroundSample, Member, Reachability,
    SizeFrom, TerrainGround, defer, find_anchors, middle_walker, prepare,
};
use crate::orders::MoveDef;
use crate::pathfinding::Navigation;
use crate::terrain::MoveFilter;

/// The host's ground traces. Given points and an agent's radius, it fills one sample for each point.
pub type Trace<'a> = &'a mut dyn FnMut(&[Vec3], f32, &mut [GroundSample]) -> Result<()>;

impl Command {
    /// The move that takes a formation's agents to their slots and turns them its way.
    pub fn march(result: &FormationResult) -> Self {
        let def = MoveDef { acceptance_radius: 20.0, facing: result.facing, ..MoveDef::default() };
        Self::Move { agents: result.agents.clone(), goals: result.goals.clone(), def }
    }
}

impl World {
    /// Chooses the slots of a formation, on the world's terrain or by `trace`, and changes nothing.
    ///
    /// Duplicates, stale ids and agents that cannot march get no slot. `ranks` has one entry each, or none.
    pub fn prepare_formation(
        &mut self,
        def: &FormationDef,
        agents: &[AgentId],
        ranks: &[u8],
        trace: Option<Trace<'_>>,
    ) -> Result<FormationJob> {
        let _mode = FloatMode::enter();
        let members = self.members(def, agents, ranks)?;
        match trace {
            Some(_) if def.in_background => {
                Err(Error::invalid("in_background is set, but a trace can only run within the request"))
            }
            Some(trace) => prepare(def, members, &mut Traced(trace)),
            None => self.prepare_on_terrain(def, members),
        }
    }

    fn prepare_on_terrain(&mut self, def: &FormationDef, members: Vec<Member>) -> Result<FormationJob> {
        let army = middle_walker(&members);
        let filters = self.filters_at(army, &members);
        let mut ways = Ways { navigation: &mut self.navigation, filters: &filters };
        let anchors =
            if ways.navigation.terrain().is_open() { Vec::new() } else { find_anchors(def, &members, &mut ways)? };
        let terrain = ways.navigation.terrain();
        if def.in_background {
            return defer(def, members, anchors, terrain, filters.clone());
        }
        let near = prepare(def, members.clone(), &mut TerrainGround::new(terrain, &filters, &anchors));
        if near.is_ok() || anchors.is_empty() || !def.may_grow {
            return near;
        }
        // With too little room near the centre, as at the end of a maze, slots far from it are better than none.
        prepare(def, members, &mut AnyReachable { ways, army })
    }

    /// The filters that every slot must suit: those of the members who could stand where the `army` does. Boats that
    /// are selected with an army then do not deny it the land.
    fn filters_at(&self, army: Vec2, members: &[Member]) -> Vec<MoveFilter> {
        let terrain = self.navigation.terrain();
        let mut filters = vec![];
        if terrain.is_selective() {
            let rows = members.iter().filter_map(|member| self.agents.row(member.id));
            for row in rows.filter(|&row| !self.agents.profile(row).def.flying) {
                let filter = terrain.simplest(self.agents.move_filter(row));
                if !filters.contains(&filter) && terrain.space_for(filter).is_free(army, 0.0) {
                    filters.push(filter);
                }
            }
        }
        if filters.is_empty() { vec![MoveFilter::default()] } else { filters }
    }

    /// [`prepare_formation`](Self::prepare_formation), then [`Command::RequestFormation`]. It moves nobody.
    pub fn request_formation(
        &mut self,
        def: &FormationDef,
        agents: &[AgentId],
        ranks: &[u8],
        trace: Option<Trace<'_>>,
    ) -> Result<FormationHandle> {
        if trace.is_some() {
            self.check_direct_trace(def)?;
        }
        let job = self.prepare_formation(def, agents, ranks, trace)?;
        match self.apply(&Command::RequestFormation(job))? {
            Applied::Formation(handle) => Ok(handle),
            other => unreachable!("a formation request gave {other:?}"),
        }
    }

    /// Whether the result is there.
    pub fn poll_formation(&mut self, handle: FormationHandle) -> Result<bool> {
        self.formations.poll(handle, |id| self.agents.living_row(id).is_some())
    }

    /// Blocks until the work is done. A result with `max_ticks` above 0 still appears only on its tick.
    pub fn wait_formation(&mut self, handle: FormationHandle) -> Result<()> {
        self.formations.wait(handle)
    }

    /// The result, which stays in the world.
    pub fn formation(&mut self, handle: FormationHandle) -> Result<&FormationResult> {
        self.poll_formation(handle)?;
        self.formations.result(handle)
    }

    /// The result. The handle is stale from now on.
    pub fn take_formation(&mut self, handle: FormationHandle) -> Result<FormationResult> {
        self.poll_formation(handle)?;
        self.formations.take(handle)
    }

    fn members(&self, def: &FormationDef, ids: &[AgentId], ranks: &[u8]) -> Result<Vec<Member>> {
        if ids.is_empty() {
            return Err(Error::invalid("the selection is empty, but a formation needs at least one agent"));
        }
        if ids.len() > MAX_FORMATION_AGENTS {
            let message = format!("{} agents pass the limit of {MAX_FORMATION_AGENTS} in a formation", ids.len());
            return Err(Error::new(ErrorKind::Limit, message));
        }
        check_count("ranks", ranks.len(), ids.len(), 0)?;
        let mut is_listed = vec![false; self.agents.bodies().len()];
        let member = |(place, &id): (usize, &AgentId)| {
            let row = self.agents.row(id).filter(|&row| !std::mem::replace(&mut is_listed[row], true))?;
            let (body, profile) = (self.agents.body(row), self.agents.profile(row));
            let altitude = match (profile.def.flying, profile.def.lock_z) {
                (true, true) => Altitude::FlyingLocked(body.z),
                (true, false) => Altitude::Flying(profile.def.flight_height),
                (false, true) => Altitude::Locked(body.z),
                (false, false) => Altitude::Ground,
            };
            (profile.takes_orders() && !profile.def.stopped && body.activity != Activity::Dying).then(|| Member {
                id,
                position: body.feet(),
                radius: if def.size_from == SizeFrom::Avoidance { profile.extent } else { profile.def.radius },
                collider_radius: profile.def.radius,
                rank: ranks.get(place).copied().unwrap_or(0),
                altitude,
            })
        };
        Ok(ids.iter().enumerate().filter_map(member).collect())
    }
}

/// Where all of some filters let a body go.
struct Ways<'a> {
    navigation: &'a mut Navigation,
    filters: &'a [MoveFilter],
}

impl Reachability for Ways<'_> {
    fn standing_room(&self, point: Vec2, radius: f32) -> Vec2 {
        within_limits(self.navigation.terrain().space_for(self.filters[0]).nearest_free(point, radius).unwrap_or(point))
    }

    fn can_reach(&mut self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.filters.iter().all(|&filter| self.navigation.reachable(from, to, radius, filter))
    }
}

struct Traced<'a>(Trace<'a>);

impl Ground for Traced<'_> {
    fn sample(&mut self, points: &[Vec3], radius: f32, flying: bool, samples: &mut [GroundSample]) -> Result<()> {
        (self.0)(points, radius, samples)?;
        samples.iter_mut().for_each(|sample| sample.blocked &= !flying);
        Ok(())
    }
}

/// The terrain, where a walker's slot is open if the army can get to it at all.
struct AnyReachable<'a> {
    ways: Ways<'a>,
    army: Vec2,
}

impl Ground for AnyReachable<'_> {
    fn sample(&mut self, points: &[Vec3], radius: f32, flying: bool, samples: &mut [GroundSample]) -> Result<()> {
        let from = self.ways.standing_room(self.army, radius);
        for (point, sample) in points.iter().map(|point| point.truncate()).zip(samples) {
            let terrain = self.ways.navigation.terrain();
            sample.height = terrain.height(point);
            sample.blocked = if flying {
                terrain.keep_on_map(point, radius) != point
            } else {
                !self.ways.can_reach(from, point, radius)
            };
        }
        Ok(())
    }
}
