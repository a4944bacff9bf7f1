//! Who gets which slot.

use std::cell::Cell;

use super::*;
use crate::formation::assign::{Interrupted, assign, exact, quick};

#[path = "../../../benches/assignment/cases.rs"]
mod cases;

fn least_by_trying_all(case: &cases::Case, order: &mut [u32], fixed: usize) -> f64 {
    let with_next = |next| {
        order.swap(fixed, next);
        let cost = least_by_trying_all(case, order, fixed + 1);
        order.swap(fixed, next);
        cost
    };
    (fixed..case.agents.len()).map(with_next).reduce(f64::min).unwrap_or_else(|| case.cost(order))
}

#[test]
fn the_exact_solver_agrees_with_trying_every_order() {
    for case in cases::cases(6, 1) {
        let least = least_by_trying_all(&case, &mut [0, 1, 2, 3, 4, 5], 0);
        assert!(case.cost(&exact::solve(&case.agents, &case.slots).0) <= least * 1.000_01, "{}", case.name);
    }
}

#[test]
fn the_quick_solver_deals_every_slot_and_suits_a_change_of_shape() {
    for case in cases::cases(100, 3) {
        let mut slot_of = quick::solve(&case.agents, &case.slots);
        let (cost, least) = (case.cost(&slot_of), case.cost(&exact::solve(&case.agents, &case.slots).0));
        // Where the best matching moves hardly anybody, a few wrong neighbours cost many times as much.
        let is_change_of_shape = matches!(case.name, "turned block" | "wide block" | "block to wedge" | "ring");
        assert!(!is_change_of_shape || cost <= 1.6 * least, "{}: {} times the optimum", case.name, cost / least);
        slot_of.sort_unstable();
        assert!(slot_of.into_iter().eq(0..100), "{}", case.name);
    }
}

#[test]
fn small_armies_get_the_optimum_and_large_ones_come_within_a_percent() {
    for (count, allowed) in [(1, 1.0), (256, 1.000_01), (257, 1.01), (531, 1.01)] {
        for case in cases::cases(count, 2) {
            let mut slot_of = assign(&case.agents, &case.slots, &|| Ok(())).unwrap();
            let (cost, least) = (case.cost(&slot_of), case.cost(&exact::solve(&case.agents, &case.slots).0));
            assert!(cost <= least * allowed, "{} of {count}: {} times the optimum", case.name, cost / least);
            slot_of.sort_unstable();
            assert!(slot_of.into_iter().eq(0..count as u32), "{} of {count}", case.name);
        }
    }
}

#[test]
fn a_marching_block_keeps_its_ranks() {
    let places =
        formation_lattice(&FormationDef { spacing: Vec2::splat(170.0), ..FormationDef::default() }, 2500).unwrap();
    let mut members = army(&[(2500, 40.0)]);
    members.iter_mut().zip(places.iter().rev()).for_each(|(member, &place)| member.position = place - Vec3::X * 900.0);
    for (member, goal) in members.iter().zip(form(&FormationDef::default(), &members).goals) {
        assert!(goal.distance((member.position + Vec3::X * 900.0) * 120.0 / 170.0) < 0.1);
    }
}

#[test]
fn the_order_of_the_selection_breaks_no_tie() {
    let mut members = army(&[(300, 40.0), (5, 150.0)]);
    members.iter_mut().for_each(|member| member.position = (member.position / 1000.0).round());
    let forward = form(&FormationDef::default(), &members);
    members.reverse();
    assert!(form(&FormationDef::default(), &members).goals.iter().rev().eq(&forward.goals));
}

#[test]
fn interrupted_work_ends_at_that_checkpoint() {
    let case = &cases::cases(2000, 1)[0];
    let calls = Cell::new(0);
    let checkpoint = || if calls.replace(calls.get() + 1) < 10 { Ok(()) } else { Err(Interrupted) };
    assert!(assign(&case.agents, &case.slots, &checkpoint).is_err());
    assert_eq!(calls.get(), 11);
}
