//! Fills the places of those who have left a squad from behind.

use glam::Vec2;

use super::squad::Member;

/// With more places than this vacated at once, laying all out again costs less than filling each.
pub const MOST_VACANCIES: usize = 64;
/// In filling a place, a step across the files counts as so many steps forward.
const FILE_LOYALTY: f32 = 64.0;
/// Places that differ by less than this along the facing, in cm, are in one rank.
const SAME_RANK: f32 = 1.0;

#[derive(Clone, Copy)]
pub struct Place {
    /// As a member has it.
    at: Vec2,
    pool: u16,
    /// Among the members, or `None` if it is vacant.
    holder: Option<u32>,
    /// Among those who have left, if it was theirs.
    leaver: Option<u8>,
}

/// Lets the `members` step up into the places of the `leavers`, first from within `half_file` cm of their own files.
/// `places` is scratch space.
pub fn fill_vacancies(members: &mut [Member], leavers: &mut [Member], half_file: f32, places: &mut Vec<Place>) {
    // From the rear, so that a file has closed up before it steps forward again.
    leavers.sort_unstable_by(|a, b| a.place.x.total_cmp(&b.place.x).then(a.id.cmp(&b.id)));
    let place = |member: &Member, holder, leaver| Place { at: member.place, pool: member.pool, holder, leaver };
    places.clear();
    places.extend((0..).zip(&*members).map(|(index, member)| place(member, Some(index), None)));
    places.extend((0..).zip(&*leavers).map(|(index, leaver)| place(leaver, None, Some(index))));
    places.sort_unstable_by(|a, b| b.at.x.total_cmp(&a.at.x));

    let mut vacancies = [0; MOST_VACANCIES];
    for (index, place) in places.iter().enumerate() {
        place.leaver.into_iter().for_each(|leaver| vacancies[usize::from(leaver)] = index);
    }
    for aside in [half_file, f32::MAX] {
        for vacancy in &mut vacancies[..leavers.len()] {
            while let Some(next) = successor(places, *vacancy, aside) {
                places[*vacancy].holder = places[next].holder.take();
                *vacancy = next;
            }
        }
    }
    for place in places {
        place.holder.into_iter().for_each(|holder| members[holder as usize].place = place.at);
    }
}

/// The place, at most `aside` cm off the file of a `vacancy`, whose holder has the least way to step up. `places` run
/// from front to rear, so the search ends within a few ranks, however deep the squad is.
fn successor(places: &[Place], vacancy: usize, aside: f32) -> Option<usize> {
    let mut best: Option<(f32, u32, usize)> = None;
    for (index, place) in places.iter().enumerate().skip(vacancy) {
        let step = places[vacancy].at - place.at;
        if best.is_some_and(|(least, ..)| step.x > least) {
            break;
        }
        let fits = place.pool == places[vacancy].pool && step.x > SAME_RANK && step.y.abs() <= aside;
        let Some(holder) = place.holder.filter(|_| fits) else { continue };
        let offer = (step.x + FILE_LOYALTY * step.y.abs(), holder, index);
        if best.is_none_or(|best| offer < best) {
            best = Some(offer);
        }
    }
    best.map(|(.., index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where those who stay end up, as `[rank, file]`, in a block of three ranks and two files that some have `left`.
    fn block_after(left: &[[i32; 2]]) -> Vec<[i32; 2]> {
        let member = |&[rank, file]: &[i32; 2]| Member {
            place: Vec2::new(-100.0 * rank as f32, 100.0 * file as f32),
            ..Member::default()
        };
        let block = [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]];
        let mut members: Vec<Member> = block.iter().filter(|place| !left.contains(place)).map(member).collect();
        fill_vacancies(&mut members, &mut Vec::from_iter(left.iter().map(member)), 25.0, &mut Vec::new());
        members.iter().map(|member| [(member.place.x / -100.0) as i32, (member.place.y / 100.0) as i32]).collect()
    }

    #[test]
    fn a_file_steps_forward_over_its_dead() {
        assert_eq!(block_after(&[[0, 0]]), [[0, 1], [0, 0], [1, 1], [1, 0], [2, 1]]);
    }

    #[test]
    fn the_next_file_helps_one_that_has_run_out() {
        assert_eq!(block_after(&[[0, 0], [1, 0]]), [[0, 1], [1, 1], [0, 0], [1, 0]]);
    }
}
