//! A squad's places: laying them out, dealing them to the members, and closing ranks.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::squad::{Member, Squad};
use super::vacancies::{MOST_VACANCIES, Place, fill_vacancies};
use crate::agents::Agents;
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::math::{centroid, length, max, min};
use crate::formation::{self, Altitude, Assignment, FormationDef, Shape, SizeFrom};

/// A squad's own shape, about the origin and facing along X.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "FormationDef", into = "FormationDef")]
pub struct Pattern {
    def: FormationDef,
    digest: u64,
}

impl From<FormationDef> for Pattern {
    fn from(def: FormationDef) -> Self {
        // Plain data always encodes.
        Self { digest: hash(&postcard::to_stdvec(&def).unwrap_or_default()), def }
    }
}

impl From<Pattern> for FormationDef {
    fn from(pattern: Pattern) -> Self {
        pattern.def
    }
}

impl Pattern {
    /// The shape of a valid `def`, for members who stand at `positions`.
    pub fn new(def: &FormationDef, positions: impl Iterator<Item = Vec2> + Clone) -> Self {
        let mut own = FormationDef { center: Vec3::ZERO, offset: Vec2::ZERO, direction: Vec2::X, ..def.clone() };
        own.may_grow = true;
        own.assignment = Assignment::Reform;
        let facing = def.direction.normalize();
        if def.assignment == Assignment::Keep {
            own.shape = Shape::Slots;
            own.points = about_centroid(positions, facing);
            // The last slots are the first to be given up.
            own.points.sort_by(|a, b| b.x.total_cmp(&a.x));
        } else if def.shape == Shape::Polyline {
            own.points = about_centroid(def.points.iter().map(|point| point.truncate()), facing);
        }
        own.into()
    }

    pub fn def(&self) -> &FormationDef {
        &self.def
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Whether the shape has ranks, whose width can be set and whose files can step forward.
    pub fn has_ranks(&self) -> bool {
        matches!(self.def.shape, Shape::Grid | Shape::Triangle)
    }

    /// Whether a march that asks for `width` changes the shape.
    pub fn changes_with(&self, width: f32) -> bool {
        width > 0.0 && self.has_ranks() && self.def.region != Vec2::new(0.0, width)
    }

    pub fn set_width(&mut self, width: f32) {
        *self = FormationDef { region: Vec2::new(0.0, width), ..self.def.clone() }.into();
    }

    /// A grid with the same spacing. A `width` of 0 makes it square.
    fn block(&self, width: f32) -> FormationDef {
        let FormationDef { shape, spacing, size_from, size_multiplier, .. } = self.def;
        let spacing = if shape == Shape::Grid { spacing } else { Vec2::splat(spacing.x) };
        FormationDef { spacing, size_from, size_multiplier, region: Vec2::new(0.0, width), ..FormationDef::default() }
    }
}

fn about_centroid(points: impl Iterator<Item = Vec2> + Clone, facing: Vec2) -> Vec<Vec3> {
    let centre = centroid(points.clone());
    points.map(|point| Vec3::new((point - centre).dot(facing), (point - centre).dot(facing.perp()), 0.0)).collect()
}

/// How far a squad's places reach from its centre, in cm.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub front: f32,
    pub rear: f32,
    pub half_width: f32,
    /// Of its largest member.
    pub radius: f32,
    /// About the distance between neighbours.
    pub pitch: f32,
}

impl Outline {
    pub fn depth(&self) -> f32 {
        self.front + self.rear
    }

    /// The way that its wings need to come in before a gap.
    pub fn narrowing_way(&self) -> f32 {
        1.5 * self.half_width + 2.0 * self.pitch
    }

    /// The distance of its corners from its centre, but never 0.
    pub fn reach(&self) -> f32 {
        max(length(Vec2::new(max(self.front, self.rear), self.half_width)), self.pitch)
    }
}

impl Squad {
    /// Lays the places out in the squad's own shape, to be dealt later. It fails only for want of given slots.
    pub fn try_lay_out(&mut self, agents: &Agents) -> Result<()> {
        lay_out(&mut self.members, self.pattern.def(), agents)?;
        self.status.column = None;
        self.adopt_layout(agents);
        Ok(())
    }

    /// Lays the places out as a `column` of some width, or in the squad's own shape, to be dealt later.
    pub fn lay_out(&mut self, column: Option<f32>, agents: &Agents) {
        if column.is_none() && self.try_lay_out(agents).is_ok() {
            return;
        }
        // A squad that has outgrown its given slots stands as a block, which has room for anybody.
        let block = self.pattern.block(column.map_or(0.0, |width| max(width, 1.0)));
        if lay_out(&mut self.members, &block, agents).is_ok() {
            self.status.column = column.map(|width| (self.full_outline(), width));
        }
        self.adopt_layout(agents);
    }

    /// The same, but the front stays where it is.
    pub fn lay_out_behind_front(&mut self, column: Option<f32>, agents: &Agents) {
        let (old, was_column) = (self.status.outline, self.status.column.is_some());
        let head = self.status.frame.rank(old.front, &self.route, &old);
        self.lay_out(column, agents);
        let frame = &mut self.status.frame;
        if column.is_some() && !self.route.is_empty() {
            frame.bend = 1.0;
        }
        frame.slide(old.front - self.status.outline.front, &self.route, &old);
        if was_column && column.is_none() {
            frame.bend = 0.0;
            frame.facing = head.facing;
        }
    }

    /// The width of the column that the squad is, if it is one.
    pub fn column_width(&self) -> Option<f32> {
        self.status.column.map(|(_, width)| width)
    }

    fn adopt_layout(&mut self, agents: &Agents) {
        self.measure(agents);
        self.status.is_ragged = false;
        self.status.needs.layout = None;
        self.status.needs.deal = true;
        self.status.members.is_formed = false;
    }

    fn measure(&mut self, agents: &Agents) {
        let farthest = |along: fn(Vec2) -> f32| self.members.iter().map(|it| along(it.place)).fold(0.0, max);
        let radius = self.rows(agents).map(|row| agents.profile(row).def.radius).fold(1.0, max);
        let spacing = self.pattern.def().spacing;
        self.status.outline = Outline {
            front: farthest(|place| place.x),
            rear: farthest(|place| -place.x),
            half_width: farthest(|place| place.y.abs()),
            radius,
            pitch: max(min(spacing.x, spacing.y), 2.0 * radius),
        };
    }

    /// Deals each pool's places to its members, so that they walk as little as they can.
    pub fn deal(&mut self, agents: &Agents, assign: fn(&[Vec2], &[Vec2]) -> Vec<u32>) {
        let (frame, outline) = (self.status.frame, self.status.outline);
        let position = |member: &Member| agents.row(member.id).map_or(frame.centre, |row| agents.body(row).position);
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        order.sort_by_key(|&index| self.members[index].pool);
        let mut dealt = self.members.clone();
        for pool in order.chunk_by(|&a, &b| self.members[a].pool == self.members[b].pool) {
            let members = pool.iter().map(|&index| &self.members[index]);
            let starts: Vec<Vec2> = members.clone().map(position).collect();
            let in_world = |member: &Member| frame.rank(member.place.x, &self.route, &outline).point(member.place.y);
            let places: Vec<Vec2> = members.map(in_world).collect();
            for (&index, taken) in pool.iter().zip(assign(&starts, &places)) {
                dealt[index].place = self.members[pool[taken as usize]].place;
            }
        }
        self.members = dealt;
        self.status.needs.deal = false;
        self.rouse();
    }

    /// Turns the squad to face the other way. In a plain block each member turns where it stands.
    pub fn turn_about(&mut self) {
        self.status.frame.facing = -self.status.frame.facing;
        let is_grid = self.pattern.def().shape == Shape::Grid || self.status.column.is_some();
        if is_grid && self.members.iter().all(|member| member.rank == self.members[0].rank) {
            self.members.iter_mut().for_each(|member| member.place = -member.place);
            let outline = &mut self.status.outline;
            std::mem::swap(&mut outline.front, &mut outline.rear);
        } else {
            self.status.needs.deal = true;
        }
    }

    /// Drops the members who have left, and fills their places from behind. `places` is scratch space.
    pub fn close_ranks(&mut self, is_present: impl Fn(&Member) -> bool, agents: &Agents, places: &mut Vec<Place>) {
        let mut leavers = [Member::default(); MOST_VACANCIES];
        let mut count = 0;
        self.members.retain(|member| {
            let stays = is_present(member);
            if !stays {
                leavers[count % MOST_VACANCIES] = *member;
                count += 1;
            }
            stays
        });
        if count == 0 || self.members.is_empty() {
            return;
        }
        if count > MOST_VACANCIES || !self.pattern.has_ranks() {
            self.status.needs.layout = self.status.needs.layout.or(Some(self.column_width()));
        } else {
            let half_file = 0.25 * self.pattern.def().spacing.y;
            fill_vacancies(&mut self.members, &mut leavers[..count], half_file, places);
            self.status.is_ragged = true;
            self.measure(agents);
        }
        self.rouse();
    }
}

/// Gives each member a pool, and one of that pool's places.
fn lay_out(members: &mut [Member], def: &FormationDef, agents: &Agents) -> Result<()> {
    let describe = |member: &Member| {
        let profile = agents.row(member.id).map(|row| agents.profile(row));
        let (radius, extent) = profile.map_or((1.0, 1.0), |profile| (profile.def.radius, profile.extent));
        formation::Member {
            id: member.id,
            position: Vec3::ZERO,
            radius: if def.size_from == SizeFrom::Avoidance { extent } else { radius },
            collider_radius: radius,
            rank: member.rank,
            altitude: Altitude::Ground,
        }
    };
    let slots = formation::slots_in_the_open(def, &members.iter().map(describe).collect::<Vec<_>>())?;
    for (member, (pool, slot)) in members.iter_mut().zip(slots) {
        member.pool = pool as u16;
        member.place = slot;
    }
    Ok(())
}
