//! Draws up the squads of one order side by side.

use glam::Vec2;

use super::{MarchDef, Squad};
use crate::base::math::{centroid, length, within_limits};

/// The room between the outer files of two neighbours, in pitches.
const INTERVAL: f32 = 2.0;
/// The cosine within which squads come at a foe from one side.
const SAME_SIDE: f32 = 0.7;
/// More join an attack abreast until they are so many times as wide as their foe.
const OUTREACH: f32 = 1.5;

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

/// For each squad, from the centre of its `foe` to where it meets that, and its facing there or zero. The nearest
/// attack abreast while the foe's front has room, and the rest come up behind them or from sides of their own.
pub fn spread_attack(squads: &[&Squad], foe: Option<&Squad>) -> Vec<(Vec2, Vec2)> {
    let mut asides = vec![(Vec2::ZERO, Vec2::ZERO); squads.len()];
    let Some(foe) = foe.filter(|_| squads.len() > 1) else { return asides };
    let offset = |index: usize| squads[index].status.frame.centre - foe.status.frame.centre;
    let mut order: Vec<usize> = (0..squads.len()).collect();
    order.sort_by_key(|&index| length(offset(index)).to_bits());
    let side = offset(order[0]).normalize_or_zero();
    let mut room = OUTREACH * 2.0 * foe.status.outline.reach();
    order.retain(|&index| {
        let joins = room > 0.0 && offset(index).normalize_or_zero().dot(side) > SAME_SIDE;
        room -= if joins {
            2.0 * squads[index].full_outline().half_width + squads[index].status.outline.pitch
        } else {
            0.0
        };
        joins
    });
    if order.len() > 1 {
        let abreast: Vec<&Squad> = order.iter().map(|&index| squads[index]).collect();
        let (centres, facing) = line_up(&abreast, foe.status.frame.centre, &MarchDef::default());
        order
            .iter()
            .zip(centres)
            .for_each(|(&index, centre)| asides[index] = (centre - foe.status.frame.centre, facing));
    }
    asides
}
