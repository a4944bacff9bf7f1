//! The impacts of charges, and the flight of those whom they throw.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::agents::{Activity, Agents};
use crate::ai::Ai;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::base::math::{are_within, length, min};
use crate::base::memory::held;
use crate::combat::{Combat, HitDef};
use crate::events::{EventKind, Events};
use crate::locomotion::{Movers, is_charging};
use crate::serial::{Sections, Tag, Writer, digest_long, require};
use crate::teams::Attitudes;

const FLIGHTS: Tag = b"THRO";
/// How fast one who was thrown slows down, in cm/s².
const DRAG: f32 = 1600.0;
/// How much of a throw goes to the side of the charge, against 1 along the line between the two.
const ASIDE: f32 = 0.7;
/// The cosine of the angle from its way within which a charger hits somebody, and does not just brush past.
const AHEAD: f32 = 0.3;

/// An agent that was thrown, and has not come to rest.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Flight {
    agent: AgentId,
    velocity: Vec2,
    /// To where it returns if it has no order when it lands.
    post: Vec2,
}

/// A charger that is about to run into an enemy.
#[derive(Clone, Copy)]
struct Impact {
    charger: usize,
    victim: usize,
}

#[derive(Default)]
pub struct Charges {
    /// By id.
    flights: Vec<Flight>,
    /// Scratch space.
    impacts: Vec<Impact>,
}

impl Charges {
    /// The part of a step that follows the crowd's. Any damage is only gathered.
    pub fn collide(&mut self, movers: &mut Movers, attitudes: &Attitudes, combat: &mut Combat, events: &mut Events) {
        if !movers.locomotion.has_chargers() {
            return;
        }
        self.find_impacts(movers, attitudes);
        for index in 0..self.impacts.len() {
            let impact = self.impacts[index];
            // An earlier impact of this tick may have spent the charge, or thrown the victim.
            let is_charging = is_charging(movers.body(impact.charger), movers.profile(impact.charger));
            if is_charging && self.flight_of(movers.agents.id(impact.victim)).is_err() {
                report(impact, movers, combat, events);
                self.resolve(impact, movers);
            }
        }
    }

    fn find_impacts(&mut self, movers: &Movers, attitudes: &Attitudes) {
        self.impacts.clear();
        for charger in movers.locomotion.walkers().iter().map(|&row| row as usize) {
            let (body, profile) = (movers.body(charger), movers.profile(charger));
            if !body.is_living() || !is_charging(body, profile) {
                continue;
            }
            let is_hit = |&victim: &usize| {
                let other = movers.body(victim);
                let (offset, step) = (other.position - body.position, body.velocity * movers.clock.dt);
                other.is_living()
                    && length(offset) - profile.def.radius - movers.profile(victim).def.radius <= length(step)
                    && offset.dot(step) > AHEAD * length(offset) * length(step)
                    && offset.dot(body.velocity - other.velocity) > 0.25 * offset.dot(body.velocity)
                    && attitudes.agents_block(body.party(), other.party())
            };
            let first = self.impacts.len();
            self.impacts
                .extend(movers.locomotion.contacts(charger).filter(is_hit).map(|victim| Impact { charger, victim }));
            self.impacts[first..].sort_unstable_by_key(|impact| impact.victim);
        }
    }

    /// Shares the charger's momentum with a lighter victim. Any other stops it dead.
    fn resolve(&mut self, Impact { charger, victim }: Impact, movers: &mut Movers) {
        let (body, other) = (*movers.body(charger), *movers.body(victim));
        let [mass, other_mass] = [charger, victim].map(|row| 1.0 / movers.profile(row).inverse_mass);
        if other.activity == Activity::Holding || !movers.takes_orders(victim) || other_mass >= mass {
            return movers.stop_dead(charger);
        }
        let kept = mass / (mass + other_mass);
        movers.slow_down(charger, kept);

        let (way, line) = (body.velocity.normalize_or_zero(), (other.position - body.position).normalize_or_zero());
        let aside = way.perp() * if way.perp_dot(line) < 0.0 { -ASIDE } else { ASIDE };
        let speed = min(length(body.velocity) * kept * movers.profile(charger).def.charge.knockback, MAX_SPEED);
        let velocity = (line + aside).normalize_or_zero() * speed;
        // The goal of an order is no post, since the order may end in flight.
        let post = if other.activity == Activity::Idle { movers.walk(victim).goal } else { other.position };
        if let Err(index) = self.flight_of(other.id) {
            self.flights.insert(index, Flight { agent: other.id, velocity, post });
        }
    }

    /// Ends any flight of an agent where it is.
    pub fn ground(&mut self, agent: AgentId) {
        if let Ok(index) = self.flight_of(agent) {
            self.flights.remove(index);
        }
    }

    fn flight_of(&self, agent: AgentId) -> Result<usize, usize> {
        self.flights.binary_search_by_key(&agent, |flight| flight.agent)
    }

    /// Carries those who were thrown a tick on, and sends those who come to rest back to their posts.
    pub fn fly(&mut self, movers: &mut Movers, ai: &mut Ai) {
        let dt = movers.clock.dt;
        self.flights.retain_mut(|flight| {
            let Some(row) = movers.agents.row(flight.agent) else { return false };
            if movers.body(row).activity == Activity::Holding || !movers.profile(row).takes_orders() {
                return false;
            }
            movers.displace(row, flight.velocity * dt);
            flight.velocity = flight.velocity.move_towards(Vec2::ZERO, DRAG * dt);
            // Everybody else has something that takes it back: an order, a squad, or its return to goal.
            let is_adrift =
                movers.body(row).activity == Activity::Idle && !movers.profile(row).def.return_to_goal.enable;
            if flight.velocity == Vec2::ZERO && is_adrift && movers.takes_orders(row) {
                ai.admit(row);
                movers.set_activity(row, Activity::Withdrawing);
                movers.mover(row).walk_to(flight.post, 1.0, 0.0);
            }
            flight.velocity != Vec2::ZERO
        });
    }

    pub fn save(&self, out: &mut Writer) {
        if !self.flights.is_empty() {
            out.value(FLIGHTS, &self.flights);
        }
    }

    pub fn load(from: &Sections) -> Result<Self> {
        let flights: Vec<Flight> = from.optional(FLIGHTS).map_or(Ok(Vec::new()), |_| from.value(FLIGHTS))?;
        let is_sound =
            |it: &Flight| are_within(&[it.velocity], 2.0 * MAX_SPEED) && are_within(&[it.post], 2.0 * MAX_COORDINATE);
        require(flights.iter().all(is_sound), "a thrown agent's flight is out of range")?;
        require(flights.is_sorted_by(|a, b| a.agent < b.agent), "the thrown agents are out of order")?;
        Ok(Self { flights, impacts: Vec::new() })
    }

    pub fn digest(&self) -> u64 {
        digest_long(&self.flights, 0)
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        held(&self.flights) + held(&self.impacts)
    }

    /// For a diff.
    #[cfg(feature = "cli")]
    pub fn describe_shared(&self) -> serde_json::Value {
        serde_json::json!({ "thrown": self.flights })
    }
}

/// Raises the event of an impact, and deals its damage.
fn report(Impact { charger, victim }: Impact, movers: &Movers, combat: &mut Combat, events: &mut Events) {
    let agents: &Agents = movers.agents;
    let (body, def) = (agents.body(charger), &agents.profile(charger).def);
    let speed = length(body.velocity);
    events.report_amount(movers.clock.tick, EventKind::Impact, [body.id, agents.id(victim)], 0, (speed + 0.5) as u32);
    let damage = (def.charge.damage as f32 * min(speed / def.speed, 1.0) + 0.5) as u32;
    if damage > 0 {
        let hit = HitDef { source: body.id, damage_type: def.charge.damage_type, ..HitDef::default() };
        combat.add_hit(agents, victim, damage, &hit, movers.clock);
    }
}
