//! What a page is sent for one look. `viewer/page/stream.js` reads it.
//!
//! A frame is some binary parts, a header in JSON that says where they lie, and the header's length as a `u32`. Numbers
//! are little-endian. What seldom changes is left out unless it has.

mod agents;
mod inspector;
mod marks;
mod scenery;

use std::collections::BTreeMap;
use std::hash::Hasher;

use serde_json::{Value, json};
use twox_hash::XxHash3_64;

use super::request::Look;
use super::sandbox::Sandbox;
use super::settings;
use super::stage::Stage;
use scenery::Scenery;

/// What a page has been sent.
#[derive(Default)]
pub struct Seen {
    /// Of each part as it last was.
    digests: BTreeMap<&'static str, u64>,
    /// How many steps had been timed.
    steps: u64,
}

impl Seen {
    fn is_new(&mut self, part: &'static str, digest: u64) -> bool {
        self.digests.insert(part, digest) != Some(digest)
    }
}

struct Frame<'a> {
    bytes: Vec<u8>,
    header: Value,
    seen: &'a mut Seen,
}

impl Frame<'_> {
    /// Adds a part of the bytes that `write` appends.
    fn part<T>(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let start = self.bytes.len();
        let result = write(&mut self.bytes);
        self.header["parts"][name] = json!([start, self.bytes.len()]);
        result
    }

    /// Adds to the header what the page does not have already.
    fn news(&mut self, name: &'static str, value: Value) {
        if self.seen.is_new(name, digest(value.to_string().as_bytes())) {
            self.header[name] = value;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        let header = self.header.to_string();
        self.bytes.extend(header.as_bytes());
        self.bytes.extend((header.len() as u32).to_le_bytes());
        self.bytes
    }
}

fn digest(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// Makes frames, and keeps what they share.
#[derive(Default)]
pub struct Encoder {
    scenery: Scenery,
    /// The size of the last frame, as a guess at the next.
    size: usize,
}

impl Encoder {
    pub fn frame(&mut self, sandbox: &Sandbox, look: &Look, seen: &mut Seen) -> Vec<u8> {
        let world = sandbox.stage.world();
        let mut frame = Frame { bytes: Vec::with_capacity(self.size + self.size / 8), header: sandbox.status(), seen };
        frame.header["serial"] = json!(look.serial);
        let steps_seen = std::mem::replace(&mut frame.seen.steps, sandbox.timings.count);
        frame.header["steps"] = sandbox.timings.since(steps_seen).collect();
        frame.news("pass_names", json!(sandbox.timings.names));
        frame.news("about", about(sandbox));

        let grid = agents::Grid::new(look);
        frame.header["grid"] = json!([grid.low, grid.step]);
        let tally = frame.part("agents", |bytes| agents::write(bytes, world, &sandbox.selection, look, &grid));
        frame.part("projectiles", |bytes| agents::write_projectiles(bytes, world, look, &grid));
        frame.part("marks", |bytes| marks::write(bytes, sandbox, look, &tally));
        frame.header["teams"] = tally.teams();
        frame.header["selected"] = json!([tally.selected, tally.least_selected_radius]);
        if frame.seen.is_new("buildings", tally.buildings_digest.finish()) {
            frame.header["buildings"] = agents::buildings(world, &sandbox.selection);
        }
        self.scenery.write(&mut frame, world);
        scenery::write_fog(&mut frame, world, look);

        let focus = sandbox.selection.focus;
        frame.news("inspected", json!(focus.map(|agent| inspector::describe(&sandbox.stage, agent))));
        let def = focus.filter(|_| look.settings).and_then(|agent| world.agent_def(agent).ok());
        frame.news("settings", json!(def.as_ref().map(settings::values)));

        let bytes = frame.finish();
        self.size = bytes.len().min(world.agent_count() * agents::RECORD + 4096);
        bytes
    }
}

/// The most groups that the page lists.
const LISTED_GROUPS: usize = 200;

fn about(sandbox: &Sandbox) -> Value {
    let world = sandbox.stage.world();
    let mut about =
        json!({ "tick_rate": world.tick_rate(), "has_fog": world.fog().is_some(), "notices": sandbox.notices });
    let battle = match &sandbox.stage {
        Stage::Battle(battle) => Some(battle),
        Stage::Review(review, waiting) => {
            about["review"] = review.describe();
            waiting.as_ref()
        }
    };
    if let Some(battle) = battle {
        let mut groups: Vec<_> = battle.roster().groups.iter().take(LISTED_GROUPS).collect();
        groups.sort_by_key(|&(_, [start, _])| start);
        let groups: Vec<_> = groups.iter().map(|(name, [start, end])| json!([name, end - start])).collect();
        let [played, tuned] = battle.counts();
        let scene = battle.scene();
        about["battle"] =
            json!({ "name": scene.name, "ticks": scene.ticks, "groups": groups, "played": played, "tuned": tuned });
    }
    about
}
