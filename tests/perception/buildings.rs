//! Agents with a footprint, and lines of sight and fire.

use phalanx::EventKind::{Arrived, InRange, Sensed};
use phalanx::{AgentId, CellPatch, Command, MoveDef, ObstacleDef, Vec2, Vec3};

use crate::support::{Field, building, flat_map, plain, rectangle, soldier, story, watcher};

impl Field {
    fn sees(&mut self, agent: AgentId, other: AgentId) -> bool {
        self.run(2);
        self.world.memories(agent).unwrap().iter().any(|memory| memory.other == other && memory.is_current)
    }

    /// A map whose height depends on X.
    fn relief(&mut self, height: impl Fn(f32) -> f32) {
        let mut map = flat_map();
        map.heights = (0..3600).map(|cell| height((cell % 60) as f32 * 100.0 - 2950.0)).collect();
        self.apply(Command::SetMap(Some(map)));
    }

    fn is_free(&self, x: f32, y: f32) -> bool {
        let at = Vec2::new(x, y);
        self.world.nearest_free_points(&Default::default(), &[at]).unwrap()[0].truncate() == at
    }
}

#[test]
fn a_building_ejects_blocks_and_frees_its_ground() {
    let mut field = Field::new();
    let walker = field.spawn(&plain(1), -50.0, 0.0);
    let hall = field.spawn(&building(2, 200.0, 600.0), 0.0, 0.0);
    assert!(field.position(walker).x <= -239.0);

    field.apply(Command::Move { agents: vec![walker, hall], goals: vec![Vec3::X * 900.0], def: MoveDef::default() });
    field.apply(Command::Displace { agents: vec![hall], by: vec![Vec2::X * 100.0] });
    let mut widest = 0.0f32;
    while story(&field.run(1), walker, &[Arrived]).is_empty() {
        widest = widest.max(field.position(walker).y.abs());
        assert!(field.world.tick() < 300);
    }
    assert!(widest >= 639.0 && field.position(hall) == Vec2::ZERO);

    field.change(hall, |change| change.facing = Some(Vec2::Y));
    assert!(field.is_free(0.0, 500.0) && !field.is_free(500.0, 0.0));
    field.teleport(hall, 0.0, 2000.0);
    assert!(field.is_free(500.0, 0.0) && !field.is_free(500.0, 2000.0));
    field.apply(Command::Kill { agents: vec![hall], seconds: 5.0 });
    assert!(field.is_free(500.0, 2000.0));
}

#[test]
fn a_rollback_crosses_the_fall_of_a_building() {
    let mut field = Field::new();
    let hall = field.spawn(&building(2, 200.0, 600.0), 0.0, 0.0);
    let walker = field.spawn(&plain(1), -900.0, 0.0);
    field.apply(Command::Move { agents: vec![walker], goals: vec![Vec3::X * 900.0], def: MoveDef::default() });
    field.run(10);
    let saved = field.world.save_for_rollback(&[]).unwrap();
    let play = |field: &mut Field| {
        field.run(30);
        field.apply(Command::Remove { agents: vec![hall] });
        field.spawn(&building(2, 50.0, 300.0), 500.0, 300.0);
        field.run(60);
        field.world.hash()
    };
    let first = play(&mut field);
    for field in [&mut field, &mut Field::new()] {
        field.world.restore(&saved).unwrap();
        assert!(!field.is_free(0.0, 0.0) && field.is_free(500.0, 300.0));
        assert_eq!(play(field), first);
    }
    assert_eq!(field.world.terrain_commands(), [Command::SetMap(None)]);
}

#[test]
fn a_bad_footprint_is_refused_by_name() {
    let dart = vec![Vec2::ZERO, Vec2::new(100.0, 50.0), Vec2::new(0.0, 100.0), Vec2::new(40.0, 50.0)];
    for footprint in [dart, vec![Vec2::ZERO, Vec2::X], vec![Vec2::NAN; 3], vec![Vec2::X; 33], rectangle(2e4, 1.0)] {
        let error = soldier(1, |def| def.footprint = footprint).validate().unwrap_err();
        assert!(error.to_string().contains("footprint"), "{error}");
    }
}

#[test]
fn a_long_wall_is_seen_and_struck_far_from_its_centre() {
    let mut field = Field::new();
    let wall = field.spawn(&building(2, 50.0, 5000.0), 0.0, 0.0);
    let def = watcher(1, |def| {
        def.sight.radius = 800.0;
        def.sight.half_angle = 10.0;
        def.chase.enable = true;
    });
    let hero = field.spawn(&def, -700.0, 4000.0);
    assert_eq!(story(&field.run(60), hero, &[Sensed, InRange]), [(Sensed, wall), (InRange, wall)]);
    assert!(field.position(hero).distance(Vec2::new(-115.0, 4000.0)) < 30.0);
}

#[test]
fn walls_do_not_crowd_troops_out_of_sight() {
    let mut field = Field::new();
    field.spawn_all(&building(2, 40.0, 40.0), (0..20).map(|i| Vec2::new(300.0, 80.0 * i as f32 - 800.0)));
    let foe = field.spawn(&plain(2), -2500.0, 0.0);
    let hero = field.spawn(&watcher(1, |_| ()), 0.0, 0.0);
    assert!(field.sees(hero, foe));
    assert_eq!(field.world.memories(hero).unwrap().len(), 8);
}

#[test]
fn the_nearest_houses_of_a_large_town_are_seen() {
    let mut field = Field::new();
    let lots = (0..400).map(|lot| Vec2::new((lot % 20) as f32, (lot / 20) as f32) * 200.0 - Vec2::new(1913.0, 1871.0));
    let mut houses = field.spawn_all(&building(2, 20.0, 20.0), lots);
    let watchman = watcher(1, |def| (def.sight.half_angle, def.sight.line_of_sight) = (180.0, false));
    let watchman = field.spawn(&watchman, 0.0, 0.0);
    field.run(10);
    houses.sort_by_key(|&house| (field.position(house).abs() - 20.0).length().to_bits());
    let seen: Vec<AgentId> = field.world.memories(watchman).unwrap().iter().map(|memory| memory.other).collect();
    assert_eq!(seen, houses[..8]);
}

#[test]
fn a_tower_shoots_from_its_outline_and_does_not_turn() {
    let mut field = Field::new();
    let def = watcher(1, |def| {
        def.footprint = rectangle(300.0, 300.0);
        def.chase.enable = true;
        def.chase.range = 500.0;
    });
    let tower = field.spawn(&def, 0.0, 0.0);
    let foe = field.spawn(&plain(2), 0.0, 830.0);
    assert_eq!(story(&field.run(30), tower, &[InRange]), [(InRange, foe)]);
    assert_eq!(field.world.agent(tower).unwrap().yaw, 0.0);
}

#[test]
fn a_fence_hides_nothing() {
    let mut field = Field::new();
    let mut def = ObstacleDef::default();
    def.see_through = true;
    field.apply(Command::add_obstacle(1, rectangle(20.0, 2000.0), def));
    let hero = field.spawn(&watcher(1, |_| ()), -500.0, 0.0);
    let foe = field.spawn(&plain(2), 500.0, 0.0);
    assert!(field.sees(hero, foe));
}

#[test]
fn a_cliff_hides_only_what_lies_behind_its_height() {
    let mut field = Field::new();
    field.relief(|x| if x > 0.0 { 600.0 } else { 0.0 });
    let foe = field.spawn(&watcher(2, |_| ()), -2000.0, 0.0);
    let hero = field.spawn(&watcher(1, |_| ()), 150.0, 0.0);
    assert!(field.sees(hero, foe) && field.sees(foe, hero));
    field.teleport(hero, 800.0, 0.0);
    assert!(!field.sees(hero, foe) && !field.sees(foe, hero));

    field.teleport(hero, 150.0, 0.0);
    let mut wall = CellPatch::default();
    wall.corner = [15, 0];
    wall.size = [1, 60];
    wall.costs = vec![0; 60];
    field.apply(Command::PatchCells(wall));
    assert!(!field.sees(hero, foe));
}

#[test]
fn a_walkable_hill_hides_only_on_request() {
    let mut field = Field::new();
    field.relief(|x| (400.0 - 0.5 * x.abs()).max(0.0));
    let foe = field.spawn(&plain(2), 1000.0, 0.0);
    let hero = field.spawn(&watcher(1, |_| ()), -1000.0, 0.0);
    assert!(field.sees(hero, foe));
    field.change(hero, |change| change.hills_hide = Some(true));
    assert!(!field.sees(hero, foe));
    let giant = field.spawn(&soldier(2, |def| def.half_height = 450.0), 1000.0, 500.0);
    assert!(field.sees(hero, giant));
}

#[test]
fn a_building_looks_out_from_its_outline_wherever_its_position_is() {
    let mut field = Field::new();
    let far_off = rectangle(200.0, 200.0).iter().map(|&corner| corner + Vec2::X * 3000.0).collect();
    let tower = field.spawn(&watcher(1, |def| def.footprint = far_off), 0.0, 0.0);
    let foe = field.spawn(&plain(2), 300.0, 0.0);
    field.wall(1, Vec2::new(1400.0, -3000.0), Vec2::new(1600.0, 3000.0));
    assert!(!field.sees(tower, foe));
    field.apply(Command::RemoveObstacle { id: 1 });
    assert!(field.sees(tower, foe));
}
