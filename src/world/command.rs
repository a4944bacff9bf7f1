//! Every change to a world, as plain data.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::WalkerDef;
use crate::ai::{GuardDef, PatrolDef};
use crate::base::id::AgentId;
use crate::combat::{DamageTable, HitDef};
use crate::fog::FogDef;
use crate::formation::{FormationDef, FormationHandle, FormationJob};
use crate::orders::MoveDef;
use crate::perception::Stimulus;
use crate::settings::{AgentChange, AgentDef, SenseSet};
use crate::squads::{MarchDef, SquadHandle};
use crate::teams::{AgentAttitudes, Attitude, AttitudeTable, Team};
use crate::terrain::{CellPatch, MapDef, ObstacleDef};

/// A change to a world. Stale ids among `agents` are skipped, each with its own entry of any array beside it.
///
/// Packets store a variant by its position, so new ones go at the end, as do new fields: see `docs/formats.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Adds one agent at each position, or at the nearest free ground.
    Spawn {
        /// Their settings.
        def: AgentDef,
        /// Where they stand. Z counts only with `lock_z`.
        positions: Vec<Vec3>,
        /// One user value each, or none to give all that of `def`.
        users: Vec<u64>,
    },
    /// Removes agents at once.
    Remove {
        /// Who.
        agents: Vec<AgentId>,
    },
    /// Lets agents be dying for a while, then removes them.
    Kill {
        /// Who.
        agents: Vec<AgentId>,
        /// How long they stay.
        seconds: f32,
    },
    /// Replaces some settings.
    Change {
        /// Who.
        agents: Vec<AgentId>,
        /// What.
        change: AgentChange,
    },
    /// Orders a walk. Dying, immovable and host-driven agents are skipped.
    Move {
        /// Who.
        agents: Vec<AgentId>,
        /// One goal for the group, or one for each agent. Z is ignored.
        goals: Vec<Vec3>,
        /// How.
        def: MoveDef,
    },
    /// Ends any order or hold, and makes where each agent comes to rest its post.
    Stop {
        /// Who.
        agents: Vec<AgentId>,
    },
    /// Ends any order, and makes agents stand their ground until the next.
    Hold {
        /// Who.
        agents: Vec<AgentId>,
    },
    /// Puts agents elsewhere, on the nearest free ground. An order goes on; an idle agent's post moves with it.
    Teleport {
        /// Who.
        agents: Vec<AgentId>,
        /// Where the group's centroid lands, or one position for each agent. Z counts only with `lock_z`.
        positions: Vec<Vec3>,
    },
    /// Shoves agents at once, as far as walls allow, and leaves their posts where they were.
    Displace {
        /// Who.
        agents: Vec<AgentId>,
        /// One shove for all, or one for each agent, in cm.
        by: Vec<Vec2>,
    },
    /// Says where host-driven agents are after the next step. Other agents are skipped.
    Drive {
        /// Who.
        agents: Vec<AgentId>,
        /// One position for each agent.
        positions: Vec<Vec3>,
        /// One facing for each agent, or none to face the way they move.
        facings: Vec<Vec2>,
    },
    /// Replaces the map, or with `None` leaves open, flat ground. Obstacles stay. It also
    /// [prepares the routes](Self::PrepareRoutes) of the default walker.
    SetMap(Option<MapDef>),
    /// Changes the costs, heights or surfaces of a rectangle of cells.
    PatchCells(CellPatch),
    /// Adds an obstacle, and ejects the agents under it.
    AddObstacle {
        /// A number of the host's choice that no other obstacle has.
        id: u64,
        /// A convex outline, in either winding.
        polygon: Vec<Vec2>,
    },
    /// Removes an obstacle.
    RemoveObstacle {
        /// The number that it was added with.
        id: u64,
    },
    /// Sets the attitude of one team toward another, whatever the solver says.
    SetTeamAttitude {
        /// The team that judges.
        from: Team,
        /// The team that is judged.
        to: Team,
        /// `None` leaves it to the solver again.
        attitude: Option<Attitude>,
    },
    /// Installs a solver's answers. `AttitudeTable::default()` brings Unreal's default back.
    SetAttitudeSolver(AttitudeTable),
    /// Starts a formation from [`World::prepare_formation`](crate::World::prepare_formation).
    RequestFormation(FormationJob),
    /// Drops a formation request.
    CancelFormation(FormationHandle),
    /// Sets the attitude of agents toward single others, whatever their teams and any solver say.
    SetGrudge {
        /// Who judges.
        agents: Vec<AgentId>,
        /// Who is judged: one for all, or one for each agent.
        toward: Vec<AgentId>,
        /// `None` ends the grudge.
        attitude: Option<Attitude>,
    },
    /// Installs the answers of agents' own solvers, which come before those for their teams.
    SetAgentSolvers(AgentAttitudes),
    /// Lets agents be noticed by some senses, or hides them from those. Other senses stay as they are.
    RegisterSources {
        /// Who.
        agents: Vec<AgentId>,
        /// For which senses.
        senses: SenseSet,
        /// False hides them.
        registered: bool,
    },
    /// Brings noises, hits and custom stimuli to their listeners at once.
    Report(Vec<Stimulus>),
    /// Orders a chase. A move or a patrol waits until that ends, and a hold is given up.
    Chase {
        /// Who.
        agents: Vec<AgentId>,
        /// One target for all, or one for each agent. None, or a null id, means the best sensed hostile, now and
        /// until the next order.
        targets: Vec<AgentId>,
    },
    /// Orders a patrol, which goes on until the next order. Dying, immovable and host-driven agents are skipped.
    Patrol {
        /// Who.
        agents: Vec<AgentId>,
        /// What the group walks along, side by side. One means there and back, and none means random points about
        /// each agent's post. Z is ignored.
        waypoints: Vec<Vec3>,
        /// How.
        def: PatrolDef,
    },
    /// Mixes a checksum of the host's own state into this hash and all later ones.
    MixChecksum(u64),
    /// In network mode, makes each tick from `tick` on wait for `peer`. It is allowed outside the logic frame.
    AddPeer {
        /// Any number but `u32::MAX`.
        peer: u32,
        /// A tick that has not begun, and the same on every peer.
        tick: u32,
    },
    /// In network mode, ignores `peer` from `tick` on, also if that tick already waits for it. It is allowed outside
    /// the logic frame.
    RemovePeer {
        /// The number that it was added with.
        peer: u32,
        /// A tick that has not begun, and the same on every peer.
        tick: u32,
    },
    /// Adds an obstacle that lets some through, such as a gate or a fence, and ejects the others under it.
    AddObstacleWith {
        /// A number of the host's choice that no other obstacle has.
        id: u64,
        /// A convex outline, in either winding.
        polygon: Vec<Vec2>,
        /// Whom it lets through.
        def: ObstacleDef,
    },
    /// Builds the route graph for walkers like this one at once, so that their first far order need not wait for it.
    /// It belongs to loading: on a large map it takes some tenths of a second.
    PrepareRoutes(WalkerDef),
    /// Hurts or heals agents at once. The dying are skipped.
    Hit {
        /// Who.
        agents: Vec<AgentId>,
        /// One for all, or one for each agent, before armour.
        amounts: Vec<u32>,
        /// How.
        def: HitDef,
    },
    /// Hurts or heals the agents whose edges lie in a circle, at once.
    HitArea {
        /// Where.
        center: Vec2,
        /// In cm.
        radius: f32,
        /// At the centre, before armour.
        amount: u32,
        /// How, and whom.
        def: HitDef,
    },
    /// Replaces the damage table. It must have every damage type and armour class of the agents that there are.
    SetDamageTable(DamageTable),
    /// Starts or changes the fog of war, or with `None` ends it. A new cell size starts it anew.
    SetFog(Option<FogDef>),
    /// Lets one team see what the agents of another do.
    ShareVision {
        /// The team that gives.
        from: Team,
        /// The team that gets.
        to: Team,
        /// False ends it. What was explored stays.
        shared: bool,
    },
    /// Lifts a team's fog from a circle at once, whatever stands there.
    Reveal {
        /// Whose fog.
        team: Team,
        /// Where.
        center: Vec2,
        /// In cm.
        radius: f32,
        /// How long it stays visible. With 0 it is only explored.
        seconds: f32,
    },
    /// Orders an escort, which goes on until the next order or until the ward dies. Dying, immovable and host-driven
    /// agents are skipped, and so is one whose ward is stale, dying or itself.
    Guard {
        /// Who.
        agents: Vec<AgentId>,
        /// Whom they escort: one for all, or one for each agent.
        wards: Vec<AgentId>,
        /// How.
        def: GuardDef,
    },
    /// Makes agents a squad, which forms about their centroid. Dying, immovable and host-driven agents are skipped.
    FormSquad {
        /// Who. They drop their orders, and leave any other squad.
        agents: Vec<AgentId>,
        /// One for each agent, or none. Lower ranks stand in front.
        ranks: Vec<u8>,
        /// Its shape, spacing and direction. The centre and the offset are not used.
        shape: FormationDef,
    },
    /// Ends squads, and leaves their members idle. Stale handles are skipped, unless all are stale.
    DisbandSquads {
        /// Which.
        squads: Vec<SquadHandle>,
    },
    /// Orders a march. Stale handles are skipped, unless all are stale.
    MarchSquads {
        /// Which.
        squads: Vec<SquadHandle>,
        /// The centre of each squad, or of one line in which all draw up side by side. Z is ignored.
        goals: Vec<Vec3>,
        /// How.
        def: MarchDef,
    },
    /// Ends any march. The squads keep their ranks. Stale handles are skipped, unless all are stale.
    HaltSquads {
        /// Which.
        squads: Vec<SquadHandle>,
    },
    /// Gives a squad another shape. Any march goes on.
    ReshapeSquad {
        /// Which.
        squad: SquadHandle,
        /// Its shape and spacing. The centre, the offset and the direction are not used.
        shape: FormationDef,
    },
    /// Adds members to a squad. Dying, immovable and host-driven agents are skipped.
    JoinSquad {
        /// Which.
        squad: SquadHandle,
        /// Who. They drop their orders, and leave any other squad.
        agents: Vec<AgentId>,
        /// One for each agent, or none.
        ranks: Vec<u8>,
    },
    /// Takes agents out of their squads, and leaves them idle. Others are skipped.
    LeaveSquad {
        /// Who.
        agents: Vec<AgentId>,
    },
    /// Makes some members of a squad a new one of the same shape. Each part keeps the width that it has.
    SplitSquad {
        /// Which.
        squad: SquadHandle,
        /// Who. Those who are not its members are skipped.
        agents: Vec<AgentId>,
    },
    /// Adds all members of one squad to another, and disbands it.
    MergeSquads {
        /// The squad that keeps its shape and its march.
        into: SquadHandle,
        /// The squad that ends.
        from: SquadHandle,
    },
    /// Orders squads to attack as a body. Stale handles are skipped, unless all are stale.
    AttackWithSquads {
        /// Which.
        squads: Vec<SquadHandle>,
        /// Whom. If it is in a squad, the attack goes on until all of that is gone.
        target: AgentId,
    },
}

impl Command {
    /// [`AddObstacleWith`](Self::AddObstacleWith), or [`AddObstacle`](Self::AddObstacle) if `def` is the default.
    pub fn add_obstacle(id: u64, polygon: Vec<Vec2>, def: ObstacleDef) -> Self {
        if def == ObstacleDef::default() {
            Self::AddObstacle { id, polygon }
        } else {
            Self::AddObstacleWith { id, polygon, def }
        }
    }
}

/// What a [`Command`] created.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// Nothing.
    Done,
    /// These agents, in the order of their positions.
    Spawned(Vec<AgentId>),
    /// This request.
    Formation(FormationHandle),
    /// This squad.
    Squad(SquadHandle),
}
