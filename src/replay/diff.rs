//! Where two matches part.

use super::fields::first_difference;
use super::{Entry, Replay};
use crate::base::error::{Error, Result};
use crate::serial::Format;
use crate::{AgentId, SIMULATION_VERSION, SnapshotInfo, WorldDef};

/// The first thing that differs between two matches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The steps completed when they first differ.
    pub tick: u32,
    /// The agent that the field belongs to, if any.
    pub agent: Option<AgentId>,
    /// A path such as `tasks.goal[0]`.
    pub field: String,
    /// What each side has there.
    pub values: [String; 2],
    /// How it was found, if not by playing both to that tick.
    pub note: Option<String>,
}

/// Compares two snapshots, two replays or one of each. Replays are compared over the ticks that both hold.
pub fn diff(a: &[u8], b: &[u8], def: &WorldDef) -> Result<Option<Difference>> {
    let played_to = |replay: &[u8], snapshot: &[u8]| {
        let mut replay = Replay::open(replay, def)?;
        let tick = SnapshotInfo::read(snapshot)?.tick;
        if let Some(damage) = replay.damage().filter(|_| tick > *replay.ticks().end()) {
            return Err(damage.clone());
        }
        replay.seek(tick)?;
        replay.world.save(&[])
    };
    match [a, b].map(|bytes| Format::of(bytes) == Some(Format::REPLAY)) {
        [false, false] => first_difference([a, b]),
        [true, false] => first_difference([&played_to(a, b)?, b]),
        [false, true] => first_difference([a, &played_to(b, a)?]),
        [true, true] => {
            let replays = [Replay::open(a, def)?, Replay::open(b, def)?];
            let damage = replays.iter().find_map(Replay::damage).cloned();
            // They may differ after the damage, so finding nothing before it is no answer.
            match (diff_replays(replays)?, damage) {
                (None, Some(damage)) => Err(damage),
                (found, _) => Ok(found),
            }
        }
    }
}

fn diff_replays(mut replays: [Replay<'_>; 2]) -> Result<Option<Difference>> {
    let [a, b] = replays.each_ref().map(Replay::ticks);
    let (first, last) = (*a.start().max(b.start()), *a.end().min(b.end()));
    if first > last {
        return Err(Error::invalid(format!("the replays share no tick: they hold {a:?} and {b:?}")));
    }
    // By entry and not by tick, since a restore may have skipped any number of those.
    let steps = replays[0].timeline.entries.iter().filter(|entry| matches!(entry.1, Entry::Step(_)));
    let mut hashes =
        steps.filter_map(|&(tick, _)| Some((tick, [replays[0].recorded_hash(tick)?, replays[1].recorded_hash(tick)?])));
    let Some((tick, hashes)) = hashes.find(|(_, [a, b])| a != b) else {
        return if first == last { played_difference(&mut replays, first) } else { Ok(None) };
    };
    if tick - 1 == first
        && let Some(found) = played_difference(&mut replays, first)?
    {
        return Ok(Some(found));
    }
    let is_verifiable = replays.iter().all(|replay| replay.simulation_version() == SIMULATION_VERSION);
    if let Some(found) = played_difference(&mut replays, tick)?.filter(|_| is_verifiable) {
        return Ok(Some(found));
    }
    let cause = match [0, 1].map(|side| replays[side].world.hash() == hashes[side]) {
        _ if !is_verifiable => "another simulation version recorded them",
        [true, _] => "playing both here gives the first's hash, so the second peer computed something else",
        [_, true] => "playing both here gives the second's hash, so the first peer computed something else",
        _ => "playing both here gives neither hash",
    };
    Ok(Some(match keyframe_difference(&replays, tick)? {
        Some(found) => {
            let note = format!("{cause}; the field is from the snapshots that they took at tick {}", found.tick);
            Difference { tick, note: Some(note), ..found }
        }
        None => {
            let values = hashes.map(|hash| format!("{hash:016x}"));
            Difference { tick, agent: None, field: "hash".into(), values, note: Some(cause.into()) }
        }
    }))
}

fn played_difference([a, b]: &mut [Replay<'_>; 2], tick: u32) -> Result<Option<Difference>> {
    for replay in [&mut *a, &mut *b] {
        // A keyframe of this very tick would show what the peer computed, and not what its commands lead to.
        replay.seek(tick.saturating_sub(1).max(*replay.ticks().start()))?;
        if replay.world.tick() < tick {
            replay.advance()?;
        }
    }
    first_difference([&a.world.save(&[])?, &b.world.save(&[])?])
}

/// Compares the first snapshots from `tick` on that both peers took themselves.
fn keyframe_difference([a, b]: &[Replay<'_>; 2], tick: u32) -> Result<Option<Difference>> {
    let mut pairs = a.timeline.entries.iter().filter(|entry| entry.0 >= tick).filter_map(|(tick, entry)| {
        Some([entry.still()?.snapshot, b.timeline.of_tick(*tick).find_map(Entry::still)?.snapshot])
    });
    pairs.next().map_or(Ok(None), first_difference)
}
