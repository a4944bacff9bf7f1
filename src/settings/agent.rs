//! The settings of an agent.

use glam::Vec2;

use super::LONGEST_TIME;
use super::combat::{ArmorDef, WeaponDef, have_usable_ranges};
use super::declare::settings;
use super::steering::{ChargeDef, SteeringDef};
use super::types::Group;
use super::{
    ChaseDef, CustomSenseDef, HearingDef, ReturnDef, SenseDef, SenseSet, SightDef, TargetingDef, TeamSenseDef,
};
use crate::base::error::{Error, Result, check_direction, check_range};
use crate::base::hash::hash_128;
use crate::base::limits::{
    MAX_COORDINATE, MAX_FOOTPRINT_CORNERS, MAX_HEALTH, MAX_MEMORY, MAX_RADIUS, MAX_SPEED, MAX_VISION, MAX_WEAPONS,
    MIN_RADIUS, MOVEMENT_KINDS,
};
use crate::teams::Team;
use crate::terrain::MoveFilter;
use crate::terrain::shape::outline;

settings! {
    /// The settings of an agent.
    pub struct AgentDef {
        /// 0 to 255, or unaffiliated.
        team: Team = Team(0);
        /// The capsule's radius.
        radius: f32 = 40.0, unit "cm", range MIN_RADIUS..=MAX_RADIUS;
        /// Half the capsule's height. Less than the radius means the radius.
        half_height: f32 = 0.0, unit "cm", range 0.0..=MAX_RADIUS;
        /// Half axes of the avoidance ellipse, X along the facing and Y across. Less than the radius means the radius.
        avoidance: Vec2 = Vec2::ZERO, unit "cm", range 0.0..=MAX_RADIUS;
        /// Top speed.
        speed: f32 = 600.0, unit "cm/s", range 0.0..=MAX_SPEED;
        /// How fast it speeds up.
        acceleration: f32 = 2048.0, unit "cm/s²", range 1.0..=1e9;
        /// How fast it slows down.
        deceleration: f32 = 2048.0, unit "cm/s²", range 1.0..=1e9;
        /// How fast the facing turns; 0 is never. It does not limit the walk.
        turn_rate: f32 = 540.0, unit "degrees/s", range 0.0..=1e6;
        /// Any direction but zero.
        facing: Vec2 = Vec2::X, check is_direction;
        /// Heavy agents push light ones. 0 means 2.5 for each cm of radius.
        mass: f32 = 0.0, unit "kg", range 0.0..=1e9;
        /// The host's own value. It is hashed, so it must never hold a pointer.
        user: u64 = 0;
        /// The host's key for the kind of unit, by which it recreates its entities after a restore.
        archetype: u32 = 0;
        /// The layers that the agent is on, one bit each.
        layers: u16 = 1;
        /// The layers whose agents it avoids and is pushed by. With no layers and no mask it is a ghost.
        mask: u16 = u16::MAX;
        /// False makes a prop or turret, which takes no orders and is never pushed.
        movable: bool = true;
        /// The stop latch: the agent keeps its order but does not walk, and can still be pushed.
        stopped: bool = false;
        /// It moves only when the host drives it, and the crowd avoids it.
        host_driven: bool = false;
        /// It flies at `flight_height`, over walls and obstacles.
        flying: bool = false;
        /// A flyer's height above the ground.
        flight_height: f32 = 500.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// It keeps the Z at which it was spawned or teleported.
        lock_z: bool = false;
        /// How it walks back to its post after a shove.
        return_to_goal: ReturnDef, key "return";
        /// How it sees.
        sight: SightDef;
        /// How it hears reported noises.
        hearing: HearingDef;
        /// How it notices reported hits.
        damage: SenseDef;
        /// How it notices those who touch it.
        touch: SenseDef;
        /// How it learns what its teammates see.
        team_sense: TeamSenseDef;
        /// How it notices the stimuli of the host's own senses.
        custom_senses: CustomSenseDef;
        /// How many lost agents and reported stimuli it remembers. The oldest make room.
        memory: u32 = 8, range 0..=MAX_MEMORY;
        /// The senses by which others can notice it.
        sources: SenseSet = SenseSet::ALL;
        /// How it chases.
        chase: ChaseDef;
        /// Which surfaces and obstacles are open to it, such as 0 for foot and 1 for boats.
        movement_kind: u8 = 0, range 0..=MOVEMENT_KINDS - 1;
        /// Its full health. With 0 it cannot be hurt.
        health: u32 = 0, range 0..=MAX_HEALTH;
        /// The health that it regains in a second.
        regeneration: f32 = 0.0, range 0.0..=MAX_HEALTH as f32;
        /// How long it is dying once it has no health left.
        dying_time: f32 = 1.0, unit "s", range 0.0..=LONGEST_TIME;
        /// What lessens the hits on it.
        armor: ArmorDef;
        /// What it attacks its target with.
        weapons: Vec<WeaponDef> = Vec::new(), range 0..=MAX_WEAPONS, check have_usable_ranges;
        /// How far it lifts its team's fog.
        vision: f32 = 0.0, unit "cm", range 0.0..=MAX_VISION;
        /// A convex outline with X along the facing, which makes it a building. Flyers and host-driven agents ignore it.
        footprint: Vec<Vec2> = Vec::new(), unit "cm", range 0..=MAX_FOOTPRINT_CORNERS, check is_footprint;
        /// Whether walkable slopes block its sight and its shots, as cliffs always do.
        hills_hide: bool = false;
        /// What kind of target it is, and how it chooses its own.
        targeting: TargetingDef;
        /// It knows of the nearest hostile within its weapons' range that its team sees, without senses of its own.
        uses_spotters: bool = false;
        /// For a building: attack-moves break through it rather than take a detour of more than this. 0 is never.
        breach_cost: f32 = 0.0, unit "cm", range 0.0..=1e9;
        /// What makes it a vehicle.
        steering: SteeringDef;
        /// How it charges.
        charge: ChargeDef;
        /// How fast a flyer climbs and sinks. 0 is its `speed`, and at least 100.
        climb_rate: f32 = 0.0, unit "cm/s", range 0.0..=MAX_SPEED;
    }
}

fn is_direction(name: &str, direction: &Vec2) -> Result<()> {
    check_direction(name, *direction).map(drop)
}

fn is_footprint(name: &str, corners: &[Vec2]) -> Result<()> {
    for (index, corner) in corners.iter().enumerate() {
        check_range(format_args!("{name}[{index}].x"), corner.x, -MAX_RADIUS, MAX_RADIUS)?;
        check_range(format_args!("{name}[{index}].y"), corner.y, -MAX_RADIUS, MAX_RADIUS)?;
    }
    if corners.is_empty() {
        return Ok(());
    }
    outline(corners).map(drop).map_err(|error| Error::invalid(format!("{name}: {error}")))
}

impl AgentDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        self.check_members()
    }

    /// Whether an agent with these settings stands on its footprint.
    #[inline]
    pub fn is_building(&self) -> bool {
        !self.footprint.is_empty() && !self.flying && !self.host_driven
    }

    /// What decides which walls stop an agent with these settings, if it is on `team`.
    #[inline]
    pub(crate) fn move_filter(&self, team: Team) -> MoveFilter {
        MoveFilter::new(self.movement_kind, team.0)
    }

    /// A hash of all the settings, wide enough to stand for them.
    pub(crate) fn digest(&self) -> u128 {
        // A step may change an agent's settings, and must not allocate. Only long lists overflow this.
        let mut buffer = [0; 2048];
        match postcard::to_slice(self, &mut buffer) {
            Ok(bytes) => hash_128(bytes, 0),
            Err(_) => hash_128(&postcard::to_stdvec(self).expect("every list knows its length"), 0),
        }
    }
}
