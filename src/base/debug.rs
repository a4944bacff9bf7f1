//! Debug geometry, as lines that any host can draw.

use glam::Vec3;

/// What a debug line shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugKind {
    /// From an agent to its goal.
    Goal,
    /// One leg of an agent's route.
    Route,
    /// The direction of a flow field in one cell.
    Field,
    /// From an agent to a neighbour that it touches, or nearly.
    Neighbour,
    /// The outline of a wall or an obstacle.
    Wall,
    /// A mark on a formation slot.
    Slot,
    /// The room that an agent takes on its slot.
    Footprint,
    /// From an agent to its slot.
    Assignment,
}

/// One line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end, in cm.
    pub from: Vec3,
    /// The other end, in cm.
    pub to: Vec3,
    /// What it shows, for the choice of a colour.
    pub kind: DebugKind,
}
