//! Chooses each agent's velocity, takes the step, and notes who may touch whom.
//!
//! Strict ORCA jams in dense counterflow. So the velocity is only projected onto each neighbour's half-plane in turn,
//! nearest last, a little of the wanted velocity is blended back in, and the rest is left to the collision passes.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Sorted};
use super::buckets::INDEX_MASK;
use super::coasting::{self, Meetings};
use super::collide::Contacts;
use super::gait;
use super::lanes::FULL_LEAN;
use super::outcome::Draft;
use super::pair::{Pair, Terms};
use super::record::{Intent, tag};
use super::scatter::Pile;
use super::search::{self, NEIGHBOURS, Neighbours};
use super::simd::{Floats, LANES, Mask, Vectors, has, only};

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
    /// They are read first, and then make room for the block's [`Draft`].
    pub intents: &'a mut [Intent; LANES],
    pub contacts: &'a mut Contacts,
    pub positions: &'a mut [Vec2; LANES],
}

/// One block's part of the pass. `starts` are everybody's positions. Returns whether it needs collision passes.
#[inline(always)]
pub fn advance<S: Simd>(
    simd: S,
    crowd: &Sorted,
    starts: &[Vec2],
    first: usize,
    encounters: &mut Encounters<S>,
    out: Written,
) -> bool {
    let (block, dt) = (Block::load(simd, crowd, first, out.intents), crowd.clock.dt);
    let (mut lean, mut preferred, mut may_hold) =
        (block.lean, Vectors::splat(simd, Vec2::ZERO), Mask::splat(simd, false));
    if has(block.tag, tag::WALKING).any_true() {
        lean = crowd.flows.lean(simd, &block);
        preferred = gait::preferred_velocity(&block, lean * (1.0 / FULL_LEAN), dt);
        may_hold = coasting::may_hold(&block, dt);
    }
    let wanted = gait::accelerate(&block, preferred, coasting::ticks_of_change(simd, &block));
    let neighbours = search::nearest(simd, crowd, starts, &block, may_hold);
    let (mut velocity, mut step, mut collides) = (wanted, wanted * dt, false);
    let mut choice = Choice::new(simd, &block, wanted, may_hold.any_true());
    out.contacts.open(block.position);
    if search::is_somebody(neighbours[0]).any_true() {
        choice.meet_all(simd, crowd, &block, &neighbours, encounters, out.contacts);
        // Those behind must not hurry an agent that brakes for its goal.
        let top_speed = preferred.length_squared().max(wanted.length_squared()).sqrt();
        velocity = (choice.velocity + (wanted - choice.velocity) * PERSISTENCE).clamp_length(top_speed);
        let scatter = choice.pile.step_out(simd, crowd, &block);
        step = ((velocity + choice.sidestep) * dt + scatter).clamp_length(block.max_step);
        collides = out.contacts.close(&block, choice.disturbed & !choice.pile.is_deep);
    }
    *out.positions = (block.position + step).to_array();
    crowd.confine(first, block.lanes_near_walls(), out.positions);

    let facing = gait::turn(simd, &block, velocity, preferred);
    let notes = choice.met.notes(&block, may_hold, coasting::settled(&block, velocity, preferred, facing));
    Draft::in_place_of(out.intents).write(&block, velocity, facing, lean, notes);
    collides
}

/// One neighbour of each lane.
#[derive(Clone, Copy)]
pub struct Encounter<S: Simd> {
    pair: Pair<S>,
    /// The part of the avoiding that the agent does. Zero in the lanes that do not avoid the neighbour.
    duty: Floats<S>,
}

/// Scratch space, which the blocks of a chunk share.
pub type Encounters<S> = [Encounter<S>; NEIGHBOURS];

#[inline(always)]
pub fn no_encounters<S: Simd>(simd: S) -> Encounters<S> {
    [Encounter { pair: Pair::blank(simd), duty: Floats::splat(simd, 0.0) }; _]
}

struct Choice<S: Simd> {
    velocity: Vectors<S>,
    /// Out of the way of walkers, for this tick only.
    sidestep: Vectors<S>,
    /// Agents at rest stay exactly still until something that moves comes near.
    disturbed: Mask<S>,
    pile: Pile<S>,
    met: Meetings<S>,
    /// Whether any lane has a use for who it will touch on the next tick.
    may_coast: bool,
}

impl<S: Simd> Choice<S> {
    #[inline(always)]
    fn new(simd: S, block: &Block<S>, wanted: Vectors<S>, may_coast: bool) -> Self {
        let disturbed = has(block.tag, tag::STIRRED | tag::WALKING);
        let sidestep = Vectors::splat(simd, Vec2::ZERO);
        Self { velocity: wanted, sidestep, disturbed, pile: Pile::new(simd), met: Meetings::none(simd), may_coast }
    }

    #[inline(always)]
    fn meet_all(
        &mut self,
        simd: S,
        crowd: &Sorted,
        block: &Block<S>,
        neighbours: &Neighbours<S>,
        encounters: &mut Encounters<S>,
        contacts: &mut Contacts,
    ) {
        let mut count = 0;
        for &keys in neighbours {
            count += usize::from(search::is_somebody(keys).any_true());
        }
        self.pile.is_deep &= search::is_somebody(neighbours[NEIGHBOURS - 1]);
        // In loops this short, the CPU works on the loads, or the roots and divisions, of several neighbours at once.
        let encounters = &mut encounters[..count];
        for (encounter, &keys) in encounters.iter_mut().zip(neighbours) {
            encounter.pair = Pair::load(simd, crowd, block, keys & INDEX_MASK, search::is_somebody(keys));
        }
        let mut threats = 0;
        for Encounter { pair, duty } in encounters.iter_mut().rev() {
            let terms = pair.terms(simd, crowd, block);
            *duty = only(terms.avoids, terms.duty);
            threats = threats << 1 | u64::from(terms.avoids.any_true());
            self.meet(block, pair, &terms, crowd.clock.dt, contacts);
        }
        for (place, encounter) in encounters.iter().enumerate().rev() {
            if threats >> place & 1 != 0 {
                self.avoid(simd, block, encounter);
            }
        }
    }

    /// Takes note of one neighbour, and steps aside if that is due.
    #[inline(always)]
    fn meet(&mut self, block: &Block<S>, pair: &Pair<S>, terms: &Terms<S>, dt: f32, contacts: &mut Contacts) {
        let may_touch = pair.may_touch(block, dt);
        contacts.push(pair.ranks, may_touch, pair.touch, terms.share);
        self.pile.add(pair, terms);
        self.met.has_neighbour = pair.is_there;
        if self.may_coast {
            self.met.will_touch |= pair.will_touch(block, dt, may_touch);
        }
        self.met.touches_several |= may_touch & self.met.touches_any;
        self.met.touches_any |= may_touch;
        self.met.touches_walker |= may_touch & has(pair.other.tag, tag::WALKING);
        self.disturbed |= may_touch & has(pair.other.tag, tag::STIRRED | tag::WALKING);
        if (may_touch & terms.makes_way).any_true() {
            self.make_way(pair, terms, may_touch & terms.makes_way);
        }
    }

    /// Projects the velocity onto the ORCA half-plane of one neighbour (van den Berg and others, 2011).
    #[inline(always)]
    fn avoid(&mut self, simd: S, block: &Block<S>, encounter: &Encounter<S>) {
        let &Encounter { ref pair, duty } = encounter;
        let (offset, relative, room) = (pair.offset, block.velocity - pair.other.velocity, pair.room(simd, block));
        let distance_squared = pair.distance_squared;
        let from_cap = relative - offset * PER_HORIZON;
        let (along, cap_squared, room_squared) = (from_cap.dot(offset), from_cap.length_squared(), room * room);
        // The nearest way out of the obstacle leads either through its round cap or through one of its two legs.
        let at_cap = along.simd_lt(0.0) & (along * along).simd_gt(room_squared * cap_squared);
        let root = at_cap.select(cap_squared, distance_squared - room_squared).max(1e-12).sqrt();
        let leg = root.copysign(offset.cross(from_cap));
        let outward = Vectors::select(at_cap, from_cap, offset.perp() * leg - offset * room);
        let normal = outward * (Floats::splat(simd, 1.0) / at_cap.select(root, distance_squared.max(room_squared)));
        let depth = at_cap.select(room * PER_HORIZON - root, -relative.dot(normal));

        let short = depth * duty + (block.velocity - self.velocity).dot(normal);
        let short = only(duty.simd_gt(0.0) & short.simd_gt(0.0), short);
        self.velocity = self.velocity + (normal - normal.perp() * SIDE_BIAS) * short;
    }

    /// A push alone would drive an idle ally along in front of the walker, so it also steps to the nearer side.
    #[inline(always)]
    fn make_way(&mut self, pair: &Pair<S>, terms: &Terms<S>, lanes: Mask<S>) {
        let walk = pair.other.velocity;
        let ahead = -walk.dot(pair.offset) / (walk.length() * pair.offset.length());
        let amount = only(lanes, ahead.max(1e-9) * terms.share * SIDESTEP);
        self.sidestep = self.sidestep + walk.perp() * walk.cross(pair.offset).simd_lt(0.0).select(amount, -amount);
    }
}
