//! Health, weapons, projectiles and effects.

use phalanx::*;

use crate::support::*;

/// One of team 1 that sees all round, and takes on whom it sees.
pub fn soldier(weapon: WeaponDef) -> AgentDef {
    let sight = def!(SightDef { enable: true, half_angle: 180.0 });
    def!(AgentDef { team: Team(1), health: 100, weapons: vec![weapon], sight, chase: def!(ChaseDef { enable: true }) })
}

pub fn dummy(health: u32) -> AgentDef {
    def!(AgentDef { team: Team(2), health })
}

pub fn bow(mut projectile: ProjectileDef) -> WeaponDef {
    projectile.enable = true;
    def!(WeaponDef { range: 2500.0, projectile })
}

fn health(sim: &Sim, agent: AgentId) -> u32 {
    sim.world.combat_state(agent).unwrap().health
}

fn amounts(sim: &Sim, kind: EventKind) -> Vec<u32> {
    sim.events.iter().filter(|event| event.kind == kind).map(|event| event.amount).collect()
}

fn hit(agent: AgentId, amount: u32, def: HitDef) -> Command {
    Command::Hit { agents: vec![agent], amounts: vec![amount], def }
}

fn chase(agent: AgentId, target: AgentId) -> Command {
    Command::Chase { agents: vec![agent], targets: vec![target] }
}

#[test]
fn a_mirrored_duel_kills_both_once_however_often_it_is_ordered() {
    let mut sim = Sim::new();
    let left = sim.spawn_one(soldier(WeaponDef::default()), at(0, 0));
    let mut mirrored = soldier(WeaponDef::default());
    mirrored.team = Team(2);
    mirrored.facing = -Vec2::X;
    let right = sim.spawn_one(mirrored, at(100, 0));
    for _ in 0..11 * SECOND {
        sim.apply(chase(left, right));
        sim.apply(chase(right, left));
        sim.step();
    }
    let beats: Vec<u32> = (0..10).flat_map(|blow| [9 + blow * SECOND; 2]).collect();
    assert_eq!(sim.ticks(EventKind::Damaged), beats);
    let deaths = sim.events.iter().filter(|event| event.kind == EventKind::Died);
    assert!(deaths.map(|event| (event.tick, event.agent, event.other)).eq([(279, left, right), (279, right, left)]));
    assert_eq!(sim.world.agent_count(), 0);
}

#[test]
fn actions_follow_a_blow() {
    let mut sim = Sim::new();
    let (one, other) = (sim.spawn_one(soldier(WeaponDef::default()), at(0, 0)), sim.spawn_one(dummy(20), at(100, 0)));
    sim.apply(chase(one, other));
    let action = |sim: &Sim, agent| sim.world.combat_state(agent).map(|it| (it.action, it.action_tick)).unwrap();
    sim.run(5);
    assert_eq!([action(&sim, one), action(&sim, other)], [(Action::WindUp, 0), (Action::None, 0)]);
    sim.run(10);
    assert_eq!([action(&sim, one), action(&sim, other)], [(Action::Release, 9), (Action::Hit, 9)]);
    sim.run(SECOND);
    assert_eq!(action(&sim, other), (Action::Dying, 39));
}

#[test]
fn the_table_counts_before_flat_armour_and_names_what_it_lacks() {
    let mut sim = Sim::new();
    let agent = sim.spawn_one(def!(AgentDef { health: 500, armor: def!(ArmorDef { flat: 3, class: 1 }) }), at(0, 0));
    sim.apply(Command::SetDamageTable(DamageTable::new(2, vec![100, 50, 100, 200]).unwrap()));
    sim.apply(hit(agent, 20, HitDef::default()));
    sim.apply(hit(agent, 20, def!(HitDef { damage_type: 1 })));
    sim.apply(hit(agent, 2, HitDef::default()));
    sim.apply(hit(agent, 20, def!(HitDef { ignores_armor: true })));
    assert_eq!(amounts(&sim, EventKind::Damaged), [7, 37, 0, 20]);

    let spawn = |def| Command::Spawn { def, positions: vec![Vec3::ZERO], users: Vec::new() };
    sim.refuses(hit(agent, 1, def!(HitDef { damage_type: 2 })), "damage_type is 2");
    sim.refuses(hit(agent, u32::MAX, def!(HitDef { heals: true })), "amount");
    sim.refuses(spawn(soldier(def!(WeaponDef { damage_type: 2 }))), "weapons[0].damage_type");
    sim.refuses(spawn(soldier(def!(WeaponDef { period: -1.0 }))), "weapons[0].period");
    sim.refuses(spawn(dummy(u32::MAX)), "health");
    sim.refuses(spawn(def!(AgentDef { weapons: vec![WeaponDef::default(); 9] })), "weapons");
    sim.refuses(Command::SetDamageTable(DamageTable::new(1, vec![100]).unwrap()), "armor.class is 1");
}

#[test]
fn healing_and_regeneration_stop_at_full_health() {
    let mut sim = Sim::new();
    let agent = sim.spawn_one(def!(AgentDef { health: 100, regeneration: 2.5 }), at(0, 0));
    sim.apply(hit(agent, 50, HitDef::default()));
    sim.run(4 * SECOND);
    assert_eq!(health(&sim, agent), 60);
    sim.apply(hit(agent, 1000, def!(HitDef { heals: true })));
    sim.run(SECOND);
    assert_eq!((health(&sim, agent), amounts(&sim, EventKind::Healed)), (100, vec![40]));
}

#[test]
fn only_a_bow_that_may_hits_a_high_flyer() {
    let mut grounded = bow(ProjectileDef::default());
    grounded.hits_air = false;
    for (weapon, hurts) in [(WeaponDef::default(), false), (grounded, false), (bow(ProjectileDef::default()), true)] {
        let mut sim = Sim::new();
        let one = sim.spawn_one(soldier(weapon), at(0, 0));
        let flyer = sim.spawn_one(def!(AgentDef { team: Team(2), health: 100, flying: true }), at(60, 0));
        sim.apply(chase(one, flyer));
        sim.run(3 * SECOND);
        assert_eq!(health(&sim, flyer) < 100, hurts);
    }
}

#[test]
fn only_a_lob_passes_a_wall() {
    for lobbed in [false, true] {
        let mut sim = Sim::new();
        sim.build(rectangle(at(900, -3000), at(1000, 3000)));
        let mut turret = soldier(bow(def!(ProjectileDef { lobbed })));
        turret.movable = false;
        let (one, other) = (sim.spawn_one(turret, at(0, 0)), sim.spawn_one(dummy(100), at(2000, 0)));
        sim.apply(chase(one, other));
        sim.run(24);
        assert_eq!(sim.world.projectiles().iter().map(|it| it.position.z.round()).eq([540.0]), lobbed);
        sim.run(SECOND);
        assert_eq!(health(&sim, other), if lobbed { 90 } else { 100 });
    }
}

#[test]
fn only_a_homing_arrow_follows_one_who_dodges_though_its_shooter_is_gone() {
    for homing in [false, true] {
        let mut sim = Sim::new();
        let one = sim.spawn_one(soldier(bow(def!(ProjectileDef { homing }))), at(0, 0));
        let other = sim.spawn_one(dummy(100), at(2000, 0));
        sim.until(2, |sim| !sim.world.projectiles().is_empty());
        sim.apply(Command::Remove { agents: vec![one] });
        sim.shove(other, at(0, 300));
        sim.run(2 * SECOND);
        assert_eq!(health(&sim, other), if homing { 90 } else { 100 });
    }
}

#[test]
fn no_arrow_is_wasted_on_the_doomed() {
    let mut sim = Sim::new();
    sim.spawn(soldier(bow(def!(ProjectileDef { avoid_overkill: true }))), &block(at(0, 0), [1, 10], 100.0));
    sim.spawn_one(dummy(30), at(2000, 0));
    sim.run(4 * SECOND);
    assert_eq!([EventKind::Attacked, EventKind::Died].map(|kind| sim.ticks(kind).len()), [3, 1]);
}

#[test]
fn an_area_fades_throws_and_spares_friends() {
    let mut sim = Sim::new();
    let enemies = sim.spawn(dummy(200), &[at(0, 0), at(240, 0), at(0, 500)]);
    let friend = sim.spawn_one(def!(AgentDef { team: Team(1), health: 200 }), at(-200, 0));
    let def =
        def!(HitDef { team: Team(1), affects: AttitudeSet::of(&[Attitude::Hostile]), falloff: 1.0, knockback: 100.0 });
    sim.apply(Command::HitArea { center: at(0, 0), radius: 400.0, amount: 100, def });
    assert_eq!([enemies[0], enemies[1], enemies[2], friend].map(|agent| health(&sim, agent)), [100, 150, 200, 200]);
    assert_in!(sim.position(enemies[1]).x, 289.0..291.0);
}

#[test]
fn effects_scale_a_walk_for_their_time_and_leave_the_settings_alone() {
    for (speed_mult, stun, speed) in [(0.5, false, 300.0), (2.0, false, 1200.0), (1.0, true, 0.0)] {
        let mut sim = Sim::new();
        let agent = sim.soldier(at(0, 0));
        sim.send(&[agent], at(20_000, 0));
        sim.apply(hit(agent, 0, def!(HitDef { effect: def!(EffectDef { duration: 8.0, speed_mult, stun }) })));
        sim.run(7 * SECOND);
        assert_in!(sim.speed(agent), speed - 5.0..speed + 5.0);
        assert_eq!(sim.world.agent_def(agent).unwrap().speed, 600.0);
        sim.run(2 * SECOND);
        assert_in!(sim.speed(agent), 595.0..605.0);
    }
}

#[test]
fn poison_comes_each_second_and_for_the_rest_at_its_end() {
    let mut sim = Sim::new();
    let agent = sim.spawn_one(def!(AgentDef { health: 100, armor: def!(ArmorDef { flat: 5 }) }), at(0, 0));
    sim.apply(hit(agent, 0, def!(HitDef { effect: def!(EffectDef { duration: 2.5, damage_per_second: 8 }) })));
    sim.run(5 * SECOND);
    assert_eq!((sim.ticks(EventKind::Damaged), amounts(&sim, EventKind::Damaged)), (vec![30, 60, 75], vec![8, 8, 4]));
}

#[test]
fn an_armed_battle_in_fog_is_the_same_on_any_number_of_threads() {
    let play = |thread_count| {
        let mut sim = Sim::of(def!(WorldDef { thread_count }));
        sim.apply(Command::SetFog(Some(FogDef::default())));
        for (team, side) in [(1, -1), (2, 1)] {
            let mut def = soldier(bow(def!(ProjectileDef { scatter: 100.0 })));
            def.team = Team(team);
            def.vision = 2000.0;
            sim.spawn(def, &block(at(1500 * side, 0), [10, 420], 120.0));
        }
        sim.run(2 * SECOND);
        assert!(!sim.ticks(EventKind::Damaged).is_empty());
        (sim.world.hash(), sim.events)
    };
    assert!(play(1) == play(3));
}

/// Sends twenty at a goal behind a wall whose middle can be broken, and says whether they broke it.
fn breaks_the_gate(breach_cost: f32, half_length: i32) -> bool {
    let mut sim = Sim::on(def!(MapDef { origin: at(-4000, -4000), size: [80, 80] }));
    sim.build(rectangle(at(-100, -half_length), at(100, -300)));
    sim.build(rectangle(at(-100, 300), at(100, half_length)));
    let footprint = rectangle(at(-100, -300), at(100, 300));
    let gate = sim.spawn_one(def!(AgentDef { team: Team(2), health: 100, breach_cost, footprint }), at(0, 0));
    let horde = sim.spawn(soldier(WeaponDef::default()), &block(at(-1500, 700), [4, 5], 100.0));
    sim.order(&horde, &[at(2000, 700)], def!(MoveDef { attack: true }));
    sim.until(40, |sim| sim.positions(&horde).iter().all(|position| position.x > 1000.0));
    !sim.world.combat_state(gate).is_ok_and(|state| state.health == 100)
}

#[test]
fn a_gate_is_broken_only_if_the_way_round_costs_more() {
    assert!(breaks_the_gate(500.0, 3500));
    assert!(!breaks_the_gate(9000.0, 3500));
    assert!(breaks_the_gate(9000.0, 4000));
}

/// A yard of this `half` side about the origin, whose only gate is at its back. Gives the gate.
pub fn yard(sim: &mut Sim, half: i32) -> AgentId {
    for (low, high) in [([-half, -half], [100 - half, half]), ([half - 100, -half], [half, -300])] {
        let wall = rectangle(at(low[0], low[1]), at(high[0], high[1]));
        sim.build(wall.iter().map(|&corner| corner * at(1, -1)).collect());
        sim.build(wall);
    }
    for side in [-1, 1] {
        sim.build(rectangle(at(-half, side * half), at(half, side * (half - 100))));
    }
    let footprint = rectangle(at(-50, -300), at(50, 300));
    sim.spawn_one(def!(AgentDef { team: Team(2), health: 100, breach_cost: 1000.0, footprint }), at(half - 50, 0))
}

#[test]
fn a_chase_of_a_gate_from_behind_goes_round_to_its_open_side() {
    for half in [500, 2000] {
        let mut sim = Sim::new();
        let gate = yard(&mut sim, half);
        let band = sim.spawn(soldier(WeaponDef::default()), &block(at(-3500, 0), [3, 4], 100.0));
        sim.apply(Command::Chase { agents: band, targets: vec![gate] });
        sim.run(8 * SECOND);
        let mut twin = sim.restored();
        for sim in [&mut sim, &mut twin] {
            sim.until(40, |sim| !sim.world.contains(gate));
        }
        assert_eq!(twin.world.hash(), sim.world.hash());
    }
}

#[test]
fn a_chase_of_a_building_that_is_shut_off_on_all_sides_ends() {
    let mut sim = Sim::new();
    let [inner, _] = [1000, 2500].map(|half| yard(&mut sim, half));
    let chaser = sim.spawn_one(soldier(WeaponDef::default()), at(-4000, 0));
    sim.apply(Command::Chase { agents: vec![chaser], targets: vec![inner] });
    sim.until(3, |sim| !sim.ticks(EventKind::ChaseEnded).is_empty());
}

#[test]
fn a_building_is_felt_along_its_outline_by_those_on_the_ground() {
    let mut sim = Sim::new();
    let hall = sim.spawn_one(def!(AgentDef { footprint: rectangle(at(-300, -900), at(300, 900)) }), Vec2::ZERO);
    let [walker, flyer] = [false, true]
        .map(|flying| sim.spawn_one(def!(AgentDef { flying, touch: def!(SenseDef { enable: true }) }), at(-1000, 800)));
    let feels =
        |sim: &Sim, agent| sim.world.memories(agent).unwrap().iter().any(|it| it.other == hall && it.is_current);
    for agent in [walker, flyer] {
        sim.order(&[agent], &[at(-341, 800)], def!(MoveDef { acceptance_radius: 2.0 }));
    }
    sim.finish(5);
    sim.rest(2);
    assert!(feels(&sim, walker) && !feels(&sim, flyer));
    sim.send(&[walker], at(-1000, 800));
    sim.until(1, |sim| !feels(sim, walker));
}

#[test]
fn a_horde_finds_the_gates_round_the_corner_that_lead_to_a_keep() {
    let mut sim = Sim::new();
    let gates = [2000, 1000].map(|half| yard(&mut sim, half));
    sim.build(rectangle(at(-300, -300), at(300, 300)));
    let footprint = rectangle(at(-200, -200), at(200, 200));
    let hut =
        sim.spawn_one(def!(AgentDef { team: Team(2), health: 100, breach_cost: 100.0, footprint }), at(-3000, 900));
    let horde = sim.spawn(soldier(WeaponDef::default()), &block(at(-4500, 0), [3, 4], 100.0));
    sim.order(&horde, &[Vec2::ZERO], def!(MoveDef { attack: true }));
    sim.until(70, |sim| sim.positions(&horde).iter().all(|position| position.abs().max_element() < 900.0));
    sim.run(2 * SECOND);
    assert!(gates.iter().all(|&gate| !sim.world.contains(gate)));
    assert_eq!(health(&sim, hut), 100);
}

#[test]
fn a_rank_among_targets_that_is_gone_leaves_no_trace_in_a_fight() {
    let mut sim = Sim::new();
    let lord = sim.spawn_one(def!(AgentDef { targeting: def!(TargetingDef { priority: 200 }) }), at(0, -30_000));
    for (team, side) in [(1, -1), (2, 1)] {
        let (sight, chase) = (def!(SightDef { enable: true }), def!(ChaseDef { enable: true }));
        let def = def!(AgentDef { team: Team(team), facing: Vec2::X * -side as f32, sight, chase });
        sim.spawn(def, &block(at(700 * side, 0), [8, 8], 100.0));
    }
    sim.apply(Command::Remove { agents: vec![lord] });
    let mut restored = sim.restored();
    sim.run(8 * SECOND);
    restored.run(8 * SECOND);
    assert_eq!(sim.world.hash(), restored.world.hash());
}

#[test]
fn a_splash_hits_a_building_once_wherever_it_meets_the_outline() {
    let mut sim = Sim::new();
    let footprint = rectangle(at(-3000, -3000), at(3000, 3000));
    let keep = sim.spawn_one(def!(AgentDef { team: Team(2), health: 100, footprint }), at(0, 0));
    for (center, left) in [(at(3090, 2000), 90), (at(3110, 2000), 90), (at(0, 0), 80)] {
        sim.apply(Command::HitArea { center, radius: 100.0, amount: 10, def: HitDef::default() });
        sim.step();
        assert_eq!(health(&sim, keep), left);
    }
}

#[test]
fn artillery_stays_where_it_is_when_its_target_is_too_near() {
    let mut sim = Sim::new();
    let mut weapon = bow(ProjectileDef::default());
    weapon.min_range = 1000.0;
    let (gun, target) = (sim.spawn_one(soldier(weapon), at(0, 0)), sim.spawn_one(dummy(100), at(900, 0)));
    sim.apply(chase(gun, target));
    sim.run(3 * SECOND);
    assert_eq!((sim.position(gun), health(&sim, target)), (Vec2::ZERO, 100));
}

#[test]
fn artillery_is_not_called_in_to_where_it_cannot_fire() {
    for (files, min_range) in [(6, 1500.0), (20, 1000.0)] {
        let mut sim = Sim::new();
        let mut weapon = bow(ProjectileDef::default());
        (weapon.range, weapon.min_range) = (2000.0, min_range);
        let battery = sim.spawn(soldier(weapon), &block(at(-5000, 0), [files, 10], 100.0));
        let target = sim.spawn_one(dummy(1_000_000), Vec2::ZERO);
        sim.apply(Command::Chase { agents: battery.clone(), targets: vec![target] });
        sim.run(40 * SECOND);
        let gaps = || sim.positions(&battery).into_iter().map(|position| position.length() - 80.0);
        assert_eq!(gaps().filter(|&gap| gap < min_range).count(), 0);
        assert_in!(gaps().filter(|&gap| gap <= 2000.0).count(), battery.len() * 9 / 10..);
    }
}

#[test]
fn a_holder_turns_from_a_target_just_out_of_reach_to_one_that_it_can_hit() {
    let mut sim = Sim::new();
    let holder = sim.spawn_one(soldier(WeaponDef::default()), Vec2::ZERO);
    let first = sim.spawn_one(dummy(1000), at(100, 0));
    sim.hold(&[holder]);
    sim.run(SECOND);
    sim.teleport(first, at(80 + WeaponDef::default().range as i32 + 20, 0));
    let second = sim.spawn_one(dummy(100), at(-100, 0));
    sim.until(4, |sim| health(sim, second) < 100);
}

#[test]
fn guards_go_round_their_hall_to_an_archer_on_its_far_side() {
    let mut sim = Sim::new();
    let mut hall = soldier(WeaponDef::default());
    (hall.weapons, hall.health, hall.footprint) = (Vec::new(), 100_000, rectangle(at(-700, -700), at(700, 700)));
    let hall = sim.spawn_one(hall, Vec2::ZERO);
    let guards = sim.spawn(soldier(WeaponDef::default()), &block(at(-900, 0), [1, 4], 100.0));
    sim.apply(Command::Guard { agents: guards, wards: vec![hall], def: GuardDef::default() });
    sim.spawn_one(dummy(100), at(1900, 0));
    sim.until(30, |sim| !sim.ticks(EventKind::Died).is_empty());
}

#[test]
fn a_tower_on_a_slope_and_an_archer_above_or_below_it_hit_each_other() {
    for x in [900, 4100] {
        let mut sim = Sim::on(map([50, 20], |_, _| 1, |column, _| 30.0 * column as f32));
        let mut tower = soldier(bow(ProjectileDef::default()));
        (tower.team, tower.hills_hide, tower.footprint) = (Team(2), true, rectangle(at(-600, -600), at(600, 600)));
        let tower = sim.spawn_one(tower, at(2500, 1000));
        let archer = sim.spawn_one(soldier(bow(ProjectileDef::default())), at(x, 1000));
        sim.run(3 * SECOND);
        assert!(health(&sim, tower) < 100 && health(&sim, archer) < 100, "from {x}");
    }
}

#[test]
fn the_seed_decides_a_mirrored_melee() {
    let lead_of_the_first = |seed| {
        let mut sim = Sim::of(def!(WorldDef { thread_count: 1, seed }));
        for (team, side) in [(1, -1), (2, 1)] {
            let mut def = soldier(WeaponDef::default());
            (def.team, def.health, def.facing) = (Team(team), 50, at(-side, 0));
            let mirrored: Vec<Vec2> = block(at(1100, 0), [4, 5], 120.0).iter().map(|&it| it * at(side, 1)).collect();
            let army = sim.spawn(def, &mirrored);
            sim.order(&army, &[at(-900 * side, 0)], def!(MoveDef { attack: true }));
        }
        sim.run(30 * SECOND);
        sim.states().map(|state| if state.team == Team(1) { 1 } else { -1 }).sum::<i32>().signum()
    };
    assert_in!((0..40).map(lead_of_the_first).sum::<i32>(), -20..=20);
}
