//! Errors, and the checks of input that raise most of them.

use glam::{Vec2, Vec3};

use crate::base::limits::MAX_COORDINATE;

/// The result of a call that can fail. A call that fails changes nothing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is out of its range, or contradicts another.
    InvalidArgument,
    /// An id or a handle names nothing, or something that is gone.
    Stale,
    /// One of the [`limits`](crate::base::limits) would be passed.
    Limit,
    /// The call is not allowed in the world's present state.
    WrongState,
    /// Stored bytes are damaged or foreign.
    BadData,
    /// Stored bytes come from a later release.
    UnsupportedVersion,
    /// The operating system refused, for example to start a thread.
    System,
    /// The tick of a packet, or of a peer's joining or leaving, has already begun.
    Late,
}

/// A fault, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// What sort of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// Refuses a value outside `low..=high`, which NaN always is. `name` is only formatted on failure.
pub(crate) fn check_range(name: impl std::fmt::Display, value: f32, low: f32, high: f32) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(format!("{name} is {value:?}, but must be from {low} to {high}")))
}

/// Refuses a point that is not finite or lies outside the world. `name` is only formatted on failure.
pub(crate) fn check_point(name: impl std::fmt::Display, point: Vec3) -> Result<()> {
    if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    let Vec3 { x, y, z } = point;
    Err(Error::invalid(format!(
        "{name} is ({x:?}, {y:?}, {z:?}), but each coordinate must be finite and within ±{MAX_COORDINATE} cm"
    )))
}

/// [`check_point`] for each point of the array `name`.
pub(crate) fn check_points(name: &str, points: &[Vec3]) -> Result<()> {
    points.iter().enumerate().try_for_each(|(index, &point)| check_point(format_args!("{name}[{index}]"), point))
}

/// Gives the unit vector along `direction`, or refuses one that has none.
pub(crate) fn check_direction(name: &str, direction: Vec2) -> Result<Vec2> {
    let Vec2 { x, y } = direction;
    direction
        .try_normalize()
        .ok_or_else(|| Error::invalid(format!("{name} is ({x:?}, {y:?}), but must be finite and not zero")))
}
