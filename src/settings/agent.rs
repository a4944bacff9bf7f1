//! The settings of an agent, and changes to them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{ChaseDef, CustomSenseDef, HearingDef, ReturnDef, SenseDef, SenseSet, SightDef, TeamSenseDef};
use crate::base::error::{Result, check_direction, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_RADIUS, MAX_SPEED, MIN_RADIUS};
use crate::teams::Team;

/// Declares each setting once, for both [`AgentDef`] and [`AgentChange`].
macro_rules! agent_settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        /// The settings of an agent.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct AgentDef {
            $($(#[$doc])* pub $name: $type,)*
        }

        /// The settings to replace in living agents. Those left at `None` stay as each agent has them.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct AgentChange {
            $($(#[$doc])* pub $name: Option<$type>,)*
        }

        impl Default for AgentDef {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl AgentChange {
            /// `def` with this change made.
            pub fn applied_to(&self, def: &AgentDef) -> AgentDef {
                AgentDef { $($name: self.$name.unwrap_or(def.$name),)* }
            }
        }
    };
}

agent_settings! {
    /// Default 0.
    team: Team = Team(0),
    /// The capsule's radius in cm, 1 to 10,000. Default 40.
    radius: f32 = 40.0,
    /// Half the capsule's height in cm, 0 to 10,000. Less than the radius, as the default 0 is, means the radius.
    half_height: f32 = 0.0,
    /// Half axes of the avoidance ellipse in cm, X along the facing and Y across, 0 to 10,000. An axis shorter than
    /// the radius, as the default 0 is, means the radius.
    avoidance: Vec2 = Vec2::ZERO,
    /// Top speed in cm/s, 0 to 100,000. Default 600.
    speed: f32 = 600.0,
    /// In cm/s², 1 to 1e9. Default 2,048.
    acceleration: f32 = 2048.0,
    /// In cm/s², 1 to 1e9. Default 2,048.
    deceleration: f32 = 2048.0,
    /// How fast the facing turns, in degrees a second, 0 (never) to 1e6. It does not limit the walk. Default 540.
    turn_rate: f32 = 540.0,
    /// Any direction but zero. Default +X.
    facing: Vec2 = Vec2::X,
    /// In kg, 0 to 1e9. Heavy agents push light ones. The default 0 means 2.5 for each cm of radius.
    mass: f32 = 0.0,
    /// The host's own value. It is hashed, so it must never hold a pointer. Default 0.
    user: u64 = 0,
    /// The host's key for the kind of unit, by which it recreates its entities after a restore. Default 0.
    archetype: u32 = 0,
    /// The layers that the agent is on, one bit each. Default 1.
    layers: u16 = 1,
    /// The layers whose agents it avoids and is pushed by. With no layers and no mask it is a ghost. Default all.
    mask: u16 = u16::MAX,
    /// False makes a prop or turret, which takes no orders and is never pushed. Default true.
    movable: bool = true,
    /// The stop latch: the agent keeps its order but does not walk, and can still be pushed. Default false.
    stopped: bool = false,
    /// Moved only by [`Command::Drive`](crate::Command::Drive); the crowd avoids it. Default false.
    host_driven: bool = false,
    /// Flies at `flight_height`, over walls and obstacles. Default false.
    flying: bool = false,
    /// A flyer's height above the ground in cm, 0 to 2,000,000. Default 500.
    flight_height: f32 = 500.0,
    /// Keeps the Z at which it was spawned or teleported. Default false.
    lock_z: bool = false,
    /// How the agent walks back to its post after a shove. Off by default.
    return_to_goal: ReturnDef = ReturnDef::default(),
    /// How it sees. Off by default, like every sense.
    sight: SightDef = SightDef::default(),
    /// How it hears reported noises.
    hearing: HearingDef = HearingDef::default(),
    /// How it notices reported hits.
    damage: SenseDef = SenseDef::default(),
    /// How it notices those who touch it.
    touch: SenseDef = SenseDef::default(),
    /// How it learns what its teammates see.
    team_sense: TeamSenseDef = TeamSenseDef::default(),
    /// How it notices the stimuli of the host's own senses.
    custom_senses: CustomSenseDef = CustomSenseDef::default(),
    /// How many lost agents and reported stimuli it remembers, 0 to 256. The oldest make room. Default 8.
    memory: u32 = 8,
    /// The senses by which others can notice it. Default all.
    sources: SenseSet = SenseSet::ALL,
    /// How it chases.
    chase: ChaseDef = ChaseDef::default(),
}

impl AgentDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        self.team.validate("team")?;
        check_range("radius", self.radius, MIN_RADIUS, MAX_RADIUS)?;
        check_range("half_height", self.half_height, 0.0, MAX_RADIUS)?;
        check_range("avoidance.x", self.avoidance.x, 0.0, MAX_RADIUS)?;
        check_range("avoidance.y", self.avoidance.y, 0.0, MAX_RADIUS)?;
        check_range("speed", self.speed, 0.0, MAX_SPEED)?;
        check_range("acceleration", self.acceleration, 1.0, 1e9)?;
        check_range("deceleration", self.deceleration, 1.0, 1e9)?;
        check_range("turn_rate", self.turn_rate, 0.0, 1e6)?;
        check_direction("facing", self.facing)?;
        check_range("mass", self.mass, 0.0, 1e9)?;
        check_range("flight_height", self.flight_height, 0.0, MAX_COORDINATE)?;
        self.validate_senses()?;
        self.chase.validate()?;
        self.return_to_goal.validate()
    }
}
