//! `cargo xtask digest`: a line for each scene that changes whenever its trace or its events do.
//!
//! A change that only moves code must print the same lines before and after. Unlike the golden hashes, these do not
//! depend on how the state is laid out.

use std::path::{Path, PathBuf};

use crate::shell::{self, Result, command};

#[derive(clap::Args)]
pub struct Options {
    /// Scene files [default: those in scenes/ and fuzz/scenes/]
    scenes: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result {
    shell::run(&mut command("cargo build --quiet --bin phalanx"))?;
    let scenes = if options.scenes.is_empty() { own_scenes()? } else { options.scenes.clone() };
    for scene in scenes {
        let [trace, events] = digests(&std::path::absolute(&scene)?)?;
        println!("{trace:016x} {events:016x} {}", scene.file_name().unwrap_or_default().display());
    }
    Ok(())
}

fn own_scenes() -> Result<Vec<PathBuf>> {
    let mut scenes = Vec::new();
    for folder in ["scenes", "fuzz/scenes"] {
        for entry in std::fs::read_dir(shell::root().join(folder))? {
            scenes.push(entry?.path());
        }
    }
    scenes.retain(|path| path.extension().is_some_and(|ending| ending == "toml"));
    scenes.sort();
    Ok(scenes)
}

/// Of the scene's trace, and of its events.
fn digests(scene: &Path) -> Result<[u64; 2]> {
    let folder = tempfile::tempdir()?;
    let trace = folder.path().join("trace.csv");
    let events = folder.path().join("events.jsonl");
    let mut play = std::process::Command::new(shell::target_folder().join("debug/phalanx"));
    play.arg("run").arg(scene).args(["--trace-every", "10", "--trace"]).arg(&trace).arg("--events").arg(&events);
    shell::output(&mut play)?;
    let digest = |path| std::fs::read(path).map(|bytes| twox_hash::XxHash3_64::oneshot(&bytes));
    Ok([digest(&trace)?, digest(&events)?])
}
