//! Attack-moves that pass an enemy whom they can see, but not easily get at.

use phalanx::*;

use crate::combat::{dummy, soldier};
use crate::support::*;

/// A river along X, from this column on and so many cells wide. Its near bank is at a Y of 200.
fn by_a_river(first_column: u32, width: u32) -> Sim {
    let is_water = |column, row| column >= first_column && (22..22 + width).contains(&row);
    let mut river = map([200, 60], |_, _| 1, flat);
    river.origin = at(-10_000, -2000);
    river.surface_types = vec![SurfaceDef::default(), def!(SurfaceDef { open_to: 0, see_through: true })];
    river.surfaces = (0..200 * 60).map(|cell| is_water(cell % 200, cell / 200).into()).collect();
    Sim::on(river)
}

#[test]
fn one_does_not_go_to_and_fro_when_the_way_to_a_ford_leads_out_of_sight() {
    let mut sim = by_a_river(70, 4);
    let mut def = soldier(WeaponDef::default());
    def.sight.half_angle = 90.0;
    let man = sim.spawn_one(def, at(-2000, 0));
    sim.spawn_one(dummy(50), at(3000, 900));
    sim.order(&[man], &[at(9000, 0)], def!(MoveDef { attack: true }));
    sim.until(60, |sim| sim.endings(man) == [EventKind::Arrived]);
    assert_in!(sim.ticks(EventKind::ChaseStarted).len(), 1..=4);
}

#[test]
fn a_band_gives_up_on_one_who_is_just_beyond_its_swords() {
    let mut sim = by_a_river(0, 1);
    let band = sim.spawn(soldier(WeaponDef::default()), &block(at(-4000, -200), [5, 5], 100.0));
    sim.spawn_one(dummy(50), at(0, 345));
    sim.order(&band, &[at(7000, -300)], def!(MoveDef { attack: true }));
    sim.until(60, |sim| sim.ticks(EventKind::Arrived).len() == band.len());
    assert!(!sim.ticks(EventKind::ChaseStarted).is_empty() && sim.ticks(EventKind::Attacked).is_empty());
}
