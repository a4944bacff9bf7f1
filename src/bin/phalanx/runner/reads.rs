//! Answers a scene's reads of agents, projectiles and the fog.

use std::fmt::Debug;

use phalanx::{AgentId, CombatState, Holdup, ProjectileState, SquadHandle, Target, Team, Vec2};

use super::{Answer, Runner};
use crate::failure::Result;

/// What the trace does not tell of an agent.
pub struct AgentReading {
    pub agent: AgentId,
    pub combat: CombatState,
    pub target: Target,
    pub holdup: Option<Holdup>,
    pub squad: SquadHandle,
}

pub enum Reading {
    Agent(AgentReading),
    Projectiles(Vec<ProjectileState>),
    Fog(Vec<String>),
}

/// A variant's name as scenes write it: `wind_up` for `WindUp`.
pub fn word(variant: impl Debug) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}

impl Runner<'_> {
    pub(super) fn read_agents(&mut self, mut agents: Vec<AgentId>) -> Result<()> {
        agents.retain(|&agent| self.world.contains(agent));
        for agent in agents {
            let world = &self.world;
            let reading = AgentReading {
                agent,
                combat: world.combat_state(agent)?,
                target: world.target(agent)?,
                holdup: world.holdup(agent)?,
                squad: world.squad_place(agent)?.squad,
            };
            self.answer(&Answer::Read(Reading::Agent(reading)))?;
        }
        Ok(())
    }

    pub(super) fn read_projectiles(&mut self) -> Result<()> {
        self.answer(&Answer::Read(Reading::Projectiles(self.world.projectiles())))
    }

    pub(super) fn read_fog(&mut self, team: Team, points: &[Vec2]) -> Result<()> {
        let visibility = self.world.visibility(team, points)?.into_iter().map(word).collect();
        self.answer(&Answer::Read(Reading::Fog(visibility)))
    }
}
