//! The rows of the benchmark, each with its targets. A world has one thread unless its row says otherwise.

use std::time::Instant;

use phalanx::{AgentDef, Attitude, AttitudeSet, Command, Filter, Observer, Team, Vec2, World};

use crate::battle::Rules;
use crate::city::{PLAZA, city, free_points};
use crate::crowds::Crowd;
use crate::detour::{self, Detour};
use crate::dodgy::Dodgy;
use crate::race::{Contestant, race};
use crate::report::Target::{AtLeast, AtMost};
use crate::report::{self, verdict};
use crate::timing::Timing;
use crate::worlds::{RADIUS, SPACING, apply, block, order, spawn, world};
use crate::{Options, battle};

pub struct Row {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(&Bench),
}

const fn row(name: &'static str, about: &'static str, run: fn(&Bench)) -> Row {
    Row { name, about, run }
}

pub const ROWS: &[Row] = &[
    row("mill/10k", "10,000 who each head somewhere else", |bench| contest(bench, &Crowd::mill(10_000), 1, 6.0)),
    row("mill/100k/one", "the same with 100,000", |bench| contest(bench, &Crowd::mill(100_000), 1, 6.0)),
    row("mill/100k/two", "the same on two threads", |bench| contest(bench, &Crowd::mill(100_000), 2, 6.0)),
    row("clash/1k", "two blocks swap places, 1,000 agents", |bench| contest(bench, &Crowd::clash(1000), 1, 9.0)),
    row("clash/10k", "the same with 10,000", |bench| contest(bench, &Crowd::clash(10_000), 1, 9.0)),
    row("clash/100k", "the same with 100,000", |bench| contest(bench, &Crowd::clash(100_000), 1, 9.0)),
    row("battle/one", "100 fights of 1,000 with sight, chases, huts and four kinds of unit", |bench| {
        one_thread_battle(bench, Rules::OfTheHost, 2.5)
    }),
    row("battle/armed", "the same with weapons and fog", |bench| one_thread_battle(bench, Rules::Weapons, 2.0)),
    row("battle/two", "the same on one thread and on two", two_thread_battle),
    row("battle/serial", "the part of its step that threads cannot share", serial_share),
    row("scale", "the mill's second and third seconds, from 10,000 to 1,000,000 agents", scale),
    row("threads/small", "small mills on one thread and on two", small_worlds),
    row("giants", "a clash of 50,000, without and with 10 giants of radius 400", giants),
    row("idle", "100,000 at their posts with return enabled, and the same marching as one block", idle),
    row("order", "one order across a city of 1,024 by 1,024 cells, and the 10 s after it", far_order),
    row("nearest", "the one nearest enemy, asked from behind 50,000 friends", nearest_enemy),
    row("one-point", "the first 2 s of agents spawned on one point", one_point),
    row("own-goals", "the first 5 s of agents all over the city, each ordered to a goal of its own", own_goals),
];

pub struct Bench<'a> {
    options: &'a Options,
}

impl<'a> Bench<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options }
    }

    /// Small scenes are over so soon that one interruption would show, so they get more rounds.
    fn rounds(&self, count: usize) -> usize {
        self.options.rounds.max(if count <= 10_000 { 3 } else { 1 })
    }

    fn time(&self, label: &str, count: usize, play: impl Fn() -> Timing) -> Timing {
        let timing = (1..self.rounds(count)).fold(play(), |least, _| least.least(play()));
        report::timing(label, &timing);
        timing
    }

    fn mill(&self, count: usize, threads: u32) -> Timing {
        let label = format!("mill of {count}{}", if threads == 1 { "" } else { ", two" });
        self.time(&label, count, || Timing::of(Crowd::mill(count).world(threads), 30..90))
    }

    /// Every library gets the same number of rounds.
    fn race<C: Contestant>(&self, label: &str, crowd: &Crowd, enter: impl Fn() -> C) -> Timing {
        let patience = match self.options {
            Options { is_full: true, .. } => f64::INFINITY,
            Options { is_quick: true, .. } => 0.0,
            _ => 30.0,
        };
        let (first, quality) = race(crowd, enter(), patience);
        let timing = (1..self.options.rounds).fold(first, |least, _| least.least(race(crowd, enter(), 0.0).0));
        report::timing_with(label, &timing, &quality);
        timing
    }
}

fn contest(bench: &Bench, crowd: &Crowd, threads: u32, target: f64) {
    let ours = bench.race("Phalanx", crowd, || crowd.world(threads));
    if bench.options.is_alone {
        return;
    }
    let dodgy = bench.race("dodgy_2d", crowd, || Dodgy::new(crowd, threads));
    if !bench.options.is_quick {
        match detour::program(crowd.starts.len()) {
            Ok(program) => _ = bench.race("DetourCrowd", crowd, || Detour::new(&program, crowd)),
            Err(reason) => println!("  DetourCrowd is left out: {reason}"),
        }
    }
    verdict("times as fast as dodgy_2d", dodgy.mean() / ours.mean(), AtLeast(target));
}

fn one_thread_battle(bench: &Bench, rules: Rules, ratio: f64) {
    let battle = bench.time("battle", 100_000, || battle::battle(1, rules));
    verdict("worst step over mean", battle.worst().milliseconds / battle.mean(), AtMost(2.0));
    verdict("bytes an agent", battle.footprint.expect("it is ours").bytes_per_agent, AtMost(900.0));
    if !bench.options.is_alone {
        let mill = Crowd::mill(100_000);
        let dodgy = bench.race("dodgy_2d in the mill", &mill, || Dodgy::new(&mill, 1));
        verdict("times as fast as that", dodgy.mean() / battle.mean(), AtLeast(ratio));
    }
}

fn two_thread_battle(bench: &Bench) {
    let one = bench.time("one thread", 100_000, || battle::battle(1, Rules::OfTheHost));
    let two = bench.time("two threads", 100_000, || battle::battle(2, Rules::OfTheHost));
    compare_threads(&one, &two, 1.7);
}

fn serial_share(_: &Bench) {
    verdict("serial share, in percent", 100.0 * battle::serial_share(), AtMost(5.0));
}

fn scale(bench: &Bench) {
    let [small, large, huge] = [10_000, 100_000, 1_000_000].map(|count| bench.mill(count, 1));
    verdict("time an agent, 100,000 over 10,000", large.mean() / small.mean() / 10.0, AtMost(1.25));
    verdict("time an agent, 1,000,000 over 10,000", huge.mean() / small.mean() / 100.0, AtMost(1.5));
    verdict("bytes an agent at 100,000", large.footprint.expect("it is ours").bytes_per_agent, AtMost(400.0));
}

fn compare_threads(one: &Timing, two: &Timing, target: f64) {
    assert_eq!(one.hash(), two.hash(), "the thread count changed the result");
    verdict("two threads, times as fast as one", one.mean() / two.mean(), AtLeast(target));
}

fn small_worlds(bench: &Bench) {
    for count in [100, 1000, 2000, 10_000] {
        // They must not get slower. Two timings of the same work differ by a few percent.
        compare_threads(&bench.mill(count, 1), &bench.mill(count, 2), 0.95);
    }
}

fn giants(bench: &Bench) {
    let crowd = Crowd::clash(50_000);
    let plain = bench.time("without giants", 50_000, || Timing::of(crowd.world(1), 60..360));
    let mixed = bench.time("with giants", 50_000, || Timing::of(crowd.world_with_giants(10, 400.0), 60..360));
    verdict("with giants over without", mixed.mean() / plain.mean(), AtMost(1.1));
}

fn idle(bench: &Bench) {
    let play = |is_marching: bool| {
        let (mut world, mut def, posts) = (world(1), AgentDef::default(), block(100_000, SPACING, Vec2::ZERO));
        def.return_to_goal.enable = true;
        let agents = spawn(&mut world, def, &posts);
        if is_marching {
            apply(&mut world, &order(&agents, &block(100_000, SPACING, Vec2::X * 50_000.0)));
        }
        Timing::of(world, 30..130)
    };
    let (idle, marching) =
        (bench.time("idle", 100_000, || play(false)), bench.time("marching", 100_000, || play(true)));
    verdict("idle over marching", idle.mean() / marching.mean(), AtMost(0.1));
}

/// Times a command and the ticks after it. The step before it, in which the world makes room, is left out.
fn time_order(world: World, command: &Command, ticks: u32) -> Timing {
    Timing::with_host(world, 1..1 + ticks, |world| {
        drop(world.drain_events(usize::MAX));
        if world.tick() == 1 {
            apply(world, command);
        }
    })
}

fn far_order(bench: &Bench) {
    let ordinary = bench.mill(10_000, 1).mean();
    for count in [100, 10_000] {
        let timing = bench.time(&format!("{count} ordered"), count, || {
            let mut world = city();
            let agents = spawn(&mut world, AgentDef::default(), &block(count, SPACING, PLAZA));
            time_order(world, &order(&agents, &[-PLAZA]), 300)
        });
        verdict("worst step, in ordinary steps of 10,000", timing.worst().milliseconds / ordinary, AtMost(3.0));
    }
}

fn nearest_enemy(_: &Bench) {
    const CALLS: u32 = 10_000;
    let (mut world, mut filter) = (world(1), Filter::default());
    for (team, side) in [(0, -1.0), (1, 1.0)] {
        let mut def = AgentDef::default();
        def.team = Team(team);
        spawn(&mut world, def, &block(50_000, SPACING, Vec2::X * 20_000.0 * side));
    }
    filter.observer = Some(Observer::Team(Team(0)));
    filter.attitudes = AttitudeSet::of(&[Attitude::Hostile]);
    let ask = || assert_eq!(world.nearest_agents(Vec2::X * -30_000.0, 1, 1e6, &filter).map(|it| it.len()), Ok(1));
    for (label, calls) in [("the first call, which builds the index", 1), ("each later call", CALLS)] {
        let start = Instant::now();
        (0..calls).for_each(|_| ask());
        println!("  {label}: {:.2?}", start.elapsed() / calls);
    }
}

/// Ten times the agents would take ten times as long each, if the work were quadratic.
fn growth(bench: &Bench, play: impl Fn(usize) -> Timing) {
    let [small, large] = [10_000, 100_000].map(|count| bench.time(&count.to_string(), count, || play(count)));
    verdict("time an agent, 100,000 over 10,000", large.mean() / small.mean() / 10.0, AtMost(2.0));
}

fn one_point(bench: &Bench) {
    growth(bench, |count| {
        let mut world = world(1);
        spawn(&mut world, AgentDef::default(), &vec![Vec2::ZERO; count]);
        Timing::of(world, 0..60)
    });
}

fn own_goals(bench: &Bench) {
    growth(bench, |count| {
        let mut world = city();
        let [starts, goals] = [3, 4].map(|seed| free_points(&world, count, RADIUS, seed));
        let agents = spawn(&mut world, AgentDef::default(), &starts);
        time_order(world, &order(&agents, &goals), 150)
    });
}
