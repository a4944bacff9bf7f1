//! One replay to scrub through, or two to compare.

use std::collections::BTreeMap;
use std::path::Path;

use phalanx::{Bookmark, Difference, Played, Replay, SIMULATION_VERSION, WorldDef};
use serde_json::{Value, json};

use super::files::File;
use super::history::History;
use crate::failure::Result;
use crate::saves::blame;

/// Ticks between bookmarks at first. They grow apart whenever they would take more than `BOOKMARK_BYTES`.
const BOOKMARK_INTERVAL: u32 = 15;
const BOOKMARK_BYTES: usize = 256 << 20;

self_cell::self_cell! {
    struct Playback {
        owner: File,
        #[covariant]
        dependent: Replay,
    }
}

/// A replay, with what makes going back in it quick.
pub struct Player {
    playback: Playback,
    bookmarks: BTreeMap<u32, Bookmark>,
    interval: u32,
    pub history: History,
    /// The first tick that was seen to give another hash than the recorded one.
    diverged_at: Option<u32>,
}

pub struct Review {
    pub players: Vec<Player>,
    /// The one that is shown.
    pub side: usize,
    pub difference: Option<Difference>,
}

impl Review {
    pub fn open(files: Vec<File>, threads: u32) -> Result<Self> {
        let mut def = WorldDef::default();
        def.thread_count = threads;
        let players = files.into_iter().map(|file| Player::open(file, &def)).collect::<Result<Vec<_>>>()?;
        let difference = match &players[..] {
            [a, b] => {
                let files = [a.file(), b.file()];
                crate::diff::compare(files.map(|it| &it.bytes[..]), files.map(|it| Path::new(&it.name)), &def)?
            }
            _ => None,
        };
        Ok(Self { players, side: 0, difference })
    }

    pub fn player(&self) -> &Player {
        &self.players[self.side]
    }

    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.players[self.side]
    }

    pub fn describe(&self) -> Value {
        let difference = (self.players.len() == 2).then(|| crate::diff::as_json(self.difference.as_ref()));
        let replays: Vec<_> = self.players.iter().map(Player::describe).collect();
        json!({ "replays": replays, "side": self.side, "difference": difference })
    }
}

impl Player {
    fn open(file: File, def: &WorldDef) -> Result<Self> {
        let playback =
            Playback::try_new(file, |file| Replay::open(&file.bytes, def).map_err(blame(Path::new(&file.name))))?;
        let (bookmarks, history) = Default::default();
        Ok(Self { playback, bookmarks, interval: BOOKMARK_INTERVAL, history, diverged_at: None })
    }

    pub fn file(&self) -> &File {
        self.playback.borrow_owner()
    }

    pub fn replay(&self) -> &Replay<'_> {
        self.playback.borrow_dependent()
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut Replay) -> phalanx::Result<T>) -> Result<T> {
        self.playback.with_dependent_mut(|file, replay| work(replay).map_err(blame(Path::new(&file.name))))
    }

    pub fn advance(&mut self) -> Result<()> {
        let played = self.with(|replay| replay.advance())?;
        let tick = self.replay().world().tick();
        if played == Played::Diverged {
            self.diverged_at = Some(self.diverged_at.map_or(tick, |first| first.min(tick)));
        }
        self.playback.with_dependent_mut(|_, replay| replay.drain_events().for_each(|event| self.history.add(&event)));
        if tick.is_multiple_of(self.interval) && !self.bookmarks.contains_key(&tick) {
            let bookmark = self.with(|replay| replay.bookmark())?;
            self.bookmarks.insert(tick, bookmark);
            self.thin_out();
        }
        Ok(())
    }

    fn thin_out(&mut self) {
        while self.bookmarks.values().map(Bookmark::memory).sum::<usize>() > BOOKMARK_BYTES {
            self.interval = self.interval.saturating_mul(2);
            self.bookmarks.retain(|tick, _| tick.is_multiple_of(self.interval));
        }
    }

    /// Goes to the nearest point before `goal` that takes no steps to reach, unless it is nearer already.
    ///
    /// The last step is always played. A snapshot of that very tick would show what the recording peer computed, where a
    /// difference is about what its commands lead to.
    pub fn approach(&mut self, goal: u32) -> Result<()> {
        let (now, before) = (self.replay().world().tick(), goal.saturating_sub(1));
        let keyframe = self.replay().keyframe_before(before);
        let marked = self.bookmarks.range(..=before).next_back().filter(|&(&tick, _)| tick >= keyframe);
        let start = marked.map_or(keyframe, |(&tick, _)| tick);
        if (start..=goal).contains(&now) {
            return Ok(());
        }
        self.playback.with_dependent_mut(|file, replay| {
            let outcome = match marked {
                Some((_, bookmark)) => replay.return_to(bookmark),
                None => replay.seek(keyframe),
            };
            outcome.map_err(blame(Path::new(&file.name)))
        })?;
        self.history.rewind(start);
        Ok(())
    }

    fn describe(&self) -> Value {
        let (replay, version) = (self.replay(), self.replay().simulation_version());
        let (first, last) = replay.ticks().into_inner();
        let cut = match replay.damage() {
            Some(damage) => Some(format!("after tick {last}, {damage}")),
            None => (!replay.is_complete()).then(|| format!("the recording was cut short after tick {last}")),
        };
        let diverged = self.diverged_at.map(|tick| format!("the hash differs from the recorded one at tick {tick}"));
        let foreign = (version != SIMULATION_VERSION).then(|| {
            let versions = format!("simulation version {version} recorded it, and this is {SIMULATION_VERSION}");
            format!("its hashes cannot be verified, since {versions}")
        });
        let faults: Vec<_> = [cut, diverged, foreign].into_iter().flatten().collect();
        json!({ "name": self.file().name, "first": first, "last": last, "faults": faults })
    }
}
