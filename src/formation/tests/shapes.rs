//! Where the slots lie.

use super::*;
use crate::{DebugKind, ErrorKind};

fn random_def(shape: Shape, agents: usize, random: &mut Random) -> FormationDef {
    let inner_radius = random.maybe(900.0);
    let points = if shape == Shape::Slots { agents + random.below(40) } else { 2 + random.below(5) };
    FormationDef {
        shape,
        center: random.point(1000.0).extend(0.0),
        direction: random.point(1.0),
        offset: random.point(300.0),
        spacing: Vec2::new(random.between(5.0, 250.0), random.between(5.0, 250.0)),
        region: Vec2::new(random.maybe(2000.0), random.maybe(2000.0)),
        inner_radius,
        outer_radius: random.below(2) as f32 * (inner_radius + random.maybe(1500.0)),
        sector_angle: 360.0 - random.maybe(359.0),
        segments: random.maybe(9.0) as u32,
        polygon_rotation: random.between(-360.0, 360.0),
        points: (0..points).map(|_| random.point(1500.0).extend(0.0)).collect(),
        size_multiplier: 1.0 + random.maybe(1.0),
        ..FormationDef::default()
    }
}

fn random_army(random: &mut Random) -> Vec<Member> {
    let kinds =
        [(1 + random.below(70), 40.0), (random.maybe(20.0) as usize, 70.0), (random.maybe(5.0) as usize, 300.0)];
    let (ranks, variety, flyers) = (1 + random.maybe(4.0) as usize, random.maybe(0.5), random.maybe(0.5));
    let mut members = army(&kinds);
    for member in &mut members {
        member.radius *= 1.0 + random.between(-variety, variety);
        member.collider_radius = member.radius;
        member.rank = random.below(ranks) as u8;
        if random.between(0.0, 1.0) < flyers {
            member.altitude = Altitude::Flying(500.0);
        }
    }
    members
}

#[test]
fn every_agent_gets_its_own_open_slot() {
    for seed in 0..1000 {
        let mut random = Random::new(seed);
        let members = random_army(&mut random);
        let def = random_def(SHAPES[seed as usize % SHAPES.len()], members.len(), &mut random);
        let walls = (0..random.below(4)).map(|_| (random.point(1500.0), random.between(50.0, 700.0))).collect();
        let mut ground = Walls { walls, traced: 0 };
        let result = form_on(&def, &members, &mut ground).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(result.agents.iter().eq(members.iter().map(|member| &member.id)), "seed {seed}");
        assert_eq!(result.goals.len(), members.len(), "seed {seed}");
        assert!(least_gap(&result) > -0.05, "seed {seed}: overlap of {}", least_gap(&result));
        for (member, &goal) in members.iter().zip(&result.goals) {
            assert!(member.altitude.is_flying() || !ground.blocks(goal, member.collider_radius), "seed {seed}");
            assert_eq!(goal.z, member.altitude.above(Walls::height(goal)), "seed {seed}");
        }
    }
}

#[test]
fn the_lattice_alone_is_what_small_agents_get() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let members = army(&[(1 + random.below(100), 0.01)]);
        let def = random_def(SHAPES[seed as usize % 4], members.len(), &mut random);
        let (lattice, result) = (formation_lattice(&def, members.len()).unwrap(), form(&def, &members));
        assert_eq!(lattice.len(), members.len());
        assert!(result.goals.iter().all(|goal| lattice.contains(goal)), "seed {seed}");
    }
    assert_eq!(formation_lattice(&FormationDef::default(), 0), Ok(Vec::new()));
}

#[test]
fn a_grid_follows_its_region() {
    let sides = |region: [f32; 2], count| {
        let slots =
            formation_lattice(&FormationDef { region: region.into(), ..FormationDef::default() }, count).unwrap();
        [0, 1].map(|axis| {
            let lines = rows(&slots, axis);
            assert_eq!(lines[0].0, -lines[lines.len() - 1].0, "off centre");
            lines.len()
        })
    };
    assert_eq!(sides([0.0, 0.0], 400), [20, 20]);
    assert_eq!(sides([0.0, 0.0], 10), [3, 4]);
    assert_eq!(sides([360.0, 1080.0], 40), [4, 10]);
    assert_eq!(sides([0.0, 1080.0], 65), [7, 10]);
    assert_eq!(sides([0.0, 1080.0], 3), [1, 3]);
    assert_eq!(sides([240.0, 0.0], 60), [3, 20]);
    assert_eq!(sides([1680.0, 5280.0], 75), [5, 15]);
}

#[test]
fn the_frame_turns_and_shifts_a_shape() {
    let (center, offset) = (Vec3::new(500.0, 0.0, 30.0), Vec2::new(100.0, 10.0));
    let def = FormationDef { center, offset, direction: Vec2::new(0.0, 3.0), ..shaped(Shape::Triangle) };
    assert_eq!(formation_lattice(&def, 3).unwrap()[0], Vec3::new(490.0, 160.0, 30.0));
    assert_eq!(form(&def, &army(&[(3, 40.0)])).facing, Vec2::Y);
}

#[test]
fn a_wedge_is_centred_on_the_rows_in_use() {
    let def = FormationDef { spacing: Vec2::new(100.0, 150.0), region: Vec2::splat(2000.0), ..shaped(Shape::Triangle) };
    assert_eq!(rows(&formation_lattice(&def, 12).unwrap(), 0), [(-300, 2), (-150, 4), (0, 3), (150, 2), (300, 1)]);
    for giants in 1..8 {
        let depths = rows(&form(&def, &army(&[(60, 40.0), (giants, 200.0)])).goals, 0);
        assert_eq!(depths[0].0, -depths[depths.len() - 1].0, "{giants} giants");
    }
}

#[test]
fn rings_keep_to_their_sector_and_polygon() {
    let def = FormationDef { inner_radius: 600.0, outer_radius: 1500.0, sector_angle: 180.0, ..shaped(Shape::Circle) };
    for slot in formation_lattice(&def, 200).unwrap() {
        assert!(slot.x > -0.1 && (599.9..1500.1).contains(&slot.length()), "{slot}");
    }
    let square = FormationDef { segments: 4, polygon_rotation: 45.0, sector_angle: 360.0, may_grow: false, ..def };
    let slots = formation_lattice(&square, 240).unwrap();
    assert!(slots.iter().all(|slot| slot.abs().max_element() < 1061.0 && slot.length() > 599.9));
    assert!(slots.iter().any(|slot| slot.length() > 1300.0), "the corners are empty");
}

#[test]
fn a_polyline_is_filled_from_end_to_end_and_then_behind() {
    let points = vec![Vec3::new(50.0, 600.0, 0.0), Vec3::new(50.0, -600.0, 0.0)];
    let def = FormationDef { points, center: Vec3::splat(999.0), ..shaped(Shape::Polyline) };
    assert_eq!(rows(&formation_lattice(&def, 3).unwrap(), 1), [(-600, 1), (0, 1), (600, 1)]);
    assert_eq!(rows(&formation_lattice(&def, 25).unwrap(), 0), [(-190, 3), (-70, 11), (50, 11)]);
}

#[test]
fn given_slots_are_used_in_order_and_too_few_are_an_error() {
    let points: Vec<_> = (0..5).map(|index| Vec3::new(0.0, 90.0 * index as f32, 0.0)).collect();
    let def = FormationDef { points: points.clone(), ..shaped(Shape::Slots) };
    let result = form(&def, &army(&[(2, 20.0), (2, 45.0)]));
    assert!(!result.grew && result.goals.iter().all(|goal| points[..4].contains(goal)));
    assert!(form(&def, &army(&[(4, 60.0)])).grew);
    assert!(formation_lattice(&def, 6).unwrap_err().to_string().contains("points holds 5"));
}

#[test]
fn a_shape_grows_only_when_it_is_full_and_may() {
    let small = FormationDef { region: Vec2::splat(240.0), outer_radius: 120.0, ..FormationDef::default() };
    for (shape, room) in [(Shape::Grid, 9), (Shape::Circle, 7), (Shape::Triangle, 6)] {
        let def = FormationDef { shape, ..small.clone() };
        let (fitting, too_many) = (army(&[(room, 40.0)]), army(&[(room + 1, 40.0)]));
        assert!(!form(&def, &fitting).grew && form(&def, &too_many).grew, "{shape:?}");
        let fixed = FormationDef { may_grow: false, ..def };
        assert!(!form(&fixed, &fitting).grew);
        assert!(form_on(&fixed, &too_many, &mut OpenGround).unwrap_err().to_string().contains("may_grow"));
    }
}

#[test]
fn the_small_stay_tight_around_giants() {
    for shape in [Shape::Grid, Shape::Circle, Shape::Triangle] {
        let result = form(&shaped(shape), &army(&[(60, 40.0), (4, 200.0)]));
        assert!(least_gap(&result) > -0.05 && result.goals.iter().all(|goal| goal.length() < 1400.0), "{shape:?}");
    }
    let cramped = FormationDef { spacing: Vec2::splat(30.0), ..FormationDef::default() };
    assert_eq!(rows(&form(&cramped, &army(&[(9, 40.0)])).goals, 0), [(-80, 3), (0, 3), (80, 3)]);
}

#[test]
fn lower_ranks_stand_in_front_whatever_their_size() {
    for (shape, radii) in [Shape::Grid, Shape::Triangle]
        .into_iter()
        .flat_map(|shape| [[40.0, 40.0], [70.0, 40.0], [40.0, 150.0]].map(|radii| (shape, radii)))
    {
        let mut members = army(&[(30, radii[0]), (45, radii[1])]);
        members[30..].iter_mut().for_each(|member| member.rank = 3);
        let goals = form(&shaped(shape), &members).goals;
        assert!(goals[..30].iter().all(|shield| goals[30..].iter().all(|archer| archer.x <= shield.x)), "{shape:?}");
    }
}

#[test]
fn extreme_shapes_end() {
    let fine = FormationDef { spacing: Vec2::ONE, ..FormationDef::default() };
    let vast = FormationDef { inner_radius: 1.9e6, segments: 3, shape: Shape::Circle, ..fine.clone() };
    let thin = FormationDef { region: Vec2::new(0.5, 4e6), ..fine.clone() };
    let sliver = FormationDef { sector_angle: 1e-30, shape: Shape::Circle, ..fine.clone() };
    for def in [vast, thin, sliver] {
        assert_eq!(form(&def, &army(&[(50, 1.0)])).goals.len(), 50);
    }
    assert!(least_gap(&form(&fine, &army(&[(20, 1.0), (2, 10_000.0)]))) > -0.05);
    let at_the_edge = FormationDef { center: Vec3::splat(2e6), ..FormationDef::default() };
    assert!(form(&at_the_edge, &army(&[(50, 40.0)])).goals.iter().all(|goal| goal.max_element() <= 2e6));
}

#[test]
fn bad_definitions_are_named() {
    type Damage = fn(&mut FormationDef);
    let cases: [(&str, Damage); 10] = [
        ("spacing.y", |def| def.spacing.y = 0.0),
        ("direction", |def| def.direction = Vec2::ZERO),
        ("center", |def| def.center.x = f32::NAN),
        ("region.x", |def| def.region.x = -1.0),
        ("inner_radius", |def| (def.inner_radius, def.outer_radius) = (2.0, 1.0)),
        ("sector_angle", |def| def.sector_angle = 0.0),
        ("size_multiplier", |def| def.size_multiplier = f32::NAN),
        ("max_ticks", |def| def.max_ticks = u32::MAX),
        ("points[0]", |def| def.points = vec![Vec3::INFINITY]),
        ("polyline", |def| (def.shape, def.points) = (Shape::Polyline, vec![Vec3::ONE; 2])),
    ];
    for (name, damage) in cases {
        let mut def = FormationDef::default();
        damage(&mut def);
        let error = def.validate().unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(name), "{name}: {error}");
    }
    assert_eq!(formation_lattice(&FormationDef::default(), 200_001).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn debug_lines_show_who_goes_where() {
    let members = army(&[(3, 40.0)]);
    let result = form(&FormationDef::default(), &members);
    let of = |kind| result.debug_lines().into_iter().filter(move |line| line.kind == kind);
    let ways = members.iter().map(|member| member.position).zip(result.goals.iter().copied());
    assert!(of(DebugKind::Assignment).map(|line| (line.from, line.to)).eq(ways));
    assert_eq!(of(DebugKind::Slot).count(), 3);
    assert!((of(DebugKind::Footprint).next().unwrap().to.distance(result.goals[0]) - 40.0).abs() < 0.01);
}

#[test]
fn a_wedge_keeps_its_width_whatever_its_depth() {
    for depth in [0.0, 3000.0] {
        let def = FormationDef { region: Vec2::new(depth, 360.0), may_grow: false, ..shaped(Shape::Triangle) };
        let result = form(&def, &army(&[(55, 40.0)]));
        let files = rows(&result.goals, 1);
        assert_eq!((files[0].0, files[files.len() - 1].0, result.grew), (-180, 180, false));
    }
}
