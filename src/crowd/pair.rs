//! The rules between two agents: who gives way, and who avoids whom.

use fearless_simd::prelude::*;

use super::block::{Block, Crowded};
use super::body::tag;
use super::simd::{Bits, Floats, LANES, Mask, Vectors, has, only, pick, unpack};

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
/// Pushes may close a gap of this part of an agent's longest step.
const CONTACT_MARGIN: f32 = 0.5;

/// Each lane's agent with one of its neighbours.
pub struct Pair<S: Simd> {
    pub ranks: Bits<S>,
    pub is_there: Mask<S>,
    /// From the agent to the neighbour.
    pub offset: Vectors<S>,
    pub distance_squared: Floats<S>,
    pub other_velocity: Vectors<S>,
    other_radius: Floats<S>,
    other_give: Floats<S>,
    pub other_tag: Bits<S>,
}

pub struct Terms<S: Simd> {
    /// The distance at which the colliders touch.
    pub touch: Floats<S>,
    /// The part of an overlap that this agent undoes.
    pub share: Floats<S>,
    /// The part of the avoiding that this agent does.
    pub duty: Floats<S>,
    pub avoids: Mask<S>,
    /// Whether this agent steps aside for the other.
    pub makes_way: Mask<S>,
}

/// How far ahead each lane looks for contacts.
pub struct Span<S: Simd> {
    twice_seconds: f32,
    margin: Floats<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new(block: &Block<S>, dt: f32) -> Self {
        Self { twice_seconds: 2.0 * dt, margin: block.max_step * CONTACT_MARGIN }
    }
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn load(simd: S, crowd: &Crowded, block: &Block<S>, ranks: Bits<S>, is_there: Mask<S>) -> Self {
        let ranks = is_there.select(ranks, block.rank);
        let others = pick(crowd.seen, ranks);
        let [x, y, velocity_x, velocity_y] = unpack(simd, others, 0);
        let [other_radius, other_give, other_tag, _] = unpack(simd, others, 1);
        let offset = Vectors { x, y } - block.position;
        let (other_velocity, other_tag) = (Vectors { x: velocity_x, y: velocity_y }, other_tag.bitcast());
        let distance_squared = offset.length_squared();
        Self { ranks, is_there, offset, distance_squared, other_velocity, other_radius, other_give, other_tag }
    }

    /// Whether all are walkers under orders, each with one of its own mass and team, so that they need few rules.
    #[inline(always)]
    pub fn are_equals(&self, block: &Block<S>) -> bool {
        const KIND: u32 = tag::TEAM | tag::PERSONAL | tag::WALKING | tag::FIXED | tag::YIELDING | tag::SPECIAL;
        let expected = block.tag & tag::TEAM | tag::WALKING;
        let unlike = ((block.tag ^ expected) | (self.other_tag ^ expected)) & KIND;
        (unlike | (block.give.to_bits() ^ self.other_give.to_bits())).simd_eq(0).all_true()
    }

    /// The [`terms`](Self::terms) between equals.
    #[inline(always)]
    pub fn terms_of_equals(&self, simd: S, block: &Block<S>) -> Terms<S> {
        let (touch, makes_way) = (block.radius + self.other_radius, Mask::splat(simd, false));
        let lag = lag(block, self.other_tag);
        let (share, duty) = (lag * (0.5 * LAGGARD_SHARE) + 0.5, lag * (0.5 * LAGGARD_DUTY) + 0.5);
        Terms { touch, share, duty, avoids: self.is_there, makes_way }
    }

    #[inline(always)]
    pub fn terms(&self, simd: S, crowd: &Crowded, block: &Block<S>) -> Terms<S> {
        let (give, other_tag) = (self.other_give, self.other_tag);
        let lag = only(has(block.tag & other_tag, tag::WALKING), lag(block, other_tag));
        let plain_share = block.give / (block.give + give);
        let mut share = plain_share + plain_share * (-plain_share + 1.0) * lag * (2.0 * LAGGARD_SHARE);
        let mut is_firm = has(other_tag, tag::FIXED);
        if crowd.grid.has_rules() && self.has_specials(block) {
            is_firm |= self.is_ignored_by_other(simd, crowd, block);
        }
        let blocks = self.blocks(simd, crowd, block, other_tag);
        if blocks.any_true() {
            share = blocks.select(self.blocked_share(simd, block, other_tag), share);
        }
        let share = only(!has(block.tag, tag::FIXED), is_firm.select(Floats::splat(simd, 1.0), share));
        let enough =
            has(other_tag, tag::WALKING).select(Floats::splat(simd, RIGHT_OF_WAY), Floats::splat(simd, TOO_HEAVY));
        let avoids = self.is_there & has(block.tag, tag::WALKING) & (blocks | is_firm | plain_share.simd_gt(enough));
        let is_under_orders = (other_tag & (tag::WALKING | tag::YIELDING)).simd_eq(tag::WALKING);
        let makes_way = self.is_there & has(block.tag, tag::YIELDING) & is_under_orders & !blocks;
        let duty = (share.max(0.25) * (only(!blocks, lag) * LAGGARD_DUTY + 1.0)).min(1.0);
        let duty = has(other_tag, tag::WALKING).select(duty, Floats::splat(simd, 1.0));
        Terms { touch: block.radius + self.other_radius, share, duty, avoids, makes_way }
    }

    #[inline(always)]
    fn has_specials(&self, block: &Block<S>) -> bool {
        has(block.tag | self.other_tag, tag::SPECIAL).any_true()
    }

    /// Whether they may come to touch within `span`.
    #[inline(always)]
    pub fn may_touch(&self, block: &Block<S>, terms: &Terms<S>, span: &Span<S>) -> Mask<S> {
        // To first order, the squared distance falls by twice the closing speed times the distance.
        let closing = (block.velocity - self.other_velocity).dot(self.offset).max(1e-6);
        let reach = terms.touch + span.margin;
        self.is_there & (self.distance_squared - closing * span.twice_seconds).simd_lt(reach * reach)
    }

    /// Between enemies, each undoes its own advance whatever its mass, so neither is shoved.
    #[inline(always)]
    fn blocked_share(&self, simd: S, block: &Block<S>, other_tag: Bits<S>) -> Floats<S> {
        let floor = Floats::splat(simd, 1.0);
        let own = block.velocity.dot(self.offset).max(floor);
        let other = (-self.other_velocity.dot(self.offset)).max(floor);
        let (own_rank, other_rank) =
            (block.tag & (tag::WALKING | tag::STIRRED), other_tag & (tag::WALKING | tag::STIRRED));
        own_rank.simd_eq(other_rank).select(own / (own + other), only(own_rank.simd_gt(other_rank), floor))
    }

    #[inline(always)]
    fn blocks(&self, simd: S, crowd: &Crowded, block: &Block<S>, other_tag: Bits<S>) -> Mask<S> {
        let mut to_ask = self.is_there;
        if !crowd.has_infighting {
            to_ask &= has(block.tag ^ other_tag, tag::TEAM) | has(block.tag | other_tag, tag::PERSONAL);
        }
        let (mut blocking, mut left) = (0, to_ask.to_bitmask());
        let kinds = (block.tag & (tag::TEAM | tag::PERSONAL)) << 16 | other_tag & (tag::TEAM | tag::PERSONAL);
        while left != 0 {
            let lane = left.trailing_zeros() as usize % LANES;
            let (kind, ranks) = (kinds[lane], [block.first + lane, self.ranks[lane] as usize]);
            let tags = [kind >> 16, kind & 0xffff];
            // One answer serves all lanes with the same two teams.
            let is_personal = (tags[0] | tags[1]) & tag::PERSONAL != 0;
            let alike = if is_personal { 1 << lane } else { kinds.simd_eq(kind).to_bitmask() & left };
            if crowd.population.block([crowd.grid.index(ranks[0]) as u32, crowd.grid.index(ranks[1]) as u32], tags) {
                blocking |= alike;
            }
            left &= !alike;
        }
        Mask::from_bitmask(simd, blocking)
    }

    #[inline(always)]
    fn is_ignored_by_other(&self, simd: S, crowd: &Crowded, block: &Block<S>) -> Mask<S> {
        let [layers, ..] = unpack(simd, pick(crowd.shapes, block.rank), 1);
        let [_, mask, ..] = unpack(simd, pick(crowd.shapes, self.ranks), 1);
        (layers.bitcast::<Bits<S>>() & mask.bitcast::<Bits<S>>()).simd_eq(0)
    }

    /// The distance at which the avoidance ellipses touch: along the line between agents that keep pace, and across
    /// the way of those that pass each other.
    #[inline(always)]
    pub fn room(&self, simd: S, crowd: &Crowded, block: &Block<S>, terms: &Terms<S>) -> Floats<S> {
        if !self.has_specials(block) {
            return terms.touch;
        }
        let across = (block.velocity - self.other_velocity).perp();
        let across = across * Floats::splat(simd, 1.0).copysign(across.dot(self.offset));
        let way = self.offset + across * (self.offset.length() * (1.0 / PASSING_SPEED));
        let own = reach(unpack(simd, pick(crowd.shapes, block.rank), 0), way);
        let other = reach(unpack(simd, pick(crowd.shapes, self.ranks), 0), way);
        ((own + other) / way.length()).max(terms.touch)
    }
}

/// How far an ellipse reaches along `way`, times the length of that.
#[inline(always)]
fn reach<S: Simd>([x, y, along, across]: [Floats<S>; 4], way: Vectors<S>) -> Floats<S> {
    let facing = Vectors { x, y };
    Vectors { x: facing.dot(way) * along, y: facing.cross(way) * across }.length()
}

/// How much more way than the other a confined walker has left, in radii from -1 to 1.
#[inline(always)]
fn lag<S: Simd>(block: &Block<S>, other_tag: Bits<S>) -> Floats<S> {
    let is_confined = has(block.tag, tag::CONFINED);
    if !is_confined.any_true() {
        return Floats::splat(other_tag.simd, 0.0);
    }
    let behind: Floats<S> = (((block.tag | tag::FLAGS) - other_tag).cast_signed() >> tag::WAY_SHIFT).to_float();
    only(is_confined, (behind * tag::WAY_UNIT / block.radius).min(1.0).max(-1.0))
}
