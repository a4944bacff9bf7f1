//! What listeners know, in a snapshot and in the hash.

use serde::{Deserialize, Serialize};

use super::listener::Due;
use super::memory::current;
use super::relay::MOST_RELAYED;
use super::touch::MOST_TOUCHED;
use super::{Memory, Perception, is_listener};
use crate::agents::Agents;
use crate::base::error::{Result, check_point};
use crate::base::hash::hash_seeded;
use crate::base::limits::{MAX_MEMORY, MAX_SEEN};
use crate::serial::{Sections, Tag, Writer, damaged, record, require};
use crate::settings::{AgentDef, Sense};

const ALERTS: Tag = b"SENS";
/// One record for each agent that has senses, by ascending row.
const LISTENERS: Tag = b"LSTN";
/// Those of all listeners, one after the other.
const MEMORIES: Tag = b"MEMO";

#[derive(Serialize, Deserialize)]
struct Alerts {
    turned: Vec<u32>,
    is_upset: bool,
}

#[derive(Clone, Copy, Default)]
struct SavedListener {
    due: u32,
    memory_count: u32,
}

record!(SavedListener { due, memory_count });
record!(Memory { other, position, tick, strength, tag, sense, is_current });
record!(Sense as u8: |sense| sense.0, |id| Some(Sense(id)));

fn suit(memories: &[Memory], def: &AgentDef) -> bool {
    let senses = def.senses();
    let limits = [(Sense::SIGHT, MAX_SEEN as usize), (Sense::TOUCH, MOST_TOUCHED), (Sense::TEAM, MOST_RELAYED)];
    let is_sound = |(place, memory): (usize, &Memory)| {
        senses.contains(memory.sense)
            && (memory.sense.is_continuous() || !memory.is_current)
            && check_point("", memory.position * 0.25).is_ok()
            && !memories[..place].iter().any(|old| (old.other, old.sense) == (memory.other, memory.sense))
    };
    memories.len() <= (MAX_SEEN + MAX_MEMORY) as usize + MOST_TOUCHED + MOST_RELAYED
        && memories.is_sorted_by_key(|memory| memory.is_current)
        && limits.into_iter().all(|(sense, most)| memories.len() <= most || current(memories, sense).count() <= most)
        && memories.iter().enumerate().all(is_sound)
}

impl Perception {
    /// When each listener is due, and its memories.
    fn listeners(&self) -> impl Iterator<Item = (u32, &[Memory])> {
        (0..self.dues.len()).filter(|&row| self.has(row)).map(|row| (self.dues[row].0, self.memories(row)))
    }

    pub fn save(&self, out: &mut Writer) {
        out.value(ALERTS, &Alerts { turned: self.turned.clone(), is_upset: self.is_upset });
        let listener = |(due, memories): (u32, &[Memory])| SavedListener { due, memory_count: memories.len() as u32 };
        out.made_table(LISTENERS, self.count, self.listeners().map(listener));
        out.table(MEMORIES, self.listeners().flat_map(|(_, memories)| memories));
    }

    /// `agents` are those of the same snapshot, and valid.
    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        let Alerts { turned, is_upset } = from.value(ALERTS)?;
        require(turned.iter().all(|&slot| (slot as usize) < agents.bodies().len()), "an alert is about no agent")?;
        let (listeners, memories) = (from.table::<SavedListener>(LISTENERS)?, from.table::<Memory>(MEMORIES)?);
        let (mut listeners, mut memories) = (listeners.into_iter(), &memories[..]);
        let mut perception = Self { turned, is_upset, ..Self::default() };
        let rows = || agents.rows().filter(|&row| is_listener(agents, row));
        if listeners.len() > 0 {
            perception.try_reserve_for(agents.bodies().len(), rows().map(|row| &agents.profile(row).def))?;
        }
        for row in rows() {
            let (def, listener) = (&agents.profile(row).def, listeners.next());
            let SavedListener { due, memory_count } = listener.ok_or_else(|| damaged("a listener is missing"))?;
            let saved = memories.split_off(..memory_count as usize).filter(|saved| suit(saved, def));
            let saved = saved.ok_or_else(|| damaged("a listener's memories are missing, or do not suit its senses"))?;
            perception.admit(row, def);
            perception.listeners[row].memories.extend_from_slice(saved);
            perception.dues[row] = Due(due);
            perception.all().0.seal(row, agents.id(row).slot());
        }
        require(listeners.len() + memories.len() == 0, "some senses or memories are nobody's").map(|()| perception)
    }

    pub fn digest(&self) -> u64 {
        // Rows that no listener has add nothing, so the length of the columns does not count.
        let of_due =
            |row: u64, due: Due| u64::from(!due.0).wrapping_mul((2 * row + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let listeners = self.listeners.iter().zip(self.dues.iter()).zip(0..);
        let digests =
            listeners.map(|((listener, &due), row)| listener.digest ^ of_due(row, due).rotate_left(row as u32));
        hash_seeded(bytemuck::cast_slice(&self.turned), digests.fold(self.is_upset.into(), u64::wrapping_add))
    }

    /// All that is saved, but the memories.
    #[cfg(feature = "cli")]
    pub fn describe(&self) -> serde_json::Value {
        let due: Vec<_> = self.listeners().map(|(due, _)| due).collect();
        serde_json::json!({ "turned": self.turned, "is_upset": self.is_upset, "due": due })
    }
}
