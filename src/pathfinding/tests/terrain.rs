use super::*;
use crate::base::error::ErrorKind;
use crate::terrain::CellPatch;
use crate::terrain::space::Space;

/// The distance to the nearest wall, by brute force. Negative or zero inside one.
fn clearance(walls: &[Vec<Vec2>], point: Vec2) -> f32 {
    let to_polygon = |polygon: &Vec<Vec2>| {
        let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| (point - a, b - a));
        let gap = |(offset, edge): (Vec2, Vec2)| offset - edge * (offset.dot(edge) / edge.dot(edge)).clamp(0.0, 1.0);
        let inside = edges().all(|(offset, edge)| edge.perp_dot(offset) > 0.0);
        if inside { -1.0 } else { edges().map(gap).map(length).fold(f32::MAX, min) }
    };
    walls.iter().map(to_polygon).fold(f32::MAX, min)
}

/// Random ground, and all of its walls as polygons.
fn ground(dice: &mut Dice) -> (Navigation, Vec<Vec<Vec2>>) {
    let (mut map, mut walls) = (field(1500.0, 150.0), (0..6).map(|_| dice.polygon(1500.0)).collect::<Vec<_>>());
    map.costs.iter_mut().for_each(|cost| *cost = u8::from(dice.below(9) > 0));
    let navigation = Ghosts::new(Some(&map), &walls).navigation;
    for (x, y) in (-1..=20).flat_map(|x| (-1..=20).map(move |y| (x, y))) {
        if x.min(y) < 0 || x.max(y) == 20 || map.costs[(y * 20 + x) as usize] == 0 {
            let low = map.origin + vec2(x as f32, y as f32) * 150.0;
            walls.push(rectangle(low.x, low.y, low.x + 150.0, low.y + 150.0));
        }
    }
    (navigation, walls)
}

#[test]
fn queries_agree_with_brute_force() {
    for seed in 0..8 {
        let mut dice = Dice::new(seed);
        let (navigation, walls) = ground(&mut dice);
        let terrain = navigation.terrain().space();
        for _ in 0..100 {
            let (wanted, radius) = (dice.point(1700.0), dice.between(1.0, 120.0));
            let from = terrain.nearest_free(wanted, radius).unwrap();
            assert!(clearance(&walls, from) > radius - 0.1 && from.abs().max_element() < 1500.0);
            let nearer = wanted + dice.point(0.6 * length(from - wanted));
            assert!(from == wanted || length(from - wanted) > 200.0 || !terrain.is_free(nearer, radius + 10.0));
            let to = from + dice.point(500.0);
            let least = (0..=100).map(|step| clearance(&walls, from.lerp(to, step as f32 / 100.0))).fold(f32::MAX, min);
            match terrain.is_clear(from, to, radius) {
                true => {
                    assert!(least > radius - 0.1 && (least < radius + 4.0 || terrain.slide(from, to, radius) == to))
                }
                false => assert!(least < radius + 4.0 && terrain.slide(from, to, radius) != to),
            }
        }
    }
}

#[test]
fn no_shove_enters_or_crosses_a_wall() {
    for (seed, centre) in [(1, Vec2::ZERO), (2, vec2(1.9e6, -1.9e6))] {
        let mut dice = Dice::new(seed);
        // A pen of thin walls with one very acute corner.
        let corners = [vec2(-300.0, -200.0), vec2(3000.0, 100.0), vec2(-300.0, 300.0)];
        let wall = |index: usize| {
            let (a, b) = (corners[index], corners[(index + 1) % 3]);
            let outward = (a - b).normalize().perp() * 5.0;
            [a, b, b + outward, a + outward].map(|point| centre + point).to_vec()
        };
        let navigation = Ghosts::new(None, &[wall(0), wall(1), wall(2)]).navigation;
        let (mut at, mut farthest) = (centre, 0.0);
        for step in 0..20_000 {
            let push = dice.point([3.0, 50.0, 100_000.0][step % 3]) + vec2(20.0, 0.0);
            at = navigation.terrain().space().slide(at, at + push, 40.0);
            let depth = |index: usize| {
                (corners[(index + 1) % 3] - corners[index]).normalize().perp_dot(at - centre - corners[index])
            };
            assert!((0..3).all(|index| depth(index) > 38.0), "{at} after {step}");
            farthest = crate::base::math::max(farthest, at.x - centre.x);
        }
        assert!(farthest > 2400.0);
    }
}

#[test]
fn a_body_slides_along_a_wall_of_cells_without_snagging() {
    let navigation = Ghosts::new(Some(&field(2000.0, 100.0)), &[]).navigation;
    let end = (0..100).fold(vec2(1950.0, -1000.0), |at, _| navigation.terrain().space().slide(at, at + 20.0, 40.0));
    assert!(length(end - vec2(1960.0, 1000.0)) < 1.0, "{end}");
}

#[test]
fn sight_does_not_leak_between_cells() {
    let mut map = field(200.0, 100.0);
    [5, 10].into_iter().for_each(|cell| map.costs[cell] = 0);
    let navigation = Ghosts::new(Some(&map), &[]).navigation;
    assert!(!navigation.terrain().space().is_clear(vec2(-50.0, 50.0), vec2(50.0, -50.0), 0.0));
    assert!(navigation.terrain().space().is_clear(vec2(-150.0, 150.0), vec2(150.0, 101.0), 0.0));
}

#[test]
fn heights_are_smooth_and_cliffs_are_walls() {
    let mut map = field(500.0, 100.0);
    map.heights = (0..100).map(|cell| (cell % 10) as f32 * 50.0).collect();
    let mut navigation = Ghosts::new(Some(&map), &[]).navigation;
    let (west, east) = (vec2(-400.0, 0.0), vec2(400.0, 0.0));
    assert!((navigation.terrain().height(vec2(-25.0, 77.0)) - 212.5).abs() < 0.01);
    assert!(navigation.can_reach(west, east, 40.0));
    let ridge = CellPatch { corner: [5, 0], size: [1, 10], heights: vec![900.0; 10], ..CellPatch::default() };
    navigation.patch_cells(&ridge).unwrap();
    assert!(!navigation.can_reach(west, east, 40.0) && !navigation.terrain().space().is_free(Vec2::ZERO, 1.0));
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut navigation = Ghosts::new(Some(&field(500.0, 100.0)), &[rectangle(0.0, 0.0, 9.0, 9.0)]).navigation;
    let digest = navigation.digest();
    let star: Vec<_> = (0..5).map(|index| direction(index as f32 * 144.0) * 100.0).collect();
    let patch = |corner, heights| CellPatch { corner, size: [1, 1], costs: vec![0], heights, surfaces: vec![] };
    let results = [
        (navigation.set_map(Some(&MapDef { size: [5000, 1], ..MapDef::default() })), "size is 5000 by 1"),
        (navigation.set_map(Some(&MapDef { cell_size: f32::NAN, ..field(500.0, 100.0) })), "cell_size is NaN"),
        (navigation.set_map(Some(&MapDef { costs: vec![1], ..field(500.0, 100.0) })), "costs has 1 values"),
        (navigation.patch_cells(&patch([u32::MAX, 0], vec![])), "corner [4294967295, 0]"),
        (navigation.patch_cells(&patch([0, 0], vec![f32::INFINITY])), "heights[0] is inf"),
        (navigation.add_wall(0, &rectangle(0.0, 0.0, 1.0, 1.0)), "id is 0"),
        (navigation.add_wall(1, &star), "convex"),
        (navigation.add_wall(1, &[Vec2::ZERO, Vec2::X, Vec2::NEG_X]), "no area"),
        (navigation.add_wall(1, &[Vec2::ZERO, Vec2::X, Vec2::NAN]), "polygon[2]"),
    ];
    for (result, expected) in results {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(expected)), "{result:?}");
    }
    assert_eq!(navigation.remove_obstacle(1).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(navigation.digest(), digest);
    assert_eq!(navigation.terrain().space().nearest_free(Vec2::ZERO, 600.0), None);
}

#[test]
fn deep_inside_a_wall_the_answer_is_the_same_whatever_was_asked_before() {
    let mut map = field(12_800.0, 100.0);
    paint(&mut map, Vec2::splat(-5000.0), Vec2::splat(5000.0), 0);
    let fresh = || Ghosts::new(Some(&map), &[rectangle(5000.0, -6000.0, 7000.0, 6000.0)]).navigation;
    let (used, mut dice) = (fresh(), Dice::new(1));
    for _ in 0..40 {
        let point = dice.point(4900.0);
        let found = used.terrain().space().nearest_free(point, 40.0).unwrap();
        assert_eq!(fresh().terrain().space().nearest_free(point, 40.0), Some(found));
        let depth = min(5040.0 - point.y.abs(), min(5040.0 + point.x, 7040.0 - point.x));
        assert!(
            used.terrain().space().is_free(found, 40.0) && length(found - point) < 1.01 * depth + 50.0,
            "{point} to {found}"
        );
    }
    let covered = [rectangle(-2e4, -2e4, 13.0, 2e4), rectangle(13.0, -2e4, 2e4, 2e4)];
    assert_eq!(Ghosts::new(Some(&map), &covered).navigation.terrain().space().nearest_free(Vec2::ONE, 40.0), None);
}

#[test]
fn an_ejected_body_stays_within_the_limits_and_on_its_own_side() {
    let walls = [rectangle(1_999_000.0, -1000.0, 2e6, 1000.0), rectangle(1900.0, -9000.0, 2100.0, 9000.0)];
    let navigation = Ghosts::new(None, &walls).navigation;
    let eject = |point: Vec2, behind: Vec2| navigation.terrain().space().eject(point, 40.0, point + behind).unwrap();
    assert!(length(eject(vec2(1_999_950.0, 0.0), Vec2::ZERO) - vec2(1_998_960.0, 0.0)) < 2.0);
    for (behind, x) in [(Vec2::ZERO, 2140.0), (Vec2::NEG_X, 1860.0), (vec2(-1.0, 1.0), 1860.0), (Vec2::Y, 2140.0)] {
        let found = eject(vec2(2022.0, 0.0), behind);
        assert!(length(found - vec2(x, 0.0)) < 1.0, "{found} from {behind}");
    }
}

#[test]
fn distances_follow_every_edit() {
    let mut dice = Dice::new(3);
    let mut navigation = Ghosts::new(Some(&field(10_000.0, 200.0)), &[]).navigation;
    for id in 0..30 {
        navigation.add_wall(id, &dice.polygon(10_000.0)).unwrap();
        if id % 3 == 2 {
            navigation.remove_obstacle(id - 2).unwrap();
            let corner = [dice.below(100), dice.below(100)];
            navigation
                .patch_cells(&CellPatch { corner, size: [1, 1], costs: vec![0], ..CellPatch::default() })
                .unwrap();
        }
        let mut fresh = Navigation::new(0);
        fresh.restore_serially(Some(&navigation.save_terrain()), &navigation.save_routes()).unwrap();
        let exact = Space { distances: None, ..fresh.terrain().space() };
        for _ in 0..500 {
            let from = dice.point(10_500.0);
            let to = from + dice.point(3000.0);
            assert_eq!(navigation.terrain().space().clearance(from), fresh.terrain().space().clearance(from));
            assert_eq!(navigation.terrain().space().is_clear(from, to, 40.0), exact.is_clear(from, to, 40.0));
        }
    }
}

#[test]
fn the_tiles_of_a_wide_body_have_few_nodes_however_the_costs_vary() {
    let (mut dice, mut map) = (Dice::new(1), field(5600.0, 100.0));
    map.costs.iter_mut().for_each(|cost| *cost = 1 + dice.below(2) as u8);
    let Navigation { ground, cache, .. } = &mut Ghosts::new(Some(&map), &[]).navigation;
    for radius in [405.0, 810.0, 1610.0] {
        let class = ground.class(radius, MoveFilter::default(), false);
        let nodes = |square| cache.tiles.get(ground.tile_key(class, square), ground).nodes.len();
        let most = ground.quadtree.leaves(class).map(nodes).max().unwrap();
        assert!((10..=110).contains(&most), "{most} nodes at a radius of {radius}");
    }
}
