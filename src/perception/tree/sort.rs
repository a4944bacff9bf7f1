//! The order of the agents in the leaves.

use glam::Vec2;

use super::Tree;
use super::boxes::{LEAF, mask};
use crate::agents::{Motion, flag};
use crate::base::math::max;
use crate::teams::Team;

const TEAMS: usize = Team::UNAFFILIATED.0 as usize + 1;
/// A team with one in so many agents is sorted apart from the others. Its boxes then stay tight when it marches
/// through another army, and hold nobody that a search for it would pass over.
const ARMY_SHARE: usize = 8;
/// The bits of a sort key that hold the slot.
const SLOT_BITS: u32 = 28;

impl Tree {
    /// Lays each army along a Hilbert curve, then the other agents, then the empty slots.
    pub(super) fn sort(&mut self, motions: &[Motion]) {
        let (mut low, mut high, mut sizes) = (Vec2::MAX, Vec2::MIN, [0; TEAMS]);
        for motion in motions.iter().filter(|motion| motion.has(flag::ALIVE)) {
            (low, high) = (low.min(motion.position), high.max(motion.position));
            sizes[usize::from(motion.team.0)] += 1;
        }
        let armies = self.deal_bits(&sizes);
        let scale = f32::from(u16::MAX) / max((high - low).max_element(), 1.0);
        self.order.clear();
        self.order.extend((0..self.leaves.len() * LEAF).map(|slot| {
            let place = motions.get(slot).filter(|motion| motion.has(flag::ALIVE)).map_or(u64::MAX, |motion| {
                let cell = (motion.position - low) * scale;
                u64::from(armies[usize::from(motion.team.0)]) << 32 | u64::from(hilbert(cell.x as u16, cell.y as u16))
            });
            place << SLOT_BITS | slot as u64
        }));
        self.order.sort_unstable();
        for (leaf, entries) in self.leaves.iter_mut().zip(self.order.as_chunks::<LEAF>().0) {
            leaf.0 = entries.map(|entry| entry as u32 % (1 << SLOT_BITS));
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
    let (mut x, mut y, mut distance) = (u32::from(x), u32::from(y), 0);
    for bit in (0..16).rev() {
        let (right, up) = (x >> bit & 1, y >> bit & 1);
        distance = distance << 2 | ((3 * right) ^ up);
        // The two lower quadrants hold the curve transposed, and the right one of them reversed too.
        let change = ((x ^ y) ^ right.wrapping_neg()) & up.wrapping_sub(1);
        (x, y) = (x ^ change, y ^ change);
    }
    distance
}
