//! The arguments of the command.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand, value_parser};
use phalanx::limits::MAX_THREADS;
use phalanx::{SimdLevel, WorldDef};

use crate::failure::{Failure, Result};
use crate::picture::PictureOptions;

/// Simulates RTS armies. Without a command, plays the built-in battle and draws it to battle.png.
#[derive(Parser)]
#[command(name = "phalanx", version, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub options: PlayOptions,
}

#[derive(Subcommand)]
pub enum Action {
    /// Play a scene file
    Run {
        /// A TOML file, as described in docs/scenes.md
        scene: PathBuf,
        #[command(flatten)]
        options: PlayOptions,
    },
    /// Verify a recording, and trace or draw any part of it
    Replay {
        /// What a game, or --record, wrote
        file: PathBuf,
        #[command(flatten)]
        options: ReplayOptions,
    },
    /// Name the first tick, agent and field in which two replays or snapshots differ
    Diff {
        /// A replay or a snapshot
        a: PathBuf,
        /// Another
        b: PathBuf,
        /// Print the answer as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Watch, play, tune and debug a battle in the browser
    View(ViewOptions),
}

#[derive(clap::Args)]
pub struct ViewOptions {
    /// A scene or a replay [default: the built-in battle]
    #[arg(value_name = "SCENE | REPLAY")]
    pub file: Option<PathBuf>,
    /// A second replay, to compare with the first
    #[arg(value_name = "REPLAY")]
    pub other: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 is any that is free
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    pub no_open: bool,
    /// Threads that share a step; 0 is one per core, up to 8
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_THREADS)))]
    pub threads: u32,
}

#[derive(clap::Args)]
pub struct PlayOptions {
    /// Run this many ticks, whatever the scene says
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    #[command(flatten)]
    pub run: RunOptions,
    /// Go on from a snapshot, with the scene's commands from its tick on
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Ticks between the replay's snapshots, which seeking starts from; 0 is none
    #[arg(long, value_name = "N", default_value_t = 900, requires = "record")]
    pub keyframe_every: u32,
}

#[derive(clap::Args)]
pub struct ReplayOptions {
    /// Seek to this tick first
    #[arg(long, value_name = "TICK")]
    pub from: Option<u32>,
    /// Stop at this tick
    #[arg(long, value_name = "TICK")]
    pub to: Option<u32>,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// Threads that share a step; 0 is one per core, up to 8
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_THREADS)))]
    pub threads: u32,
    /// The instruction set of the crowd kernels; all give the same result
    #[arg(long, value_name = "LEVEL", default_value = "auto", ignore_case = true, value_parser = simd_parser())]
    pub simd: SimdLevel,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write every agent's position, goal and state
    #[arg(long, value_name = "FILE.csv")]
    pub trace: Option<PathBuf>,
    /// Trace only the ticks that are multiples of K
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub trace_every: u32,
    /// Write the events, one JSON object a line
    #[arg(long, value_name = "FILE.jsonl")]
    pub events: Option<PathBuf>,
    /// Write a snapshot
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Take it after this many steps, before the commands of that tick [default: the last]
    #[arg(long, value_name = "TICK", requires = "save")]
    pub save_at: Option<u32>,
    #[command(flatten)]
    pub picture: PictureOptions,
}

fn simd_parser() -> impl TypedValueParser<Value = SimdLevel> {
    let levels = || SimdLevel::ALL.iter().copied();
    PossibleValuesParser::new(levels().map(SimdLevel::name))
        .map(move |name| levels().find(|level| level.name().eq_ignore_ascii_case(&name)).unwrap_or_default())
}

impl PlayOptions {
    /// `input` is a file that the run reads, after its role.
    pub fn check_outputs(&self, input: (&str, Option<&Path>)) -> Result<()> {
        // The snapshot is read in full first, so --save may replace it.
        let resumed = self.resume.as_deref().filter(|_| self.resume != self.run.save);
        self.run.check_outputs(&[input, ("--resume", resumed), ("--record", self.record.as_deref())])
    }
}

impl RunOptions {
    /// `def` with the settings that never affect results.
    pub fn machine(&self, mut def: WorldDef) -> WorldDef {
        (def.thread_count, def.simd) = (self.threads, self.simd);
        // They are drained every tick, and none may be lost.
        def.max_events = u32::MAX;
        def
    }

    /// Refuses an output that would overwrite one of `others`, or another output.
    pub fn check_outputs(&self, others: &[(&str, Option<&Path>)]) -> Result<()> {
        let files = [
            ("--save", self.save.as_deref()),
            ("--trace", self.trace.as_deref()),
            ("--events", self.events.as_deref()),
            ("--picture", self.picture.path.as_deref()),
        ];
        let mut seen: Vec<(&str, PathBuf)> = Vec::new();
        for (role, path) in others.iter().copied().chain(files).filter_map(|(role, path)| Some((role, path?))) {
            if path.exists() && !path.is_file() {
                continue;
            }
            let full = path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
            if let Some((other, _)) = seen.iter().find(|(_, known)| *known == full) {
                return Err(Failure::BadInput(format!("{}: {role} would overwrite {other}", path.display())));
            }
            seen.push((role, full));
        }
        Ok(())
    }
}
