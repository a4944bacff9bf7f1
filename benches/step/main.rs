//! What a step costs: `cargo bench --bench step -- [OPTIONS] [FILTER...]`. `--help` lists the rows and the options.

mod battle;
mod city;
mod crowds;
mod detour;
mod dodgy;
mod race;
mod report;
mod rows;
mod timing;
mod worlds;

use std::process::ExitCode;

use rows::{Bench, ROWS};

const USAGE: &str = "\
Usage: cargo bench --bench step -- [OPTIONS] [FILTER...]

Runs the rows whose names contain a FILTER, or all of them.

  --quick      Only time the crowds, and leave DetourCrowd out
  --full       Play every clash to its end for the arrivals; by default only those that take under 30 s
  --alone      Leave dodgy_2d and DetourCrowd out
  --rounds=N   Play each scene at least N times, and keep the least time of each tick

Rows:";

#[derive(Default)]
struct Options {
    filters: Vec<String>,
    is_quick: bool,
    is_full: bool,
    is_alone: bool,
    wants_help: bool,
    rounds: usize,
}

impl Options {
    fn parse(arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self::default();
        for argument in arguments {
            match argument.as_str() {
                // Cargo adds this one.
                "--bench" => {}
                "--quick" => options.is_quick = true,
                "--full" => options.is_full = true,
                "--alone" => options.is_alone = true,
                "--help" | "-h" => options.wants_help = true,
                text => match text.strip_prefix("--rounds=") {
                    Some(count) => options.rounds = count.parse().map_err(|_| format!("{count:?} is no count"))?,
                    None if ROWS.iter().any(|row| row.name.contains(text)) => options.filters.push(argument),
                    None => return Err(format!("{text:?} is neither an option nor part of a row's name")),
                },
            }
        }
        Ok(options)
    }

    fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

fn usage() -> String {
    ROWS.iter().fold(USAGE.to_owned(), |text, row| format!("{text}\n  {:20} {}", row.name, row.about))
}

fn main() -> ExitCode {
    match Options::parse(std::env::args().skip(1)) {
        Ok(options) if options.wants_help => println!("{}", usage()),
        Ok(options) => {
            let bench = Bench::new(&options);
            for row in ROWS.iter().filter(|row| options.selects(row.name)) {
                report::heading(row.name, row.about);
                (row.run)(&bench);
            }
        }
        Err(message) => {
            eprintln!("{message}\n\n{}", usage());
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
