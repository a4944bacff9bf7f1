//! The settings of an agent, and the mask that picks some of them.

use bytemuck::{Pod, Zeroable};

use super::agent_fields::ALL_FIELDS;
use super::call::guarded;
use super::footprint::PhxFootprint;
use super::input::Definition;
use super::output::set_definition;
use super::result::PhxResult;
use super::types::{PhxAttitudeSet, PhxBool, PhxSenseSet, PhxTeam, PhxVec2};
use super::weapons::PhxWeapons;
use crate::AgentDef;

/// PHX_FIELD_ bits, which each stand for the field of PhxAgentDef with that name.
pub type PhxAgentFields = u64;
pub const PHX_FIELD_TEAM: PhxAgentFields = 1u64 << 0;
pub const PHX_FIELD_USER: PhxAgentFields = 1u64 << 1;
pub const PHX_FIELD_ARCHETYPE: PhxAgentFields = 1u64 << 2;
pub const PHX_FIELD_RADIUS: PhxAgentFields = 1u64 << 3;
pub const PHX_FIELD_HALF_HEIGHT: PhxAgentFields = 1u64 << 4;
pub const PHX_FIELD_AVOIDANCE: PhxAgentFields = 1u64 << 5;
pub const PHX_FIELD_SPEED: PhxAgentFields = 1u64 << 6;
pub const PHX_FIELD_ACCELERATION: PhxAgentFields = 1u64 << 7;
pub const PHX_FIELD_DECELERATION: PhxAgentFields = 1u64 << 8;
pub const PHX_FIELD_TURN_RATE: PhxAgentFields = 1u64 << 9;
pub const PHX_FIELD_FACING: PhxAgentFields = 1u64 << 10;
pub const PHX_FIELD_MASS: PhxAgentFields = 1u64 << 11;
pub const PHX_FIELD_LAYERS: PhxAgentFields = 1u64 << 12;
pub const PHX_FIELD_MASK: PhxAgentFields = 1u64 << 13;
pub const PHX_FIELD_MOVABLE: PhxAgentFields = 1u64 << 14;
pub const PHX_FIELD_STOPPED: PhxAgentFields = 1u64 << 15;
pub const PHX_FIELD_HOST_DRIVEN: PhxAgentFields = 1u64 << 16;
pub const PHX_FIELD_FLYING: PhxAgentFields = 1u64 << 17;
pub const PHX_FIELD_FLIGHT_HEIGHT: PhxAgentFields = 1u64 << 18;
pub const PHX_FIELD_LOCK_Z: PhxAgentFields = 1u64 << 19;
/// All the fields that start with `return_`, together.
pub const PHX_FIELD_RETURN: PhxAgentFields = 1u64 << 20;
/// All the fields that start with `sight_`, together.
pub const PHX_FIELD_SIGHT: PhxAgentFields = 1u64 << 21;
/// All the fields that start with `hearing_`, together.
pub const PHX_FIELD_HEARING: PhxAgentFields = 1u64 << 22;
/// All the fields that start with `damage_`, together.
pub const PHX_FIELD_DAMAGE: PhxAgentFields = 1u64 << 23;
/// All the fields that start with `touch_`, together.
pub const PHX_FIELD_TOUCH: PhxAgentFields = 1u64 << 24;
/// All the fields that start with `team_sense_`, together.
pub const PHX_FIELD_TEAM_SENSE: PhxAgentFields = 1u64 << 25;
/// All the fields that start with `custom_`, together.
pub const PHX_FIELD_CUSTOM: PhxAgentFields = 1u64 << 26;
/// All the fields that start with `chase_`, together.
pub const PHX_FIELD_CHASE: PhxAgentFields = 1u64 << 27;
pub const PHX_FIELD_MEMORY: PhxAgentFields = 1u64 << 28;
pub const PHX_FIELD_SOURCES: PhxAgentFields = 1u64 << 29;
pub const PHX_FIELD_MOVEMENT_KIND: PhxAgentFields = 1u64 << 30;
pub const PHX_FIELD_HEALTH: PhxAgentFields = 1u64 << 31;
pub const PHX_FIELD_REGENERATION: PhxAgentFields = 1u64 << 32;
pub const PHX_FIELD_DYING_TIME: PhxAgentFields = 1u64 << 33;
/// All the fields that start with `armor_`, together.
pub const PHX_FIELD_ARMOR: PhxAgentFields = 1u64 << 34;
pub const PHX_FIELD_WEAPONS: PhxAgentFields = 1u64 << 35;
pub const PHX_FIELD_VISION: PhxAgentFields = 1u64 << 36;
pub const PHX_FIELD_FOOTPRINT: PhxAgentFields = 1u64 << 37;
pub const PHX_FIELD_HILLS_HIDE: PhxAgentFields = 1u64 << 38;
/// All the fields that start with `targeting_`, together.
pub const PHX_FIELD_TARGETING: PhxAgentFields = 1u64 << 39;
pub const PHX_FIELD_USES_SPOTTERS: PhxAgentFields = 1u64 << 40;
pub const PHX_FIELD_BREACH_COST: PhxAgentFields = 1u64 << 41;
/// All the fields that start with `steering_`, together.
pub const PHX_FIELD_STEERING: PhxAgentFields = 1u64 << 42;
/// All the fields that start with `charge_`, together.
pub const PHX_FIELD_CHARGE: PhxAgentFields = 1u64 << 43;
pub const PHX_FIELD_CLIMB_RATE: PhxAgentFields = 1u64 << 44;

/// The settings of an agent. The `return_` fields say how it walks back to its post when it is idle and was shoved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxAgentDef {
    /// In bytes. Set by phx_agent_def_init.
    pub struct_size: u32,
    /// 0 to 255, or PHX_TEAM_UNAFFILIATED. Default 0.
    pub team: PhxTeam,
    /// Any value of the host's. It is hashed, so it must never hold a pointer. Default 0.
    pub user: u64,
    /// Any key of the host's for the kind of unit. Default 0.
    pub archetype: u32,
    /// The capsule's radius in cm, 1 to 10,000. Default 40.
    pub radius: f32,
    /// Half the capsule's height in cm, 0 to 10,000. Less than the radius means the radius. Default 0.
    pub half_height: f32,
    /// Half axes of the avoidance ellipse in cm, X along the facing and Y across, 0 to 10,000. An axis shorter than
    /// the radius means the radius. Default (0, 0).
    pub avoidance: PhxVec2,
    /// Top speed in cm/s, 0 to 100,000. Default 600.
    pub speed: f32,
    /// In cm/s^2, 1 to 1e9. Default 2,048.
    pub acceleration: f32,
    /// In cm/s^2, 1 to 1e9. Default 2,048.
    pub deceleration: f32,
    /// How fast the facing turns, in degrees a second, 0 (never) to 1e6. It does not limit the walk. Default 540.
    pub turn_rate: f32,
    /// Any direction but zero. Default (1, 0).
    pub facing: PhxVec2,
    /// In kg, 0 to 1e9. Heavy agents push light ones. The default 0 means 2.5 for each cm of radius.
    pub mass: f32,
    /// The layers that the agent is on, one bit each. Default 1.
    pub layers: u16,
    /// The layers whose agents it avoids and is pushed by, one bit each. Default 0xFFFF.
    pub mask: u16,
    /// 0 makes a prop or turret, which takes no orders and is never pushed. Default 1.
    pub movable: PhxBool,
    /// The stop latch: the agent keeps its order but does not walk, and can still be pushed. Default 0.
    pub stopped: PhxBool,
    /// Moved only by phx_agents_drive; the crowd avoids it. Default 0.
    pub host_driven: PhxBool,
    /// Flies at `flight_height`, over walls and obstacles. Default 0.
    pub flying: PhxBool,
    /// A flyer's height above the ground in cm, 0 to 2,000,000. Default 500.
    pub flight_height: f32,
    /// Keeps the Z at which it was spawned or teleported. Default 0.
    pub lock_z: PhxBool,
    /// When 0, an idle agent's goal follows its position. Default 0.
    pub return_enable: PhxBool,
    /// The walk stops within this distance of the post, in cm, 0 to 1e9. Default 100.
    pub return_acceptance_radius: f32,
    /// A return starts only beyond this distance, in cm, 0 to 1e9. Default 0: 2.5 times the acceptance radius.
    pub return_retrigger_radius: f32,
    /// The least seconds to stay beyond the retrigger line first, 0 to 1e9. Default 0.
    pub return_init_delay_min: f32,
    /// The most seconds to stay there first, 0 to 1e9. Less than the least means the least. Default 0.
    pub return_init_delay_max: f32,
    /// Scales the speed while returning, 0 to 1e9. Default 1.
    pub return_move_speed_mult: f32,
    /// Seconds for one attempt, with its delay and its waiting, 0 to 1e9. Default 0: no limit.
    pub return_timeout: f32,
    /// Whether a timeout turns `return_enable` off. Default 0.
    pub return_disable_on_timeout: PhxBool,
    /// Seconds after a success in which a new attempt inherits the time already spent, 0 to 1e9. Default 0.
    pub return_oscillation_window: f32,
    /// Whether an occupied goal holds or pauses the walk. Default 0.
    pub return_check_goal_space: PhxBool,
    /// Seconds between probes of a far goal, 0 (every tick) to 1e9. Default 1.
    pub return_space_query_interval: f32,
    /// Scales the agent's own size in a probe, 0 (a point) to 10. Default 1.
    pub return_space_probe_mult: f32,
    /// For a near goal, points within this many cm of it are tried too, 0 to 1e9. Default 100.
    pub return_space_probe_tolerance: f32,
    /// Whether it sees. Distances are between centres, in XY. Default 0.
    pub sight_enable: PhxBool,
    /// It notices agents within this many cm, 0 to 2,000,000. Default 3,000.
    pub sight_radius: f32,
    /// It keeps seeing them within this many cm, 0 to 2,000,000, or the radius if that is more. Default 3,500.
    pub sight_lose_radius: f32,
    /// Degrees to each side of the facing, 0 to 180. Default 90.
    pub sight_half_angle: f32,
    /// Whether walls and obstacles hide agents. They never hide flyers, nor from flyers. Default 1.
    pub sight_line_of_sight: PhxBool,
    /// A seen agent stays seen within this many cm of where it was last in view, 0 to 2,000,000. Default 0: off.
    pub sight_auto_success_range: f32,
    /// Seconds between checks, 0 (every tick) to 1e6. Default 0.5.
    pub sight_interval: f32,
    /// It sees only the nearest so many, 1 to 64. Default 8.
    pub sight_max_seen: u32,
    /// It sees only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_HOSTILE.
    pub sight_detect: PhxAttitudeSet,
    /// Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    pub sight_max_age: f32,
    /// Whether it hears reported noises. Default 0.
    pub hearing_enable: PhxBool,
    /// It hears a noise of loudness 1 within this many cm, 0 to 2,000,000. Default 3,000.
    pub hearing_range: f32,
    /// It hears only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_HOSTILE.
    pub hearing_detect: PhxAttitudeSet,
    /// Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    pub hearing_max_age: f32,
    /// Whether it notices reported hits. Default 0.
    pub damage_enable: PhxBool,
    /// It notices hits from only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    pub damage_detect: PhxAttitudeSet,
    /// Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    pub damage_max_age: f32,
    /// Whether it notices those who touch it. Default 0.
    pub touch_enable: PhxBool,
    /// It feels only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    pub touch_detect: PhxAttitudeSet,
    /// Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    pub touch_max_age: f32,
    /// Whether it learns what the agents of its own team see. Default 0.
    pub team_sense_enable: PhxBool,
    /// It learns from teammates within this many cm, 0 to 2,000,000. Default 3,000.
    pub team_sense_range: f32,
    /// Seconds between checks, 0 (every tick) to 1e6. Default 0.5.
    pub team_sense_interval: f32,
    /// It learns of only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_HOSTILE.
    pub team_sense_detect: PhxAttitudeSet,
    /// Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    pub team_sense_max_age: f32,
    /// The host's own senses that it listens with, out of bits 8 to 31. Default 0.
    pub custom_senses: PhxSenseSet,
    /// It notices custom stimuli from only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    pub custom_detect: PhxAttitudeSet,
    /// Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    pub custom_max_age: f32,
    /// Whether it takes on the hostiles that it senses while it is idle or holds. Default 0.
    pub chase_enable: PhxBool,
    /// It is in range within this gap between the capsules, in cm, 0 to 2,000,000, but at least 5. Default 50.
    pub chase_range: f32,
    /// It is out of range again only when the gap is this many cm wider, 0 to 2,000,000. Default 50.
    pub chase_range_margin: f32,
    /// Scales its speed while it chases, 0 to 100. Default 1.
    pub chase_speed_mult: f32,
    /// It gives up this many cm from its post, or from where it left its order, 0 to 2,000,000. Default 0: no limit.
    pub chase_leash: f32,
    /// Seconds for which it goes after a hostile that it has lost, heard or been hit by, 0 to 1e6. Default 3.
    pub chase_give_up_time: f32,
    /// How many lost agents and reported stimuli it remembers, 0 to 256. The oldest make room. Default 8.
    pub memory: u32,
    /// The senses by which others can notice it. Default all bits.
    pub sources: PhxSenseSet,
    /// Which surfaces and obstacles are open to it, 0 to 15. Default 0.
    pub movement_kind: u32,
    /// Its full health, 0 to 1e9. Default 0: it cannot be hurt.
    pub health: u32,
    /// The health that it regains in a second, 0 to 1e9. Default 0.
    pub regeneration: f32,
    /// Seconds for which it is dying once it has no health left, 0 to 1e6. Default 1.
    pub dying_time: f32,
    /// Taken off each hit, after the damage table, 0 to 1e9. Default 0.
    pub armor_flat: u32,
    /// Its column in the damage table, 0 to 63. Default 0.
    pub armor_class: u32,
    /// What it attacks its target with. Default none.
    pub weapons: PhxWeapons,
    /// How far it lifts its team's fog, in cm, 0 to 50,000. Default 0.
    pub vision: f32,
    /// Makes it a building, unless it flies or is host-driven. Default none.
    pub footprint: PhxFootprint,
    /// Whether walkable slopes block its sight and its shots, as cliffs always do. Default 0.
    pub hills_hide: PhxBool,
    /// Its own kind as a target, 0 to 15. Default 0.
    pub targeting_kind: u32,
    /// Attackers take it before any target of a lower priority, 0 to 255. Default 100.
    pub targeting_priority: u32,
    /// The kinds that it takes before all others, whatever their priority, one bit each. Default 0.
    pub targeting_prefer: u16,
    /// The kinds that it takes only on an order, one bit each. Default 0.
    pub targeting_ignore: u16,
    /// Attackers spread over targets that are up to this share farther than the nearest, 0 to 10. Default 0.3.
    pub targeting_spread: f32,
    /// Whether it goes to where a noise was, instead of after whoever made it. Default 0.
    pub targeting_investigate: PhxBool,
    /// It knows of the nearest hostile within its weapons' range that its team sees, without senses. Default 0.
    pub uses_spotters: PhxBool,
    /// For a building: attack-moves break through it rather than take a detour of more cm, 0 to 1e9. Default 0: never.
    pub breach_cost: f32,
    /// Above 0 it is a vehicle, which moves only along its facing and turns no tighter, in cm, to 2,000,000. Default 0.
    pub steering_turn_radius: f32,
    /// The part of its speed at which a vehicle reverses, 0 (never) to 1. Default 0.5.
    pub steering_reverse: f32,
    /// Whether a vehicle may turn on the spot, at its turn rate. Default 0.
    pub steering_pivot: PhxBool,
    /// At speed it does not swerve from enemies, and throws lighter ones aside. Default 0.
    pub charge_enable: PhxBool,
    /// The part of its speed from which it charges, 0.05 to 1. Default 0.5.
    pub charge_threshold: f32,
    /// How fast it gains speed beyond that, in cm/s^2, 1 to 1e9. Default 300.
    pub charge_acceleration: f32,
    /// Scales the speed at which it throws those it hits, 0 to 10. Default 1.
    pub charge_knockback: f32,
    /// The health that an impact at its full speed takes, before armour, 0 to 1e9. Default 0.
    pub charge_damage: u32,
    /// The row of that in the damage table, 0 to 63. Default 0.
    pub charge_damage_type: u32,
    /// How fast a flyer climbs and sinks, in cm/s, 0 to 100,000. Default 0: its `speed`, and at least 100.
    pub climb_rate: f32,
    /// Must be 0, the default.
    pub reserved: u32,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxAgentDef {}

impl Default for PhxAgentDef {
    fn default() -> Self {
        AgentDef::default().into()
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agent_def_init(def: *mut PhxAgentDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxAgentDef::default()) })
}

/// All the PHX_FIELD_ bits of this library. A change with them replaces every setting, and those that your header
/// lacks become their defaults.
#[unsafe(no_mangle)]
pub extern "C" fn phx_agent_all_fields() -> PhxAgentFields {
    ALL_FIELDS
}
