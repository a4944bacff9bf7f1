//! The latest events of each agent, for the inspector.

use phalanx::{AgentId, Event, EventKind};

use super::selection::slot;

const KEPT: usize = 8;
/// In a crowd the senses report all the time, and would push out everything else.
const KEPT_OF_SENSES: usize = 3;

#[derive(Clone, Copy)]
pub struct PastEvent {
    pub tick: u32,
    pub kind: EventKind,
    pub amount: u32,
    pub other: AgentId,
}

impl PastEvent {
    fn is_of_senses(&self) -> bool {
        matches!(self.kind, EventKind::Sensed | EventKind::Lost | EventKind::Forgotten)
    }
}

#[derive(Clone, Default)]
struct Log {
    agent: AgentId,
    /// The newest first.
    events: [Option<PastEvent>; KEPT],
}

/// By slot, so its size follows the number of agents and not the time.
#[derive(Default)]
pub struct History(Vec<Log>);

impl History {
    pub fn add(&mut self, &Event { tick, kind, agent, other, amount, .. }: &Event) {
        // Every agent was spawned, and those who only stand should cost no memory.
        if agent == AgentId::NULL || kind == EventKind::Spawned {
            return;
        }
        if self.0.len() <= slot(agent) {
            self.0.resize(slot(agent) + 1, Log::default());
        }
        let log = &mut self.0[slot(agent)];
        if log.agent != agent {
            *log = Log { agent, ..Log::default() };
        }
        let event = PastEvent { tick, kind, amount, other };
        let mut of_senses = (0..KEPT).filter(|&index| log.events[index].is_some_and(|it| it.is_of_senses()));
        let dropped = event.is_of_senses().then(|| of_senses.nth(KEPT_OF_SENSES - 1)).flatten().unwrap_or(KEPT - 1);
        log.events.copy_within(..dropped, 1);
        log.events[0] = Some(event);
    }

    /// The newest first.
    pub fn of(&self, agent: AgentId) -> impl Iterator<Item = PastEvent> {
        let log = self.0.get(slot(agent)).filter(|log| log.agent == agent);
        log.into_iter().flat_map(|log| log.events).flatten()
    }

    /// Drops what happened from `tick` on, which a replay is about to play again.
    pub fn rewind(&mut self, tick: u32) {
        for Log { events, .. } in &mut self.0 {
            let dropped = events.iter().flatten().take_while(|event| event.tick >= tick).count();
            events[..dropped].fill(None);
            events.rotate_left(dropped);
        }
    }
}
