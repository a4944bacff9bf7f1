//! Guarding and following.

use phalanx::EventKind::{ChaseEnded, ChaseStarted, InRange};
use phalanx::{Activity, AgentId, Command, GuardDef, MoveDef, Stimulus, Vec2, Vec3};

use crate::support::{Field, block, plain, soldier, story, watcher};

impl Field {
    fn guard(&mut self, agents: &[AgentId], ward: AgentId, attack: bool) {
        let mut def = GuardDef::default();
        def.attack = attack;
        self.apply(Command::Guard { agents: agents.to_vec(), wards: vec![ward], def });
    }

    fn send(&mut self, agent: AgentId, x: f32) {
        self.apply(Command::Move { agents: vec![agent], goals: vec![Vec3::X * x], def: MoveDef::default() });
    }

    fn distance(&self, a: AgentId, b: AgentId) -> f32 {
        self.position(a).distance(self.position(b))
    }
}

#[test]
fn an_escort_keeps_up_comes_to_rest_and_lets_its_ward_turn_back() {
    let mut field = Field::new();
    let hero = field.spawn(&soldier(1, |def| def.speed = 450.0), 0.0, 0.0);
    let escort = field.spawn_all(&plain(1), block(5, 6, 100.0, -900.0));
    field.guard(&escort, hero, false);
    for goal in [3000.0, -1000.0] {
        field.send(hero, goal);
        field.run(420);
        assert!((field.position(hero).x - goal).abs() < 150.0, "the hero is at {}", field.position(hero));
        assert!(escort.iter().all(|&guard| field.distance(guard, hero) < 900.0));
        assert!(field.walked(&escort, 60).iter().all(|&way| way < 1.0));
    }
    field.apply(Command::Kill { agents: vec![hero], seconds: 1.0 });
    field.run(1);
    assert!(escort.iter().all(|&guard| field.world.agent(guard).unwrap().activity == Activity::Idle));
}

#[test]
fn a_guard_fights_what_hits_its_ward_and_comes_back() {
    let mut field = Field::new();
    let ward = field.spawn(&soldier(1, |def| def.damage.enable = true), 0.0, 0.0);
    let guard = field.spawn(&plain(1), -600.0, 0.0);
    let follower = field.spawn(&watcher(1, |def| def.chase.enable = true), 0.0, 600.0);
    let foe = field.spawn(&plain(2), 300.0, -900.0);
    field.guard(&[guard], ward, true);
    field.guard(&[follower], ward, false);
    field.run(60);
    assert!((field.distance(guard, ward) - 280.0).abs() < 60.0);

    field.apply(Command::Report(vec![Stimulus::damage(ward, foe, Vec3::ZERO, 1.0)]));
    let events = field.run(80);
    assert_eq!(story(&events, guard, &[ChaseStarted, InRange]), [(ChaseStarted, foe), (InRange, foe)]);
    assert_eq!(story(&events, follower, &[ChaseStarted]), []);
    field.world.restore(&field.world.save(&[]).unwrap()).unwrap();
    field.apply(Command::Remove { agents: vec![foe] });
    field.run(90);
    assert!(field.distance(guard, ward) < 340.0 && field.world.agent(guard).unwrap().activity == Activity::Guarding);
}

#[test]
fn a_guard_is_not_lured_away() {
    let mut field = Field::new();
    let ward = field.spawn(&plain(1), 0.0, 0.0);
    let guard = field.spawn(&watcher(1, |_| ()), 300.0, 0.0);
    let lure = field.spawn(&plain(2), 1200.0, 0.0);
    field.guard(&[guard], ward, true);
    field.send(lure, 2800.0);
    assert_eq!(story(&field.run(400), guard, &[ChaseStarted, ChaseEnded]), [(ChaseStarted, lure), (ChaseEnded, lure)]);
    assert!(field.distance(guard, ward) < 340.0);
}

#[test]
fn every_one_of_a_thousand_guards_keeps_watch() {
    for watchman in 0..6 {
        let mut field = Field::new();
        let post = |place: usize| Vec2::new((place % 32) as f32, (place / 32) as f32) * 10_000.0;
        let guards = field.spawn_all(&watcher(1, |_| {}), (0..1024).map(post));
        let wards = field.spawn_all(&plain(1), (0..1024).map(|place| post(place) + Vec2::Y * 200.0));
        field.apply(Command::Guard { agents: guards.clone(), wards, def: GuardDef::default() });
        let foe = field.spawn(&plain(2), post(watchman).x + 500.0, 0.0);
        assert_eq!(story(&field.run(30), guards[watchman], &[ChaseStarted]), [(ChaseStarted, foe)]);
    }
}

#[test]
fn a_guard_leaves_its_fight_when_its_ward_dies() {
    let mut field = Field::new();
    let (ward, guard) = (field.spawn(&plain(1), 0.0, 0.0), field.spawn(&watcher(1, |_| {}), 200.0, 0.0));
    let foe = field.spawn(&plain(2), 600.0, 0.0);
    field.guard(&[guard], ward, true);
    assert_eq!(story(&field.run(60), guard, &[InRange]), [(InRange, foe)]);
    field.apply(Command::Remove { agents: vec![ward] });
    field.run(40);
    assert_eq!(field.world.agent(guard).unwrap().activity, Activity::Idle);
}
