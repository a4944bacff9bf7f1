//! What every other module builds on: ids, errors, limits, the clock and deterministic maths.

pub mod clock;
pub mod debug;
pub mod error;
pub mod hash;
pub mod id;
pub mod limits;
pub mod math;
pub mod memory;
pub mod short_list;
pub mod slab;
pub mod stopwatch;
