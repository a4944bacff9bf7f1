//! Friends take turns at doors and bridges, and a true gridlock is reported.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

/// A wall across X with one gap in it, turned about the origin.
#[derive(Clone, Copy, Debug)]
struct Bridge {
    width: i32,
    length: i32,
    degrees: f32,
}

#[derive(Clone, Copy, Debug)]
enum Errand {
    Move,
    Chase,
    Guard,
    Patrol,
}

const DOOR: Bridge = Bridge { width: 100, length: 400, degrees: 0.0 };

impl Bridge {
    fn turned(self, points: &[Vec2]) -> Vec<Vec2> {
        points.iter().map(|&point| Vec2::from_angle(self.degrees.to_radians()).rotate(point)).collect()
    }

    fn build(self) -> Sim {
        let mut sim = Sim::on(def!(MapDef { size: [120, 120], origin: at(-6000, -6000) }));
        for side in [-1, 1] {
            let bank = rectangle(at(-self.length / 2, side * self.width / 2), at(self.length / 2, side * 20_000));
            sim.build(self.turned(&bank));
        }
        sim
    }

    /// Spawns a block on the `side` -1 or 1, and sends it across.
    fn send(self, sim: &mut Sim, side: i32, size: [i32; 2], def: AgentDef) -> Vec<AgentId> {
        let spacing = 2.75 * def.radius;
        let centre = at(side * (self.length / 2 + 500 + size[0] * spacing as i32 / 2), 7 * side);
        let agents = sim.spawn(def, &self.turned(&block(centre, size, spacing)));
        sim.send(&agents, self.turned(&[at(-side * 4000, 0)])[0]);
        agents
    }

    /// Spawns 40 soldiers on the `side` -1 or 1, and gives them an errand on the other.
    fn send_on(self, sim: &mut Sim, side: i32, errand: Errand) -> Vec<AgentId> {
        let agents = sim.soldiers(&self.turned(&block(at(side * (self.length / 2 + 1000), 7 * side), [8, 5], 110.0)));
        let (far, all) = (self.turned(&[at(-side * 4200, 0)])[0], agents.clone());
        let command = match errand {
            Errand::Move => Command::Move { agents, goals: on_ground(&[far]), def: MoveDef::default() },
            Errand::Chase => {
                Command::Chase { agents, targets: sim.spawn(def!(AgentDef { team: Team(2), movable: false }), &[far]) }
            }
            Errand::Guard => Command::Guard { agents, wards: sim.soldiers(&[far]), def: GuardDef::default() },
            Errand::Patrol => {
                Command::Patrol { agents, waypoints: on_ground(&[far]), def: def!(PatrolDef { pause: [999.0; 2] }) }
            }
        };
        sim.apply(command);
        all
    }

    /// How many of those who came from `side` are not across yet.
    fn behind(self, sim: &Sim, agents: &[AgentId], side: i32) -> usize {
        let onward = self.turned(&[at(-side, 0)])[0];
        sim.positions(agents).iter().filter(|position| position.dot(onward) < 0.5 * self.length as f32).count()
    }

    /// Sends two blocks of soldiers at each other. The second is of `team`.
    fn clash(self, size: [i32; 2], team: Team) -> (Sim, Vec<AgentId>) {
        let mut sim = self.build();
        let west = self.send(&mut sim, -1, size, AgentDef::default());
        let east = self.send(&mut sim, 1, size, def!(AgentDef { team }));
        (sim, [west, east].concat())
    }
}

fn own_team() -> Team {
    AgentDef::default().team
}

#[test]
fn friends_cross_bridges_of_any_width_length_and_angle() {
    let shapes = [(90, 800, 0.0), (120, 20, 30.0), (130, 2500, 121.0), (170, 800, 45.0), (200, 800, 0.0)];
    for (width, length, degrees) in shapes {
        let (mut sim, agents) = Bridge { width, length, degrees }.clash([5, 4], own_team());
        sim.watch(90, |sim| assert_in!(sim.overlap(), ..0.3));
        sim.all_ended(&agents, Arrived);
    }
}

#[test]
fn chasers_guards_and_patrols_take_turns_too() {
    use Errand::*;
    for (width, length, degrees) in [(100, 800, 0.0), (130, 100, 33.0), (200, 800, 117.0), (300, 800, 20.0)] {
        for errands in [[Move, Chase], [Chase, Chase], [Guard, Guard], [Patrol, Patrol], [Chase, Patrol]] {
            let bridge = Bridge { width, length, degrees };
            let mut sim = bridge.build();
            let (west, east) = (bridge.send_on(&mut sim, -1, errands[0]), bridge.send_on(&mut sim, 1, errands[1]));
            sim.run(8 * SECOND);
            let mut twin = sim.restored();
            for sim in [&mut sim, &mut twin] {
                sim.until(80, |sim| bridge.behind(sim, &west, -1) + bridge.behind(sim, &east, 1) == 0);
            }
            assert_eq!(twin.world.hash(), sim.world.hash(), "{errands:?} at {bridge:?}");
            assert_eq!(sim.ticks(Stuck).len() + sim.ticks(ChaseEnded).len(), 0, "{errands:?} at {bridge:?}");
        }
    }
}

#[test]
fn chasers_wait_at_a_plugged_passage_and_cross_when_it_is_free() {
    let bridge = Bridge { length: 1600, ..DOOR };
    let mut sim = bridge.build();
    let [west, east] = [-1, 1].map(|side| bridge.send_on(&mut sim, side, Errand::Chase));
    sim.run(7 * SECOND);
    let guard = sim.soldier(at(0, 0));
    sim.hold(&[guard]);
    sim.run(40 * SECOND);
    assert_in!(bridge.behind(&sim, &west, -1) + bridge.behind(&sim, &east, 1), 60..);
    sim.apply(Command::Remove { agents: vec![guard] });
    sim.until(100, |sim| bridge.behind(sim, &west, -1) + bridge.behind(sim, &east, 1) == 0);
}

#[test]
fn small_and_large_friends_take_turns_at_any_speed() {
    for speed in [120.0, 600.0] {
        let bridge = Bridge { width: 190, length: 2500, degrees: 116.0 };
        let mut sim = bridge.build();
        let small = bridge.send(&mut sim, -1, [2, 4], def!(AgentDef { radius: 25.0, speed }));
        let large = bridge.send(&mut sim, 1, [2, 4], def!(AgentDef { radius: 60.0, speed }));
        sim.finish(150);
        sim.all_ended(&[small, large].concat(), Arrived);
    }
}

#[test]
fn friends_back_out_round_the_bends_of_a_corridor() {
    let is_corridor =
        |x: u32, y: u32| (y == 15 && x <= 30) || (x == 30 && (15..25).contains(&y)) || (y == 24 && x >= 30);
    let mut sim = Sim::on(map([60, 40], |x, y| u8::from(!(22..38).contains(&x) || is_corridor(x, y)), flat));
    let ends = [at(1000, 2000), at(5000, 2000)];
    let groups = ends.map(|end| sim.soldiers(&block(end, [5, 4], 110.0)));
    sim.send(&groups[0], ends[1]);
    sim.send(&groups[1], ends[0]);
    sim.finish(120);
    sim.all_ended(&groups.concat(), Arrived);
}

#[test]
fn both_of_two_armies_get_their_turns_at_a_door() {
    let (mut sim, agents) = DOOR.clash([20, 20], own_team());
    sim.run(80 * SECOND);
    let (west, east) = agents.split_at(400);
    let across = |agents, side: f32| sim.positions(agents).iter().filter(|at| at.x * side > 200.0).count();
    assert_in!(across(west, 1.0).min(across(east, -1.0)), 20..);
    assert_eq!(sim.ticks(Stuck).len(), 0);
}

#[test]
fn hostile_armies_that_block_a_door_are_stuck_within_a_minute() {
    for size in [[6, 4], [20, 20]] {
        // In a short door, whoever comes first may reach its far end and slip past the others.
        let (mut sim, agents) = Bridge { length: 1200, ..DOOR }.clash(size, Team(1));
        assert_in!(sim.finish(120), 10.0..60.0);
        sim.all_ended(&agents, Stuck);
    }
}

#[test]
fn friends_are_stuck_on_both_sides_of_a_passage_that_gets_plugged() {
    let (mut sim, agents) = Bridge { length: 1600, ..DOOR }.clash([8, 4], own_team());
    sim.run(7 * SECOND);
    let guard = sim.soldier(at(0, 0));
    sim.hold(&[guard]);
    sim.finish(60);
    assert_in!(sim.ticks(Stuck).len(), 50..);
    assert!(agents.iter().all(|&agent| sim.endings(agent).len() == 1));
}

#[test]
fn an_agent_that_backs_out_keeps_its_goal_and_a_restored_world_goes_on_alike() {
    let (mut sim, agents) = Bridge { length: 1600, ..DOOR }.clash([2, 2], own_team());
    let goals: Vec<Vec2> = agents.iter().map(|&agent| sim.goal(agent)).collect();
    let is_backing = |state: AgentState| state.velocity.x * state.goal.x < -200.0 * 4000.0;
    sim.until(20, |sim| sim.states().any(is_backing));
    assert_eq!(agents.iter().map(|&agent| sim.goal(agent)).collect::<Vec<_>>(), goals);

    let mut twin = sim.restored();
    sim.finish(60);
    twin.finish(60);
    assert_eq!(twin.world.hash(), sim.world.hash());
    sim.all_ended(&agents, Arrived);
}

#[test]
fn sixty_workers_keep_shuttling_between_two_buildings() {
    let mut sim = Sim::on(def!(MapDef { size: [80, 60], origin: at(-4000, -3000) }));
    let buildings = [at(-1200, 0), at(1200, 0)];
    for centre in buildings {
        sim.build(rectangle(centre - 300.0, centre + 300.0));
    }
    let workers = sim.soldiers(&block(at(0, 0), [10, 6], 110.0));
    // For each worker, the length of each trip.
    let mut trips = vec![vec![0.0]; workers.len()];
    let order = |sim: &mut Sim, worker: usize, trip: usize| {
        sim.order(&workers[worker..=worker], &[buildings[(worker + trip) % 2]], MoveDef::default());
    };
    (0..workers.len()).for_each(|worker| order(&mut sim, worker, 0));
    while trips.iter().any(|lengths| lengths.len() <= 30) {
        assert_in!(sim.world.tick(), ..600 * SECOND);
        let before = sim.positions(&workers);
        sim.step();
        for (worker, lengths) in trips.iter_mut().enumerate() {
            *lengths.last_mut().unwrap() += sim.position(workers[worker]).distance(before[worker]);
        }
        for event in std::mem::take(&mut sim.events).into_iter().filter(|event| ENDINGS.contains(&event.kind)) {
            let worker = workers.iter().position(|&id| id == event.agent).unwrap();
            assert_ne!(event.kind, Stuck);
            let goal = buildings[(worker + trips[worker].len() - 1) % 2];
            assert_in!(sim.position(event.agent).distance(goal), ..750.0);
            order(&mut sim, worker, trips[worker].len());
            trips[worker].push(0.0);
        }
    }
    let total = |trip: usize| trips.iter().map(|lengths| lengths[trip]).sum::<f32>();
    assert_in!(total(29) / total(1), ..1.05);
}
