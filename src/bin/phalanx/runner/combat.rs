//! Turns a scene's fighting into commands.

use phalanx::{AgentAttitudes, AgentId, Attitude, Command, Stimulus, Team, Vec3};
use twox_hash::XxHash3_64;

use super::Runner;
use crate::failure::Result;
use crate::scene::Combat;

/// Seconds for which a struck agent is dying.
const DYING_TIME: f32 = 1.0;

impl Runner<'_> {
    /// `others` are the agents of the second group, if the command names one.
    pub(super) fn fight(&mut self, agents: Vec<AgentId>, others: Option<Vec<AgentId>>, combat: &Combat) -> Result<()> {
        let position = |agent| self.world.agent(agent).ok().map(|state| state.position);
        let present = others.as_deref().unwrap_or_default().iter().copied().filter(|&other| self.world.contains(other));
        let present: Vec<AgentId> = present.collect();
        let dealt = || present.iter().copied().cycle().take(agents.len());
        let command = match *combat {
            Combat::Chase | Combat::Guard(_) if others.is_some() && present.is_empty() => return Ok(()),
            Combat::Chase => Command::Chase { targets: dealt().collect(), agents },
            Combat::Guard(def) => Command::Guard { wards: dealt().collect(), agents, def },
            Combat::Patrol(ref waypoints, def) => Command::Patrol { agents, waypoints: waypoints.clone(), def },
            Combat::Grudge(attitude) => {
                let grudge = |other| Command::SetGrudge { agents: agents.clone(), toward: vec![other], attitude };
                return present.into_iter().try_for_each(|other| self.apply(&grudge(other)));
            }
            Combat::Solver(ref answers) => Command::SetAgentSolvers(solvers(&agents, answers)?),
            Combat::Emit(stimulus, at) => {
                let emit = |&agent| Some(placed(stimulus, agent, at.unwrap_or(position(agent)?), AgentId::NULL));
                Command::Report(agents.iter().filter_map(emit).collect())
            }
            Combat::Hit(stimulus) => {
                let pairs = agents.iter().zip(dealt().chain(std::iter::repeat(AgentId::NULL)));
                let hit = |(&agent, by)| Some(placed(stimulus, by, position(by).or(position(agent))?, agent));
                Command::Report(pairs.filter_map(hit).collect())
            }
            Combat::Damage(amount, mut def) => {
                def.source = present.first().copied().unwrap_or_default();
                Command::Hit { agents, amounts: vec![amount], def }
            }
            Combat::Strike(chance) => Command::Kill { agents: self.victims(&agents, chance), seconds: DYING_TIME },
        };
        self.apply(&command)
    }

    /// The dice depend only on the agent and the tick, so a resumed run rolls the same.
    fn victims(&self, agents: &[AgentId], chance: f32) -> Vec<AgentId> {
        let roll =
            |agent: AgentId| XxHash3_64::oneshot_with_seed(self.world.tick().into(), &agent.0.to_le_bytes()) >> 40;
        let lucky = agents.iter().filter(|&&agent| (roll(agent) as f32) < chance * (1 << 24) as f32);
        let targets = lucky.filter_map(|&agent| self.world.target(agent).ok());
        targets.filter(|target| target.in_range).map(|target| target.agent).collect()
    }
}

fn placed(mut stimulus: Stimulus, source: AgentId, position: Vec3, receiver: AgentId) -> Stimulus {
    (stimulus.source, stimulus.position, stimulus.receiver) = (source, position, receiver);
    stimulus
}

fn solvers(agents: &[AgentId], answers: &[(Team, Attitude)]) -> Result<AgentAttitudes> {
    if answers.is_empty() {
        return Ok(AgentAttitudes::none(agents));
    }
    let teams: Vec<Team> = answers.iter().map(|&(team, _)| team).collect();
    let answer = |_, team| answers.iter().find(|answer| answer.0 == team).map_or(Attitude::Neutral, |answer| answer.1);
    Ok(AgentAttitudes::ask(agents, &teams, answer)?)
}
