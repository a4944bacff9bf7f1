//! The order of the agents in the leaves.

use glam::Vec2;

use super::Tree;
use super::boxes::{LEAF, entry, mask};
use crate::agents::Body;
use crate::base::math::max;
use crate::teams::Team;

const TEAMS: usize = Team::UNAFFILIATED.0 as usize + 1;
/// A team with one in so many agents is sorted apart from the others. Its boxes then stay tight when it marches
/// through another army, and hold nobody that a search for it would pass over.
const ARMY_SHARE: usize = 8;
/// The bits of a sort key that hold the row.
const ROW_BITS: u32 = 28;

impl Tree {
    /// Lays each army along a Hilbert curve, then the other agents, then the empty rows.
    pub(super) fn sort(&mut self, bodies: &[Body]) {
        let (mut low, mut high, mut sizes) = (Vec2::MAX, Vec2::MIN, [0; TEAMS]);
        for body in bodies.iter().filter(|body| body.exists()) {
            low = low.min(body.position);
            high = high.max(body.position);
            sizes[usize::from(body.team.0)] += 1;
        }
        let armies = self.deal_bits(&sizes);
        let scale = f32::from(u16::MAX) / max((high - low).max_element(), 1.0);
        let place = |body: &Body| {
            let cell = (body.position - low) * scale;
            u64::from(armies[usize::from(body.team.0)]) << 32 | u64::from(hilbert(cell.x as u16, cell.y as u16))
        };
        self.order.clear();
        self.order.extend(
            (0..self.leaves.len() * LEAF).map(|row| {
                bodies.get(row).filter(|body| body.exists()).map_or(u64::MAX, place) << ROW_BITS | row as u64
            }),
        );
        self.order.sort_unstable();
        for (place, &key) in self.order.iter().enumerate() {
            let row = key as u32 & entry::ROW;
            self.leaves[place / LEAF].entries[place % LEAF] = row;
            self.leaf_of[row as usize] = (place / LEAF) as u32;
        }
    }

    /// Deals out the bits to teams of these `sizes`. Returns the number of each team's army, which small ones share.
    fn deal_bits(&mut self, sizes: &[usize; TEAMS]) -> [u8; TEAMS] {
        const BITS: usize = mask::STRANGERS.ilog2() as usize;
        self.teams.clear();
        self.teams.reserve(TEAMS);
        self.team_bits.clear();
        self.team_bits.resize(TEAMS, BITS as u32);
        let (total, mut armies, mut count) = (sizes.iter().sum::<usize>(), [ARMY_SHARE as u8; TEAMS], 0);
        for (team, &size) in sizes.iter().enumerate().filter(|&(_, &size)| size > 0) {
            self.team_bits[team] = (self.teams.len() % BITS) as u32;
            self.teams.push(Team(team as u16));
            if size * ARMY_SHARE >= total {
                (armies[team], count) = (count, count + 1);
            }
        }
        armies
    }
}

/// How far along a Hilbert curve a cell lies. Any run of that curve is compact, so the boxes are.
#[inline]
fn hilbert(x: u16, y: u16) -> u32 {
    let (mut turn, mut distance) = (0, 0);
    for shift in [12, 8, 4, 0] {
        let quadrants = usize::from(x >> shift & 15) << 4 | usize::from(y >> shift & 15);
        let step = HILBERT_STEPS[turn << 8 | quadrants];
        distance = distance << 8 | u32::from(step & 0xff);
        turn = usize::from(step >> 8);
    }
    distance
}

/// Four levels of the curve at once. For each of its four turns and each cell of 16 by 16: the distance, and above that
/// the turn within the cell. A turn's low bit says that the curve is transposed, and its high bit that it is reversed.
static HILBERT_STEPS: [u16; 1024] = {
    let (mut steps, mut index) = ([0; 1024], 0);
    while index < steps.len() {
        let (mut turn, mut distance, mut level) = (index >> 8, 0, 4);
        while level > 0 {
            level -= 1;
            let (x, y) = ((index >> (4 + level) ^ turn >> 1) & 1, (index >> level ^ turn >> 1) & 1);
            let (right, up) = if turn & 1 == 0 { (x, y) } else { (y, x) };
            distance = distance << 2 | ((3 * right) ^ up);
            // The two lower quadrants hold the curve transposed, and the right one of them reversed too.
            turn ^= if up == 0 { right << 1 | 1 } else { 0 };
        }
        steps[index] = (turn << 8 | distance) as u16;
        index += 1;
    }
    steps
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_goes_from_each_cell_to_a_neighbour() {
        let mut cells: Vec<(u16, u16)> = (0..64).flat_map(|x| (0..64).map(move |y| (x + 4096, y + 512))).collect();
        cells.sort_by_key(|&(x, y)| hilbert(x, y));
        assert!(cells.windows(2).all(|pair| pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1) == 1));
    }
}
