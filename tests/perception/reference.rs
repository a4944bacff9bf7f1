//! Sight against a reference that tries every pair and has its own geometry.

use std::collections::{BTreeMap, BTreeSet};

use phalanx::{
    Activity, AgentAttitudes, AgentDef, AgentId, Attitude, AttitudeSet, Command, EventKind, MapDef, MoveDef, Sense,
    SenseSet, Team, Vec2,
};
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Field, soldier};

const ATTITUDES: [Attitude; 3] = [Attitude::Friendly, Attitude::Neutral, Attitude::Hostile];
const HALF: f32 = 2000.0;
/// A pair this near to a limit, in cm or degrees, may fall either way by rounding.
const BLUR: f32 = 0.05;

pub struct Dice(Xoshiro128PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.between(-HALF, HALF), self.between(-HALF, HALF))
    }

    fn agent(&mut self, teams: usize) -> AgentDef {
        soldier(self.below(teams) as u16, |def| {
            def.facing = Vec2::from_angle(self.between(0.0, 6.3));
            (def.radius, def.flying) = (15.0, self.below(12) == 0);
            (def.sight.enable, def.sight.interval) = (self.below(3) > 0, 0.0);
            def.sight.radius = self.between(200.0, 3000.0);
            def.sight.lose_radius = def.sight.radius + self.between(-100.0, 500.0);
            def.sight.half_angle = self.pick(&[10.0, 45.0, 90.0, 135.0, 180.0]);
            def.sight.detect = AttitudeSet(self.pick(&[1, 2, 4, 4, 4, 6, 7]));
            def.sight.max_seen = self.pick(&[1, 3, 8, 8, 64]);
            def.sight.line_of_sight = self.below(5) > 0;
        })
    }
}

/// Whether the line between two points passes through a box that is grown by `margin`.
fn crosses(from: Vec2, to: Vec2, (low, high): (Vec2, Vec2), margin: f32) -> bool {
    let [a, b] = [low - margin, high + margin].map(|corner| (corner - from) / (to - from));
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
}

struct Seen {
    id: AgentId,
    position: Vec2,
    def: AgentDef,
}

/// Whom `eye` must see, if every limit is moved by `blur` in favour of seeing.
fn expected(
    field: &Field,
    walls: &[(Vec2, Vec2)],
    all: &[Seen],
    eye: &Seen,
    old: &BTreeSet<AgentId>,
    blur: f32,
) -> Vec<(f32, AgentId)> {
    let sight = eye.def.sight;
    let rank = |other: &Seen| {
        let (offset, is_old) = (other.position - eye.position, old.contains(&other.id));
        let radius = if is_old { sight.radius.max(sight.lose_radius) } else { sight.radius };
        let has_walls = sight.line_of_sight && !eye.def.flying && !other.def.flying;
        let is_seen = other.id != eye.id
            && offset.length() <= radius + blur
            && other.def.sources.contains(Sense::SIGHT)
            && eye.def.facing.angle_to(offset).abs().to_degrees()
                <= (sight.half_angle + blur).max(if sight.half_angle == 180.0 { 181.0 } else { 0.0 })
            && sight.detect.contains(field.world.agent_attitude(eye.id, other.id).unwrap())
            && !(has_walls && walls.iter().any(|&wall| crosses(eye.position, other.position, wall, -blur)));
        is_seen.then(|| (offset.length() - if is_old { 20.0 } else { 0.0 }, other.id))
    };
    let mut ranked: Vec<_> = all.iter().filter_map(rank).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked
}

pub fn build_walls(field: &mut Field, dice: &mut Dice, seed: u64) -> Vec<(Vec2, Vec2)> {
    let mut map = MapDef::default();
    (map.origin, map.cell_size, map.size, map.costs) = (Vec2::splat(-3000.0), 100.0, [60, 60], vec![1; 3600]);
    let mut walls = Vec::new();
    for id in 0..[0, 8, 8][seed as usize % 3] {
        let [x, y, long] = [10 + dice.below(30), 10 + dice.below(30), 1 + dice.below(12)];
        let [width, height] = dice.pick(&[[1, long], [long, 1], [3, 2]]);
        let corner = |x: usize, y: usize| map.origin + Vec2::new(x as f32, y as f32) * 100.0;
        let wall = (corner(x, y), corner(x + width, y + height));
        if seed % 3 == 1 {
            field.wall(id, wall.0, wall.1);
        } else {
            (y..y + height).for_each(|row| map.costs[row * 60 + x..][..width].fill(0));
        }
        walls.push(wall);
    }
    field.apply(Command::SetMap((seed % 3 == 2).then_some(map)));
    walls
}

fn stir_up(field: &mut Field, dice: &mut Dice, teams: usize) {
    let ids: Vec<AgentId> = field.world.agent_ids().collect();
    let some = |dice: &mut Dice, count| Vec::from_iter((0..count).map(|_| dice.pick(&ids)));
    let (from, to) = (Team(dice.below(teams) as u16), Team(dice.below(teams) as u16));
    let answers = AgentAttitudes::ask(&some(dice, 3), &[from, to], |_, _| dice.pick(&ATTITUDES)).unwrap();
    let commands = [
        Command::Move { agents: some(dice, 40), goals: vec![dice.point().extend(0.0)], def: MoveDef::default() },
        Command::Teleport { agents: some(dice, 1), positions: vec![dice.point().extend(0.0)] },
        Command::SetTeamAttitude { from, to, attitude: Some(dice.pick(&ATTITUDES)) },
        Command::SetGrudge { agents: some(dice, 20), toward: some(dice, 20), attitude: Some(dice.pick(&ATTITUDES)) },
        Command::SetAgentSolvers(answers),
        Command::RegisterSources { agents: some(dice, 3), senses: SenseSet::ALL, registered: dice.below(2) == 0 },
        Command::Kill { agents: some(dice, 1), seconds: 0.1 },
        Command::Remove { agents: some(dice, 2) },
    ];
    commands.into_iter().for_each(|command| _ = field.apply(command));
    let turncoat = dice.pick(&ids);
    field.change(turncoat, |change| change.team = Some(Team(dice.below(257) as u16)));
    field.spawn_all(&dice.agent(teams + 2), [dice.point(), dice.point(), dice.point(), dice.point()]);
}

/// Follows the events of listeners that look on every tick, and counts what it could compare with the reference.
#[derive(Default)]
pub struct Witness {
    told: BTreeMap<AgentId, BTreeSet<AgentId>>,
    pub looks: usize,
    pub sightings: usize,
}

impl Witness {
    /// Gets ready for another world.
    pub fn forget(&mut self) {
        self.told.clear();
    }

    pub fn step(&mut self, field: &mut Field, walls: &[(Vec2, Vec2)]) {
        let (before, told) = (self.told.clone(), &mut self.told);
        for event in field.run(1) {
            match event.kind {
                EventKind::Sensed => assert!(told.entry(event.agent).or_default().insert(event.other)),
                EventKind::Lost => assert!(told.entry(event.agent).or_default().remove(&event.other)),
                _ => {}
            }
        }
        let living = field.world.agent_ids().filter(|&id| field.world.agent(id).unwrap().activity != Activity::Dying);
        let describe = |id| Seen { id, position: field.position(id), def: field.world.agent_def(id).unwrap() };
        let all: Vec<Seen> = living.map(describe).collect();
        for eye in all.iter().filter(|eye| eye.def.sight.enable) {
            let memories = field.world.memories(eye.id).unwrap();
            let seen: BTreeSet<_> = memories.iter().filter(|it| it.is_current).map(|it| it.other).collect();
            assert_eq!(&seen, told.entry(eye.id).or_default(), "the events do not add up");
            let (old, most) = (before.get(&eye.id).cloned().unwrap_or_default(), eye.def.sight.max_seen as usize);
            let [strict, lax] = [-BLUR, BLUR].map(|blur| expected(field, walls, &all, eye, &old, blur));
            let is_tied = lax.get(most).is_some_and(|next| next.0 - lax[most - 1].0.max(0.0) < BLUR);
            if strict == lax && !is_tied {
                let nearest: BTreeSet<_> = lax.iter().take(most).map(|&(_, id)| id).collect();
                assert_eq!(seen, nearest, "tick {}, agent {:?}", field.world.tick(), eye.id);
                (self.looks, self.sightings) = (self.looks + 1, self.sightings + seen.len());
            }
        }
    }
}

impl std::fmt::Display for Witness {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} looks and {} sightings", self.looks, self.sightings)
    }
}

#[test]
fn sight_and_its_events_agree_with_trying_every_pair() {
    let mut witness = Witness::default();
    for seed in 0..12 {
        let (mut field, mut dice) = (Field::new(), Dice::new(seed));
        let (walls, teams) = (build_walls(&mut field, &mut dice, seed), [2, 3, 5, 70][seed as usize % 4]);
        for _ in 0..200 {
            field.spawn_all(&dice.agent(teams), [dice.point()]);
        }
        witness.forget();
        for _ in 0..12 {
            stir_up(&mut field, &mut dice, teams);
            witness.step(&mut field, &walls);
        }
    }
    assert!(witness.looks > 15_000 && witness.sightings > 50_000, "only {witness} were compared");
}
