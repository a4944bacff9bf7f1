//! Forms the listeners of a page that look on this tick into [squads](super::squad). The others look alone.

use fearless_simd::{Simd, dispatch};

use super::Scene;
use super::lines::{are_all_clear, are_clear};
use super::memory::{Found, Memory};
use super::page::{PAGE, Page};
use super::ranks::RANKS;
use super::scout::is_deserted;
use super::sight::Eye;
use super::squad::{Known, LANES, NO_SLOT, Squad};
use crate::agents::{Motion, flag};
use crate::base::math::set_bits;

/// A squad's members are within this many cm of its leader, along each axis.
const SPREAD: f32 = 2000.0;
/// Fewer than this many are quicker alone.
const FEWEST: u32 = 3;

/// What the squads of one page saw. The sets have a bit for each place.
pub struct Sightings {
    /// Those who need no look of their own.
    settled: u64,
    /// Those of them who see anybody, and the slots that each of these sees.
    seeing: u64,
    slots: [[u32; RANKS]; PAGE],
    /// Those for whom a wall hides one of the nearest.
    screened: u64,
    found: [Found; RANKS],
}

impl Default for Sightings {
    fn default() -> Self {
        Self { settled: 0, seeing: 0, slots: [[0; RANKS]; PAGE], screened: 0, found: Default::default() }
    }
}

impl Sightings {
    /// Lets as many of `lookers` as can look in squads. `first` is the page's first slot.
    pub fn gather(&mut self, eye: &mut Eye, page: &Page, first: usize, lookers: u64) {
        if lookers == 0 || (lookers & page.seeing() == 0 && is_deserted(eye, first, lookers)) {
            set_bits(lookers & page.remembering()).for_each(|place| page.prefetch_memories(place));
            self.settled = lookers;
            return;
        }
        let (mut waiting, mut next) = (lookers, 0);
        while waiting | next != 0 {
            let members = std::mem::replace(&mut next, muster(eye.scene, first, waiting));
            waiting &= !next;
            // The memories of the next squad arrive while this one looks.
            set_bits(next & page.remembering()).for_each(|place| page.prefetch_memories(place));
            if members.count_ones() >= FEWEST {
                dispatch!(eye.level, simd => self.look(simd, eye, page, first, members));
            }
        }
    }

    /// Those who are known to see nobody.
    pub fn blank(&self) -> u64 {
        self.settled & !self.seeing
    }

    /// Whom the agent in `slot` sees now, nearest first.
    #[inline]
    pub fn of<'a>(&'a mut self, eye: &'a mut Eye, slot: usize, memories: &[Memory]) -> &'a [Found] {
        let (place, mut count) = (slot % PAGE, 0);
        if self.settled >> place & 1 == 0 {
            return eye.look(slot, memories, self.screened >> place & 1 != 0);
        }
        if self.seeing >> place & 1 != 0 {
            for (found, other) in self.found.iter_mut().zip(filled(&self.slots[place])) {
                (*found, count) = (Found::of(eye.scene.agents, other), count + 1);
            }
        }
        &self.found[..count]
    }

    #[inline(always)]
    fn look<S: Simd>(&mut self, simd: S, eye: &mut Eye, page: &Page, first: usize, members: u64) {
        let (scene, leader) = (eye.scene, first + members.trailing_zeros() as usize);
        let mut slots = [leader as u32; LANES];
        slots.iter_mut().zip(set_bits(members)).for_each(|(slot, place)| *slot = (first + place) as u32);
        let (def, mut squad) = (&scene.agents.profile(leader).def, Squad::new(simd, scene, slots));
        self.settled |= members;
        let memories = set_bits(members).map(|place| page.memories(place));
        let known = (members & page.seeing() != 0).then(|| Known::new(&scene.agents.motions, memories));
        let teams = eye.mask(&scene.agents.motions[leader], leader, def.sight.detect);
        eye.opened += eye.tree.walk(simd, teams, &mut squad);
        if let Some(known) = &known {
            squad.recall(simd, known);
            set_bits(known.overfull).for_each(|lane| self.settled &= !(1 << (slots[lane] as usize % PAGE)));
        }
        if squad.seeing() == 0 {
            return;
        }
        let rows = squad.seen(simd);
        for (lane, place) in (0..LANES).zip(set_bits(members)) {
            self.slots[place] = std::array::from_fn(|rank| rows[rank][lane]);
            self.seeing |= u64::from(rows[0][lane] != NO_SLOT) << place;
        }
        if def.sight.line_of_sight && !def.flying && !scene.terrain.is_open() {
            self.test_lines(scene, first, members & self.seeing);
        }
    }

    /// Leaves those of `members` to look alone who have a wall before one of their nearest.
    fn test_lines(&mut self, scene: &Scene, first: usize, members: u64) {
        let everybody = set_bits(members).flat_map(|place| filled(&self.slots[place]).chain([first + place]));
        if !are_all_clear(scene, everybody) {
            for place in set_bits(members) {
                self.screened |= u64::from(!are_clear(scene, first + place, filled(&self.slots[place]))) << place;
            }
            self.settled &= !self.screened;
        }
    }
}

#[inline(always)]
fn filled(slots: &[u32; RANKS]) -> impl Iterator<Item = usize> + Clone {
    slots.iter().take_while(|&&slot| slot != NO_SLOT).map(|&slot| slot as usize)
}

/// The first of `waiting`, if any, and those that can join it in a squad.
#[inline]
fn muster(scene: &Scene, first: usize, waiting: u64) -> u64 {
    let Some(place) = set_bits(waiting).next() else { return 0 };
    let (agents, mut members, mut count) = (scene.agents, 1 << place, 1);
    let (leader, def) = (&agents.motions[first + place], &agents.profile(first + place).def);
    if leader.has(flag::PERSONAL) || def.sight.max_seen as usize > RANKS || def.sight.auto_success_range > 0.0 {
        return members;
    }
    let sees_alike = |other: &Motion| {
        let own = || &agents.profiles[other.profile].def;
        other.profile == leader.profile || (own().sight == def.sight && own().flying == def.flying)
    };
    for place in set_bits(waiting & !members) {
        let other = &agents.motions[first + place];
        let offset = (other.position - leader.position).abs();
        let is_near = (offset.x <= SPREAD) & (offset.y <= SPREAD);
        if is_near & (other.team == leader.team) & !other.has(flag::PERSONAL) && sees_alike(other) {
            (members, count) = (members | 1 << place, count + 1);
            if count == LANES {
                break;
            }
        }
    }
    members
}
