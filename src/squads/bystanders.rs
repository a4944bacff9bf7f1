//! Agents who stand in the way of a march. A squad goes round a throng, and opens its files for a few.

use glam::Vec2;

use super::footprint::{Footprint, Posture};
use super::pass::Situation;
use super::squad::Squad;
use crate::agents::Activity;
use crate::base::math::{max, min};
use crate::spatial::{Tree, mask};
use crate::teams::Attitude;

/// The ground ahead is divided into so many strips, which run along the march.
const STRIPS: usize = 32;
/// The least width of a strip, in pitches. An empty one parts two throngs.
const STRIP_PITCHES: f32 = 1.5;
/// A throng has at least so many agents, and at most so many square pitches for each.
const THRONG: u32 = 8;
const THRONG_ROOM: f32 = 4.0;
/// The most for whom the files open at once.
const MOST_SINGLES: usize = 12;
/// The cm that a member keeps from one whom it passes.
const ELBOW_ROOM: f32 = 15.0;

/// Some bystanders, and their bounds from the squad's centre, with X along its heading.
#[derive(Clone, Copy)]
struct Cluster {
    count: u32,
    low: Vec2,
    high: Vec2,
}

impl Cluster {
    const EMPTY: Self = Self { count: 0, low: Vec2::MAX, high: Vec2::MIN };

    fn join(self, other: Self) -> Self {
        let low = Vec2::new(min(self.low.x, other.low.x), min(self.low.y, other.low.y));
        let high = Vec2::new(max(self.high.x, other.high.x), max(self.high.y, other.high.y));
        Self { count: self.count + other.count, low, high }
    }
}

#[derive(Clone, Copy, Default)]
struct Single {
    /// The bits of its way from the squad's rear, and its row.
    order: (u32, usize),
    position: Vec2,
    radius: f32,
}

pub struct Bystanders {
    strips: [Cluster; STRIPS],
    /// Those whom the squad is about to pass, from its rear on.
    singles: [Single; MOST_SINGLES],
    single_count: usize,
    pitch: f32,
}

impl Bystanders {
    /// `None` if a squad with the footprint `own` has nobody before it.
    pub fn find(squad: &Squad, own: &Footprint, tree: &Tree, situation: &Situation) -> Option<Self> {
        let Situation { agents, attitudes, .. } = *situation;
        let leader = &agents.profile(squad.rows(agents).next().filter(|_| own.heading != Vec2::ZERO)?).def;
        let (pitch, size) = (squad.status.outline.pitch, max(own.half.x, own.half.y));
        let strip = max(STRIP_PITCHES * pitch, 5.0 * own.half.y / STRIPS as f32);
        let half = Vec2::new(size + own.half.y + own.speed + 4.0 * pitch, 0.5 * strip * STRIPS as f32);
        let middle = own.centre + own.heading * (half.x - size - 4.0 * pitch);
        let corner = own.heading.abs() * half.x + own.heading.perp().abs() * half.y;

        let mut found: Option<Self> = None;
        tree.each_in_box(middle - corner, middle + corner, mask::EVERYBODY, |row| {
            let body = agents.body(row);
            if !matches!(body.activity, Activity::Idle | Activity::Holding) {
                return;
            }
            let (def, offset) = (&agents.profile(row).def, body.position - own.centre);
            let at = Vec2::new(offset.dot(own.heading), own.heading.perp_dot(offset));
            let is_prey = squad.status.attacks && attitudes.between(own.team, body.team) == Attitude::Hostile;
            let is_solid = def.flying == leader.flying && def.layers & leader.mask != 0 && !def.is_building();
            if is_solid && !is_prey && at.y.abs() < half.y {
                let found = found.get_or_insert_with(|| Self::new(pitch));
                let cluster = &mut found.strips[(((at.y + half.y) / strip) as usize).min(STRIPS - 1)];
                *cluster = cluster.join(Cluster { count: 1, low: at - def.radius, high: at + def.radius });
                if at.y.abs() < size + def.radius && (-size..size + own.speed + pitch).contains(&at.x) {
                    found.add(Single {
                        order: ((at.x + size).to_bits(), row),
                        position: body.position,
                        radius: def.radius,
                    });
                }
            }
        });
        found
    }

    fn new(pitch: f32) -> Self {
        Self { strips: [Cluster::EMPTY; STRIPS], singles: Default::default(), single_count: 0, pitch }
    }

    /// The index gives its agents in no fixed order, so those to keep are chosen by their own.
    fn add(&mut self, single: Single) {
        let place = self.singles[..self.single_count].partition_point(|known| known.order < single.order);
        if place < MOST_SINGLES {
            self.singles[place..].rotate_right(1);
            self.singles[place] = single;
            self.single_count = MOST_SINGLES.min(self.single_count + 1);
        }
    }

    /// Each as the footprint of a squad that stands.
    pub fn throngs(&self, own: &Footprint) -> impl Iterator<Item = Footprint> {
        let runs = self.strips.split(|strip| strip.count == 0);
        let clusters = runs.map(|run| run.iter().copied().fold(Cluster::EMPTY, Cluster::join));
        let room = THRONG_ROOM * self.pitch * self.pitch;
        let is_throng =
            move |it: &Cluster| it.count >= THRONG && (it.high - it.low).element_product() <= room * it.count as f32;
        clusters.filter(is_throng).map(|Cluster { low, high, .. }| Footprint {
            posture: Posture::Standing,
            centre: own.centre + own.heading.rotate(0.5 * (low + high)),
            facing: own.heading,
            half: 0.5 * (high - low) + ELBOW_ROOM,
            heading: Vec2::ZERO,
            ..*own
        })
    }

    /// `goal`, moved aside so that a member of this `radius` passes those whom its `place` is about to cross.
    pub fn pass(&self, place: Vec2, mut goal: Vec2, radius: f32) -> Vec2 {
        let Some(onward) = (goal - place).try_normalize() else { return goal };
        let look = (goal - place).dot(onward) + 2.0 * self.pitch;
        for single in &self.singles[..self.single_count] {
            let (room, aside) = (radius + single.radius + ELBOW_ROOM, onward.perp_dot(goal - single.position));
            if aside.abs() < room && (-room..look + room).contains(&(single.position - place).dot(onward)) {
                goal += onward.perp() * (room.copysign(aside) - aside);
            }
        }
        goal
    }
}
