//! Each sense, and memory.

use phalanx::EventKind::{Forgotten, Lost, Sensed};
use phalanx::{AgentId, AttitudeSet, Command, MoveDef, Sense, SenseSet, SightDef, Stimulus, Vec2, Vec3};

use crate::support::{Field, SENSING, plain, soldier, story, watcher};

#[test]
fn checks_are_spread_evenly_over_the_interval() {
    let mut field = Field::new();
    field.spawn_all(&soldier(1, |def| def.sight.enable = true), (0..30).map(|row| Vec2::Y * 90.0 * row as f32));
    field.spawn(&plain(2), 1000.0, 1300.0);
    let counts: Vec<_> = (0..16).map(|_| field.run(1).iter().filter(|event| event.kind == Sensed).count()).collect();
    assert_eq!(counts, [[2; 15].as_slice(), &[0]].concat());
}

#[test]
fn a_tie_does_not_flicker_but_a_clearly_nearer_agent_wins() {
    let mut field = Field::new();
    let eye = field.spawn(&watcher(1, |def| def.sight.max_seen = 1), 0.0, 0.0);
    let [first, second] = [500.0, -500.0].map(|y| field.spawn(&plain(2), 0.0, y));
    assert_eq!(field.watch(eye, 1), [(Sensed, first)]);
    for y in [-495.0, -505.0, -490.0] {
        field.teleport(second, 0.0, y);
        assert_eq!(field.watch(eye, 1), []);
    }
    field.teleport(second, 0.0, -450.0);
    assert_eq!(field.watch(eye, 1), [(Lost, first), (Sensed, second)]);
}

#[test]
fn automatic_success_reaches_only_so_far_from_the_last_real_sighting() {
    let mut field = Field::new();
    field.wall(1, Vec2::new(400.0, 100.0), Vec2::new(500.0, 2000.0));
    let eye = field.spawn(&watcher(1, |def| def.sight.auto_success_range = 500.0), 0.0, 0.0);
    let spy = field.spawn(&plain(2), 800.0, 0.0);
    assert_eq!(field.watch(eye, 1), [(Sensed, spy)]);
    field.teleport(spy, 800.0, 400.0);
    assert_eq!(field.watch(eye, 5), []);
    field.teleport(spy, 800.0, 600.0);
    assert_eq!(field.watch(eye, 1), [(Lost, spy)]);
    field.teleport(spy, 800.0, 400.0);
    assert_eq!(field.watch(eye, 1), []);
    assert_eq!(field.world.memories(eye).unwrap()[0].position, Vec3::new(800.0, 0.0, 0.0));
}

#[test]
fn memory_ends_with_age_lack_of_room_removal_or_the_sense() {
    let mut field = Field::new();
    let eye = field.spawn(&watcher(1, |def| (def.sight.max_age, def.memory) = (1.0, 1)), 0.0, 0.0);
    let [a, b, c, d] = [200.0, 400.0, 600.0, 800.0].map(|x| field.spawn(&plain(2), x, 0.0));
    field.run(1);
    field.teleport(a, 9000.0, 0.0);
    assert_eq!(field.watch(eye, 3), [(Lost, a)]);
    field.teleport(b, -9000.0, 0.0);
    assert_eq!(field.watch(eye, 30), [(Lost, b), (Forgotten, a)]);
    assert_eq!(field.watch(eye, 1), [(Forgotten, b)]);
    field.apply(Command::Remove { agents: vec![c] });
    assert_eq!(field.watch(eye, 1), [(Lost, c), (Forgotten, c)]);
    field.change(eye, |change| change.sight = Some(SightDef::default()));
    assert_eq!(field.watch(eye, 20), [(Lost, d), (Forgotten, d)]);
    assert_eq!(field.world.memories(eye).unwrap(), []);
}

#[test]
fn a_noise_carries_as_far_as_its_loudness_and_its_range_allow() {
    let mut field = Field::new();
    let ear = |team| soldier(team, |def| (def.hearing.enable, def.hearing.range) = (true, 1000.0));
    let ears = field.spawn_all(&ear(1), [400.0, 900.0, 1900.0, 2100.0].map(|x| Vec2::X * x));
    let (source, comrade) = (field.spawn(&ear(2), 0.0, 0.0), field.spawn(&ear(2), 0.0, 200.0));
    field.spawn(&plain(1), 0.0, -200.0);
    let hearers = |field: &mut Field, source, loudness, range| {
        let mut noise = Stimulus::noise(source, Vec3::ZERO, loudness);
        noise.range = range;
        field.apply(Command::Report(vec![noise]));
        Vec::from_iter(field.run(1).iter().filter(|event| event.kind == Sensed).map(|event| event.agent))
    };
    assert_eq!(hearers(&mut field, source, 1.0, 0.0), ears[..2]);
    assert_eq!(hearers(&mut field, source, 2.0, 0.0), ears[..3]);
    assert_eq!(hearers(&mut field, source, 2.0, 250.0), ears[..1]);
    assert_eq!(hearers(&mut field, AgentId::NULL, 0.3, 0.0), [source, comrade]);
    let senses = SenseSet::of(&[Sense::HEARING]);
    field.apply(Command::RegisterSources { agents: vec![source], senses, registered: false });
    assert_eq!(hearers(&mut field, source, 2.0, 0.0), []);
}

#[test]
fn hits_and_custom_stimuli_reach_only_those_with_the_sense() {
    let mut field = Field::new();
    let def = soldier(1, |def| {
        (def.damage.enable, def.damage.max_age) = (true, 0.5);
        def.custom_senses.senses = SenseSet::of(&[Sense(9)]);
    });
    let (victim, archer) = (field.spawn(&def, 0.0, 0.0), field.spawn(&plain(2), 5000.0, 0.0));
    field.run(3);
    let hits = [(victim, archer), (archer, victim), (victim, victim)];
    field.apply(Command::Report(hits.map(|(on, by)| Stimulus::damage(on, by, Vec3::X, 10.0)).to_vec()));
    let events = field.run(15);
    assert_eq!(Vec::from_iter(events.iter().map(|it| (it.agent, it.other, it.value))), [(victim, archer, 2)]);
    assert_eq!(field.watch(victim, 1), [(Forgotten, archer)]);
    let smells = [(9, 50.0), (9, 150.0), (10, 150.0)];
    let smell = |(sense, range)| Stimulus::custom(Sense(sense), archer, Vec3::X * 100.0, range);
    field.apply(Command::Report(smells.map(smell).to_vec()));
    assert_eq!(field.watch(victim, 1), [(Sensed, archer)]);
}

#[test]
fn a_touch_lasts_through_sleep_until_the_other_leaves() {
    let mut field = Field::new();
    let post = field.spawn(&soldier(1, |def| (def.touch.enable, def.movable) = (true, false)), 0.0, 0.0);
    let walker = field.spawn(&plain(2), 500.0, 0.0);
    assert_eq!(field.watch(post, 30), []);
    field.apply(Command::Move { agents: vec![walker], goals: vec![Vec3::X * 81.0], def: precisely() });
    assert_eq!(field.watch(post, 200), [(Sensed, walker)]);
    field.teleport(walker, 5000.0, 0.0);
    assert_eq!(field.watch(post, 1), [(Lost, walker)]);
}

fn precisely() -> MoveDef {
    let mut def = MoveDef::default();
    def.acceptance_radius = 2.0;
    def
}

#[test]
fn a_sighting_is_passed_to_teammates_in_range_and_no_further() {
    let mut field = Field::new();
    field.spawn(&watcher(1, |_| ()), 0.0, 0.0);
    let radio = |team| {
        soldier(team, |def| {
            (def.team_sense.enable, def.team_sense.range, def.team_sense.detect) = (true, 1000.0, AttitudeSet::ALL)
        })
    };
    let [near, far] = [-900.0, -1500.0].map(|x| field.spawn(&radio(1), x, 0.0));
    let (stranger, enemy) = (field.spawn(&radio(256), 0.0, 300.0), field.spawn(&plain(2), 2800.0, 0.0));
    let events = field.run(40);
    assert_eq!(story(&events, near, SENSING), [(Sensed, enemy)]);
    assert_eq!([far, stranger].map(|agent| story(&events, agent, SENSING).len()), [0, 0]);
    assert_eq!(field.world.memories(near).unwrap()[0].sense, Sense::TEAM);
    field.teleport(enemy, 9000.0, 0.0);
    assert_eq!(field.watch(near, 15), [(Lost, enemy)]);
}

#[test]
fn one_who_also_sees_friends_tells_of_an_enemy() {
    let mut field = Field::new();
    let scout = watcher(1, |def| def.sight.detect = AttitudeSet::ALL);
    field.spawn(&scout, 0.0, 0.0);
    field.spawn(&plain(1), 500.0, 0.0);
    let radio = field.spawn(&soldier(1, |def| def.team_sense.enable = true), -900.0, 0.0);
    assert_eq!(story(&field.run(40), radio, SENSING), []);
    let enemy = field.spawn(&plain(2), 2000.0, 0.0);
    assert_eq!(story(&field.run(40), radio, SENSING), [(Sensed, enemy)]);
}
