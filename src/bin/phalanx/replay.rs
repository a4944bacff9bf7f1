//! `phalanx replay`: verifies a recording, seeks in it and draws it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use phalanx::{AgentId, Event, Played, Replay, SIMULATION_VERSION};

use crate::args::ReplayOptions;
use crate::failure::{Failure, Result};
use crate::play::{progress_bar, watchers};
use crate::runner::{Roster, Watcher};
use crate::saves::{self, blame};

pub fn replay(path: &Path, options: &ReplayOptions) -> Result<()> {
    let bytes = saves::read(path)?;
    let mut replay = Replay::open(&bytes, &options.run.machine(Default::default())).map_err(blame(path))?;
    let (first, last) = replay.ticks().into_inner();
    let (from, to) = (options.from.unwrap_or(first), options.to.unwrap_or(last));
    if !(first <= from && from <= to && to <= last) {
        let asked = format!("--from and --to ask for ticks {from} to {to}");
        let damage = replay.damage().map_or(String::new(), |damage| format!(", after which {damage}"));
        return Err(blame(path)(format!("{asked}, but the replay holds ticks {first} to {last}{damage}")));
    }
    options.from.map(|tick| replay.seek(tick)).transpose().map_err(blame(path))?;
    let watchers = watchers(&options.run, [replay.world().tick(), to])?;
    let mut audience = Audience { watchers, roster: Roster::default(), known: HashSet::new() };
    replay.drain_events().for_each(drop);
    audience.show(&replay.world().terrain_commands(), &[], &replay)?;

    let (progress, mut diverged_at) = (progress_bar(to - from), None);
    while replay.world().tick() < to {
        let played = replay.advance().map_err(blame(path))?;
        if played == Played::Diverged {
            diverged_at.get_or_insert(replay.world().tick());
        }
        let events: Vec<Event> = replay.drain_events().collect();
        audience.show(replay.commands(), &events, &replay)?;
        progress.iter().for_each(|bar| bar.inc(1));
    }
    audience.watchers.into_iter().try_for_each(Watcher::finish)?;
    drop(progress);
    print(&replay, from, diverged_at, options).map_err(|error| Failure::writing("standard output", &error))?;
    diverged_at.map_or(Ok(()), |_| Err(Failure::Mismatch))
}

struct Audience {
    watchers: Vec<Box<dyn Watcher>>,
    /// A replay knows no scene, so agents are numbered as they appear.
    roster: Roster,
    known: HashSet<AgentId>,
}

impl Audience {
    fn show(&mut self, commands: &[phalanx::Command], events: &[Event], replay: &Replay) -> Result<()> {
        if self.watchers.is_empty() {
            return Ok(());
        }
        let seen = replay.world().agent_ids().chain(events.iter().map(|event| event.agent));
        self.roster.agents.extend(seen.filter(|&agent| agent != AgentId::NULL && self.known.insert(agent)));
        self.watchers.iter_mut().try_for_each(|watcher| {
            commands.iter().for_each(|command| watcher.applied(command));
            events.iter().try_for_each(|event| watcher.event(event, None, &self.roster))?;
            watcher.state(replay.world(), &self.roster)
        })
    }
}

fn print(replay: &Replay, from: u32, diverged_at: Option<u32>, options: &ReplayOptions) -> io::Result<()> {
    let (world, version, mut out) = (replay.world(), replay.simulation_version(), io::stdout().lock());
    let (ticks, agents, hash) = (world.tick(), world.agent_count(), format!("{:016x}", world.hash()));
    if options.run.json {
        let object = serde_json::json!({
            "from": from, "ticks": ticks, "agents": agents, "hash": hash, "complete": replay.is_complete(),
            "verified": version == SIMULATION_VERSION && diverged_at.is_none(), "diverged_at": diverged_at,
            "simulation_version": version, "damage": replay.damage().map(ToString::to_string),
        });
        return writeln!(out, "{object}");
    }
    let last = *replay.ticks().end();
    let cut = match replay.damage() {
        Some(damage) => format!(" (after tick {last}, {damage})"),
        None => format!(" (the recording was cut short after tick {last})"),
    };
    writeln!(out, "agents   {agents}")?;
    writeln!(out, "ticks    {from} to {ticks}{}", if replay.is_complete() { "" } else { &cut })?;
    writeln!(out, "hash     {hash}")?;
    match diverged_at {
        Some(tick) => writeln!(out, "verified no: the hash first differs from the recorded one at tick {tick}"),
        None if version == SIMULATION_VERSION => writeln!(out, "verified yes: each step gave the recorded hash"),
        None => {
            let versions = format!("simulation version {version} recorded it, and this is {SIMULATION_VERSION}");
            writeln!(out, "verified no: its hashes cannot be verified, since {versions}")
        }
    }
}
