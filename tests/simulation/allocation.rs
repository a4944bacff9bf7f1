//! A steady step allocates nothing.

use std::alloc::System;
use std::env;

use phalanx::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::support::*;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The counts cover every thread, so the test starts itself again in a process that runs no other.
#[test]
fn a_steady_step_allocates_nothing() {
    const ALONE: &str = "PHALANX_TEST_IS_ALONE";
    if env::var_os(ALONE).is_some() {
        for (threads, has_walls) in [(1, false), (2, false), (1, true), (2, true)] {
            assert_eq!(allocations(threads, has_walls), 0, "on {threads} threads, with walls: {has_walls}");
        }
        return;
    }
    let mut child = std::process::Command::new(env::current_exe().unwrap());
    let output = child.args(["--exact", "allocation::a_steady_step_allocates_nothing"]).env(ALONE, "1").output();
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(report.contains("1 passed"), "{report}");
}

/// Armies that are large enough for threads march, see each other, clash, arrive, and shove guards who walk back.
fn allocations(thread_count: u32, has_walls: bool) -> usize {
    let mut sim = Sim::of(def!(WorldDef { thread_count }));
    if has_walls {
        sim.apply(Command::SetMap(Some(def!(MapDef { origin: at(-9000, -9000), size: [180, 180] }))));
        sim.build(rectangle(at(-200, -300), at(200, 300)));
    }
    let return_to_goal = def!(ReturnDef { enable: true, acceptance_radius: 10.0, check_goal_space: true });
    sim.spawn(def!(AgentDef { return_to_goal }), &block(at(-1000, 2000), [8, 10], 130.0));
    let sight = def!(SightDef { enable: true });
    for (team, side) in [(0, -1), (1, 1)] {
        let army = sim.spawn(def!(AgentDef { team: Team(team), sight }), &block(at(2700 * side, 0), [16, 50], 130.0));
        sim.send(&army, at(-6000 * side, 0));
    }
    // The passes that only copy are shared out from 8,000 agents on.
    if thread_count > 1 && !has_walls {
        let column = sim.soldiers(&block(at(-20_000, 30_000), [80, 85], 130.0));
        sim.advance(&column, at(20_000, 0));
    }
    let scouts = sim.spawn(def!(AgentDef { radius: 90.0, avoidance: at(150, 90) }), &block(at(0, 6000), [3, 3], 400.0));
    sim.send(&scouts, at(2500, 6000));
    let agents = sim.soldiers(&block(at(-6000, -6500), [4, 8], 120.0));
    sim.apply(Command::FormSquad { agents, ranks: Vec::new(), shape: FormationDef::default() });
    let (squads, goals) = (sim.world.squad_handles().collect(), on_ground(&[at(6000, -6000)]));
    sim.apply(Command::MarchSquads { squads, goals, def: MarchDef::default() });
    sim.run(3 * SECOND);

    let (region, awaited, mut counts) = (Region::new(ALLOCATOR), [EventKind::Arrived, EventKind::Sensed], [0; 2]);
    for _ in 0..3 * SECOND {
        assert_eq!(sim.world.step(), Ok(Step::Done));
        for event in sim.world.drain_events(usize::MAX) {
            counts.iter_mut().zip(awaited).for_each(|(count, kind)| *count += usize::from(event.kind == kind));
        }
    }
    let change = region.change();
    assert!(counts.iter().all(|&count| count > 0));
    change.allocations + change.reallocations
}
