//! Vehicles: no sliding, no tight turns, and goals and gates that need a manoeuvre.

use phalanx::*;

use crate::support::*;

const TURN_RADIUS: f32 = 500.0;

fn cart(sim: &mut Sim, reverse: f32, pivot: bool) -> AgentId {
    let steering = def!(SteeringDef { turn_radius: TURN_RADIUS, reverse, pivot });
    sim.spawn_one(def!(AgentDef { radius: 120.0, steering }), Vec2::ZERO)
}

/// Drives to `goal` and checks every tick. Gives the way that it went in reverse.
#[track_caller]
fn drive(sim: &mut Sim, cart: AgentId, goal: Vec2) -> f32 {
    let may_pivot = sim.world.agent_def(cart).unwrap().steering.pivot;
    let (mut before, mut reversed) = (sim.state(cart), 0.0);
    sim.send(&[cart], goal);
    sim.until(60, |sim| {
        let now = sim.state(cart);
        let [from, to] = [before, now].map(|state| Vec2::from_angle(state.yaw.to_radians()));
        let (step, heading) = ((now.position - before.position).truncate(), (from + to).normalize());
        assert!(heading.perp_dot(step).abs() < 0.2, "it slides toward {goal}");
        assert!(may_pivot || from.perp_dot(to).abs() <= step.length() / TURN_RADIUS + 1e-4, "it turns too tightly");
        reversed += (-step.dot(heading)).max(0.0);
        before = now;
        !sim.endings(cart).is_empty()
    });
    assert_eq!(sim.endings(cart), [EventKind::Arrived], "toward {goal}");
    reversed
}

#[test]
fn it_reaches_goals_all_round_it_and_inside_its_circle() {
    for goal in [at(0, 3000), at(0, 400), at(200, -500), at(-600, 0), at(-3000, 100)] {
        for (reverse, pivot) in [(0.5, false), (0.0, false), (0.0, true)] {
            let mut sim = Sim::new();
            let cart = cart(&mut sim, reverse, pivot);
            let reversed = drive(&mut sim, cart, goal);
            assert_eq!(reversed > 10.0, reverse > 0.0 && goal.length() < 1000.0, "toward {goal}");
            sim.rest(3);
        }
    }
}

#[test]
fn it_takes_a_gate_to_one_side() {
    for (reverse, pivot) in [(0.5, false), (0.0, false), (0.0, true)] {
        for goal in [at(4000, 0), at(3500, 4000), at(5000, 1750)] {
            let mut sim = Sim::new();
            sim.build(rectangle(at(2000, -20000), at(2200, 1500)));
            sim.build(rectangle(at(2000, 2000), at(2200, 20000)));
            let cart = cart(&mut sim, reverse, pivot);
            drive(&mut sim, cart, goal);
        }
    }
}

#[test]
fn it_backs_out_of_a_lane_that_is_too_narrow_to_turn_in() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(-1500, 200), at(3000, 400)));
    sim.build(rectangle(at(-1500, -400), at(3000, -200)));
    let cart = cart(&mut sim, 0.5, false);
    assert!(drive(&mut sim, cart, at(-4000, 1500)) > 1000.0);
}

#[test]
fn it_gets_through_idle_friends_and_round_a_parked_cart() {
    let mut sim = Sim::new();
    sim.soldiers(&block(at(1500, 0), [4, 8], 130.0));
    let parked = cart(&mut sim, 0.5, false);
    sim.teleport(parked, at(3500, 0));
    let cart = cart(&mut sim, 0.5, false);
    drive(&mut sim, cart, at(6000, 0));
}

#[test]
fn those_that_follow_each_other_to_one_goal_all_arrive() {
    for (size, spacing) in [([2, 1], 600.0), ([4, 1], 900.0), ([3, 3], 600.0)] {
        let mut sim = Sim::new();
        let steering = def!(SteeringDef { turn_radius: TURN_RADIUS });
        let carts = sim.spawn(def!(AgentDef { radius: 120.0, steering }), &block(at(-2000, 0), size, spacing));
        sim.send(&carts, at(3500, 0));
        sim.finish(40);
        sim.all_ended(&carts, EventKind::Arrived);
    }
}

#[test]
fn a_slow_one_is_not_stuck_while_it_turns_round() {
    let mut sim = Sim::new();
    let steering = def!(SteeringDef { turn_radius: 600.0, reverse: 0.0 });
    let cart = sim.spawn_one(def!(AgentDef { radius: 120.0, speed: 90.0, steering }), Vec2::ZERO);
    drive(&mut sim, cart, at(-1500, 0));
}

#[test]
fn it_backs_off_a_wall_that_its_nose_only_grazes() {
    for degrees in 1..=10 {
        let mut sim = Sim::new();
        sim.build(rectangle(at(100, -9000), at(500, 9000)));
        let facing = Vec2::from_angle((degrees as f32 - 90.0).to_radians());
        let steering = def!(SteeringDef { turn_radius: 400.0 });
        let cart = sim.spawn_one(def!(AgentDef { radius: 100.0, facing, steering }), Vec2::ZERO);
        sim.send(&[cart], at(-2000, -1500));
        sim.finish(30);
        assert_eq!(sim.endings(cart), [EventKind::Arrived], "at {degrees} degrees");
    }
}

/// Nine carts that have set out abreast for a gate of this width.
fn before_a_gate(width: i32, pivot: bool) -> (Sim, Vec<AgentId>) {
    let mut sim = Sim::on(def!(MapDef { size: [180, 180], origin: at(-9000, -9000) }));
    for side in [-1, 1] {
        sim.build(rectangle(at(-100, side * width / 2), at(100, side * 9000)));
    }
    let steering = def!(SteeringDef { turn_radius: TURN_RADIUS, pivot });
    let carts = sim.spawn(def!(AgentDef { radius: 120.0, steering }), &block(at(-3500, 0), [3, 3], 450.0));
    sim.send(&carts, at(4000, 0));
    (sim, carts)
}

fn giving_way(sim: &Sim, carts: &[AgentId]) -> usize {
    carts.iter().filter(|&&cart| sim.world.holdup(cart) == Ok(Some(Holdup::Queuing))).count()
}

#[test]
fn those_that_come_abreast_merge_into_a_file_before_a_gate() {
    for (width, pivot) in [(400, false), (500, false), (700, false), (300, true), (500, true)] {
        let (mut sim, carts) = before_a_gate(width, pivot);
        sim.until(10, |sim| giving_way(sim, &carts) > 0);
        let mut twin = sim.restored();
        for sim in [&mut sim, &mut twin] {
            sim.finish(40);
            sim.all_ended(&carts, EventKind::Arrived);
        }
        assert_eq!(twin.world.hash(), sim.world.hash());
    }
}

#[test]
fn one_that_gives_way_goes_on_when_there_are_no_vehicles_any_more() {
    let (mut sim, carts) = before_a_gate(500, false);
    sim.until(10, |sim| giving_way(sim, &carts) > 0);
    carts.iter().for_each(|&cart| sim.change(cart, def!(AgentChange { steering: Some(SteeringDef::default()) })));
    sim.finish(40);
    sim.all_ended(&carts, EventKind::Arrived);
}

#[test]
fn their_moves_end_as_stuck_when_a_friend_holds_the_gate() {
    for pivot in [false, true] {
        let (mut sim, carts) = before_a_gate(400, pivot);
        let sentry = sim.spawn_one(def!(AgentDef { radius: 150.0 }), Vec2::ZERO);
        sim.hold(&[sentry]);
        sim.until(120, |sim| sim.ticks(EventKind::Stuck).len() == carts.len());
    }
}
