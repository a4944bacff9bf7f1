//! A battle of random commands of every kind. They follow from the seed and the world alone, so it can be rolled back.

use std::ops::Range;

use phalanx::*;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const SIDE: u32 = 48;
const HALF: f32 = SIDE as f32 * 50.0;

/// Fills in one of the library's non-exhaustive structs.
pub fn with<T: Default>(fill: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    fill(&mut value);
    value
}

pub fn new_world(fill: impl FnOnce(&mut WorldDef)) -> World {
    let def = with(|def: &mut WorldDef| {
        def.thread_count = 1;
        fill(def);
    });
    World::new(&def).unwrap()
}

pub fn step(world: &mut World) {
    world.wait().unwrap();
    assert_eq!(world.step(), Ok(Step::Done));
}

pub struct Dice(Xoshiro128PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn number(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.below(1000) as f32 / 1000.0
    }

    pub fn point(&mut self, half: f32) -> Vec2 {
        Vec2::new(self.number(-half..half), self.number(-half..half))
    }

    fn points(&mut self, count: usize, spread: f32) -> Vec<Vec3> {
        let middle = self.point(HALF);
        (0..count).map(|_| (middle + self.point(spread)).extend(50.0)).collect()
    }

    pub fn team(&mut self) -> Team {
        Team(self.below(4) as u16)
    }

    pub fn walker(&mut self) -> WalkerDef {
        with(|def: &mut WalkerDef| {
            def.radius = self.number(20.0..70.0);
            def.movement_kind = self.below(2) as u8;
            def.team = self.team();
        })
    }

    fn attitude(&mut self) -> Attitude {
        [Attitude::Friendly, Attitude::Neutral, Attitude::Hostile][self.below(3)]
    }

    fn selection(&mut self, world: &World) -> Vec<AgentId> {
        world.agent_ids().skip(self.below(world.agent_count().max(1))).take(1 + self.below(12)).collect()
    }

    fn returning(&mut self) -> ReturnDef {
        with(|def: &mut ReturnDef| {
            (def.enable, def.init_delay, def.timeout) = (!self.one_in(6), [0.1, 0.3], self.number(0.5..3.0));
            (def.check_goal_space, def.disable_on_timeout) = (self.one_in(2), self.one_in(2));
            (def.acceptance_radius, def.oscillation_window) = (40.0, 1.0);
        })
    }

    /// An agent with about half of the senses.
    fn listener(&mut self) -> AgentDef {
        with(|def: &mut AgentDef| {
            (def.sight.enable, def.sight.radius, def.sight.lose_radius) = (!self.one_in(3), 700.0, 900.0);
            (def.sight.interval, def.sight.max_age) = (self.below(3) as f32 * 0.1, self.below(2) as f32);
            (def.sight.auto_success_range, def.sight.max_seen) = (self.below(2) as f32 * 150.0, 4);
            (def.hearing.enable, def.hearing.range, def.hearing.max_age) = (self.one_in(2), self.number(0.0..3e3), 0.5);
            (def.damage.enable, def.touch.enable, def.team_sense.enable) = (true, self.one_in(2), self.one_in(2));
            (def.custom_senses.senses, def.memory) = (SenseSet((self.below(2) as u32) << 8), self.below(6) as u32);
            (def.chase.enable, def.chase.leash) = (self.one_in(2), self.below(2) as f32 * 500.0);
        })
    }

    fn effect(&mut self) -> EffectDef {
        with(|def: &mut EffectDef| {
            def.duration = self.below(3) as f32 * 0.6;
            def.speed_mult = self.number(0.0..2.0);
            def.stun = self.one_in(4);
            def.damage_per_second = self.below(9) as u32;
        })
    }

    fn weapon(&mut self) -> WeaponDef {
        with(|def: &mut WeaponDef| {
            def.range = self.number(0.0..900.0);
            def.windup = self.below(3) as f32 * 0.1;
            def.period = self.number(0.0..1.0);
            def.knockback = self.below(2) as f32 * 30.0;
            def.projectile.enable = self.one_in(2);
            def.projectile.lobbed = self.one_in(2);
            def.projectile.homing = self.one_in(2);
            def.projectile.avoid_overkill = self.one_in(2);
            def.projectile.scatter = self.number(0.0..100.0);
            def.splash.radius = self.below(2) as f32 * 150.0;
            def.effect = self.effect();
        })
    }

    fn arm(&mut self, def: &mut AgentDef) {
        def.health = self.below(4) as u32 * 60;
        def.regeneration = self.below(2) as f32 * 4.5;
        def.weapons = (0..self.below(3)).map(|_| self.weapon()).collect();
        def.uses_spotters = self.one_in(3);
        def.vision = self.below(3) as f32 * 500.0;
        def.armor.flat = self.below(3) as u32;
        def.movement_kind = self.below(2) as u8;
        def.targeting.kind = self.below(2) as u8;
        def.targeting.prefer = self.below(3) as u16;
    }

    /// A command of combat or of the fog.
    fn warfare(&mut self, kind: usize, agents: Vec<AgentId>, center: Vec2) -> Command {
        let def = with(|def: &mut HitDef| {
            def.heals = self.one_in(3);
            def.effect = self.effect();
            def.source = agents.last().copied().unwrap_or_default();
            def.knockback = self.below(2) as f32 * 80.0;
        });
        let fog = with(|def: &mut FogDef| {
            def.limits_targets = self.one_in(2);
            def.cell_size = if self.one_in(4) { 130.0 } else { 200.0 };
        });
        match kind {
            0 => Command::Hit { agents, amounts: vec![40], def },
            1 => Command::HitArea { center, radius: 700.0, amount: 70, def },
            2 => Command::SetDamageTable(DamageTable::new(1, vec![self.below(200) as u32]).unwrap()),
            3 => Command::SetFog(Some(fog).filter(|_| !self.one_in(8))),
            4 => Command::ShareVision { from: self.team(), to: self.team(), shared: !self.one_in(3) },
            _ => Command::Reveal { team: self.team(), center, radius: 600.0, seconds: self.below(2) as f32 },
        }
    }

    fn spawn(&mut self) -> Command {
        let def = with(|def: &mut AgentDef| {
            if self.one_in(2) {
                *def = self.listener();
            }
            (def.team, def.radius, def.return_to_goal) = (self.team(), self.number(20.0..70.0), self.returning());
            if self.one_in(2) {
                self.arm(def);
            }
            match self.below(14) {
                0 => def.flying = true,
                1 => def.host_driven = true,
                2 => def.movable = false,
                3 => def.lock_z = true,
                4 => def.avoidance = Vec2::new(150.0, 60.0),
                5 => (def.layers, def.mask) = (0, 0),
                6 => {
                    def.footprint = vec![Vec2::splat(-70.0), Vec2::X * 120.0, Vec2::Y * 90.0];
                    def.breach_cost = self.below(2) as f32 * 50.0;
                }
                7 => def.targeting.investigate = true,
                8 => def.targeting.priority = 150,
                9 => def.hills_hide = true,
                10 => def.steering.turn_radius = 200.0,
                11 => def.charge.enable = true,
                _ => {}
            }
        });
        Command::Spawn { def, positions: self.points(8, 300.0), users: (0..8).collect() }
    }

    fn map(&mut self) -> Command {
        Command::SetMap(Some(with(|map: &mut MapDef| {
            (map.origin, map.size) = (Vec2::splat(-HALF), [SIDE; 2]);
            let is_wall = |cell: u32| cell % SIDE == SIDE / 2 && cell / SIDE % 16 > 3;
            map.costs =
                (0..SIDE * SIDE).map(|cell| if is_wall(cell) { 0 } else { 1 + (cell / 500 % 2) as u8 }).collect();
            map.heights = (0..SIDE * SIDE).map(|_| self.number(0.0..20.0)).collect();
            // A marsh, and a moat that only the second kind of movement crosses.
            let marsh = with(|def: &mut SurfaceDef| def.speed = 0.6);
            let moat = with(|def: &mut SurfaceDef| (def.open_to, def.see_through) = (0b10, true));
            map.surface_types = vec![SurfaceDef::default(), marsh, moat];
            map.surfaces = vec![0; (SIDE * SIDE) as usize];
            map.surfaces[36 * SIDE as usize..39 * SIDE as usize].fill(1);
            map.surfaces[10 * SIDE as usize..][..20].fill(2);
        })))
    }

    fn walk(&mut self, agents: Vec<AgentId>) -> Command {
        let def = with(|def: &mut MoveDef| {
            (def.queue, def.match_speed, def.stuck_time) = (self.one_in(3), self.one_in(3), 1.0);
            def.attack = self.one_in(3);
            def.persist = self.one_in(4);
            def.facing = if self.one_in(2) { Vec2::Y } else { Vec2::ZERO };
        });
        let goals = if self.one_in(3) { agents.len() } else { 1 };
        Command::Move { goals: self.points(goals, 400.0), agents, def }
    }

    fn formation(&mut self, world: &mut World, agents: &[AgentId]) -> Option<Command> {
        let def = with(|def: &mut FormationDef| {
            def.shape = [Shape::Grid, Shape::Circle, Shape::Triangle][self.below(3)];
            def.assignment = if self.one_in(4) { Assignment::Keep } else { Assignment::Reform };
            (def.center, def.max_ticks) = (self.point(HALF / 2.0).extend(0.0), 1 + self.below(9) as u32);
        });
        world.prepare_formation(&def, agents, &[], None).ok().map(Command::RequestFormation)
    }

    fn combat(&mut self, kind: usize, agents: Vec<AgentId>, other: AgentId) -> Command {
        match kind {
            0 => {
                let attitude = Some(self.attitude()).filter(|_| !self.one_in(3));
                Command::SetGrudge { agents, toward: vec![other], attitude }
            }
            1 if self.one_in(3) => Command::SetAgentSolvers(AgentAttitudes::none(&agents)),
            1 => Command::SetAgentSolvers(AgentAttitudes::ask(&agents, &[Team(1)], |_, _| self.attitude()).unwrap()),
            2 => {
                Command::RegisterSources { agents, senses: SenseSet(self.below(32) as u32), registered: self.one_in(2) }
            }
            3 => {
                let at = self.point(HALF).extend(0.0);
                let hits = agents.iter().map(|&agent| Stimulus::damage(agent, other, at, 5.0));
                let signs = [Stimulus::noise(other, at, 0.7), Stimulus::custom(Sense(8), AgentId::NULL, at, 900.0)];
                Command::Report(hits.chain(signs).collect())
            }
            4 => Command::Chase { agents, targets: vec![other; self.below(2)] },
            _ if self.one_in(2) => Command::Guard { agents, wards: vec![other], def: Default::default() },
            _ => {
                let def = with(|def: &mut PatrolDef| {
                    (def.radius, def.pause) = (300.0, [0.0, self.below(2) as f32 * 0.5]);
                    (def.back_and_forth, def.attack) = (self.one_in(2), self.one_in(2));
                });
                let count = self.below(4);
                Command::Patrol { agents, waypoints: self.points(count, 400.0), def }
            }
        }
    }

    fn squad_command(&mut self, world: &World, agents: Vec<AgentId>) -> Command {
        let all: Vec<SquadHandle> = world.squad_handles().collect();
        let [squad, other] = [0; 2].map(|_| all.get(self.below(all.len().max(1))).copied().unwrap_or_default());
        let shape = with(|def: &mut FormationDef| {
            def.shape = [Shape::Grid, Shape::Circle, Shape::Triangle][self.below(3)];
            def.assignment = if self.one_in(5) { Assignment::Keep } else { Assignment::Reform };
        });
        let ranks = agents.iter().map(|_| self.below(2) as u8).collect();
        match self.below(if all.is_empty() { 1 } else { 16 }) {
            0..=2 => Command::FormSquad { agents, ranks, shape },
            3 => Command::DisbandSquads { squads: vec![squad] },
            4 => Command::HaltSquads { squads: vec![squad] },
            5 => Command::ReshapeSquad { squad, shape },
            6 => Command::JoinSquad { squad, agents, ranks },
            7 => Command::LeaveSquad { agents },
            8 => Command::SplitSquad { squad, agents: world.squad_members(squad).unwrap().step_by(2).collect() },
            10 => {
                Command::AttackWithSquads { squads: vec![squad], target: agents.first().copied().unwrap_or_default() }
            }
            9 | 11 => {
                Command::MergeSquads { into: squad, from: *all.iter().find(|&&it| it != squad).unwrap_or(&other) }
            }
            _ => {
                let def = with(|def: &mut MarchDef| {
                    def.queue = self.one_in(3);
                    def.width = self.below(3) as f32 * 300.0;
                    def.facing = if self.one_in(2) { Vec2::Y } else { Vec2::ZERO };
                    def.stuck_time = 1.0;
                    def.attack = self.one_in(3);
                });
                Command::MarchSquads { squads: vec![squad, other], goals: self.points(1, 1.0), def }
            }
        }
    }

    /// One command of the kind, from 0 to [`KINDS`].
    pub fn command(&mut self, kind: usize, world: &mut World) -> Option<Command> {
        let (agents, at) = (self.selection(world), self.point(HALF));
        Some(match kind {
            0 => self.map(),
            1 | 2 => self.spawn(),
            3 => Command::Remove { agents: agents.into_iter().take(4).collect() },
            4 => Command::Kill { agents, seconds: 0.3 },
            5 => {
                let change = with(|change: &mut AgentChange| match self.below(6) {
                    0 => change.team = Some(self.team()),
                    1 => change.stopped = Some(self.one_in(3)),
                    2 => (change.radius, change.movable) = (Some(self.number(20.0..90.0)), Some(!self.one_in(4))),
                    3 => (change.flying, change.host_driven) = (Some(self.one_in(3)), Some(self.one_in(5))),
                    4 => {
                        let AgentDef { sight, touch, memory, chase, .. } = self.listener();
                        (change.sight, change.touch) = (Some(sight), Some(touch));
                        (change.memory, change.chase) = (Some(memory), Some(chase));
                    }
                    _ => change.return_to_goal = Some(self.returning()),
                });
                Command::Change { agents, change }
            }
            6 => Command::Stop { agents },
            7 => Command::Hold { agents },
            8 => Command::Teleport { agents, positions: self.points(1, 1.0) },
            9 | 10 => Command::Displace { agents, by: vec![self.point(400.0)] },
            11 => Command::Drive { positions: self.points(agents.len(), 200.0), agents, facings: Vec::new() },
            12 => Command::PatchCells(with(|patch: &mut CellPatch| {
                patch.corner = [self.below(40) as u32, self.below(40) as u32];
                (patch.size, patch.costs) = ([3, 2], vec![self.below(3) as u8; 6]);
                patch.surfaces = vec![self.below(3) as u8; 6 * self.below(2)];
            })),
            13 | 26 => {
                let polygon = vec![at, at + Vec2::new(500.0, 0.0), at + Vec2::new(100.0, 400.0)];
                let gate = with(|def: &mut ObstacleDef| {
                    def.owner = Some(Team(self.team().0 % 256));
                    def.open_to = 2 * self.below(2) as u16;
                    def.see_through = self.one_in(2);
                });
                Command::add_obstacle(
                    self.below(4) as u64,
                    polygon,
                    if kind == 13 { ObstacleDef::default() } else { gate },
                )
            }
            14 => Command::RemoveObstacle { id: self.below(4) as u64 },
            15 => {
                let attitude = Some(self.attitude()).filter(|_| !self.one_in(3));
                Command::SetTeamAttitude { from: self.team(), to: self.team(), attitude }
            }
            16 => Command::SetAttitudeSolver(AttitudeTable::ask(&[Team(0), Team(1)], |_, _| self.attitude()).unwrap()),
            17 => self.formation(world, &agents)?,
            18 => Command::CancelFormation(FormationHandle(1 + self.below(8) as u64)),
            19 => Command::MixChecksum(self.below(1000) as u64),
            20..=25 => {
                let other = self.selection(world).first().copied().unwrap_or_default();
                self.combat(kind - 20, agents, other)
            }
            27 => Command::PrepareRoutes(self.walker()),
            37..=42 => self.warfare(kind - 37, agents, at),
            _ => self.walk(agents),
        })
    }
}

/// The last few are all moves, to make them common.
pub const KINDS: usize = 46;

/// The commands for the world's present tick. Some will be refused.
pub fn commands(world: &mut World, seed: u64) -> Vec<Command> {
    let mut dice = Dice::new(seed << 32 | u64::from(world.tick()));
    if world.tick() == 0 {
        return [dice.map()].into_iter().chain((0..6).map(|_| dice.spawn())).collect();
    }
    let mut commands = Vec::new();
    for handle in (1..30).map(FormationHandle) {
        if let Ok(result) = world.formation(handle) {
            commands.extend([Command::march(result), Command::CancelFormation(handle)]);
        }
    }
    if world.tick() % 30 == 3 {
        // Chance alone seldom leaves a guard in peace for long enough to walk back.
        let is_guard = |&agent: &AgentId| world.return_state(agent).is_ok_and(|state| state.enabled);
        let agents = world.agent_ids().filter(is_guard).step_by(2).collect();
        commands.push(Command::Displace { agents, by: vec![dice.point(400.0)] });
    }
    commands.extend(short_chase(world));
    if world.tick() % 8 == 5 {
        let agents = dice.selection(world);
        commands.push(dice.squad_command(world, agents));
    }
    let kind = if dice.one_in(200) { 0 } else { 1 + dice.below(KINDS - 1) };
    commands.extend(dice.command(kind, world));
    commands
}

/// Chance alone seldom ends the chase of an idle agent, who then withdraws.
fn short_chase(world: &World) -> Option<Command> {
    let quarry = vec![world.agent_ids().last()?];
    let is_idle = |&agent: &AgentId| world.agent(agent).is_ok_and(|state| state.activity == Activity::Idle);
    let is_chaser = |&agent: &AgentId| world.agent_def(agent).is_ok_and(|def| def.chase.enable);
    let chasers = || world.agent_ids().filter(is_idle).filter(is_chaser).take(4).collect();
    let target = |agent| world.target(agent).ok().map(|target| target.agent).filter(|&it| it != AgentId::NULL);
    match world.tick() % 60 {
        2 => Some(Command::Chase { agents: chasers(), targets: quarry }),
        12 => Some(Command::Remove { agents: world.agent_ids().filter_map(target).take(6).collect() }),
        _ => None,
    }
}

/// Plays one tick, and gives its hash and events.
pub fn play_tick(world: &mut World, seed: u64) -> (u64, Vec<Event>) {
    commands(world, seed).iter().for_each(|command| drop(world.apply(command)));
    step(world);
    (world.hash(), world.drain_events(usize::MAX).collect())
}

pub fn play_until(world: &mut World, seed: u64, tick: u32) -> Vec<(u64, Vec<Event>)> {
    (world.tick()..tick).map(|_| play_tick(world, seed)).collect()
}

pub fn battle_at(seed: u64, tick: u32) -> World {
    let mut world = new_world(|def| def.seed = seed);
    play_until(&mut world, seed, tick);
    world
}

pub fn packet([tick, peer, sequence]: [u32; 3], commands: Vec<Command>) -> Vec<u8> {
    Packet::new(Address { tick, peer, sequence }, commands).encode().unwrap()
}
