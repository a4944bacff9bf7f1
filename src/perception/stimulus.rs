//! What the host reports: noises, hits, and stimuli of its own senses.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Environment, Memory, Perception};
use crate::base::error::{Error, Result, check_point, check_range};
use crate::base::id::AgentId;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{length, min};
use crate::events::Events;
use crate::exec::Executor;
use crate::settings::{AgentDef, Sense, SenseSet};
use crate::spatial::{Index, mask};

/// Something for listeners to notice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stimulus {
    /// Hearing, damage, or one of the host's own senses.
    pub sense: Sense,
    /// The instigator. A stimulus without one, or whose one is gone, passes every filter.
    pub source: AgentId,
    /// The only agent that may notice it, or null for all in range. Damage needs one.
    pub receiver: AgentId,
    /// Where it comes from, in cm.
    pub position: Vec3,
    /// The loudness of a noise, the amount of damage, or what the host likes, 0 to 1e9.
    pub strength: f32,
    /// For a noise, a second limit beside the listener's range, or 0; the loudness scales both. For a custom stimulus
    /// without a receiver, how far it reaches. In cm.
    pub range: f32,
    /// The host's own value, which the memory keeps.
    pub tag: u16,
}

impl Stimulus {
    /// A noise that is heard within each listener's range times `loudness`.
    pub fn noise(source: AgentId, position: Vec3, loudness: f32) -> Self {
        Self { strength: loudness, ..Self::custom(Sense::HEARING, source, position, 0.0) }
    }

    /// A hit on `receiver` that `instigator` dealt from `position`.
    pub fn damage(receiver: AgentId, instigator: AgentId, position: Vec3, amount: f32) -> Self {
        Self { receiver, strength: amount, ..Self::custom(Sense::DAMAGE, instigator, position, 0.0) }
    }

    /// A stimulus of strength 1 for all who listen with `sense` within `range`.
    pub fn custom(sense: Sense, source: AgentId, position: Vec3, range: f32) -> Self {
        Self { sense, source, receiver: AgentId::NULL, position, strength: 1.0, range, tag: 0 }
    }

    /// Refuses values that are out of range.
    pub fn validate(&self) -> Result<()> {
        if !matches!(self.sense, Sense::HEARING | Sense::DAMAGE) && !SenseSet::CUSTOM.contains(self.sense) {
            let sense = self.sense.0;
            return Err(Error::invalid(format!(
                "sense is {sense}, but must be hearing (1), damage (2) or from 8 to 31"
            )));
        }
        if self.sense == Sense::DAMAGE && self.receiver == AgentId::NULL {
            return Err(Error::invalid("receiver is null, but damage must have one"));
        }
        check_point("position", self.position)?;
        check_range("strength", self.strength, 0.0, 1e9)?;
        check_range("range", self.range, 0.0, MAX_COORDINATE)
    }

    /// How far it carries to a listener with this hearing range.
    fn reach(&self, hearing_range: f32) -> f32 {
        match self.sense {
            Sense::HEARING if self.range > 0.0 => min(hearing_range, self.range) * self.strength,
            Sense::HEARING => hearing_range * self.strength,
            _ if self.receiver == AgentId::NULL => self.range,
            _ => f32::MAX,
        }
    }
}

impl Perception {
    /// Brings a valid stimulus to its listeners, in the order of their slots.
    pub fn report(&mut self, env: &Environment, index: &mut Index, stimulus: &Stimulus, events: &mut Events) {
        let (agents, Stimulus { sense, position, strength, tag, .. }) = (env.agents, *stimulus);
        let (source, at) = (agents.row(stimulus.source), position.truncate());
        if self.count == 0 || source.is_some_and(|source| !agents.profile(source).def.sources.contains(sense)) {
            return;
        }
        let notices = |&row: &usize| {
            let def: &AgentDef = &agents.profile(row).def;
            let passes = |source| {
                def.terms_of(sense)
                    .0
                    .contains(env.attitudes.of_agent(agents.body(row).party(), agents.body(source).party()))
            };
            def.senses().contains(sense)
                && length(agents.body(row).position - at) <= stimulus.reach(def.hearing.range)
                && source.is_none_or(|source| source != row && passes(source))
        };
        let other = source.map_or(AgentId::NULL, |source| agents.id(source));
        let memory = Memory { other, position, tick: env.clock.tick, strength, tag, sense, is_current: false };
        if stimulus.receiver != AgentId::NULL {
            // Weapons report their hits this way within a step, which must not allocate.
            let receiver = agents.row(stimulus.receiver).filter(notices);
            return receiver.into_iter().for_each(|row| self.visit(env, row, events, |mind| mind.note(memory)));
        }
        let reach = min(stimulus.reach(agents.profiles().longest_earshot()), 3.0 * MAX_COORDINATE) + 1.0;
        let mut rows = Vec::new();
        let tree = index.current(agents, &Executor::default());
        tree.each_in_box(at - reach, at + reach, mask::EVERYBODY, |row| rows.push(row));
        rows.retain(notices);
        rows.sort_unstable_by_key(|&row| agents.id(row).slot());
        rows.into_iter().for_each(|row| self.visit(env, row, events, |mind| mind.note(memory)));
    }
}
