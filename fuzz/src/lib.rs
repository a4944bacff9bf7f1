//! The fuzz targets. `docs/testing.md` says how to run them.

// The command line is no library, so its readers and its viewer are compiled here again, with parts that no target needs.
#[allow(dead_code, unused_imports)]
#[path = "../../src/bin/phalanx"]
mod cli {
    pub mod args;
    pub mod diff;
    pub mod failure;
    pub mod names;
    pub mod output;
    pub mod picture;
    pub mod runner;
    pub mod saves;
    pub mod scene;
    pub mod text;

    /// Without the server. Its examples are the `scenes` of this crate.
    pub mod view {
        mod battle;
        pub mod files;
        pub mod frame;
        mod history;
        pub mod request;
        mod review;
        pub mod sandbox;
        mod selection;
        mod settings;
        mod stage;
        mod timings;
    }
}
use cli::{args, diff, failure, names, output, picture, runner, saves, scene, text, view};

mod calls;
mod dice;
mod exercise;
mod messages;
mod scenes;
pub mod sections;
mod seeds;
mod stored;
mod viewer;
mod words;

use std::path::PathBuf;
use std::{fs, io};

pub use dice::{Dice, varint};
pub use exercise::serial;

/// One kind of input, and what is done with it.
pub struct Target {
    pub name: &'static str,
    /// Panics on a fault. Otherwise it tells whether the input was accepted.
    pub run: fn(&[u8]) -> bool,
    /// Valid inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub mutate: fn(&[u8], &mut Dice) -> Vec<u8>,
}

impl Target {
    /// The target's folder within a folder of this crate, such as `corpus`.
    pub fn folder(&self, kind: &str) -> PathBuf {
        [env!("CARGO_MANIFEST_DIR"), kind, self.name].iter().collect()
    }

    /// Puts the seeds where cargo-fuzz looks for its corpus.
    pub fn write_seeds(&self) -> io::Result<()> {
        let folder = self.folder("corpus");
        fs::create_dir_all(&folder)?;
        (self.seeds)()
            .iter()
            .zip(0..)
            .try_for_each(|(seed, number)| fs::write(folder.join(format!("seed-{number}")), seed))
    }
}

pub const SNAPSHOT: Target =
    Target { name: "snapshot", run: stored::snapshot, seeds: seeds::snapshots, mutate: sections::mutate };
pub const REPLAY: Target =
    Target { name: "replay", run: stored::replay, seeds: seeds::replays, mutate: sections::mutate };
pub const PACKET: Target =
    Target { name: "packet", run: stored::packet, seeds: seeds::packets, mutate: sections::mutate };
pub const SCENE: Target = Target { name: "scene", run: scenes::scene, seeds: seeds::scenes, mutate: words::mutate };
pub const MAP: Target = Target { name: "map", run: scenes::map, seeds: seeds::maps, mutate: words::mutate };
pub const CALLS: Target = Target { name: "calls", run: calls::play, seeds: seeds::calls, mutate: calls::mutate };
pub const MESSAGE: Target =
    Target { name: "message", run: messages::play, seeds: messages::seeds, mutate: messages::mutate };
pub const VIEWER: Target = Target { name: "viewer", run: viewer::play, seeds: seeds::gestures, mutate: words::mutate };

/// Makes a program of a target. Under cargo-fuzz it fuzzes, and otherwise it runs the files that it is given.
#[macro_export]
macro_rules! entry {
    ($target:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(init: $crate::$target.write_seeds().unwrap(), |input: &[u8]| {
            ($crate::$target.run)(input);
        });

        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let mutant = ($crate::$target.mutate)(&data[..size], &mut $crate::Dice::new(seed.into()));
            let size = mutant.len().min(most);
            data[..size].copy_from_slice(&mutant[..size]);
            size
        });

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args().skip(1) {
                let is_accepted = ($crate::$target.run)(&std::fs::read(&path)?);
                println!("{path}: {}", if is_accepted { "accepted" } else { "refused" });
            }
            Ok(())
        }
    };
}
