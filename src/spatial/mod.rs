//! Finding agents by place: the index of all agents, and the queries on it.
//!
//! The index is a cache. It catches up from the agents' log whenever it is asked for, and every search of it is exact, so
//! neither its layout nor whether it was ever built can reach a result.

mod area;
mod boxes;
mod cone;
mod in_box;
mod nearest_first;
mod query;
mod search;
mod shadow;
mod sort;
mod survey;
mod tree;

pub use area::Area;
pub use boxes::mask;
pub use cone::Cone;
pub use in_box::Troop;
pub use query::{Filter, Observer, Query, RayHit};
pub use search::{Search, Seeker, key, row_of};
pub use shadow::Shadow;
pub use survey::{FINDS, NOBODY, SURVEYORS, Survey};
pub use tree::Tree;

use crate::agents::{Agents, Changes, Cursor};
use crate::exec::Executor;

/// A tree of all agents. It can only be had up to date.
#[derive(Default)]
pub struct Index {
    tree: Tree,
    cursor: Cursor,
}

impl Index {
    /// The tree of `agents` as they are now. Catching up costs what the changes since the last call do.
    pub fn current(&mut self, agents: &Agents, exec: &Executor) -> &Tree {
        let everybody = |_| true;
        match agents.changes_since(&mut self.cursor) {
            Changes::Rows(rows) => self.tree.update(agents, rows, exec),
            Changes::Step(rows, moved) => self.tree.follow(agents, rows, moved, exec),
            Changes::All => self.tree.refit(agents, everybody, exec),
            Changes::Reordered => self.tree.rebuild(agents, everybody, exec),
        }
        &self.tree
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.tree.memory()
    }
}
