//! Squads: marching in rank, turns, gaps, losses, meetings and the commands that change them.

use phalanx::*;

use crate::support::*;

pub const SPACING: f32 = 130.0;
const OUTCOMES: [EventKind; 3] = [EventKind::SquadArrived, EventKind::SquadUnreachable, EventKind::SquadStuck];

pub struct Troop {
    pub squad: SquadHandle,
    pub men: Vec<AgentId>,
}

fn grid(files: i32, direction: Vec2) -> FormationDef {
    let region = Vec2::new(0.0, (files - 1) as f32 * SPACING);
    def!(FormationDef { spacing: Vec2::splat(SPACING), region, direction })
}

impl Sim {
    fn form(&mut self, men: Vec<AgentId>, ranks: Vec<u8>, shape: FormationDef) -> Troop {
        let Applied::Squad(squad) = self.apply(Command::FormSquad { agents: men.clone(), ranks, shape }) else {
            panic!()
        };
        Troop { squad, men }
    }

    /// A block of 4 ranks and 10 files.
    pub fn troop_of(&mut self, def: AgentDef, center: Vec2, facing: Vec2) -> Troop {
        let places: Vec<Vec2> =
            block(Vec2::ZERO, [4, 10], SPACING).iter().map(|&it| center + facing.rotate(it)).collect();
        let men = self.spawn(def, &places);
        self.form(men, Vec::new(), grid(10, facing))
    }

    /// A squad of one, at the origin.
    pub fn loner(&mut self, def: AgentDef) -> Troop {
        let men = self.spawn(def, &[Vec2::ZERO]);
        self.form(men, Vec::new(), FormationDef::default())
    }

    pub fn troop(&mut self, center: Vec2, facing: Vec2) -> Troop {
        self.troop_of(def!(AgentDef { speed: 300.0 }), center, facing)
    }

    pub fn march(&mut self, troop: &Troop, goal: Vec2, def: MarchDef) {
        self.apply(Command::MarchSquads { squads: vec![troop.squad], goals: on_ground(&[goal]), def });
    }

    pub fn squad(&self, troop: &Troop) -> SquadState {
        self.world.squad(troop.squad).unwrap()
    }

    fn outcomes(&self) -> usize {
        OUTCOMES.iter().map(|&kind| self.ticks(kind).len()).sum()
    }

    /// Runs until so many marches have ended, all by arriving.
    #[track_caller]
    pub fn arrive(&mut self, count: usize, most_seconds: u32, mut watch: impl FnMut(&Self)) {
        self.until(most_seconds, |sim| {
            watch(sim);
            sim.outcomes() == count
        });
        assert_eq!(self.ticks(EventKind::SquadArrived).len(), count);
    }

    /// How far the member who is farthest from its place is from that, in a squad that is not bent.
    pub fn disorder(&self, troop: &Troop) -> f32 {
        let SquadState { center, facing, .. } = self.squad(troop);
        let place = |man| center.truncate() + facing.rotate(self.world.squad_place(man).unwrap().offset);
        greatest(self.world.squad_members(troop.squad).unwrap().map(|man| self.position(man).distance(place(man))))
    }
}

fn facing(facing: Vec2) -> MarchDef {
    def!(MarchDef { facing })
}

#[test]
fn ranks_hold_round_a_corner() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(3000, -20000), at(4000, 1500)));
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.march(&troop, at(7000, 0), facing(Vec2::X));
    sim.arrive(1, 50, |sim| assert!(sim.world.tick() < 10 || sim.disorder(&troop) < 0.6 * SPACING));
    assert!(mean(&sim.positions(&troop.men)).distance(at(7000, 0)) < 10.0);
    sim.rest(2);
}

#[test]
fn a_column_takes_a_bent_street_and_forms_again() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(2000, -30000), at(30000, -250)));
    sim.build(rectangle(at(4500, -250), at(30000, 3000)));
    sim.build(rectangle(at(2000, 250), at(4000, 3000)));
    sim.build(rectangle(at(-30000, 2500), at(2000, 3000)));
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.march(&troop, at(4250, 7000), facing(Vec2::Y));
    let mut narrowest = f32::MAX;
    sim.arrive(1, 70, |sim| narrowest = narrowest.min(sim.squad(&troop).size.y));
    assert_eq!(narrowest, 2.0 * SPACING);
    assert_eq!(sim.squad(&troop).size, Vec2::new(3.0, 9.0) * SPACING);
    assert!(sim.disorder(&troop) < 20.0);
}

#[test]
fn a_wheel_keeps_the_places_and_an_about_face_moves_nobody() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    let (before, turn) = (sim.positions(&troop.men), Vec2::from_angle(1.0));
    sim.march(&troop, at(0, 900), facing(turn));
    sim.arrive(1, 20, |_| {});
    let wheeled: Vec<Vec2> = before.iter().map(|&place| at(0, 900) + turn.rotate(place)).collect();
    assert!(farthest(&sim.positions(&troop.men), &wheeled) < 20.0);

    sim.march(&troop, at(0, 900), facing(-turn));
    sim.arrive(2, 5, |sim| assert!(farthest(&sim.positions(&troop.men), &wheeled) < 20.0));
    assert!(sim.squad(&troop).facing.dot(turn) < -0.99);
}

#[test]
fn it_keeps_to_the_slowest_pace_through_its_waypoints() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.change(troop.men[7], def!(AgentChange { speed: Some(200.0) }));
    sim.march(&troop, at(2000, 0), MarchDef::default());
    sim.march(&troop, at(2000, 3000), def!(MarchDef { queue: true, width: 4.0 * SPACING }));
    let mut nearest = f32::MAX;
    sim.arrive(1, 50, |sim| {
        assert!(sim.squad(&troop).velocity.length() < 201.0);
        nearest = nearest.min(sim.squad(&troop).center.truncate().distance(at(2000, 0)));
    });
    assert!(nearest < 400.0 && sim.disorder(&troop) < 20.0);
    assert_eq!(sim.squad(&troop).size, Vec2::new(7.0, 4.0) * SPACING);
}

#[test]
fn files_step_forward_and_an_order_takes_a_member_out() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    let before = sim.positions(&troop.men);
    let front: Vec<usize> = (0..40).filter(|&man| before[man].x > SPACING).collect();
    sim.run(10);
    sim.apply(Command::Kill { agents: vec![troop.men[front[2]]], seconds: 100.0 });
    sim.send(&[troop.men[front[6]]], at(3000, 0));
    assert_eq!(sim.squad(&troop).member_count, 38);
    sim.run(5 * SECOND);
    let stayed: Vec<Vec2> = sim.world.squad_members(troop.squad).unwrap().map(|man| sim.position(man)).collect();
    assert!(front.iter().all(|&man| stayed.iter().any(|it| it.distance(before[man]) < 20.0)));
    assert_eq!((0..40).filter(|&man| sim.position(troop.men[man]).distance(before[man]) > 30.0).count(), 7);

    sim.apply(Command::Remove { agents: troop.men.clone() });
    sim.run(SECOND);
    assert_eq!(sim.ticks(EventKind::SquadDisbanded).len(), 1);
    sim.refuses(Command::HaltSquads { squads: vec![troop.squad] }, "disbanded");
}

#[test]
fn squads_that_cross_or_meet_stay_apart() {
    for heading in [Vec2::Y, -Vec2::X, Vec2::from_angle(2.3), Vec2::from_angle(0.7)] {
        let mut sim = Sim::new();
        let troops = [Vec2::X, heading].map(|heading| sim.troop(-3000.0 * heading, heading));
        sim.march(&troops[0], at(3000, 0), MarchDef::default());
        sim.march(&troops[1], 3000.0 * heading, MarchDef::default());
        sim.arrive(2, 45, |sim| {
            assert!(
                sim.world.tick() < 10 || troops.iter().all(|troop| sim.disorder(troop) < SPACING),
                "toward {heading}"
            );
        });
    }
}

#[test]
fn squads_of_one_order_draw_up_side_by_side() {
    let mut sim = Sim::new();
    let troops = [2000, -2000, 0].map(|y| sim.troop(at(0, y), Vec2::X));
    let squads = troops.iter().map(|troop| troop.squad).collect();
    sim.apply(Command::MarchSquads { squads, goals: on_ground(&[at(4000, 0)]), def: MarchDef::default() });
    sim.arrive(3, 30, |_| {});
    let centres = troops.each_ref().map(|troop| mean(&sim.positions(&troop.men)));
    assert!(farthest(&centres, &[at(4000, 1430), at(4000, -1430), at(4000, 0)]) < 10.0);
}

#[test]
fn every_shape_marches_with_ranks_and_mixed_sizes() {
    for shape in [Shape::Grid, Shape::Circle, Shape::Triangle, Shape::Polyline] {
        let mut sim = Sim::new();
        let mut men = sim.soldiers(&block(Vec2::ZERO, [4, 5], SPACING));
        men.extend(sim.spawn(def!(AgentDef { radius: 100.0 }), &block(at(-900, 0), [1, 2], 300.0)));
        let ranks = (0..22).map(|man| u8::from(man >= 20)).collect();
        let points = on_ground(&[at(0, -600), at(200, 0), at(0, 600)]);
        let troop = sim.form(men, ranks, def!(FormationDef { shape, points }));
        sim.march(&troop, at(3000, 2000), facing(Vec2::X));
        sim.arrive(1, 40, |_| {});
        assert!(sim.disorder(&troop) < 25.0, "{shape:?}");
    }
}

#[test]
fn a_march_always_ends() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    let stop = |stopped| def!(AgentChange { stopped: Some(stopped) });
    sim.change(troop.men[0], stop(true));
    sim.march(&troop, at(3000, 0), MarchDef::default());
    sim.arrive(1, 15, |_| {});
    sim.change(troop.men[0], stop(false));
    sim.until(20, |sim| sim.disorder(&troop) < 20.0);

    sim.build(rectangle(at(6000, -3000), at(12000, 3000)));
    sim.march(&troop, at(8000, 0), MarchDef::default());
    sim.until(30, |sim| sim.ticks(EventKind::SquadUnreachable).len() == 1);

    sim.apply(Command::Change { agents: troop.men.clone(), change: stop(true) });
    sim.march(&troop, Vec2::ZERO, MarchDef::default());
    sim.until(15, |sim| sim.ticks(EventKind::SquadStuck).len() == 1);
    assert_eq!(sim.outcomes(), 3);
}

#[test]
fn a_teleport_carries_the_squad_and_a_new_wall_turns_it_aside() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.march(&troop, at(9000, 5000), MarchDef::default());
    sim.run(SECOND);
    sim.apply(Command::Teleport { agents: troop.men.clone(), positions: on_ground(&[at(1000, 5000)]) });
    assert!(sim.squad(&troop).center.truncate().distance(at(1000, 5000)) < 1.0);
    sim.run(SECOND);
    sim.build(rectangle(at(5000, 4000), at(5300, 6000)));
    sim.arrive(1, 50, |_| {});
    assert!(sim.disorder(&troop) < 20.0);
}

/// The index of the first world still allows for the giant, and that of the restored one never has.
#[test]
fn a_giant_that_is_gone_does_not_widen_a_squads_look_for_enemies() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    let giant = sim.spawn_one(def!(AgentDef { radius: 3000.0 }), at(0, -30_000));
    // Its looks keep the index up to date on every tick.
    let sight = def!(SightDef { enable: true, interval: 0.0 });
    sim.spawn_one(def!(AgentDef { team: Team(1), sight }), at(1000, 3000));
    sim.march(&troop, at(9000, 0), def!(MarchDef { attack: true }));
    sim.run(2 * SECOND);
    sim.apply(Command::Remove { agents: vec![giant] });
    let mut restored = sim.restored();
    for _ in 0..2 * SECOND {
        sim.step();
        restored.step();
        assert_eq!(sim.world.hash(), restored.world.hash());
    }
}
