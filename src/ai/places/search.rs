//! The search for the nearest free place that has a target in range, and for the way there round those who stand fast.

use glam::Vec2;

use super::board::{Board, EMPTY, LARGEST_SIDE};
use super::sketch::Sketch;
use super::{Advice, Adviser, Reason, Request};
use crate::ai::Stance;
use crate::base::math::{length, max, within_limits};

/// The most places at which one search tests lines of fire.
const MOST_PLACES_TRIED: u32 = 400;

/// How far a search looks. The cost grows with the ground covered, so most are near.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Along a front, a place that is farther off goes to the rank behind it first.
    Close,
    Near,
    Wide,
    /// With cells large enough to take in all sides of the target, so it misses single places.
    Far,
}

impl Adviser<'_> {
    /// Looks nearby, and on some of its tries farther off.
    pub(super) fn find_place(&self, request: &Request) -> Option<Advice> {
        let chase = &self.chases[request.row];
        if chase.stance == Stance::Flanking {
            return self.review_place(request);
        }
        let (agents, near) = (self.situation.agents, self.board(request, Scope::Near));
        if !self.is_about_to_fight(request) {
            let beyond = agents.body(request.row).position + request.heading * (0.6 * near.reach());
            return self.search(request, Scope::Near, Some(beyond));
        }
        self.search(request, self.scope(request), None)
    }

    fn scope(&self, request: &Request) -> Scope {
        let chase = &self.chases[request.row];
        let tries = usize::from(chase.searches);
        if tries > 0 && self.has_large_target(request) {
            return [Scope::Far, Scope::Wide, Scope::Wide][tries % 3];
        }
        match tries {
            0 if self.needs_wider_view(request) => Scope::Near,
            0 => Scope::Close,
            _ if chase.is_ordered() => match tries % 16 {
                1 | 6 | 11 => Scope::Wide,
                3 => Scope::Far,
                _ => Scope::Near,
            },
            // Along a front, a few who look far are enough to fill its ends.
            _ => match (tries + self.situation.agents.id(request.row).slot()) % 30 {
                1 | 11 | 21 => Scope::Wide,
                5 => Scope::Far,
                turn if turn % 2 == 0 => Scope::Close,
                _ => Scope::Near,
            },
        }
    }

    /// Whether the way to a place may be long, because only those round one target will do.
    fn needs_wider_view(&self, request: &Request) -> bool {
        self.chases[request.row].is_ordered() || self.has_large_target(request)
    }

    /// For one who has queued for a while. A large target has room for many at once, so it need not wait its turn.
    pub(super) fn find_way_round(&self, request: &Request) -> Option<Advice> {
        let may_pass = request.reason == Reason::HasWaited && self.has_large_target(request);
        (may_pass && self.is_about_to_fight(request)).then(|| self.search(request, Scope::Wide, None)).flatten()
    }

    /// The way round a large target leaves the nearest board, and so do the places that are left last.
    fn has_large_target(&self, request: &Request) -> bool {
        2.0 * self.situation.agents.profile(request.target).outer_radius() > self.board(request, Scope::Near).reach()
    }

    /// Whether the nearest board reaches into range, with no wall in between.
    fn is_about_to_fight(&self, request: &Request) -> bool {
        let (situation, &Request { row, target, .. }) = (self.situation, request);
        let way_into_range = situation.agents.gap(row, target).width - situation.range(row, target);
        way_into_range <= self.board(request, Scope::Near).reach() && situation.can_walk_straight(row, target)
    }

    /// Searches again, as far as the place that the agent is making for.
    pub(super) fn review_place(&self, request: &Request) -> Option<Advice> {
        let way = length(self.chases[request.row].place - self.situation.agents.body(request.row).position);
        let covers_it = |&scope: &Scope| scope == Scope::Far || way < 0.8 * self.board(request, scope).reach();
        let scopes = [Scope::Close, Scope::Near, Scope::Wide, Scope::Far].into_iter();
        let mut scopes = scopes.skip(usize::from(self.needs_wider_view(request))).filter(covers_it);
        // A way may leave the smallest board that holds its end. Who has no straight one must not lose it.
        let tries = if self.situation.can_walk_straight(request.row, request.target) { 1 } else { 4 };
        scopes.by_ref().take(tries).find_map(|scope| self.search(request, scope, None))
    }

    pub(super) fn find_any_place(&self, request: &Request) -> Option<Advice> {
        self.search(request, Scope::Wide, None).or_else(|| self.search(request, Scope::Far, None))
    }

    fn board(&self, request: &Request, scope: Scope) -> Board {
        let agents = self.situation.agents;
        let (position, radius) = (agents.body(request.row).position, agents.profile(request.row).def.radius);
        match scope {
            Scope::Close => Board::new(position, radius, 20),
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
        let mut sketch = Sketch::new(self, request, self.board(request, scope));
        if let Some(beyond) = beyond {
            sketch.aim_for(beyond, 0.35 * sketch.board.reach());
        }
        if request.reason == Reason::IsHeldUp {
            // Whatever the board says, it has just failed to get into range from here.
            sketch.rule_out(situation.agents.body(row).position, 1.5 * sketch.board.cell_size);
        }
        sketch.paint_walls();
        let goals = sketch.free_places();
        if goals == EMPTY {
            return None;
        }

        let mut tried = 0;
        let is_good = |place: Vec2| {
            let is_skipped = tried > MOST_PLACES_TRIED && tried % 8 != 0;
            tried += 1;
            beyond.is_some() || situation.terrain.is_open() || (!is_skipped && self.has_shot(&sketch, request, place))
        };
        let [place, bend] = sketch.board.nearest(sketch.blocked(), &goals, is_good)?.map(within_limits);
        Some(Advice::Flank { place, bend })
    }

    /// Whether it has a clear shot from `place` at its target, or at one of the nearest others.
    fn has_shot(&self, sketch: &Sketch, request: &Request, place: Vec2) -> bool {
        let (agents, terrain) = (self.situation.agents, self.situation.terrain);
        let mut hostiles = [request.target].into_iter().chain(sketch.other_hostiles());
        hostiles.any(|other| agents.has_clear_shot_from(terrain, place, request.row, other))
    }
}
