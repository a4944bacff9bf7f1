//! Chooses each agent's velocity, takes the step, and notes who may touch whom.
//!
//! Strict ORCA jams in dense counterflow. So the velocity is only projected onto each neighbour's half-plane in turn,
//! nearest last, a little of the wanted velocity is blended back in, and the rest is left to the collision passes.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Crowded};
use super::body::{Intents, tag};
use super::buckets::INDEX_MASK;
use super::collide::Contacts;
use super::gait;
use super::outcome::Draft;
use super::pair::{Pair, Span, Terms};
use super::scatter::scatter;
use super::search::{self, IN_STEP, Neighbours};
use super::simd::{Floats, LANES, Mask, Vectors, has, only};
use super::streams::FULL_LEAN;

/// Collisions are avoided within half a second; this is its inverse.
const PER_HORIZON: f32 = 2.0;
/// The part of the wanted velocity that is blended back in.
const PERSISTENCE: f32 = 0.08;
/// Breaks symmetry toward one passing side. Much more causes jams.
const SIDE_BIAS: f32 = 0.05;
/// The part of a walker's speed at which an idle ally steps out of its way.
const SIDESTEP: f32 = 0.7;

/// What the pass writes for one block.
pub struct Written<'a> {
    pub draft: &'a mut Draft,
    pub contacts: &'a mut Contacts,
    pub positions: &'a mut [Vec2; LANES],
}

/// One block's part of the pass. Returns whether it needs collision passes.
#[inline(always)]
pub fn advance<S: Simd>(simd: S, crowd: &Crowded, first: usize, intents: &Intents, out: Written) -> bool {
    let (block, dt) = (Block::load(simd, crowd, first, intents), crowd.clock.dt);
    let lean = crowd.streams.lean(simd, &block);
    let preferred = gait::preferred_velocity(&block, lean * (1.0 / FULL_LEAN), dt);
    let wanted = gait::accelerate(&block, preferred);
    let is_steady = (preferred - block.velocity).length_squared().simd_lt(IN_STEP * IN_STEP);
    let neighbours = search::nearest(simd, crowd, &block, is_steady);
    let (mut velocity, mut step, mut collides) = (wanted, wanted * dt, false);
    out.contacts.open(block.position);
    if search::is_somebody(neighbours[0]).any_true() {
        let mut choice = Choice::new(simd, &block, wanted);
        choice.meet_all(simd, crowd, &block, &neighbours, out.contacts);
        // Those behind must not hurry an agent that brakes for its goal.
        let top_speed = preferred.length_squared().max(wanted.length_squared()).sqrt();
        velocity = (choice.velocity + (wanted - choice.velocity) * PERSISTENCE).clamp_length(top_speed);
        let (scatter, is_piled) = scatter(simd, crowd, &block, &neighbours);
        step = ((velocity + choice.sidestep) * dt + scatter).clamp_length(block.max_step);
        collides = out.contacts.close(&block, choice.disturbed & !is_piled);
    }
    *out.positions = (block.position + step).to_array();
    crowd.confine(first, block.lanes_near_walls(), out.positions);

    let facing = gait::turn(simd, &block, velocity, preferred);
    *out.draft = Draft::new(&block, velocity, facing, lean);
    collides
}

struct Choice<S: Simd> {
    velocity: Vectors<S>,
    /// Out of the way of walkers, for this tick only.
    sidestep: Vectors<S>,
    /// Agents at rest stay exactly still until something that moves comes near.
    disturbed: Mask<S>,
}

impl<S: Simd> Choice<S> {
    #[inline(always)]
    fn new(simd: S, block: &Block<S>, wanted: Vectors<S>) -> Self {
        let disturbed = has(block.tag, tag::STIRRED | tag::WALKING);
        Self { velocity: wanted, sidestep: Vectors::splat(simd, Vec2::ZERO), disturbed }
    }

    #[inline(always)]
    fn meet_all(
        &mut self,
        simd: S,
        crowd: &Crowded,
        block: &Block<S>,
        neighbours: &Neighbours<S>,
        contacts: &mut Contacts,
    ) {
        let span = Span::new(block, crowd.clock.dt);
        for &keys in neighbours.iter().rev() {
            let is_there = search::is_somebody(keys);
            if !is_there.any_true() {
                continue;
            }
            let pair = Pair::load(simd, crowd, block, keys & INDEX_MASK, is_there);
            if !crowd.has_infighting && pair.are_equals(block) {
                let terms = pair.terms_of_equals(simd, block);
                self.avoid(simd, block, &pair, &terms, terms.touch);
                contacts.push(pair.ranks, pair.may_touch(block, &terms, &span), terms.touch, terms.share);
                continue;
            }
            let terms = pair.terms(simd, crowd, block);
            if terms.avoids.any_true() {
                self.avoid(simd, block, &pair, &terms, pair.room(simd, crowd, block, &terms));
            }
            let may_touch = pair.may_touch(block, &terms, &span);
            contacts.push(pair.ranks, may_touch, terms.touch, terms.share);
            self.disturbed |= may_touch & has(pair.other_tag, tag::STIRRED | tag::WALKING);
            if (may_touch & terms.makes_way).any_true() {
                self.make_way(&pair, &terms, may_touch & terms.makes_way);
            }
        }
    }

    /// Projects the velocity onto the ORCA half-plane of one neighbour (van den Berg and others, 2011).
    #[inline(always)]
    fn avoid(&mut self, simd: S, block: &Block<S>, pair: &Pair<S>, terms: &Terms<S>, room: Floats<S>) {
        let (offset, relative) = (pair.offset, block.velocity - pair.other_velocity);
        let from_cap = relative - offset * PER_HORIZON;
        let (along, cap_squared, room_squared) = (from_cap.dot(offset), from_cap.length_squared(), room * room);
        // The nearest way out of the obstacle leads either through its round cap or through one of its two legs.
        let at_cap = along.simd_lt(0.0) & (along * along).simd_gt(room_squared * cap_squared);
        let root = at_cap.select(cap_squared, pair.distance_squared - room_squared).max(1e-12).sqrt();
        let leg = root.copysign(offset.cross(from_cap));
        let outward = Vectors::select(at_cap, from_cap, offset.perp() * leg - offset * room);
        let normal =
            outward * (Floats::splat(simd, 1.0) / at_cap.select(root, pair.distance_squared.max(room_squared)));
        let depth = at_cap.select(room * PER_HORIZON - root, -relative.dot(normal));

        let short = depth * terms.duty + (block.velocity - self.velocity).dot(normal);
        let short = only(terms.avoids & short.simd_gt(0.0), short);
        self.velocity = self.velocity + (normal - normal.perp() * SIDE_BIAS) * short;
    }

    /// A push alone would drive an idle ally along in front of the walker, so it also steps to the nearer side.
    #[inline(always)]
    fn make_way(&mut self, pair: &Pair<S>, terms: &Terms<S>, lanes: Mask<S>) {
        let walk = pair.other_velocity;
        let ahead = -walk.dot(pair.offset) / (walk.length() * pair.offset.length());
        let amount = only(lanes, ahead.max(1e-9) * terms.share * SIDESTEP);
        self.sidestep = self.sidestep + walk.perp() * walk.cross(pair.offset).simd_lt(0.0).select(amount, -amount);
    }
}
