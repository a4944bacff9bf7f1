//! Paints a board with what stands in a chaser's way, and with where it would have somebody in range.

use glam::Vec2;

use super::board::{Board, Disc, Plane};
use super::look_ahead::LARGEST;
use super::sheet::Sheet;
use super::{Adviser, Request, SQUEEZES};
use crate::agents::{Badge, Body, Profile};
use crate::base::math::{length, max, min};
use crate::settings::Sense;
use crate::spatial::Troop;
use crate::teams::Attitude;
use crate::terrain::ObstacleDef;
use crate::terrain::shape::{Line, Shape, grown};

/// The share of their two radii that a tight place keeps from a friend. Both then shift a little, which closes a rank up.
const SQUEEZE: f32 = 0.9;
/// The hostiles, beside its target, for whose sake one search tests lines of fire.
const SHOTS_TRIED: usize = 3;
/// A sketch keeps two to the power of this many brushes at hand.
const PALETTE_BITS: u32 = 5;

#[derive(Clone, Copy)]
enum Layer {
    Blocked,
    /// It can pass there, but not stay.
    Taken,
    InRange,
}

/// How all agents with one badge are painted.
#[derive(Clone, Copy)]
struct Brush {
    badge: Badge,
    layer: Layer,
    /// None if they are in nobody's way.
    body: Option<Disc>,
    /// They make way for friends, unless they have their own target in range.
    is_loose: bool,
    /// Where they are in range, if the chaser would as soon fight them as its target.
    range: Option<Disc>,
}

impl Brush {
    const BLANK: Self = Self { badge: Badge::NOBODY, layer: Layer::Taken, body: None, is_loose: false, range: None };
}

/// What one search knows of its board.
pub struct Sketch<'a> {
    adviser: &'a Adviser<'a>,
    request: &'a Request,
    body: &'a Body,
    profile: &'a Profile,
    range: f32,
    pub board: Board,
    /// What the cells have more than the agent's radius. Bodies grow by it, so that no gap is imagined.
    blur: f32,
    /// The share of their two radii that a place keeps from a friend.
    squeeze: f32,
    /// By layer.
    sheets: [Sheet; 3],
    /// The bits of the squared distance and the row of the nearest other hostiles.
    hostiles: [(u32, usize); SHOTS_TRIED],
}

impl<'a> Sketch<'a> {
    /// Paints everything but the walls.
    pub(super) fn new(adviser: &'a Adviser, request: &'a Request, board: Board) -> Self {
        let situation = adviser.situation;
        let profile = situation.agents.profile(request.row);
        let mut sketch = Self {
            adviser,
            request,
            body: situation.agents.body(request.row),
            profile,
            range: situation.range(request.row, request.target),
            blur: board.cell_size - profile.def.radius,
            squeeze: if adviser.chases[request.row].setbacks > SQUEEZES { 1.0 } else { SQUEEZE },
            board,
            sheets: [Sheet::BLANK; 3],
            hostiles: [(u32::MAX, request.target); SHOTS_TRIED],
        };
        sketch.paint_target();
        sketch.paint_others();
        sketch.paint_claims();
        sketch
    }

    pub fn blocked(&self) -> &Plane {
        self.sheets[Layer::Blocked as usize].plane()
    }

    /// The cells in range that nobody has.
    pub fn free_places(&self) -> Plane {
        let [blocked, taken, in_range] = self.sheets.each_ref().map(Sheet::plane);
        self.board.clip(|y| in_range[y] & !taken[y] & !blocked[y])
    }

    /// The rows of the nearest hostiles that are as good as the target.
    pub fn other_hostiles(&self) -> impl Iterator<Item = usize> {
        self.hostiles.iter().map(|&(_, other)| other).filter(|&other| other != self.request.target)
    }

    /// Lets a disc take the place of all the ground in range.
    pub fn aim_for(&mut self, centre: Vec2, radius: f32) {
        self.sheets[Layer::InRange as usize] = Sheet::BLANK;
        self.paint(Layer::InRange, self.board.disc(radius), centre);
    }

    pub fn rule_out(&mut self, centre: Vec2, radius: f32) {
        self.paint(Layer::Taken, self.board.disc(radius), centre);
    }

    pub fn paint_walls(&mut self) {
        let Some(walls) = self.adviser.situation.walls(self.request.row) else { return };
        // Half a cell keeps the flood from stepping over a thin wall.
        let margin = max(SQUEEZE * self.profile.def.radius, 0.51 * self.board.cell_size);
        let reach = self.board.reach() + self.board.cell_size;
        let across = Line::new(self.body.position - Vec2::X * reach, self.body.position + Vec2::X * reach);
        walls.any_near(&across, reach + margin + 1.0, |shape| {
            self.board.paint_shape(self.sheets[Layer::Blocked as usize].plane_mut(), shape, margin);
            false
        });
    }

    #[inline(always)]
    fn paint(&mut self, layer: Layer, disc: Disc, centre: Vec2) {
        self.board.paint(&mut self.sheets[layer as usize], disc, centre);
    }

    /// How far from an outline the agent's centre may be, to be well in range of it.
    fn reach(&self) -> f32 {
        let radius = self.profile.def.radius;
        radius + max(self.range - min(0.1 * self.range, radius), self.board.cell_size)
    }

    fn paint_target(&mut self) {
        let (agents, target) = (self.adviser.situation.agents, self.request.target);
        if agents.profile(target).is_building() {
            return self.paint_building(target);
        }
        let (centre, radius) = (agents.body(target).position, agents.profile(target).def.radius);
        let reach = self.reach() + radius;
        self.board.paint_disc(self.sheets[Layer::InRange as usize].plane_mut(), centre, reach);
        if self.adviser.is_solid(self.request.row, target) {
            let plane = self.sheets[Layer::Blocked as usize].plane_mut();
            self.board.paint_disc(plane, centre, self.profile.def.radius + radius);
        }
    }

    /// Its body is among the walls.
    fn paint_building(&mut self, row: usize) {
        let (situation, reach) = (self.adviser.situation, self.reach());
        if let Some(corners) = situation.terrain.buildings.outline(situation.agents.id(row)) {
            let shape = Shape { corners, swell: 0.0, skin: 0.0, is_cells: false, def: ObstacleDef::default() };
            self.board.paint_shape(self.sheets[Layer::InRange as usize].plane_mut(), shape, reach);
        }
    }

    fn paint_others(&mut self) {
        let (adviser, target) = (self.adviser, self.request.target);
        let (agents, terrain) = (adviser.situation.agents, adviser.situation.terrain);
        let area = grown(self.board.area(), (1.0 + LARGEST) * self.profile.def.radius + self.blur);
        let mut palette = [Brush::BLANK; 1 << PALETTE_BITS];
        adviser.tree.each_troop_in_box(area.0, area.1, |troop| {
            let brush = &mut palette[troop.badge.hash(PALETTE_BITS)];
            if brush.badge != troop.badge {
                *brush = self.brush(troop.badge);
            }
            self.paint_troop(troop, brush);
        });
        terrain.buildings.each_in(area, |id| {
            let is_as_good = |&other: &usize| other != target && self.is_as_good(Badge::of(agents.body(other)));
            if let Some(other) = agents.row(id).filter(is_as_good) {
                self.paint_building(other);
                let distance = max(agents.gap_from(self.body.position, other).width, 0.0);
                self.note_hostile(distance * distance, other);
            }
        });
    }

    #[inline(always)]
    fn paint_troop(&mut self, troop: Troop, brush: &Brush) {
        let (adviser, &Request { row, target, .. }) = (self.adviser, self.request);
        let is_other = |&(other, _): &(usize, Vec2)| other != row && other != target;
        if let Some(body) = brush.body {
            let firm = if brush.is_loose { troop.only(|other| adviser.is_fighting(other)) } else { troop };
            firm.members().filter(is_other).for_each(|(_, position)| self.paint(brush.layer, body, position));
        }
        if let Some(range) = brush.range {
            for (other, position) in troop.members().filter(is_other) {
                self.paint(Layer::InRange, range, position);
                self.note_hostile(position.distance_squared(self.body.position), other);
            }
        }
    }

    /// It goes by the badge alone, since the tree gives agents in no fixed order.
    #[inline(never)]
    fn brush(&self, badge: Badge) -> Brush {
        let (situation, blank) = (self.adviser.situation, Brush { badge, ..Brush::BLANK });
        let theirs = &situation.agents.profiles()[badge.profile()];
        if badge.is_dying() || theirs.is_building() {
            return blank;
        }
        let range = self.is_as_good(badge).then(|| self.board.disc(self.reach() + theirs.def.radius));
        let is_enemy = self.is_hostile_to(badge) || situation.attitudes.block(self.body.team, badge.team());
        let is_loose = !badge.is_holding() && !is_enemy && theirs.takes_orders();
        let touch = self.profile.def.radius + theirs.def.radius;
        let (layer, radius) = match is_loose {
            false => (Layer::Blocked, touch),
            true if situation.outranges(theirs, self.range) => (Layer::Taken, SQUEEZE * touch),
            true => (Layer::Blocked, self.squeeze * touch),
        };
        let body = self.profile.collides_with(theirs).then(|| self.board.disc(radius + self.blur));
        Brush { badge, layer, body, is_loose, range }
    }

    fn is_hostile_to(&self, badge: Badge) -> bool {
        self.adviser.situation.attitudes.toward_team(self.body.party(), badge.team()) == Attitude::Hostile
    }

    /// Whether the agent would as soon fight one with this badge as its target, and will see it when it gets there.
    fn is_as_good(&self, badge: Badge) -> bool {
        let (situation, row, own) = (self.adviser.situation, self.request.row, &self.profile.def);
        let theirs = &situation.agents.profiles()[badge.profile()].def;
        let target = &situation.agents.profile(self.request.target).def;
        // A shooter's own target gives it all the places that are worth the painting.
        let takes_others = !self.adviser.chases[row].is_ordered() && !situation.is_ranged(row, self.range);
        takes_others
            && !badge.is_dying()
            && self.is_hostile_to(badge)
            && own.sight.enable
            && theirs.sources.contains(Sense::SIGHT)
            && theirs.flying == target.flying
            && !(theirs.is_building() && theirs.breach_cost > 0.0)
            && !own.targeting.ignores(&theirs.targeting)
            && own.targeting.rank_of(&theirs.targeting) >= own.targeting.rank_of(&target.targeting)
    }

    #[inline(always)]
    fn note_hostile(&mut self, distance_squared: f32, row: usize) {
        let last = &mut self.hostiles[SHOTS_TRIED - 1];
        if (distance_squared.to_bits(), row) < *last {
            *last = (distance_squared.to_bits(), row);
            self.hostiles.sort_unstable();
        }
    }

    fn paint_claims(&mut self) {
        let (row, radius) = (self.request.row, self.profile.def.radius);
        for claim in self.adviser.claims.near(self.board.area()) {
            if (claim.distance, claim.row) < (length(claim.place - self.body.position), row) && claim.row != row {
                self.rule_out(claim.place, SQUEEZE * (radius + claim.radius));
            }
        }
    }
}
