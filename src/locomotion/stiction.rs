//! Brings pushed agents to rest: one that is rocked to and fro gives in less and less.

use glam::Vec2;

use super::Walk;
use crate::base::math::{length, min};

/// An idle agent ignores a push of less than this, in cm. Pushes that keep reversing raise that, up to `FIRM_PUSH`.
const STICTION: f32 = 0.1;
const FIRM_PUSH: f32 = 3.0;
/// From this strain on, an agent is wedged between things that do not yield, and ignores firm pushes too.
const WEDGED: u8 = 232;
/// The length of [`Walk::last_push`].
const UNIT: f32 = 100.0;

/// Whether `push` is enough to move an idle agent. One that a walker pushes is never wedged.
#[inline(always)]
pub fn gives_in(walk: &mut Walk, push: Vec2, touches_walker: bool) -> bool {
    let least = min(STICTION * (1.0 + 0.125 * f32::from(walk.strain)), FIRM_PUSH);
    if push.length_squared() < least * least {
        return false;
    }
    let size = length(push);
    let direction = push * (UNIT / size);
    let cosine = direction.dot(Vec2::from(walk.last_push.map(f32::from))) / (UNIT * UNIT);
    let is_firm = size > FIRM_PUSH;
    // Between three or four firm neighbours it is thrown round in a circle, not back.
    let has_turned = cosine < if is_firm { 0.5 } else { 0.0 };
    if is_firm && (has_turned || walk.strain > 0) && touches_walker {
        walk.strain = if size > 2.0 * FIRM_PUSH { 0 } else { strained(walk.strain, cosine < 0.0, 1).min(WEDGED - 1) };
    } else if is_firm && walk.strain >= WEDGED {
        // It tries again if its neighbours keep moving, since they may have made room.
        walk.strain -= 1;
        return false;
    } else {
        walk.strain = strained(walk.strain, has_turned, if is_firm { 3 } else { 1 });
        if is_firm && walk.strain >= WEDGED {
            walk.strain = u8::MAX;
        }
    }
    walk.last_push = direction.to_array().map(|part| part as i8);
    true
}

#[inline(always)]
fn strained(strain: u8, has_turned: bool, weight: u8) -> u8 {
    if has_turned { strain.saturating_add(4 * weight) } else { strain.saturating_sub(weight) }
}
