//! How release 0.1.1 made the files. Each feature has its own part of the map.

use phalanx::*;

use crate::battle::{new_world, with};

/// What an agent is for. It is the agent's user value.
#[derive(Clone, Copy)]
pub enum Role {
    Showpiece,
    ShutOut,
    Eastward,
    Westward,
    Besieger,
    Wall,
    Gunner,
    Scout,
    Mark,
    Rider,
    Footman,
    Tank,
    Boat,
    Ward,
    Guard,
    Marcher,
    Swordsman,
    Spearman,
    Forming,
}

pub const GATE: u64 = 1;
const SIDE: u32 = 160;
const FOES: Team = Team(1);
const BOAT: u8 = 1;
const WATER: u8 = 1;

pub fn cast(world: &World, role: Role) -> Vec<AgentId> {
    world.agent_ids().filter(|&agent| world.agent(agent).unwrap().user == role as u64).collect()
}

fn point([x, y]: [f32; 2]) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn rectangle([left, low, right, high]: [f32; 4]) -> Vec<Vec2> {
    [[left, low], [right, low], [right, high], [left, high]].map(Vec2::from).to_vec()
}

fn spawn(
    world: &mut World,
    role: Role,
    center: [f32; 2],
    count: usize,
    fill: impl FnOnce(&mut AgentDef),
) -> Vec<AgentId> {
    let mut def = with(fill);
    def.user = role as u64;
    let positions = formation_lattice(&with(|block: &mut FormationDef| block.center = point(center)), count).unwrap();
    world.apply(&Command::Spawn { def, positions, users: Vec::new() }).unwrap();
    cast(world, role)
}

fn send(world: &mut World, agents: Vec<AgentId>, goal: [f32; 2], fill: impl FnOnce(&mut MoveDef)) {
    world.apply(&Command::Move { agents, goals: vec![point(goal)], def: with(fill) }).unwrap();
}

/// Three lanes in the south, each cut by a wall at X = 0 with a door in it, and a lake in the north.
fn map() -> MapDef {
    let cells = || (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE));
    let is_wall = |(column, row)| row <= 45 && (row % 15 == 0 || (column == 80 && row % 15 / 2 != 4));
    with(|map: &mut MapDef| {
        map.origin = Vec2::splat(-8000.0);
        map.size = [SIDE; 2];
        map.costs = cells().map(|cell| u8::from(!is_wall(cell))).collect();
        map.surfaces = cells().map(|(_, row)| if row >= 150 { WATER } else { 0 }).collect();
        map.surface_types = vec![
            with(|land: &mut SurfaceDef| land.open_to = !(1 << BOAT)),
            with(|water: &mut SurfaceDef| {
                water.open_to = 1 << BOAT;
                water.speed = 0.5;
                water.see_through = true;
            }),
        ];
    })
}

pub fn ground() -> [Command; 2] {
    let def = with(|gate: &mut ObstacleDef| {
        gate.owner = Some(Team(200));
        gate.open_to = 1 << BOAT;
        gate.see_through = true;
    });
    let polygon = rectangle([0.0, -7200.0, 100.0, -7000.0]);
    [Command::SetMap(Some(map())), Command::AddObstacleWith { id: GATE, polygon, def }]
}

pub fn fog() -> FogDef {
    with(|fog: &mut FogDef| {
        fog.interval = 1.0;
        fog.heights_hide = false;
        fog.target_height = 120.0;
        fog.limits_targets = true;
    })
}

fn effect() -> EffectDef {
    with(|effect: &mut EffectDef| {
        effect.duration = 30.0;
        effect.speed_mult = 0.5;
        effect.stun = true;
        effect.damage_per_second = 2;
    })
}

/// A weapon with every setting changed, but that it hits the ground.
fn mortar() -> WeaponDef {
    with(|it: &mut WeaponDef| {
        it.damage = 20;
        it.damage_type = 1;
        it.range = 4000.0;
        it.min_range = 100.0;
        it.range_margin = 150.0;
        it.windup = 0.5;
        it.period = 2.0;
        it.half_angle = 90.0;
        it.hits_air = false;
        it.knockback = 1.0;
        it.projectile.enable = true;
        it.projectile.speed = 900.0;
        it.projectile.lobbed = true;
        it.projectile.homing = true;
        it.projectile.lead = false;
        it.projectile.scatter = 10.0;
        it.projectile.radius = 50.0;
        it.projectile.avoid_overkill = true;
        it.splash.radius = 100.0;
        it.splash.falloff = 0.5;
        it.splash.friendly_fire = true;
        it.effect = effect();
    })
}

/// A neutral building that has every setting that version 2 added.
pub fn showpiece() -> AgentDef {
    with(|it: &mut AgentDef| {
        it.team = Team::UNAFFILIATED;
        it.movement_kind = 3;
        it.climb_rate = 250.0;
        it.footprint = rectangle([-100.0, -50.0, 100.0, 50.0]);
        it.hills_hide = true;
        it.targeting.kind = 2;
        it.targeting.priority = 10;
        it.targeting.prefer = 4;
        it.targeting.ignore = 8;
        it.targeting.spread = 1.5;
        it.targeting.investigate = true;
        it.health = 700;
        it.regeneration = 1.5;
        it.dying_time = 2.5;
        it.breach_cost = 900.0;
        it.armor.flat = 3;
        it.armor.class = 1;
        it.weapons = vec![mortar(), with(|flak: &mut WeaponDef| flak.hits_ground = false)];
        it.uses_spotters = true;
        it.vision = 600.0;
        it.steering.turn_radius = 300.0;
        it.steering.reverse = 0.25;
        it.steering.pivot = true;
        it.charge.enable = true;
        it.charge.threshold = 0.75;
        it.charge.acceleration = 500.0;
        it.charge.knockback = 2.0;
        it.charge.damage = 40;
        it.charge.damage_type = 1;
    })
}

fn damage_table() -> Command {
    Command::SetDamageTable(DamageTable::new(2, vec![100, 50, 150, 200]).unwrap())
}

/// A gate that shuts some out, a door at which others take turns, and a wall that is being broken.
fn lanes(world: &mut World) {
    let agents = spawn(world, Role::ShutOut, [-600.0, -7100.0], 4, |_| {});
    send(world, agents, [2000.0, -7100.0], |def| def.persist = true);
    for (role, x) in [(Role::Eastward, -600.0), (Role::Westward, 700.0)] {
        let agents = spawn(world, role, [x, -5600.0], 16, |def| {
            def.speed = 100.0;
            def.vision = 300.0;
        });
        send(world, agents, [-4.0 * x, -5600.0], |def| def.persist = true);
    }
    spawn(world, Role::Wall, [50.0, -4100.0], 1, |def| {
        def.team = FOES;
        def.footprint = rectangle([-50.0, -150.0, 50.0, 150.0]);
        def.health = 700;
        def.breach_cost = 500.0;
    });
    let agents = spawn(world, Role::Besieger, [-600.0, -4100.0], 2, |def| {
        def.weapons = vec![WeaponDef::default()];
        def.vision = 1000.0;
    });
    send(world, agents, [2000.0, -4100.0], |def| def.attack = true);
}

/// A gunner shoots at what an allied scout sees.
fn artillery(world: &mut World) {
    spawn(world, Role::Gunner, [-7000.0, -2000.0], 1, |def| {
        def.weapons = vec![mortar(); limits::MAX_WEAPONS];
        def.uses_spotters = true;
        def.chase.enable = true;
    });
    spawn(world, Role::Mark, [-4000.0, -2000.0], 1, |def| {
        def.team = FOES;
        def.health = 3000;
    });
    spawn(world, Role::Scout, [-4000.0, -1400.0], 1, |def| {
        def.team = Team(2);
        def.vision = 1000.0;
    });
    let ally = Command::SetTeamAttitude { from: Team(0), to: Team(2), attitude: Some(Attitude::Friendly) };
    let share = Command::ShareVision { from: Team(2), to: Team(0), shared: true };
    let flare = Command::Reveal { team: FOES, center: Vec2::ZERO, radius: 900.0, seconds: 60.0 };
    [ally, share, flare].iter().for_each(|command| drop(world.apply(command).unwrap()));
}

/// The files are written while one whom the rider has hit is in the air.
fn riders_and_vehicles(world: &mut World) {
    let agents = spawn(world, Role::Rider, [-1000.0, 0.0], 1, |def| {
        def.mass = 2000.0;
        def.speed = 900.0;
        def.charge.enable = true;
    });
    send(world, agents, [7500.0, 0.0], |_| {});
    for place in 0..12 {
        spawn(world, Role::Footman, [1500.0 + 450.0 * place as f32, 0.0], 1, |def| def.team = FOES);
    }
    let agents = spawn(world, Role::Tank, [6000.0, 2000.0], 1, |def| {
        def.speed = 200.0;
        def.steering.turn_radius = 500.0;
    });
    send(world, agents, [1000.0, 2000.0], |_| {});
    let agents = spawn(world, Role::Boat, [-7000.0, 7500.0], 1, |def| def.movement_kind = BOAT);
    send(world, agents, [0.0, 7500.0], |_| {});
}

fn escort(world: &mut World) {
    let wards = spawn(world, Role::Ward, [-7000.0, 1000.0], 1, |def| def.speed = 200.0);
    let agents = spawn(world, Role::Guard, [-7400.0, 1000.0], 2, |def| def.vision = 500.0);
    send(world, wards.clone(), [-2000.0, 1000.0], |_| {});
    world.apply(&Command::Guard { agents, wards, def: GuardDef::default() }).unwrap();
}

fn muster(world: &mut World, agents: Vec<AgentId>) -> SquadHandle {
    let form = Command::FormSquad { agents, ranks: Vec::new(), shape: FormationDef::default() };
    let Ok(Applied::Squad(squad)) = world.apply(&form) else { panic!("the squad was refused") };
    squad
}

/// One squad marches along waypoints, and one fights another.
fn squads(world: &mut World) {
    let agents = spawn(world, Role::Marcher, [-7000.0, 3000.0], 9, |def| def.speed = 200.0);
    let squad = muster(world, agents);
    for (goal, queue) in [([-2000.0, 3000.0], false), ([-2000.0, 5500.0], true)] {
        let def = with(|def: &mut MarchDef| def.queue = queue);
        world.apply(&Command::MarchSquads { squads: vec![squad], goals: vec![point(goal)], def }).unwrap();
    }
    let swordsmen = spawn(world, Role::Swordsman, [2000.0, 5000.0], 9, |def| {
        def.weapons = vec![WeaponDef::default()];
        def.vision = 1500.0;
    });
    let spearmen = spawn(world, Role::Spearman, [3000.0, 5000.0], 4, |def| {
        def.team = FOES;
        def.health = 200;
    });
    let target = spearmen[0];
    let [squad, _] = [swordsmen, spearmen].map(|agents| muster(world, agents));
    world.apply(&Command::AttackWithSquads { squads: vec![squad], target }).unwrap();
}

fn formation(world: &mut World) {
    let agents = spawn(world, Role::Forming, [5000.0, -2000.0], 4, |_| {});
    let def = with(|def: &mut FormationDef| {
        def.center = point([6000.0, -2000.0]);
        def.in_background = true;
        def.max_ticks = 900;
    });
    world.request_formation(&def, &agents, &[], None).unwrap();
}

pub fn siege() -> World {
    let mut world = new_world(|_| {});
    for command in ground().into_iter().chain([damage_table(), Command::SetFog(Some(fog()))]) {
        world.apply(&command).unwrap();
    }
    spawn(&mut world, Role::Showpiece, [7000.0, 6000.0], 1, |def| *def = showpiece());
    [lanes, artillery, riders_and_vehicles, escort, squads, formation].iter().for_each(|part| part(&mut world));
    world
}

fn hit() -> HitDef {
    with(|it: &mut HitDef| {
        it.source = AgentId(7);
        it.heals = true;
        it.damage_type = 1;
        it.ignores_armor = true;
        it.knockback = 30.0;
        it.effect = effect();
        it.falloff = 0.25;
        it.team = FOES;
        it.affects = AttitudeSet::of(&[Attitude::Hostile]);
        it.hits_air = false;
    })
}

fn squad_commands(agents: impl Fn() -> Vec<AgentId>) -> [Command; 10] {
    let (squad, other) = (SquadHandle(3), SquadHandle(4));
    let shape = || with(|def: &mut FormationDef| def.shape = Shape::Triangle);
    let def = with(|it: &mut MarchDef| {
        it.facing = Vec2::Y;
        it.width = 600.0;
        it.speed = 250.0;
        it.stuck_time = 4.0;
        it.queue = true;
    });
    [
        Command::FormSquad { agents: agents(), ranks: vec![1, 0], shape: shape() },
        Command::DisbandSquads { squads: vec![other] },
        Command::MarchSquads { squads: vec![squad], goals: vec![point([1.0, 2.0])], def },
        Command::HaltSquads { squads: vec![squad] },
        Command::ReshapeSquad { squad, shape: shape() },
        Command::JoinSquad { squad, agents: agents(), ranks: vec![2, 3] },
        Command::LeaveSquad { agents: agents() },
        Command::SplitSquad { squad, agents: agents() },
        Command::MergeSquads { into: squad, from: other },
        Command::AttackWithSquads { squads: vec![squad], target: AgentId(9) },
    ]
}

/// Each command that version 2 added, and each older one with the fields that it gained.
pub fn new_commands() -> Vec<Command> {
    let agents = || vec![AgentId(5), AgentId(6)];
    let center = Vec2::new(300.0, 400.0);
    let patch = with(|it: &mut CellPatch| {
        it.size = [2, 1];
        it.surfaces = vec![WATER, 0];
    });
    let change = with(|it: &mut AgentChange| {
        it.weapons = Some(vec![mortar()]);
        it.climb_rate = Some(250.0);
    });
    let guard = with(|it: &mut GuardDef| {
        it.distance = 350.0;
        it.attack = false;
        it.leash = 800.0;
    });
    let others = [
        Command::Spawn { def: showpiece(), positions: vec![Vec3::X], users: Vec::new() },
        Command::Change { agents: agents(), change },
        Command::Move { agents: agents(), goals: vec![Vec3::X], def: with(|def: &mut MoveDef| def.persist = true) },
        Command::PatchCells(patch),
        Command::PrepareRoutes(WalkerDef::from(&showpiece())),
        Command::Hit { agents: agents(), amounts: vec![11, 12], def: hit() },
        Command::HitArea { center, radius: 500.0, amount: 13, def: hit() },
        damage_table(),
        Command::SetFog(Some(fog())),
        Command::ShareVision { from: FOES, to: Team(2), shared: true },
        Command::Reveal { team: FOES, center, radius: 700.0, seconds: 3.0 },
        Command::Guard { agents: agents(), wards: vec![AgentId(8)], def: guard },
    ];
    ground().into_iter().chain(others).chain(squad_commands(agents)).collect()
}
