//! The entries of a recording, in the order of their ticks.

use crate::SnapshotInfo;
use crate::base::error::{Error, ErrorKind, Result};
use crate::lockstep::recorder::{COMMAND, JUMP, KEYFRAME, STEP, Stepped};
use crate::serial::{END, Format, Reader, codec, damaged, require};

/// A snapshot within a recording.
#[derive(Clone, Copy)]
pub struct Still<'a> {
    pub snapshot: &'a [u8],
    /// The same one, or an earlier one that holds its terrain.
    pub with_terrain: &'a [u8],
}

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Jump(Still<'a>),
    Keyframe(Still<'a>),
    Command(&'a [u8]),
    Step(u64),
}

impl<'a> Entry<'a> {
    pub fn still(&self) -> Option<Still<'a>> {
        if let Self::Jump(still) | Self::Keyframe(still) = self { Some(*still) } else { None }
    }
}

#[derive(Default)]
pub struct Timeline<'a> {
    /// Each with the tick that the world is at after it. The first is a jump.
    pub entries: Vec<(u32, Entry<'a>)>,
    pub is_complete: bool,
    /// What is wrong just after the last entry.
    pub damage: Option<Error>,
    pub simulation_version: u32,
    with_terrain: &'a [u8],
}

/// Whether the file ends with the tag and size of the empty last section, even if a bit of those has flipped.
fn was_finished(bytes: &[u8]) -> bool {
    let expected = END.iter().chain(&[0; 4]);
    let flipped_bits = |last: &[u8; 16]| expected.zip(last).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
    bytes.last_chunk().map(flipped_bits).is_some_and(|count| count <= 1)
}

impl<'a> Timeline<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let reader = Reader::new(Format::REPLAY, bytes)?;
        let mut timeline = Self::default();
        // A crash may leave anything after the last good section, but a file that was finished has no such excuse.
        let was_finished = was_finished(bytes);
        let mut sections = reader.take_while(|section| was_finished || section.is_ok());
        let read = sections.try_for_each(|section| section.and_then(|(tag, payload)| timeline.add(tag, payload)));
        let read = read.and_then(|()| require(!timeline.entries.is_empty(), "it ends within its first snapshot"));
        match read.map_err(|cause| Format::REPLAY.blame(cause)) {
            Ok(()) => timeline.is_complete = was_finished,
            Err(damage) if damage.kind() == ErrorKind::BadData && !timeline.entries.is_empty() => {
                timeline.damage = Some(damage);
            }
            Err(error) => return Err(error),
        }
        Ok(timeline)
    }

    pub fn last_tick(&self) -> u32 {
        self.entries.last().map_or(0, |entry| entry.0)
    }

    pub fn of_tick(&self, tick: u32) -> impl Iterator<Item = &Entry<'a>> {
        let entries = &self.entries[self.entries.partition_point(|entry| entry.0 < tick)..];
        entries.iter().take_while(move |entry| entry.0 == tick).map(|entry| &entry.1)
    }

    fn add(&mut self, tag: &[u8; 4], payload: &'a [u8]) -> Result<()> {
        require(tag == JUMP || !self.entries.is_empty(), "it does not start with a snapshot")?;
        let now = self.last_tick();
        let entry = match tag {
            JUMP => {
                let (tick, still) = self.still(payload)?;
                self.roll_back(tick);
                (tick, Entry::Jump(still))
            }
            KEYFRAME => {
                let (tick, still) = self.still(payload)?;
                require(tick == now, "a keyframe is out of place")?;
                (tick, Entry::Keyframe(still))
            }
            COMMAND => (now, Entry::Command(payload)),
            STEP => {
                let Stepped { tick, hash } = codec::decode(payload)?;
                require(now.checked_add(1) == Some(tick), "a step is out of place")?;
                (tick, Entry::Step(hash))
            }
            END => return Ok(()),
            _ => return Err(damaged(format!("it has a section {}, which no release wrote", tag.escape_ascii()))),
        };
        self.entries.push(entry);
        Ok(())
    }

    fn still(&mut self, snapshot: &'a [u8]) -> Result<(u32, Still<'a>)> {
        let info = SnapshotInfo::read(snapshot)?;
        self.simulation_version = info.simulation_version;
        if info.has_terrain {
            self.with_terrain = snapshot;
        }
        Ok((info.tick, Still { snapshot, with_terrain: self.with_terrain }))
    }

    /// Drops all that followed the step to `tick`.
    fn roll_back(&mut self, tick: u32) {
        let is_undone =
            |(at, entry): &mut (u32, Entry)| *at > tick || (*at == tick && !matches!(entry, Entry::Step(_)));
        while self.entries.pop_if(is_undone).is_some() {}
    }
}
