//! Plays recordings, and finds where two of them part.

#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
mod fields;
mod timeline;

#[cfg(feature = "cli")]
pub use diff::{Difference, diff};
use timeline::{Entry, Still, Timeline};

use crate::base::error::{Error, ErrorKind, Result};
use crate::serial::{Format, codec};
use crate::{Command, SIMULATION_VERSION, Step, World, WorldDef};

/// What a call of [`Replay::advance`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Played {
    /// The step gave the recorded hash.
    Verified,
    /// The step gave another hash.
    Diverged,
    /// The step was played, but another simulation version recorded it, so its hash says nothing.
    Unverified,
    /// No step is left.
    Ended,
}

/// A point of a [`Replay`] to come back to, for seeking between the snapshots that the file holds.
#[doc(hidden)]
pub struct Bookmark {
    snapshot: Vec<u8>,
    next: usize,
}

impl Bookmark {
    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        self.snapshot.capacity()
    }
}

/// Plays what [`World::start_recording`] wrote. Ticks that the world rolled back are left out.
pub struct Replay<'a> {
    timeline: Timeline<'a>,
    world: World,
    /// The entry that comes next.
    next: usize,
    commands: Vec<Command>,
}

impl<'a> Replay<'a> {
    /// Opens a recording at its first tick. Of `def`, only what does not affect results counts.
    pub fn open(bytes: &'a [u8], def: &WorldDef) -> Result<Self> {
        let (timeline, world) = (Timeline::read(bytes)?, World::new(&WorldDef { network: false, ..def.clone() })?);
        let mut replay = Self { timeline, world, next: 0, commands: Vec::new() };
        replay.start_from(0).map(|()| replay)
    }

    /// The world as far as it has been played.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The commands that the last [`advance`](Self::advance) played. If it met a restore to another terrain, the
    /// commands that would have led to that terrain stand in its place.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Takes out the events since the last call.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = crate::Event> + '_ {
        self.world.drain_events(usize::MAX)
    }

    /// The first and the last tick.
    pub fn ticks(&self) -> std::ops::RangeInclusive<u32> {
        self.timeline.entries[0].0..=self.timeline.last_tick()
    }

    /// False if the recording was cut short, for example by a crash, or if it has [`damage`](Self::damage).
    pub fn is_complete(&self) -> bool {
        self.timeline.is_complete
    }

    /// What is wrong with the file after its last tick that can be played. All up to there plays as ever.
    pub fn damage(&self) -> Option<&Error> {
        self.timeline.damage.as_ref()
    }

    /// The [`SIMULATION_VERSION`] that recorded it. Only that one can verify its hashes.
    pub fn simulation_version(&self) -> u32 {
        self.timeline.simulation_version
    }

    /// The hash that the recording world had after `tick` steps.
    pub fn recorded_hash(&self, tick: u32) -> Option<u64> {
        self.timeline.of_tick(tick).find_map(|entry| if let Entry::Step(hash) = entry { Some(*hash) } else { None })
    }

    /// Plays up to the end of the next step. After the last, it plays the commands that followed that.
    pub fn advance(&mut self) -> Result<Played> {
        self.commands.clear();
        while let Some(&(_, entry)) = self.timeline.entries.get(self.next) {
            self.next += 1;
            match entry {
                Entry::Jump(still) => self.restore(still)?,
                Entry::Keyframe(_) => {}
                Entry::Command(bytes) => {
                    let command = codec::decode(bytes).map_err(|cause| Format::REPLAY.blame(cause))?;
                    // It applied when it was recorded. If it fails now the worlds have parted, as the hash will say.
                    if self.world.apply(&command).is_ok() {
                        self.commands.push(command);
                    }
                }
                Entry::Step(hash) => return self.step(hash),
            }
        }
        Ok(Played::Ended)
    }

    /// Goes to the state after `tick` steps, from the nearest snapshot before it. If the world was restored past that
    /// tick, it goes to the first after.
    pub fn seek(&mut self, tick: u32) -> Result<()> {
        if !self.ticks().contains(&tick) {
            let (first, last) = self.ticks().into_inner();
            return Err(Error::invalid(format!("tick is {tick}, but the replay holds ticks {first} to {last}")));
        }
        let entries = &self.timeline.entries;
        let goal = entries.partition_point(|entry| entry.0 < tick);
        let goal = goal + usize::from(matches!(entries.get(goal + 1), Some((_, Entry::Keyframe(_)))));
        let still = entries[..=goal].iter().rposition(|entry| entry.1.still().is_some()).unwrap_or(0);
        if !(still + 1..=goal + 1).contains(&self.next) {
            self.start_from(still)?;
        }
        while self.next <= goal {
            self.advance()?;
        }
        Ok(())
    }

    /// The latest tick up to `tick` that [`seek`](Self::seek) reaches without playing a step, or else the first.
    #[doc(hidden)]
    pub fn keyframe_before(&self, tick: u32) -> u32 {
        let entries = &self.timeline.entries;
        let before = &entries[..entries.partition_point(|entry| entry.0 <= tick)];
        before.iter().rfind(|entry| entry.1.still().is_some()).unwrap_or(&entries[0]).0
    }

    /// Marks the present point.
    #[doc(hidden)]
    pub fn bookmark(&self) -> Result<Bookmark> {
        Ok(Bookmark { snapshot: self.world.save(&[])?, next: self.next })
    }

    /// Goes to a point that this replay marked.
    #[doc(hidden)]
    pub fn return_to(&mut self, bookmark: &Bookmark) -> Result<()> {
        self.world.restore(&bookmark.snapshot)?;
        self.commands.clear();
        self.next = bookmark.next;
        Ok(())
    }

    fn start_from(&mut self, entry: usize) -> Result<()> {
        self.timeline.entries[entry].1.still().map(|still| self.restore(still)).transpose()?;
        self.next = entry + 1;
        Ok(())
    }

    fn restore(&mut self, still: Still<'_>) -> Result<()> {
        let removal = |command| match command {
            Command::AddObstacle { id, .. } | Command::AddObstacleWith { id, .. } => {
                Some(Command::RemoveObstacle { id })
            }
            _ => None,
        };
        let has_terrain = still.snapshot.as_ptr() == still.with_terrain.as_ptr();
        if !has_terrain {
            match self.world.restore(still.snapshot) {
                Err(error) if error.kind() == ErrorKind::WrongState => {}
                restored => return restored.map(drop),
            }
        }
        self.commands.extend(self.world.terrain_commands().into_iter().filter_map(removal));
        self.world.restore(still.with_terrain)?;
        if !has_terrain {
            self.world.restore(still.snapshot)?;
        }
        self.commands.extend(self.world.terrain_commands());
        Ok(())
    }

    fn step(&mut self, recorded: u64) -> Result<Played> {
        while self.world.step()? != Step::Done {
            self.world.wait()?;
        }
        Ok(match self.simulation_version() == SIMULATION_VERSION {
            true if self.world.hash() == recorded => Played::Verified,
            true => Played::Diverged,
            false => Played::Unverified,
        })
    }
}
