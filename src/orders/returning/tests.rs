//! Each rule of return to goal, on the state machine alone. A tick is a tenth of a second.

use super::ReturnPhase::{Resting, Waiting, Walking};
use super::Transition::{Failed, Finished, Reanchored, Started};
use super::*;

/// Distances from the post, for the default radii of 100 and 250.
const HOME: f32 = 50.0;
const BETWEEN: f32 = 200.0;
const AWAY: f32 = 400.0;

/// Surroundings that a test sets, and that note what they are asked.
#[derive(Default)]
struct Script {
    distance: f32,
    is_near: bool,
    is_cut_off: bool,
    is_occupied: bool,
    /// The tolerance of each probe.
    probes: Vec<f32>,
    /// The range of each draw. It gives the middle.
    draws: Vec<[f32; 2]>,
}

impl Surroundings for Script {
    fn distance(&self) -> f32 {
        self.distance
    }

    fn is_near(&self) -> bool {
        self.is_near
    }

    fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    fn is_occupied(&mut self, tolerance: f32) -> bool {
        self.probes.push(tolerance);
        self.is_occupied
    }

    fn draw(&mut self, low: f32, high: f32) -> f32 {
        self.draws.push([low, high]);
        0.5 * (low + high)
    }
}

struct Guard {
    machine: Return,
    def: ReturnDef,
    clock: Clock,
    around: Script,
}

macro_rules! guard {
    ($($field:ident: $value:expr),*) => {
        Guard {
            machine: Return::default(),
            def: ReturnDef { enable: true, $($field: $value,)* ..ReturnDef::default() },
            clock: Clock::new(10),
            around: Script::default(),
        }
    };
}

impl Guard {
    /// Spends `ticks` at `distance`. Gives what happened, each with its tick counted from the first of these.
    fn stay(&mut self, distance: f32, ticks: u32) -> Vec<(u32, Transition)> {
        self.around.distance = distance;
        let advance = |tick| {
            let turn = self.machine.advance(&self.def, self.clock, &mut self.around);
            self.clock.tick += 1;
            Some((tick, turn?))
        };
        (0..ticks).filter_map(advance).collect()
    }

    /// A return that succeeds after `ticks`.
    fn succeed_in(&mut self, ticks: u32) {
        assert!(matches!(self.stay(AWAY, ticks)[..], [(_, Started)]));
        assert_eq!(self.stay(HOME, 1), [(0, Finished)]);
    }

    fn occupied(mut self) -> Self {
        (self.def.check_goal_space, self.around.is_occupied) = (true, true);
        self
    }

    fn state(&self) -> ReturnState {
        self.machine.read(&self.def, self.clock)
    }

    fn window(&self) -> [f32; 2] {
        [self.state().window, self.state().stored_time]
    }
}

mod radii_and_waiting {
    use super::*;

    #[test]
    fn the_walk_stops_as_soon_as_the_agent_is_within_the_acceptance_radius() {
        let mut guard = guard!();
        guard.stay(AWAY, 1);
        assert_eq!(guard.stay(100.0, 1), [(0, Finished)]);
        assert!(!guard.machine.wants_to_walk());
    }

    #[test]
    fn a_return_starts_only_beyond_the_resolved_retrigger_radius() {
        for (asked, resolved) in [(0.0, 250.0), (300.0, 300.0), (120.0, 120.0), (60.0, 100.0)] {
            let mut guard = guard!(retrigger_radius: asked);
            assert_eq!(guard.state().retrigger_radius, resolved);
            assert_eq!(guard.stay(resolved, 20), []);
            assert_eq!(guard.stay(resolved + 0.1, 1), [(0, Started)]);
        }
    }

    #[test]
    fn between_the_two_lines_nothing_pulls_and_no_state_flips() {
        let mut guard = guard!();
        for distance in [101.0, 249.0, 99.0, BETWEEN] {
            assert_eq!((guard.stay(distance, 5), guard.machine), (vec![], Return::default()));
        }
    }

    #[test]
    fn the_agent_must_stay_beyond_the_line_for_a_delay_that_is_drawn_once() {
        let mut guard = guard!(init_delay: [1.0, 3.0]);
        assert_eq!(guard.stay(AWAY, 20), []);
        assert_eq!((guard.state().phase, guard.state().delay, guard.machine.wants_to_walk()), (Waiting, 2.0, false));
        assert_eq!(guard.stay(AWAY, 20), [(0, Started)]);
        assert_eq!(guard.around.draws, [[1.0, 3.0]]);
    }

    #[test]
    fn a_maximum_delay_below_the_minimum_means_the_minimum() {
        assert_eq!(guard!(init_delay: [2.0, 0.5]).stay(AWAY, 30), [(20, Started)]);
    }

    #[test]
    fn coming_back_inside_before_the_walk_clears_the_timer_and_the_draw() {
        let mut guard = guard!(init_delay: [1.0, 1.0]);
        guard.stay(AWAY, 9);
        guard.stay(BETWEEN, 1);
        assert_eq!((guard.state().phase, guard.state().timer, guard.state().delay), (Resting, 0.0, 0.0));
        assert_eq!(guard.stay(AWAY, 20), [(10, Started)]);
        assert_eq!(guard.around.draws.len(), 2);
    }

    #[test]
    fn once_walking_only_the_acceptance_radius_ends_it_in_success() {
        let mut guard = guard!();
        guard.stay(AWAY, 1);
        assert_eq!(guard.stay(100.1, 500), []);
        assert!(guard.machine.wants_to_walk());
    }
}

mod occupied_goals {
    use super::*;

    #[test]
    fn without_the_check_the_agent_walks_in_regardless() {
        let mut guard = guard!();
        guard.around.is_occupied = true;
        assert_eq!(guard.stay(AWAY, 20), [(0, Started)]);
        assert!(guard.machine.wants_to_walk() && guard.around.probes.is_empty());
    }

    #[test]
    fn an_occupied_goal_holds_the_agent_before_the_walk_and_the_trigger_clears_the_flag() {
        let mut guard = guard!(space_query_interval: 0.0).occupied();
        assert_eq!((guard.stay(AWAY, 50), guard.state().blocked), (vec![], true));
        guard.around.is_occupied = false;
        assert_eq!((guard.stay(AWAY, 1), guard.state().blocked), (vec![(0, Started)], false));
    }

    #[test]
    fn a_paused_agent_wants_no_velocity_but_is_still_returning() {
        let mut guard = guard!(check_goal_space: true, space_query_interval: 0.0);
        guard.stay(AWAY, 1);
        for is_occupied in [true, false] {
            guard.around.is_occupied = is_occupied;
            assert_eq!((guard.stay(AWAY, 1), guard.state().phase), (vec![], Walking));
            assert_eq!(guard.machine.wants_to_walk(), !is_occupied);
        }
    }

    #[test]
    fn a_far_goal_is_probed_at_its_centre_once_an_interval_before_and_during_the_walk() {
        for (interval, probes) in [(1.0, 3), (0.5, 6), (0.0, 30)] {
            for is_occupied in [true, false] {
                let mut guard = guard!(check_goal_space: true, space_query_interval: interval);
                guard.around.is_occupied = is_occupied;
                guard.stay(AWAY, 30);
                assert_eq!((guard.state().near_goal, guard.around.probes), (false, vec![0.0; probes]));
            }
        }
    }

    #[test]
    fn a_verdict_on_a_far_goal_stands_until_the_next_probe() {
        let mut guard = guard!().occupied();
        guard.stay(AWAY, 3);
        guard.around.is_occupied = false;
        assert_eq!(guard.state().probe_cooldown, 0.8);
        assert_eq!(guard.stay(AWAY, 20), [(7, Started)]);
    }

    #[test]
    fn a_near_goal_is_judged_every_tick_with_the_tolerance() {
        let mut guard = guard!(space_probe_tolerance: 70.0).occupied();
        guard.around.is_near = true;
        guard.stay(AWAY, 3);
        guard.around.is_occupied = false;
        assert_eq!(guard.stay(AWAY, 3), [(0, Started)]);
        assert_eq!((guard.state().near_goal, guard.around.probes), (true, vec![70.0; 6]));
    }

    #[test]
    fn success_clears_the_blocked_flag() {
        let mut guard = guard!(check_goal_space: true, space_query_interval: 0.0);
        guard.stay(AWAY, 1);
        guard.around.is_occupied = true;
        assert_eq!((guard.stay(AWAY, 1), guard.state().blocked), (vec![], true));
        assert_eq!((guard.stay(HOME, 1), guard.state().blocked), (vec![(0, Finished)], false));
    }
}

mod timeout {
    use super::*;

    #[test]
    fn one_budget_is_spent_by_the_delay_the_wait_for_space_and_the_walk() {
        let mut guard = guard!(timeout: 3.0, init_delay: [1.0, 1.0], space_query_interval: 0.0).occupied();
        guard.stay(BETWEEN, 50);
        assert_eq!(guard.stay(AWAY, 20), []);
        guard.around.is_occupied = false;
        assert_eq!(guard.stay(AWAY, 11), [(0, Started), (10, Failed)]);
    }

    #[test]
    fn it_runs_out_for_an_agent_that_is_held_or_paused() {
        assert_eq!(guard!(timeout: 2.0).occupied().stay(AWAY, 21), [(20, Failed)]);
        let mut paused = guard!(timeout: 2.0);
        paused.stay(AWAY, 1);
        assert_eq!(paused.occupied().stay(AWAY, 20), [(19, Failed)]);
    }

    #[test]
    fn zero_is_no_limit() {
        assert_eq!(guard!().stay(AWAY, 100_000), [(0, Started)]);
    }

    #[test]
    fn it_stops_the_walk_and_leaves_a_reanchor_pending() {
        let mut guard = guard!(timeout: 1.0);
        assert_eq!(guard.stay(AWAY, 11), [(0, Started), (10, Failed)]);
        assert!(guard.state().reanchor_pending && !guard.machine.wants_to_walk());
    }

    #[test]
    fn the_reanchor_comes_after_a_fresh_delay_with_no_walk_or_probe() {
        let mut guard = guard!(timeout: 2.0, init_delay: [1.0, 1.0]).occupied();
        assert_eq!(guard.stay(AWAY, 21), [(20, Failed)]);
        guard.around.probes.clear();
        assert_eq!(guard.stay(AWAY, 11), [(10, Reanchored)]);
        assert_eq!((guard.around.draws.len(), guard.around.probes.len()), (2, 0));
        assert_eq!(guard.machine, Return::default());
    }

    #[test]
    fn it_does_not_run_while_a_reanchor_is_pending() {
        assert_eq!(guard!(timeout: 1.0, init_delay: [3.0, 3.0]).stay(AWAY, 42), [(10, Failed), (41, Reanchored)]);
    }

    #[test]
    fn a_pending_reanchor_survives_drifting_back_inside_the_line() {
        let mut guard = guard!(timeout: 1.0, init_delay: [0.5, 0.5]);
        guard.stay(AWAY, 13);
        assert_eq!((guard.stay(HOME, 50), guard.state().reanchor_pending), (vec![], true));
        assert_eq!(guard.stay(AWAY, 6), [(5, Reanchored)]);
    }

    #[test]
    fn a_walk_that_walls_cut_off_fails_at_once_only_with_one() {
        for (timeout, expected) in [(9.0, &[(0, Started), (1, Failed), (2, Reanchored)][..]), (0.0, &[(0, Started)])] {
            let mut guard = guard!(timeout: timeout);
            guard.around.is_cut_off = true;
            assert_eq!(guard.stay(AWAY, 3), expected);
        }
    }
}

mod oscillation {
    use super::*;

    #[test]
    fn a_success_sets_the_just_finished_flag_for_one_tick() {
        let mut guard = guard!();
        guard.succeed_in(5);
        assert!(guard.state().just_finished && !guard.machine.is_at_rest());
        guard.stay(HOME, 1);
        assert!(!guard.state().just_finished && guard.machine.is_at_rest());
    }

    #[test]
    fn a_success_stores_the_time_spent_and_arms_a_window_that_counts_down() {
        let mut guard = guard!(oscillation_window: 2.0, init_delay: [0.5, 0.5]);
        guard.succeed_in(12);
        for window in [2.0, 1.9, 1.8] {
            assert_eq!(guard.window(), [window, 1.2]);
            guard.stay(HOME, 1);
        }
    }

    #[test]
    fn a_chain_of_shoves_exhausts_the_timeout() {
        let mut guard = guard!(oscillation_window: 2.0, timeout: 2.5);
        guard.succeed_in(10);
        guard.succeed_in(10);
        assert_eq!(guard.state().stored_time, 2.0);
        assert_eq!(guard.stay(AWAY, 7), [(0, Started), (5, Failed), (6, Reanchored)]);
    }

    #[test]
    fn inherited_time_never_shortens_the_delay() {
        let mut guard = guard!(oscillation_window: 9.0, timeout: 60.0, init_delay: [1.0, 1.0]);
        guard.succeed_in(30);
        assert_eq!((guard.stay(AWAY, 11), guard.state().timer), (vec![(10, Started)], 4.0));
    }

    #[test]
    fn it_has_no_effect_without_a_timeout() {
        let mut guard = guard!(oscillation_window: 9.0);
        (0..100).for_each(|_| guard.succeed_in(30));
    }

    #[test]
    fn a_trigger_outside_the_window_inherits_nothing_and_clears_the_stored_time() {
        for (pause, inherited) in [(18, 1.0), (19, 0.0)] {
            let mut guard = guard!(oscillation_window: 2.0, timeout: 60.0);
            guard.succeed_in(10);
            guard.stay(HOME, pause);
            guard.stay(AWAY, 1);
            assert_eq!([guard.state().timer, guard.state().stored_time], [inherited; 2]);
        }
    }

    #[test]
    fn a_timeout_clears_the_window_and_the_stored_time() {
        let mut guard = guard!(oscillation_window: 9.0, timeout: 1.5);
        guard.succeed_in(10);
        assert_eq!((guard.stay(AWAY, 6), guard.window()), (vec![(0, Started), (5, Failed)], [0.0; 2]));
    }

    #[test]
    fn disabling_clears_the_window_and_the_stored_time() {
        let mut guard = guard!(oscillation_window: 9.0);
        guard.succeed_in(10);
        guard.machine.disable();
        assert_eq!(guard.window(), [0.0; 2]);
    }
}

#[test]
fn a_reset_clears_everything_but_the_window_and_its_stored_time() {
    let kept = Return { window_end: 70, stored: 12, ..Return::default() };
    let flagged = Return { blocked: true, near_goal: true, just_finished: true, reanchor_pending: true, ..kept };
    let mut machine = Return { timer: 1, delay: 2, cooldown: 3, phase: Walking, ..flagged };
    machine.reset();
    assert_eq!(machine, kept);
}
