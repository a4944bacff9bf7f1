//! The parts of the ground that a query can name.

use glam::Vec2;

use crate::base::error::{Error, ErrorKind, Result, check_point, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_QUERY_CORNERS};
use crate::base::math::{length, max, min};

/// Farther than any two points of a world lie apart.
pub(super) const FAR: f32 = 3.0 * MAX_COORDINATE;

/// A part of the ground. An agent is inside if its centre is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// A circle.
    Circle {
        /// Its centre.
        center: Vec2,
        /// Its radius, in cm.
        radius: f32,
    },
    /// A box along the axes.
    Box {
        /// The corner with the least X and Y.
        low: Vec2,
        /// The opposite corner.
        high: Vec2,
    },
    /// A convex polygon of 3 to 1,024 corners, in either winding.
    Polygon(Vec<Vec2>),
}

impl Area {
    /// The box around a valid area.
    pub(super) fn bounds(&self) -> Result<(Vec2, Vec2)> {
        match *self {
            Self::Circle { center, radius } => {
                check_point("center", center.extend(0.0))?;
                check_range("radius", radius, 0.0, f32::MAX)?;
                Ok((center - min(radius, FAR), center + min(radius, FAR)))
            }
            Self::Box { low, high } => {
                check_point("low", low.extend(0.0))?;
                check_range("high.x", high.x, low.x, MAX_COORDINATE)?;
                check_range("high.y", high.y, low.y, MAX_COORDINATE)?;
                Ok((low, high))
            }
            Self::Polygon(ref corners) => {
                let count = corners.len();
                if count > MAX_QUERY_CORNERS {
                    let message = format!("the polygon has {count} corners, but the limit is {MAX_QUERY_CORNERS}");
                    return Err(Error::new(ErrorKind::Limit, message));
                }
                corners.iter().try_for_each(|corner| check_point("a corner of the polygon", corner.extend(0.0)))?;
                if count < 3 || !corners.iter().all(|&corner| is_on_one_side(corners, corner)) {
                    return Err(Error::invalid(format!(
                        "the polygon of {count} corners must be convex, with at least 3"
                    )));
                }
                Ok(corners.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at))))
            }
        }
    }

    pub(super) fn contains(&self, point: Vec2, low: Vec2, high: Vec2) -> bool {
        match self {
            _ if point.cmplt(low).any() || point.cmpgt(high).any() => false,
            Self::Circle { center, radius } => length(point - *center) <= *radius,
            Self::Box { .. } => true,
            Self::Polygon(corners) => is_on_one_side(corners, point),
        }
    }
}

/// Whether `point` lies on the same side of every edge, give or take rounding.
fn is_on_one_side(corners: &[Vec2], point: Vec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let sides = edges.map(|(&a, &b)| (b - a).normalize_or_zero().perp_dot(point - a));
    let (least, most) = sides.fold((0.0, 0.0), |(least, most), side| (min(least, side), max(most, side)));
    least >= -0.25 || most <= 0.25
}
