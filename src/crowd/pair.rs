//! The rules between two agents: who gives way, and who avoids whom.

use fearless_simd::prelude::*;

use super::block::{Block, Discs, Sorted};
use super::record::{Disc, Ellipse, tag};
use super::simd::{Bits, Floats, LANES, Mask, Vectors, has, only, pick};
use crate::agents::CONTACT_MARGIN;
use crate::base::math::set_bits;
use crate::teams::Team;

/// An agent that takes less than this part of an overlap just walks on, and the other makes way.
const RIGHT_OF_WAY: f32 = 0.2;
/// An agent that would take more than this part of an overlap with a standing one walks round it instead.
const TOO_HEAVY: f32 = 0.75;
/// Between walls, the walker with more way left does this much more of the avoiding, so that nobody wedges into a
/// doorway. In the open that would only squeeze opposing streams.
const LAGGARD_DUTY: f32 = 0.7;
/// It also takes this much more of an overlap. Much more pumps a corridor's crowd into itself.
const LAGGARD_SHARE: f32 = 0.1;
/// At this relative speed, in cm/s, an ellipse's width across the way counts as much as its reach toward the other.
const PASSING_SPEED: f32 = 150.0;
/// A fighter gives way so many times more readily to a friend whom it lets pass.
const COURTESY: f32 = 1000.0;
/// Two walkers that hold their velocities are clear of each other if they keep a gap of this part of a longest step.
const COASTING_MARGIN: f32 = 0.45;

/// Each lane's agent with one of its neighbours.
#[derive(Clone, Copy)]
pub struct Pair<S: Simd> {
    pub ranks: Bits<S>,
    pub is_there: Mask<S>,
    pub other: Discs<S>,
    /// From the agent to the neighbour.
    pub offset: Vectors<S>,
    pub distance_squared: Floats<S>,
    /// The distance at which the colliders touch.
    pub touch: Floats<S>,
}

pub struct Terms<S: Simd> {
    /// The part of an overlap that this agent undoes.
    pub share: Floats<S>,
    /// The part of the avoiding that this agent does.
    pub duty: Floats<S>,
    pub avoids: Mask<S>,
    /// Whether this agent steps aside for the other.
    pub makes_way: Mask<S>,
}

impl<S: Simd> Pair<S> {
    /// With no neighbour in any lane.
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (other, is_there) = (Discs::load(simd, [&Disc::default(); LANES]), Mask::splat(simd, false));
        let zero = other.radius;
        Self { ranks: other.tag, is_there, other, offset: other.position, distance_squared: zero, touch: zero }
    }

    #[inline(always)]
    pub fn load(simd: S, crowd: &Sorted, block: &Block<S>, ranks: Bits<S>, is_there: Mask<S>) -> Self {
        let ranks = is_there.select(ranks, block.rank);
        let other = Discs::load(simd, pick(crowd.discs, ranks));
        let offset = other.position - block.position;
        Self {
            ranks,
            is_there,
            offset,
            distance_squared: offset.length_squared(),
            touch: block.radius + other.radius,
            other,
        }
    }

    #[inline(always)]
    pub fn terms(&self, simd: S, crowd: &Sorted, block: &Block<S>) -> Terms<S> {
        let (whole, other_walks) = (Floats::splat(simd, 1.0), has(self.other.tag, tag::WALKING));
        let blocks = self.blocks(simd, crowd, block);
        let is_firm = has(self.other.tag, tag::FIXED) | self.is_ignored_by_other(simd, crowd, block);

        let (mut give, mut other_give) = (block.give, self.other.give);
        let mut lets_pass = Mask::splat(simd, false);
        if has(block.tag | self.other.tag, tag::DEFERENCE).any_true() {
            lets_pass = defers(block.tag, self.other.tag);
            give = lets_pass.select(give * COURTESY, give);
            other_give = defers(self.other.tag, block.tag).select(other_give * COURTESY, other_give);
        }
        let plain_share = give / (give + other_give);
        let (mut share, mut diligence) = (plain_share, whole);
        if has(block.tag, tag::CONFINED).any_true() {
            let lag = only(has(block.tag, tag::CONFINED) & other_walks, self.lag(block));
            share += plain_share * (whole - plain_share) * lag * (2.0 * LAGGARD_SHARE);
            diligence += only(!blocks, lag) * LAGGARD_DUTY;
        }
        let mut minds = self.is_there;
        if blocks.any_true() {
            let (charges, is_charged) = (has(block.tag, tag::CHARGING), has(self.other.tag, tag::CHARGING));
            let blocked_share = (charges ^ is_charged).select(only(is_charged, whole), self.blocked_share(simd, block));
            share = blocks.select(blocked_share, share);
            minds &= !(blocks & charges);
        }
        let share = only(!has(block.tag, tag::FIXED), is_firm.select(whole, share));

        let enough = other_walks.select(Floats::splat(simd, RIGHT_OF_WAY), Floats::splat(simd, TOO_HEAVY));
        let is_under_orders = (self.other.tag & (tag::WALKING | tag::YIELDING)).simd_eq(tag::WALKING);
        Terms {
            share,
            duty: other_walks.select((share.max(0.25) * diligence).min(1.0), whole),
            avoids: minds & has(block.tag, tag::WALKING) & (blocks | is_firm | plain_share.simd_gt(enough)),
            makes_way: self.is_there & ((has(block.tag, tag::YIELDING) & is_under_orders) | lets_pass) & !blocks,
        }
    }

    /// Whether they may come to touch within a tick of `dt` seconds.
    #[inline(always)]
    pub fn may_touch(&self, block: &Block<S>, dt: f32) -> Mask<S> {
        // To first order, the squared distance falls by twice the closing speed times the distance.
        let closing = (block.velocity - self.other.velocity).dot(self.offset).max(1e-6);
        let reach = self.touch + block.max_step * CONTACT_MARGIN;
        self.is_there & (self.distance_squared - closing * (2.0 * dt)).simd_lt(reach * reach)
    }

    /// Whether they would be in each other's way after this tick or the next. One who feels must know of all near it.
    #[inline(always)]
    pub fn will_touch(&self, block: &Block<S>, dt: f32, may_touch: Mask<S>) -> Mask<S> {
        let (drift, reach) =
            ((self.other.velocity - block.velocity) * dt, self.touch + block.max_step * COASTING_MARGIN);
        let next = self.offset + drift;
        let nearest = next.length_squared().min((next + drift).length_squared());
        (self.is_there & nearest.simd_lt(reach * reach)) | (may_touch & has(self.other.tag, tag::FEELS))
    }

    /// Between enemies, each undoes its own advance whatever its mass, so neither is shoved.
    #[inline(always)]
    fn blocked_share(&self, simd: S, block: &Block<S>) -> Floats<S> {
        let floor = Floats::splat(simd, 1.0);
        let own = block.velocity.dot(self.offset).max(floor);
        let other = (-self.other.velocity.dot(self.offset)).max(floor);
        let own_vigour = block.tag & (tag::WALKING | tag::STIRRED);
        let other_vigour = self.other.tag & (tag::WALKING | tag::STIRRED);
        // Two that stand are both firm, or one that its own side pushes would bulldoze the other.
        let part = has(block.tag, tag::WALKING).select(own / (own + other), floor);
        own_vigour.simd_eq(other_vigour).select(part, only(own_vigour.simd_gt(other_vigour), floor))
    }

    /// The lanes whose two agents refuse to be shoved by each other.
    #[inline(always)]
    fn blocks(&self, simd: S, crowd: &Sorted, block: &Block<S>) -> Mask<S> {
        let team = self.other.tag & tag::TEAM;
        let is_listed = (team & !31).simd_eq(0);
        let listed = self.is_there & is_listed & has(block.foes >> (team & 31), 1);
        let is_plain = is_listed | team.simd_eq(u32::from(Team::UNAFFILIATED.0));
        let to_ask = self.is_there & (!is_plain | has(block.tag | self.other.tag, tag::PERSONAL));
        if !to_ask.any_true() {
            return listed;
        }
        (listed & !to_ask) | Mask::from_bitmask(simd, self.ask_who_blocks(crowd, block, to_ask.to_bitmask()))
    }

    /// For the `lanes` with a high team, or with attitudes of their own.
    #[inline(always)]
    fn ask_who_blocks(&self, crowd: &Sorted, block: &Block<S>, mut lanes: u64) -> u64 {
        const SIDE: u32 = tag::TEAM | tag::PERSONAL;
        let (sides, mut blocking) = ((block.tag & SIDE) << 16 | self.other.tag & SIDE, 0);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            // One answer serves all lanes with the same two teams.
            let is_personal = (sides[lane] >> 16 | sides[lane]) & tag::PERSONAL != 0;
            let alike = if is_personal { 1 << lane } else { sides.simd_eq(sides[lane]).to_bitmask() & lanes };
            if crowd.population.block(self.rows(crowd, block, lane)) {
                blocking |= alike;
            }
            lanes &= !alike;
        }
        blocking
    }

    #[inline(always)]
    fn is_ignored_by_other(&self, simd: S, crowd: &Sorted, block: &Block<S>) -> Mask<S> {
        let to_ask = self.is_there & has(block.tag | self.other.tag, tag::SELECTIVE);
        if !to_ask.any_true() {
            return to_ask;
        }
        let mut ignored = 0;
        for lane in set_bits(to_ask.to_bitmask()) {
            let [own, other] = self.rows(crowd, block, lane).map(|row| crowd.population.rules(row));
            ignored |= u64::from(own.layers & other.mask == 0) << lane;
        }
        Mask::from_bitmask(simd, ignored)
    }

    /// The rows of one lane's agent and of its neighbour.
    #[inline(always)]
    fn rows(&self, crowd: &Sorted, block: &Block<S>, lane: usize) -> [usize; 2] {
        [crowd.grid.row(block.first + lane), crowd.grid.row(self.ranks[lane % LANES] as usize)]
    }

    /// The distance at which the avoidance ellipses touch: along the line between agents that keep pace, and across
    /// the way of those that pass each other.
    #[inline(always)]
    pub fn room(&self, simd: S, block: &Block<S>) -> Floats<S> {
        let has_ellipse = has(block.ellipse | self.other.ellipse, u32::MAX);
        if !has_ellipse.any_true() {
            return self.touch;
        }
        let across = (block.velocity - self.other.velocity).perp();
        let across = across * Floats::splat(simd, 1.0).copysign(across.dot(self.offset));
        let way = self.offset + across * (self.offset.length() * (1.0 / PASSING_SPEED));
        let reach = Ellipse::reach(block.ellipse, block.radius, way)
            + Ellipse::reach(self.other.ellipse, self.other.radius, way);
        has_ellipse.select((reach / way.length()).max(self.touch), self.touch)
    }

    /// How much more way than the other a walker has left, in radii from -1 to 1.
    #[inline(always)]
    fn lag(&self, block: &Block<S>) -> Floats<S> {
        let behind: Floats<S> =
            (((block.tag | tag::FLAGS) - self.other.tag).cast_signed() >> tag::WAY_SHIFT).to_float();
        (behind * tag::WAY_UNIT / block.radius).min(1.0).max(-1.0)
    }
}

/// Whether an agent with the tag `own` stands, and lets one with the tag `other` pass, unless they are enemies.
#[inline(always)]
fn defers<S: Simd>(own: Bits<S>, other: Bits<S>) -> Mask<S> {
    has(other & !own, tag::WALKING) & (own & tag::DEFERENCE).simd_gt(other & tag::DEFERENCE)
}
