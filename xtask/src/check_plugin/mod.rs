//! Checks the Unreal plugin without Unreal. `docs/unreal-checks.md` says what that shows, and what it cannot.

mod build_rules;
mod c_api;
mod compile;
mod enums;
mod generate;
mod header;
mod linking;
mod lint;
mod released;
mod shipping;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;

use crate::shell::{Result, files, root, target_folder};
use header::Header;

/// The minor versions of Unreal 5 that the plugin supports.
const VERSIONS: [u32; 3] = [6, 7, 8];

#[derive(clap::Args)]
pub struct Options {
    /// Take only these steps [default: all]
    steps: Vec<Step>,
    /// Compile and run for one version only: 6, 7 or 8
    #[arg(long, value_parser = clap::value_parser!(u32).range(6..=8))]
    minor_version: Option<u32>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Step {
    /// The header tool's rules, the released nodes, and a node for each function of the C API
    Nodes,
    /// The Build.cs files, for each platform
    BuildRules,
    /// Compile against the stand-ins, and play the checks
    Play,
    /// A sealed library beside another Rust library, for each platform
    Linking,
    /// The package for Fab, and the script that builds and tests in the engine
    Shipping,
}

pub fn run(options: &Options) -> Result {
    let out = target_folder().join("check-plugin");
    fs::create_dir_all(&out)?;
    for step in if options.steps.is_empty() { Step::value_variants() } else { &options.steps } {
        let start = Instant::now();
        match step {
            Step::Nodes => check_nodes(),
            Step::BuildRules => build_rules::Program::compile(&out)?.check(),
            Step::Play => play(&out, options.minor_version),
            Step::Linking => linking::check(),
            Step::Shipping => shipping::check(),
        }?;
        println!("ok {step:?}, in {} s", start.elapsed().as_secs());
    }
    Ok(())
}

fn check_nodes() -> Result {
    let (headers, sources) = (read(&module(), "h")?, read(&module(), "cpp")?);
    let game = [read(&checks().join("game"), "h")?, read(&checks().join("game"), "cpp")?];
    let game: String = game.into_iter().flatten().map(|file| file.text).collect();
    let problems = [
        lint::check(&headers, &sources),
        lint::undocumented(&headers, &fs::read_to_string(root().join("docs/unreal-nodes.md"))?),
        lint::unplayed(&headers, &game),
        enums::unguarded(&headers, &fs::read_to_string(module().join(enums::GUARDS))?),
        released::check(&headers)?,
        c_api::Table::read()?.check(&headers, &sources),
    ];
    report(&problems.concat())
}

fn play(out: &Path, only_minor: Option<u32>) -> Result {
    generate::write(&read(&module(), "h")?, &out.join("generated"))?;
    let object = compile::build_and_run(&build_rules::Program::compile(out)?, only_minor, out)?;
    report(&c_api::Table::read()?.uncalled(&object)?)
}

fn report(problems: &[String]) -> Result {
    if problems.is_empty() {
        return Ok(());
    }
    Err(format!("the plugin breaks these rules:\n{}", problems.join("\n")).into())
}

fn read(folder: &Path, extension: &str) -> Result<Vec<Header>> {
    files(folder, extension)?.iter().map(|path| Ok(Header::parse(path, &fs::read_to_string(path)?))).collect()
}

/// The plugin's runtime module.
fn module() -> PathBuf {
    root().join("unreal-plugin/Source/Phalanx")
}

fn checks() -> PathBuf {
    root().join("plugin-checks")
}

/// A source file that includes these.
fn unity(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    paths.into_iter().map(|path| format!("#include \"{}\"\n", path.as_ref().display())).collect()
}
