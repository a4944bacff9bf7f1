//! Draws up the squads of one order side by side.

use glam::Vec2;

use super::{MarchDef, Squad};
use crate::base::math::{centroid, within_limits};

/// The room between the outer files of two neighbours, in pitches.
const INTERVAL: f32 = 2.0;

/// The centre of each squad in a line whose middle is `goal`, and the direction that the line faces.
pub fn line_up(squads: &[&Squad], goal: Vec2, def: &MarchDef) -> (Vec<Vec2>, Vec2) {
    let start = |squad: &Squad| match squad.queue.back().or(squad.status.leg.as_ref()) {
        Some(last) if def.queue => last.goal,
        _ => squad.status.frame.centre,
    };
    let frontage = |squad: &Squad| {
        let outline = squad.full_outline();
        let width = if squad.pattern.changes_with(def.width) { def.width } else { 2.0 * outline.half_width };
        width + INTERVAL * outline.pitch
    };
    let approach = goal - centroid(squads.iter().map(|squad| start(squad)));
    let is_there = approach.length_squared() < frontage(squads[0]) * frontage(squads[0]);
    let facing = def.facing.try_normalize().or(approach.try_normalize().filter(|_| !is_there));
    let facing = facing.unwrap_or(squads[0].status.frame.facing);

    // They keep their order across the line, so that their ways do not cross.
    let aside = facing.perp();
    let mut order: Vec<usize> = (0..squads.len()).collect();
    order.sort_by(|&a, &b| start(squads[a]).dot(aside).total_cmp(&start(squads[b]).dot(aside)));
    let mut edge = -0.5 * squads.iter().map(|squad| frontage(squad)).sum::<f32>();
    let mut centres = vec![goal; squads.len()];
    for index in order {
        centres[index] = within_limits(goal + aside * (edge + 0.5 * frontage(squads[index])));
        edge += frontage(squads[index]);
    }
    (centres, facing)
}
