//! The latest events of each agent, for the inspector.

use phalanx::{AgentId, Event, EventKind};

use super::selection::slot;

const KEPT: usize = 8;

#[derive(Clone, Copy)]
pub struct PastEvent {
    pub tick: u32,
    pub kind: EventKind,
    pub amount: u32,
    pub other: AgentId,
}

#[derive(Clone, Default)]
struct Ring {
    agent: AgentId,
    /// Where the next one goes.
    next: usize,
    events: [Option<PastEvent>; KEPT],
}

/// By slot, so its size follows the number of agents and not the time.
#[derive(Default)]
pub struct History(Vec<Ring>);

impl History {
    pub fn add(&mut self, &Event { tick, kind, agent, other, amount, .. }: &Event) {
        // Every agent was spawned, and those who only stand should cost no memory.
        if agent == AgentId::NULL || kind == EventKind::Spawned {
            return;
        }
        if self.0.len() <= slot(agent) {
            self.0.resize(slot(agent) + 1, Ring::default());
        }
        let ring = &mut self.0[slot(agent)];
        if ring.agent != agent {
            *ring = Ring { agent, ..Ring::default() };
        }
        ring.events[ring.next] = Some(PastEvent { tick, kind, amount, other });
        ring.next = (ring.next + 1) % KEPT;
    }

    /// The newest first.
    pub fn of(&self, agent: AgentId) -> impl Iterator<Item = PastEvent> {
        let ring = self.0.get(slot(agent)).filter(|ring| ring.agent == agent);
        ring.into_iter().flat_map(|ring| (1..=KEPT).filter_map(|age| ring.events[(ring.next + KEPT - age) % KEPT]))
    }

    /// Drops what happened from `tick` on, which a replay is about to play again.
    pub fn rewind(&mut self, tick: u32) {
        for ring in &mut self.0 {
            for _ in 0..KEPT {
                let newest = (ring.next + KEPT - 1) % KEPT;
                if ring.events[newest].take_if(|event| event.tick >= tick).is_none() {
                    break;
                }
                ring.next = newest;
            }
        }
    }
}
