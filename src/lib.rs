//! Phalanx simulates RTS armies, with the same bits on every peer of a lockstep match.
//!
//! What these pages leave out is public only for the `phalanx` command and the tests, and may change in any release.
// See clippy.toml. Unit tests may check the library against what it must not use.
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type))]

mod agents;
mod ai;
mod base;
mod charges;
mod combat;
mod crowd;
mod events;
mod exec;
mod ffi;
mod fog;
mod formation;
mod lockstep;
mod locomotion;
mod net;
mod orders;
mod pathfinding;
mod perception;
mod replay;
mod serial;
mod settings;
mod spatial;
mod squads;
mod teams;
mod terrain;
mod world;

pub use agents::{Activity, AgentState};
pub use ai::{GuardDef, PatrolDef, Target};
pub use base::debug::{DebugKind, DebugLine};
pub use base::error::{Error, ErrorKind, Result};
pub use base::id::AgentId;
pub use base::limits;
pub use base::stopwatch::{PassObserver, PassTime};
pub use combat::{Action, CombatState, DamageTable, HitDef, ProjectileState};
pub use events::{Event, EventKind};
pub use exec::{ParallelFor, SimdLevel};
pub use fog::{FogDef, Visibility};
#[doc(hidden)]
pub use formation::solvers as assignment_solvers;
pub use formation::{
    Assignment, FormationDef, FormationHandle, FormationJob, FormationResult, GroundSample, Shape, SizeFrom,
    SlotNumber, formation_lattice,
};
pub use glam::{Vec2, Vec3};
pub use lockstep::{Address, Submitted};
pub use net::{CommandKind, Desync, LinkState, Received, Session};
pub use orders::{MoveDef, ReturnPhase, ReturnState};
pub use perception::{Memory, Stimulus};
pub use replay::{Bookmark, Played, Replay};
#[cfg(feature = "cli")]
pub use replay::{Difference, diff};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use serial::AtomicFile;
pub use serial::FORMAT_VERSION;
pub use settings::{
    AgentChange, AgentDef, ArmorDef, ChargeDef, ChaseDef, CustomSenseDef, EffectDef, HearingDef, ProjectileDef,
    ReturnDef, Sense, SenseDef, SenseSet, Setting, SettingKind, SettingValue, SightDef, SplashDef, SteeringDef,
    TargetingDef, TeamSenseDef, WeaponDef,
};
pub use spatial::{Area, Filter, Observer, RayHit};
pub use squads::{MarchDef, SquadActivity, SquadHandle, SquadPlace, SquadState};
pub use teams::{AgentAttitudes, Attitude, AttitudeSet, AttitudeTable, Team};
pub use terrain::{CellPatch, MapDef, ObstacleDef, SurfaceDef};
pub use world::{
    Applied, Command, Glimpse, Holdup, LogLevel, Logger, MoveState, Packet, Path, SightLineDef, SnapshotInfo, Stall,
    Step, Trace, WalkerDef, World, WorldDef,
};

/// Changes whenever results change. Peers compare it before a match.
pub const SIMULATION_VERSION: u32 = 2;
