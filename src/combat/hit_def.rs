//! Hits that come from no weapon: the host's, and those of other features.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::damage::Hit;
use super::effects::Effect;
use super::impact::Impact;
use super::payload::{Harm, Payload};
use super::{Battlefield, Combat};
use crate::agents::Agents;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result, check_range};
use crate::base::id::AgentId;
use crate::base::limits::{MAX_COORDINATE, MAX_DAMAGE_TYPES, MAX_HEALTH};
use crate::settings::EffectDef;
use crate::spatial::Tree;
use crate::teams::{AttitudeSet, Party, Team};

/// How the host's hits hurt or heal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitDef {
    /// Whom events name as the attacker. An area spares it, unless it heals. Default null.
    pub source: AgentId,
    /// The amount is given back instead of taken. Default false.
    pub heals: bool,
    /// The row in the damage table. Default 0.
    pub damage_type: u32,
    /// Neither the table nor flat armour lessens the amount. Default false.
    pub ignores_armor: bool,
    /// How far it throws an agent of up to 100 kg from the source, or from the centre of an area, in cm. Default 0.
    pub knockback: f32,
    /// What it leaves behind. Default none.
    pub effect: EffectDef,
    /// For an area: the share of the amount and the knock-back that is lost at the rim, 0 to 1. Default 0.
    pub falloff: f32,
    /// For an area: whose attitudes count if there is no source. Default unaffiliated.
    pub team: Team,
    /// For an area: it hits only those whom the source, or else `team`, regards in these ways. Default all.
    pub affects: AttitudeSet,
    /// For an area: whether it hits agents that do not fly. Default true.
    pub hits_ground: bool,
    /// For an area: whether it hits flyers, at any height. Default true.
    pub hits_air: bool,
}

impl Default for HitDef {
    fn default() -> Self {
        Self {
            source: AgentId::NULL,
            heals: false,
            damage_type: 0,
            ignores_armor: false,
            knockback: 0.0,
            effect: EffectDef::default(),
            falloff: 0.0,
            team: Team::UNAFFILIATED,
            affects: AttitudeSet::ALL,
            hits_ground: true,
            hits_air: true,
        }
    }
}

impl HitDef {
    /// Refuses values that are out of range.
    pub fn validate(&self) -> Result<()> {
        if self.damage_type >= MAX_DAMAGE_TYPES {
            let damage_type = self.damage_type;
            return Err(Error::invalid(format!("damage_type is {damage_type}, but must be below {MAX_DAMAGE_TYPES}")));
        }
        check_range("knockback", self.knockback, 0.0, MAX_COORDINATE)?;
        check_range("falloff", self.falloff, 0.0, 1.0)?;
        self.team.validate("team")?;
        self.affects.validate("affects")?;
        self.effect.validate()
    }

    fn payload(&self, amount: u32, radius: f32, clock: Clock) -> Payload {
        let harm = match self {
            Self { heals: true, .. } => Harm::Healing,
            Self { ignores_armor: true, .. } => Harm::Piercing,
            _ => Harm::Armored,
        };
        Payload {
            amount,
            knockback: self.knockback,
            radius,
            falloff: self.falloff,
            effect: Effect::new(&self.effect, clock),
            harm,
            damage_type: self.damage_type as u8,
            affects: self.affects.0,
            layers: Payload::layers(self.hits_ground, self.hits_air),
        }
    }
}

impl Combat {
    /// Refuses hits that are out of range, or of a type that the damage table lacks.
    pub fn check_hits(&self, amounts: &[u32], def: &HitDef) -> Result<()> {
        def.validate()?;
        self.table.check_type("damage_type", def.damage_type)?;
        let Some(amount) = amounts.iter().find(|&&amount| amount > MAX_HEALTH) else { return Ok(()) };
        Err(Error::invalid(format!("an amount is {amount}, but must be at most {MAX_HEALTH}, the most health")))
    }

    /// Gathers a valid hit on the living agent in `row`. Within a step, it is applied with those of the weapons.
    pub fn add_hit(&mut self, agents: &Agents, row: usize, amount: u32, def: &HitDef, clock: Clock) {
        let origin = agents.body(agents.row(def.source).unwrap_or(row)).position;
        let hit = Hit::new(agents, &self.table, row, def.source, &def.payload(amount, 0.0, clock));
        self.hits.push(hit.with_knockback(agents, origin, def.knockback));
    }

    /// Gathers valid hits on all whose edges are within `radius` of `center`, at any height.
    pub fn add_area_hit(
        &mut self,
        field: Battlefield,
        tree: &Tree,
        (center, radius): (Vec2, f32),
        amount: u32,
        def: &HitDef,
    ) {
        let team = field.agents.row(def.source).map_or(def.team, |row| field.agents.body(row).team);
        let impact = Impact {
            source: Party { id: def.source, team },
            target: AgentId::NULL,
            origin: center,
            point: Vec3::new(center.x, center.y, 0.0),
            is_at_any_height: true,
            payload: def.payload(amount, radius, field.clock),
        };
        self.splash(&impact, field, tree);
    }
}
