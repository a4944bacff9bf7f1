//! Spatial queries, against brute force.

use phalanx::*;

use crate::support::*;

/// Runs `check` on scattered agents of many sizes and teams, as they walk, die, go and jump.
fn for_many_worlds(mut check: impl FnMut(&Sim, &mut Dice, f32, &Filter, Vec<AgentState>)) {
    for (seed, half) in [(1, 1500.0), (2, 9000.0), (3, 900_000.0)] {
        let (mut sim, mut dice) = (Sim::new(), Dice::new(seed));
        for _ in 0..150 {
            let (team, radius) = (dice.pick(&[0, 1, 2, 256].map(Team)), dice.pick(&[5.0, 40.0, 40.0, 300.0]));
            let def = def!(AgentDef { team, radius, half_height: dice.number(0.0..200.0), flying: dice.one_in(5) });
            sim.spawn_one(def, dice.point(half));
        }
        for round in 0..60 {
            let ids: Vec<AgentId> = sim.world.agent_ids().collect();
            let agents = vec![dice.pick(&ids)];
            match round % 6 {
                0 => sim.send(&ids[..40], dice.point(half)),
                1 => drop(sim.apply(Command::Kill { agents, seconds: 0.3 })),
                2 => drop(sim.apply(Command::Remove { agents })),
                3 => sim.teleport(agents[0], dice.point(half)),
                4 => sim.shove(agents[0], dice.point(half)),
                _ => sim.run(3),
            }
            let hash = sim.world.hash();
            for _ in 0..5 {
                let filter = random_filter(&sim, &mut dice);
                check(&sim, &mut dice, half, &filter, sim.states().filter(|it| passes(&sim, &filter, it)).collect());
            }
            assert_eq!(sim.world.hash(), hash);
        }
    }
}

fn random_filter(sim: &Sim, dice: &mut Dice) -> Filter {
    let agent = Observer::Agent(dice.pick(&sim.world.agent_ids().collect::<Vec<_>>()));
    def!(Filter {
        team: dice.pick(&[None, None, None, Some(Team(1)), Some(Team::UNAFFILIATED)]),
        observer: dice.pick(&[None, Some(Observer::Team(Team(2))), Some(agent)]),
        attitudes: AttitudeSet(1 + dice.below(7) as u8),
        include_dying: dice.one_in(2),
    })
}

fn passes(sim: &Sim, filter: &Filter, state: &AgentState) -> bool {
    let is_wanted = |attitude: Result<Attitude>| filter.attitudes.contains(attitude.unwrap());
    let is_regarded = match filter.observer {
        Some(Observer::Team(team)) => is_wanted(sim.world.team_attitude(team, state.team)),
        Some(Observer::Agent(id)) => id != state.id && is_wanted(sim.world.agent_attitude(id, state.id)),
        _ => true,
    };
    let is_present = filter.include_dying || state.activity != Activity::Dying;
    is_regarded && is_present && filter.team.is_none_or(|team| team == state.team)
}

#[test]
fn areas_hold_the_agents_whose_centres_are_inside() {
    let mut total = 0;
    for_many_worlds(|sim, dice, half, filter, states| {
        let (center, radius, reach) = (dice.point(half), dice.number(0.0..half), dice.point(half).abs());
        let (low, high, polygon) = (center - reach, center + reach, dice.polygon(center, 0.1 * half..half));
        let areas: [(Area, &dyn Fn(Vec2) -> f32); 3] = [
            (Area::Circle { center, radius }, &|point| point.distance(center) - radius),
            (Area::Box { low, high }, &|point| ((point - center).abs() - reach).max_element()),
            (Area::Polygon(polygon.clone()), &|point| distance_to(&polygon, point)),
        ];
        for (area, outside) in areas {
            // Rounding decides on the very edge.
            let is_clear = |&id: &AgentId| outside(sim.position(id)).abs() > 2.0;
            let inside = states.iter().filter(|state| outside(state.position.truncate()) < 0.0).map(|state| state.id);
            let found: Vec<AgentId> =
                sim.world.agents_in(&area, filter).unwrap().into_iter().filter(is_clear).collect();
            assert_eq!(found, inside.filter(is_clear).collect::<Vec<_>>(), "{area:?}, {filter:?}");
            total += found.len();
        }
    });
    assert_in!(total, 10_000..);
}

#[test]
fn the_nearest_come_in_order() {
    for_many_worlds(|sim, dice, half, filter, mut states| {
        let (center, count) = (dice.point(2.0 * half), dice.pick(&[0, 1, 7, 1000]));
        let (most, distance) =
            (dice.pick(&[half, f32::INFINITY]), |it: &AgentState| it.position.truncate().distance(center));
        states.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let expected: Vec<AgentId> =
            states.iter().filter(|it| distance(it) <= most).take(count).map(|it| it.id).collect();
        assert_eq!(sim.world.nearest_agents(center, count, most, filter).unwrap(), expected);
    });
}

/// How far `point` lies outside an agent's capsule.
fn gap(sim: &Sim, state: &AgentState, point: Vec3) -> f32 {
    let half_height = sim.world.agent_def(state.id).unwrap().half_height.max(state.radius);
    let offset = point - state.position;
    offset
        .with_z(offset.z - offset.z.clamp(state.radius, (2.0 * half_height - state.radius).max(state.radius)))
        .length()
        - state.radius
}

#[test]
fn a_ray_stops_at_the_first_capsule() {
    let mut hits = 0;
    for_many_worlds(|sim, dice, _, filter, states| {
        let near = if states.is_empty() { Vec3::ZERO } else { dice.pick(&states).position };
        let from = near + dice.point(1500.0).extend(dice.number(0.0..900.0));
        let through = near + dice.point(40.0).extend(dice.number(0.0..150.0));
        let from = if dice.one_in(6) { through.with_z(2000.0) } else { from };
        let to = from.lerp(through, dice.number(0.8..2.0));
        let hit = sim.world.cast_ray(from, to, filter).unwrap();
        if let Some(hit) = hit {
            let state = states.iter().find(|state| state.id == hit.agent).expect("the filter leaves it out");
            assert_in!(gap(sim, state, hit.point), if hit.distance == 0.0 { f32::MIN } else { -0.5 }..0.5);
            assert_in!(from.move_towards(to, hit.distance).distance(hit.point), ..0.5);
            hits += 1;
        }
        // Stepping by the distance to the nearest capsule never skips one.
        let (mut walked, end) = (0.0, hit.map_or(from.distance(to), |hit| hit.distance));
        while walked < end {
            let point = from.move_towards(to, walked);
            let room = states.iter().map(|state| gap(sim, state, point)).fold(f32::MAX, f32::min);
            assert_in!(room, -0.5..);
            walked += room.max(2.0);
        }
    });
    assert_in!(hits, 300..);
}

#[test]
fn bad_queries_are_refused() {
    let (world, all) = (Sim::new().world, Filter::default());
    let areas = [
        Area::Circle { center: at(0, 0), radius: -1.0 },
        Area::Box { low: at(10, 0), high: at(0, 10) },
        Area::Polygon(vec![at(0, 0), at(100, 0)]),
        Area::Polygon(vec![at(0, 0), at(100, 0), at(20, 20), at(0, 100)]),
        Area::Polygon(vec![at(0, 0), at(100, 100), at(100, 0), at(0, 100)]),
    ];
    for area in areas {
        assert_eq!(world.agents_in(&area, &all).unwrap_err().kind(), ErrorKind::InvalidArgument, "{area:?}");
    }
    let too_fine = Area::Polygon(ring(limits::MAX_QUERY_CORNERS + 1, 90_000.0));
    assert_eq!(world.agents_in(&too_fine, &all).unwrap_err().kind(), ErrorKind::Limit);
    assert!(world.nearest_agents(at(0, 0), 1, f32::NAN, &all).is_err());
    assert!(world.cast_ray(Vec3::NAN, Vec3::ZERO, &all).is_err());
    let stale = def!(Filter { observer: Some(Observer::Agent(AgentId::NULL)) });
    assert_eq!(world.cast_ray(Vec3::ZERO, Vec3::X, &stale).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn a_lone_marcher_is_found_on_every_tick() {
    let mut sim = Sim::new();
    let marcher = sim.soldier(Vec2::ZERO);
    sim.send(&[marcher], at(20_000, 0));
    for tick in 0..100 {
        sim.step();
        let spot = Area::Circle { center: sim.position(marcher), radius: 10.0 };
        assert_eq!(sim.world.agents_in(&spot, &Filter::default()), Ok(vec![marcher]), "tick {tick}");
    }
}
