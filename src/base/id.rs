//! Agent ids.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// So many bits hold any slot or row, and one number more.
pub(crate) const INDEX_BITS: u32 = 21;
const _: () = assert!(super::limits::MAX_AGENTS < (1 << INDEX_BITS) - 1);

/// Names one agent on every peer. Zero is null, and the id of a removed agent never reaches another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
#[repr(transparent)]
pub struct AgentId(pub u64);

impl AgentId {
    /// No agent.
    pub const NULL: Self = Self(0);

    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | slot as u64)
    }

    pub(crate) fn slot(self) -> usize {
        self.0 as u32 as usize
    }

    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

// The slot and the generation are both small, so apart they take half the bytes in a packet.
impl From<AgentId> for [u32; 2] {
    fn from(id: AgentId) -> Self {
        [id.slot() as u32, id.generation()]
    }
}

impl From<[u32; 2]> for AgentId {
    fn from([slot, generation]: [u32; 2]) -> Self {
        Self::new(slot as usize, generation)
    }
}
