//! `cargo xtask bless`: rewrites what records today's results.

use crate::shell::{self, Result, command};

#[derive(clap::Args)]
pub struct Options {
    /// Also write the fixtures of a format version that has none yet
    #[arg(long)]
    fixtures: bool,
}

pub fn run(options: &Options) -> Result {
    // One of the golden battles starts from the fixtures, so those come first.
    if options.fixtures {
        shell::run(&mut command(
            "cargo test --test lockstep --test cli -- --ignored --exact fixtures::write released::write",
        ))?;
    }
    shell::run(&mut command("cargo test --test ffi -- --ignored --exact golden::write"))
}
