//! The `phalanx` command: plays battles from scene files, without an engine.

mod args;
mod diff;
mod failure;
mod names;
mod output;
mod picture;
mod play;
mod replay;
mod report;
mod runner;
mod saves;
mod scene;
mod text;
mod view;

use std::process::ExitCode;

use clap::Parser;

use args::{Action, Args};
use failure::Result;
use scene::Scene;

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn run(args: Args) -> Result<()> {
    match args.action {
        Some(Action::Run { scene: path, options }) => {
            options.check_outputs(("the scene", Some(&path)))?;
            let scene = Scene::load(&path)?;
            for map in &scene.map_files {
                options.check_outputs(("the scene's map", Some(&Scene::map_path(&path, map))))?;
            }
            play::play(&scene, &options)
        }
        Some(Action::Replay { file, options }) => {
            options.run.check_outputs(&[("the replay", Some(&file))])?;
            replay::replay(&file, &options)
        }
        Some(Action::Diff { a, b, json }) => diff::diff([&a, &b], json),
        Some(Action::View(options)) => view::view(&options),
        None => {
            let mut options = args.options;
            options.run.picture.path.get_or_insert_with(|| "battle.png".into());
            options.check_outputs(("the scene", None))?;
            play::play(&Scene::built_in()?, &options)
        }
    }
}
