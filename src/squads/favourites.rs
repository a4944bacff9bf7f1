//! The enemies that a squad's members take before nearer ones: whom it was sent at, and targets of a higher rank.
//!
//! For each member to weigh all that are in its range would cost too much, so the squad lists the best for them.

use std::cmp::Reverse;

use glam::Vec2;

use super::enemies::{Enemy, MOST_KINDS, Search, kind_of};

/// The enemies on the list of one kind of member.
const LISTED: usize = 16;

/// How much a member wants an enemy. The greater is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Appeal {
    is_foe: bool,
    rank: u16,
}

impl Appeal {
    fn of(other: usize, row: usize, search: &Search) -> Self {
        let [own, theirs] = [row, other].map(|row| &search.situation.agents.profile(row).def.targeting);
        Self { is_foe: search.is_foe(other), rank: own.rank_of(theirs) }
    }
}

/// The least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    appeal: Reverse<Appeal>,
    /// The bits of its distance from the squad's centre, which have its order.
    distance: u32,
    row: usize,
}

/// A list for each kind of member, in the order of [`Search::kinds`]. A squad of too many kinds has none.
pub struct Favourites([[Option<Entry>; LISTED]; MOST_KINDS]);

impl Favourites {
    pub fn find(search: &Search) -> Self {
        let mut lists = [[None; LISTED]; MOST_KINDS];
        let Some(kinds) = &search.kinds else { return Self(lists) };
        search.any_near_enemy(|other| {
            let distance = search.situation.agents.gap_from(search.centre, other).width.abs().to_bits();
            for (list, row) in lists.iter_mut().zip(kinds.rows()) {
                let entry = Entry { appeal: Reverse(Appeal::of(other, row, search)), distance, row: other };
                let is_ahead = |known: &Option<Entry>| known.is_some_and(|known| known < entry);
                if !is_ahead(&list[LISTED - 1]) && search.may_take(row, other) {
                    let place = list.partition_point(is_ahead);
                    list[place..].rotate_right(1);
                    list[place] = Some(entry);
                }
            }
            false
        });
        Self(lists)
    }

    /// The best that the member in `row` can hit from its `place`, if it wants that more than the enemy in `other`.
    pub fn rather_than(&self, other: usize, row: usize, place: Vec2, search: &Search) -> Option<Enemy> {
        let agents = search.situation.agents;
        let kind = search.kinds.as_ref()?.rows().position(|known| kind_of(known, agents) == kind_of(row, agents))?;
        let least = Appeal::of(other, row, search);
        let mut best: Option<(Reverse<Appeal>, Enemy)> = None;
        for entry in self.0[kind].iter().flatten().take_while(|entry| entry.appeal.0 > least) {
            let enemy = Enemy::new(agents, row, place, entry.row);
            let beats_best = best.as_ref().is_none_or(|(appeal, best)| *appeal == entry.appeal && enemy.gap < best.gap);
            if beats_best && enemy.gap <= enemy.range && search.can_fight(row, place, entry.row) {
                best = Some((entry.appeal, enemy));
            }
        }
        best.map(|(_, enemy)| enemy)
    }
}
