//! `phalanx diff`: the first tick, agent and field in which two replays or snapshots differ.

use std::io::{self, Write};
use std::path::Path;

use phalanx::{Difference, Replay, WorldDef};

use crate::failure::{Failure, Result};
use crate::saves::{self, blame};

pub fn diff(paths: [&Path; 2], json: bool) -> Result<()> {
    let (files, def) = ([saves::read(paths[0])?, saves::read(paths[1])?], WorldDef::default());
    let found = compare([&files[0], &files[1]], paths, &def)?;
    let printed = match &found {
        _ if json => writeln!(io::stdout(), "{}", as_json(found.as_ref())),
        Some(difference) => print(difference, paths),
        None => {
            let [a, b] = files.each_ref().map(|file| Replay::open(file, &def).ok().map(|replay| replay.ticks()));
            let shared =
                a.zip(b).map(|(a, b)| format!(" in ticks {} to {}", a.start().max(b.start()), a.end().min(b.end())));
            writeln!(io::stdout(), "no difference{}", shared.unwrap_or_default())
        }
    };
    printed.map_err(|error| Failure::writing("standard output", &error))?;
    found.map_or(Ok(()), |_| Err(Failure::Mismatch))
}

/// A refusal names the file that is at fault.
pub fn compare(files: [&[u8]; 2], paths: [&Path; 2], def: &WorldDef) -> Result<Option<Difference>> {
    phalanx::diff(files[0], files[1], def).map_err(|error| {
        let is_at_fault = |&side: &usize| phalanx::diff(files[side], files[side], def).err().as_ref() == Some(&error);
        match (0..2).find(is_at_fault) {
            Some(side) => blame(paths[side])(error),
            None => Failure::BadInput(format!("{} and {}: {error}", paths[0].display(), paths[1].display())),
        }
    })
}

/// Until an agent is removed, its slot is also its number in traces.
fn slot(difference: &Difference) -> Option<u32> {
    difference.agent.map(|agent| agent.0 as u32)
}

pub fn as_json(found: Option<&Difference>) -> serde_json::Value {
    let Some(found @ Difference { tick, agent, field, values, note, .. }) = found else {
        return serde_json::json!({ "same": true });
    };
    serde_json::json!({
        "same": false, "tick": tick, "agent": slot(found), "id": agent.map(|agent| agent.0), "field": field,
        "values": values, "note": note,
    })
}

fn print(difference: &Difference, paths: [&Path; 2]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "tick     {}", difference.tick)?;
    if let Some((slot, agent)) = slot(difference).zip(difference.agent) {
        writeln!(out, "agent    {slot} (id {:#x})", agent.0)?;
    }
    writeln!(out, "field    {}", difference.field)?;
    for (value, path) in difference.values.iter().zip(paths) {
        writeln!(out, "value    {value} in {}", path.display())?;
    }
    difference.note.iter().try_for_each(|note| writeln!(out, "note     {note}"))
}
