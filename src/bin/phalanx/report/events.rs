//! The JSON lines of `--events`.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use phalanx::{AgentId, DebugLine, Event, EventKind, FormationResult, ProjectileState, Sense, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::output::OutputFile;
use crate::runner::{AgentReading, Answer, GroundAnswer, Reading, Roster, Watcher, word};
use crate::scene::DEBUG_KINDS;

pub struct EventLog {
    file: OutputFile,
    numbers: HashMap<AgentId, usize>,
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u32,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    amount: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sense: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    squad: Option<&'a str>,
    #[serde(flatten)]
    formation: Option<Slots<'a>>,
}

#[derive(Serialize)]
struct Slots<'a> {
    agents: Vec<Option<usize>>,
    goals: &'a [Vec3],
    grew: bool,
    /// The index, row and file of each.
    slots: Vec<[u32; 3]>,
}

#[derive(Serialize)]
struct Found {
    tick: u32,
    kind: &'static str,
    agents: Vec<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<f32>,
}

#[derive(Serialize)]
struct AboutGround<'a> {
    tick: u32,
    #[serde(flatten)]
    answer: &'a GroundAnswer,
}

#[derive(Serialize)]
struct Drawing {
    tick: u32,
    kind: &'static str,
    lines: Vec<Segment>,
}

#[derive(Serialize)]
struct Segment {
    kind: Option<&'static str>,
    from: Vec3,
    to: Vec3,
}

impl From<&DebugLine> for Segment {
    fn from(&DebugLine { kind, from, to, .. }: &DebugLine) -> Self {
        Self { kind: DEBUG_KINDS.iter().find(|known| known.1 == kind).map(|known| known.0), from, to }
    }
}

impl EventLog {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { file: OutputFile::create(path)?, numbers: HashMap::new() })
    }

    fn number_newcomers(&mut self, roster: &Roster) {
        let known = self.numbers.len();
        self.numbers.extend(roster.agents[known..].iter().copied().zip(known..));
    }

    fn reading(&self, tick: u32, reading: &Reading, roster: &Roster) -> Value {
        let projectile = |it: &ProjectileState| {
            json!({
                "id": it.id,
                "agent": self.numbers.get(&it.source),
                "target": self.numbers.get(&it.target),
                "weapon": it.weapon,
                "position": it.position,
                "destination": it.destination,
                "landing_tick": it.landing_tick,
            })
        };
        match reading {
            Reading::Agent(AgentReading { agent, combat, target, holdup, squad }) => json!({
                "tick": tick,
                "kind": "agent",
                "agent": self.numbers.get(agent),
                "health": combat.health,
                "action": word(combat.action),
                "action_tick": combat.action_tick,
                "speed_mult": combat.speed_mult,
                "stunned": combat.is_stunned,
                "damage_per_second": combat.damage_per_second,
                "target": self.numbers.get(&target.agent),
                "in_range": target.in_range,
                "holdup": holdup.map(word),
                "squad": roster.squad_name(squad.0),
            }),
            Reading::Projectiles(all) => {
                json!({ "tick": tick, "kind": "projectiles", "projectiles": Vec::from_iter(all.iter().map(projectile)) })
            }
            Reading::Fog(visibility) => json!({ "tick": tick, "kind": "fog", "visibility": visibility }),
        }
    }

    fn write(&mut self, line: &impl Serialize) -> Result<()> {
        self.file.write(|out| {
            serde_json::to_writer(&mut *out, line)?;
            out.write_all(b"\n")
        })
    }
}

impl Watcher for EventLog {
    fn event(&mut self, event: &Event, formation: Option<&FormationResult>, roster: &Roster) -> Result<()> {
        self.number_newcomers(roster);
        let number = |agent: &AgentId| self.numbers.get(agent).copied();
        let line = Line {
            tick: event.tick,
            kind: event.kind.name(),
            agent: number(&event.agent),
            other: number(&event.other),
            value: (event.value != 0 && formation.is_none()).then_some(event.value),
            amount: (event.amount != 0 || matches!(event.kind, EventKind::Damaged | EventKind::Struck))
                .then_some(event.amount),
            sense: matches!(event.kind, EventKind::Sensed | EventKind::Lost | EventKind::Forgotten)
                .then(|| Sense(event.value as u8).name()),
            squad: event.kind.name().starts_with("squad_").then(|| roster.squad_name(event.value)).flatten(),
            formation: formation.map(|result| Slots {
                agents: result.agents.iter().map(number).collect(),
                goals: &result.goals,
                grew: result.grew,
                slots: result.slot_numbers().iter().map(|it| [it.index, it.row, it.file]).collect(),
            }),
        };
        self.write(&line)
    }

    fn answer(&mut self, tick: u32, answer: &Answer, roster: &Roster) -> Result<()> {
        self.number_newcomers(roster);
        match *answer {
            Answer::Found { ref agents, distance } => {
                let agents = agents.iter().map(|agent| self.numbers.get(agent).copied()).collect();
                self.write(&Found { tick, kind: "found", agents, distance })
            }
            Answer::Ground(ref answer) => self.write(&AboutGround { tick, answer }),
            Answer::Squad(state) => self.write(&json!({
                "tick": tick,
                "kind": "squad",
                "squad": roster.squad_name(state.handle.0),
                "activity": word(state.activity),
                "center": state.center,
                "facing": state.facing,
                "size": state.size,
                "is_column": state.is_column,
                "members": state.member_count,
                "lag": state.lag,
            })),
            Answer::Read(ref reading) => self.write(&self.reading(tick, reading, roster)),
            Answer::Lines(ref lines) => {
                self.write(&Drawing { tick, kind: "debug_lines", lines: lines.iter().map(Segment::from).collect() })
            }
        }
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.file.commit()
    }
}
