//! Formations. A request chooses its slots, at once or on a background thread, and that thread decides who takes which.

mod anchor;
mod assign;
mod def;
mod deferred;
mod in_the_open;
mod input;
mod job;
mod kd_tree;
mod keep;
mod lattice;
mod layout;
mod numbering;
mod point_index;
mod pools;
mod prepare;
mod reform;
mod requests;
mod result;
mod sampler;
pub mod solvers;
mod terrain_copy;
mod terrain_ground;
#[cfg(test)]
mod tests;
mod walking;
mod worker;

pub(crate) use anchor::{Reachability, find_anchors, middle_walker};
pub use def::{Assignment, FormationDef, Shape, SizeFrom};
pub(crate) use deferred::defer;
pub(crate) use in_the_open::{assign_now, assign_quickly, slots_in_the_open};
pub use input::GroundSample;
pub(crate) use input::{Altitude, Ground, Member};
pub use job::FormationJob;
pub use numbering::SlotNumber;
pub use prepare::formation_lattice;
pub(crate) use prepare::prepare;
pub(crate) use requests::{Requests, SavedRequests};
pub use result::{FormationHandle, FormationResult};
pub(crate) use terrain_ground::TerrainGround;
