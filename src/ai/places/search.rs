//! The search for the nearest free place that has a target in range, and for the way there round those who stand fast.

use glam::Vec2;

use super::board::{Board, EMPTY, LARGEST_SIDE, Plane};
use super::look_ahead::LARGEST;
use super::{Advice, Adviser, Reason, Request};
use crate::agents::Activity;
use crate::ai::Stance;
use crate::base::math::{length, max, min, within_limits};
use crate::settings::Sense;
use crate::spatial::mask;
use crate::terrain::ObstacleDef;
use crate::terrain::shape::{Line, Shape, grown};

/// The share of their two radii that a place keeps from a friend. Both then shift a little, which closes a rank up.
const SQUEEZE: f32 = 0.9;
/// The hostiles, beside its target, for whose sake one search tests lines of fire.
const SHOTS_TRIED: usize = 3;
/// The most places at which one search tests them.
const MOST_PLACES_TRIED: u32 = 400;

/// How far a search looks. The cost grows with the ground covered, so most are near.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Near,
    Wide,
    /// With cells large enough to take in all sides of the target, so it misses single places.
    Far,
}

/// What one search knows of its board.
struct Sketch {
    board: Board,
    /// What the cells have more than the agent's radius. Bodies and ranges grow by it, so that no gap is imagined.
    blur: f32,
    blocked: Plane,
    /// It can pass there, but not stay.
    taken: Plane,
    in_range: Plane,
    /// The bits of the distance and the row of the nearest other hostiles.
    hostiles: [(u32, usize); SHOTS_TRIED],
}

impl Adviser<'_> {
    /// Looks nearby, and on some of its tries farther off.
    pub(super) fn find_place(&self, request: &Request) -> Option<Advice> {
        let chase = &self.chases[request.row];
        if chase.stance == Stance::Flanking {
            return self.review_place(request);
        }
        let (situation, agents) = (self.situation, self.situation.agents);
        let near = self.board(request, Scope::Near);
        let way_into_range =
            agents.gap(request.row, request.target).width - situation.range(request.row, request.target);
        if way_into_range > near.reach() || !situation.can_walk_straight(request.row, request.target) {
            let beyond = agents.body(request.row).position + request.heading * (0.6 * near.reach());
            return self.search(request, Scope::Near, Some(beyond));
        }
        let scope = match chase.searches % 16 {
            1 | 6 | 11 => Scope::Wide,
            3 => Scope::Far,
            _ => Scope::Near,
        };
        self.search(request, scope, None)
    }

    /// Searches again, as far as the place that the agent is making for.
    pub(super) fn review_place(&self, request: &Request) -> Option<Advice> {
        let way = length(self.chases[request.row].place - self.situation.agents.body(request.row).position);
        let covers_it = |&scope: &Scope| scope == Scope::Far || way < 0.8 * self.board(request, scope).reach();
        let mut scopes = [Scope::Near, Scope::Wide, Scope::Far].into_iter().filter(covers_it);
        // A way may leave the smallest board that holds its end. Who has no straight one must not lose it.
        let tries = if self.situation.can_walk_straight(request.row, request.target) { 1 } else { 3 };
        scopes.by_ref().take(tries).find_map(|scope| self.search(request, scope, None))
    }

    pub(super) fn find_any_place(&self, request: &Request) -> Option<Advice> {
        self.search(request, Scope::Wide, None).or_else(|| self.search(request, Scope::Far, None))
    }

    fn board(&self, request: &Request, scope: Scope) -> Board {
        let agents = self.situation.agents;
        let (position, radius) = (agents.body(request.row).position, agents.profile(request.row).def.radius);
        match scope {
            Scope::Near => Board::new(position, radius, LARGEST_SIDE / 2),
            Scope::Wide => Board::new(position, radius, LARGEST_SIDE),
            Scope::Far => {
                let across =
                    agents.profile(request.target).outer_radius() + self.situation.range(request.row, request.target);
                Board::new(position, max(2.0 * radius, across / 14.0), LARGEST_SIDE)
            }
        }
    }

    /// If the target is too far off, any place about a point `beyond` what is in the way will do.
    fn search(&self, request: &Request, scope: Scope, beyond: Option<Vec2>) -> Option<Advice> {
        let (situation, row) = (self.situation, request.row);
        let (position, radius) = (situation.agents.body(row).position, situation.agents.profile(row).def.radius);
        let board = self.board(request, scope);
        let (blur, hostiles) = (board.cell_size - radius, [(u32::MAX, request.target); SHOTS_TRIED]);
        let mut sketch = Sketch { board, blur, blocked: EMPTY, taken: EMPTY, in_range: EMPTY, hostiles };
        self.paint_range(&mut sketch, request, request.target);
        self.paint_agents(&mut sketch, request);
        self.paint_claims(&mut sketch, row);
        if let Some(beyond) = beyond {
            sketch.in_range = EMPTY;
            sketch.board.paint_disc(&mut sketch.in_range, beyond, 0.35 * sketch.board.reach());
        }
        if request.reason == Reason::IsHeldUp {
            // Whatever the board says, it has just failed to get into range from here.
            sketch.board.paint_disc(&mut sketch.taken, position, 1.5 * sketch.board.cell_size);
        }
        let goals: Plane = std::array::from_fn(|y| sketch.in_range[y] & !sketch.taken[y] & !sketch.blocked[y]);
        if goals == EMPTY {
            return None;
        }
        self.paint_walls(&mut sketch, row);

        let mut tried = 0;
        let is_good = |place: Vec2| {
            let is_skipped = tried > MOST_PLACES_TRIED && tried % 8 != 0;
            tried += 1;
            beyond.is_some() || situation.terrain.is_open() || (!is_skipped && self.has_shot(&sketch, request, place))
        };
        let [place, bend] = sketch.board.nearest(&sketch.blocked, &goals, is_good)?.map(within_limits);
        Some(Advice::Flank { place, bend })
    }

    /// Whether it has a clear shot from `place` at its target, or at one of the nearest others.
    fn has_shot(&self, sketch: &Sketch, request: &Request, place: Vec2) -> bool {
        let (agents, terrain) = (self.situation.agents, self.situation.terrain);
        let others = sketch.hostiles.iter().map(|&(_, other)| other).filter(|&other| other != request.target);
        [request.target]
            .into_iter()
            .chain(others)
            .any(|other| agents.has_clear_shot_from(terrain, place, request.row, other))
    }

    /// Paints where the agent would have `other` in range.
    fn paint_range(&self, sketch: &mut Sketch, request: &Request, other: usize) {
        let (agents, range) = (self.situation.agents, self.situation.range(request.row, other));
        let radius = agents.profile(request.row).def.radius;
        let margin = radius + max(range - min(0.1 * range, radius), sketch.board.cell_size);
        match self.situation.terrain.buildings.outline(agents.id(other)) {
            Some(corners) => {
                let shape = Shape { corners, swell: 0.0, skin: 0.0, is_cells: false, def: ObstacleDef::default() };
                sketch.board.paint_shape(&mut sketch.in_range, shape, margin);
            }
            None => {
                let (centre, reach) = (agents.body(other).position, margin + agents.profile(other).def.radius);
                sketch.board.paint_disc(&mut sketch.in_range, centre, reach);
            }
        }
    }

    fn paint_agents(&self, sketch: &mut Sketch, request: &Request) {
        let (situation, agents, row) = (self.situation, self.situation.agents, request.row);
        let (position, radius) = (agents.body(row).position, agents.profile(row).def.radius);
        // A shooter's own target gives it all the places that are worth the painting.
        let takes_others = !situation.is_ranged(row, situation.range(row, request.target));
        let area = grown(sketch.board.area(), (1.0 + LARGEST) * radius + sketch.blur);
        self.paint_body(sketch, request, request.target);
        let mut paint = |other: usize| {
            if takes_others && self.is_as_good(request, other) {
                self.paint_range(sketch, request, other);
                sketch.note_hostile(max(agents.gap_from(position, other).width, 0.0), other);
            }
            self.paint_body(sketch, request, other);
        };
        self.tree.each_in_box(area.0, area.1, mask::EVERYBODY, |other| {
            // Friends who are not in range make way.
            let yields = !self.chases[other].in_range && self.is_fighting_friend(row, other);
            if other != row && other != request.target && !yields && !agents.profile(other).is_building() {
                paint(other);
            }
        });
        situation.terrain.buildings.each_in(area, |id| agents.row(id).into_iter().for_each(&mut paint));
    }

    #[inline]
    fn paint_body(&self, sketch: &mut Sketch, request: &Request, other: usize) {
        let (situation, agents, row) = (self.situation, self.situation.agents, request.row);
        if !self.is_solid(row, other) {
            return;
        }
        let (body, touch) = (agents.body(other), agents.profile(row).def.radius + agents.profile(other).def.radius);
        let is_fixed = body.activity == Activity::Holding || !agents.profile(other).takes_orders();
        if is_fixed || situation.attitudes.agents_block(agents.body(row).party(), body.party()) {
            let blur = if other == request.target { 0.0 } else { sketch.blur };
            sketch.board.paint_disc(&mut sketch.blocked, body.position, touch + blur);
        } else if self.chases[other].in_range {
            let plane = if self.outranges(other, request) { &mut sketch.taken } else { &mut sketch.blocked };
            sketch.board.paint_disc(plane, body.position, SQUEEZE * touch + sketch.blur);
        }
    }

    /// Whether the agent would as soon fight `other` as its target, and will see it when it gets there.
    fn is_as_good(&self, request: &Request, other: usize) -> bool {
        let (situation, agents, row) = (self.situation, self.situation.agents, request.row);
        let sight = &agents.profile(row).def.sight;
        !self.chases[row].is_ordered
            && other != request.target
            && agents.body(other).is_living()
            && situation.may_take(row, other)
            && sight.enable
            && agents.profile(other).def.sources.contains(Sense::SIGHT)
            && situation.rank(row, other) >= situation.rank(row, request.target)
    }

    fn paint_claims(&self, sketch: &mut Sketch, row: usize) {
        let agents = self.situation.agents;
        let (position, radius) = (agents.body(row).position, agents.profile(row).def.radius);
        for claim in self.claims.near(sketch.board.area()) {
            if (claim.distance, claim.row) < (length(claim.place - position), row) && claim.row != row {
                sketch.board.paint_disc(&mut sketch.taken, claim.place, SQUEEZE * (radius + claim.radius));
            }
        }
    }

    fn paint_walls(&self, sketch: &mut Sketch, row: usize) {
        let Some(walls) = self.situation.walls(row) else { return };
        let (position, radius) =
            (self.situation.agents.body(row).position, self.situation.agents.profile(row).def.radius);
        // Half a cell keeps the flood from stepping over a thin wall.
        let margin = max(SQUEEZE * radius, 0.51 * sketch.board.cell_size);
        let reach = sketch.board.reach() + sketch.board.cell_size;
        walls.any_near(
            &Line::new(position - Vec2::X * reach, position + Vec2::X * reach),
            reach + margin + 1.0,
            |shape| {
                sketch.board.paint_shape(&mut sketch.blocked, shape, margin);
                false
            },
        );
    }
}

impl Sketch {
    fn note_hostile(&mut self, distance: f32, row: usize) {
        let last = &mut self.hostiles[SHOTS_TRIED - 1];
        if (distance.to_bits(), row) < *last {
            *last = (distance.to_bits(), row);
            self.hostiles.sort_unstable();
        }
    }
}
