//! Notices agents who block each other between walls.

use glam::Vec2;

use super::Passages;
use super::passage::{ALIGNED, NOBODY, Passage, is_traveller, next_leg};
use super::signal::Signal;
use super::survey::{Outline, Section, Spot};
use crate::agents::Activity;
use crate::base::limits::MAX_PASSAGES;
use crate::base::math::max;
use crate::locomotion::{Movers, Pause};
use crate::orders::progress::heading;
use crate::teams::Attitudes;

/// In a passage of up to this many radii, two who meet take turns at once.
const NARROW_RADII: f32 = 6.0;
/// In one of up to this many, they do if lanes have not formed after [`LANE_TIME`] seconds.
const WIDE_RADII: f32 = 12.0;
const LANE_TIME: u32 = 2;

impl Passages {
    /// Sets up a passage if a walker that makes no progress is face to face with somebody in one. An enemy takes no
    /// turns, but then the passage tells when a whole queue of moves is stuck.
    pub fn notice_meeting(&mut self, row: usize, movers: &Movers, attitudes: &Attitudes) {
        self.notice_meeting_with(row, heading(row, movers), movers.locomotion.contacts(row), movers, attitudes);
    }

    /// The same for an agent that wants to go along `heading`, and may be held up by any of these `neighbours`.
    pub fn notice_meeting_with(
        &mut self,
        row: usize,
        heading: Vec2,
        mut neighbours: impl Iterator<Item = usize>,
        movers: &Movers,
        attitudes: &Attitudes,
    ) {
        let (body, def, clock) = (movers.body(row), &movers.profile(row).def, movers.clock);
        let stalled_for = clock.since(movers.walk(row).progress_tick);
        let may_be_confined = || movers.walls(row).clearance(body.position) < 0.5 * WIDE_RADII * def.radius;
        if stalled_for <= clock.rate / 4 || def.flying || movers.terrain.is_open() || !may_be_confined() {
            return;
        }
        let opponent = |other: usize| Some((other, opposition(row, heading, other, movers, attitudes)?));
        let Some((other, against)) = neighbours.find_map(opponent) else { return };
        let radius = max(def.radius, movers.profile(other).def.radius);
        let widest = radius * if stalled_for > LANE_TIME * clock.rate { WIDE_RADII } else { NARROW_RADII };
        let origin = body.position;
        let Some(section) = Section::at(&movers.walls(row), origin, widest) else { return };
        let [own, others] = [heading, against].map(|heading| heading.dot(section.axis));
        if own * others > -ALIGNED * ALIGNED || !self.has_room_for(section.centre, row, movers, attitudes) {
            return;
        }
        let outline =
            Outline::survey(&movers.walls(row), section, max(NARROW_RADII * radius, 1.2 * section.width), radius);
        // Whoever has come farther goes first, so that the other has less far to back out.
        let green =
            u8::from(matches!(outline.locate(origin), Spot::Inside { along, .. } if along < 0.5 * outline.length()));
        self.passages.insert(Passage {
            outline,
            origin,
            team: body.team.0,
            layers: def.layers,
            movement_kind: def.movement_kind,
            radius,
            signal: Signal::new(green, clock.tick),
            areas: [0.0; 2],
            frontiers: [NOBODY; 2],
            progress_tick: clock.tick,
            turnabouts: 0,
            last_through: u32::MAX,
        });
    }

    /// Whether another passage may be set up around `point`, where none serves this agent yet.
    fn has_room_for(&self, point: Vec2, row: usize, movers: &Movers, attitudes: &Attitudes) -> bool {
        let serves = |passage: &Passage| {
            passage.concerns(row, movers, attitudes) && matches!(passage.outline.locate(point), Spot::Inside { .. })
        };
        self.passages.iter().count() < MAX_PASSAGES && !self.passages.iter().any(|(_, passage)| serves(passage))
    }
}

/// The direction in which `other` opposes an agent with the heading `own`, if it does: as an enemy in the way of a move,
/// or as a friend who wants to be where the agent is.
fn opposition(row: usize, own: Vec2, other: usize, movers: &Movers, attitudes: &Attitudes) -> Option<Vec2> {
    let (body, other_body, def) = (movers.body(row), movers.body(other), &movers.profile(other).def);
    let offset = other_body.position - body.position;
    if other_body.is_living() && attitudes.agents_block(body.party(), other_body.party()) {
        return (body.activity == Activity::Moving && own.dot(offset) > 0.0).then_some(-own);
    }
    let is_pressing_on = is_traveller(other, movers) && movers.walk(other).pause == Pause::None;
    if !is_pressing_on || movers.is_held(other) || def.flying || movers.aim(other).is_pending {
        return None;
    }
    let others = next_leg(other, movers).direction;
    (own.dot(others) < -ALIGNED && (own - others).dot(offset) > 0.0).then_some(others)
}
