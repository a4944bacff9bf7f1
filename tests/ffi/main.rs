//! Builds the programs in `ffi-tests/`, and runs them against the static and the shared library.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod checkers;
mod coverage;
mod golden;
mod manual;
mod older;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod process;
mod toolchain;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use toolchain::{Language, Linkage, compile, failure, link, root, run, scratch, strict};

static SUPPORT: LazyLock<Vec<PathBuf>> = LazyLock::new(|| compile(Language::C, support_sources()));
static SUITES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| compile(Language::C, suite_sources()));

fn source(name: &str) -> PathBuf {
    root().join("ffi-tests").join(name)
}

/// The C files in a folder.
fn sources(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(source(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "c")).collect()
}

fn support_sources() -> [PathBuf; 3] {
    ["check.c", "fixtures.c", "host.c"].map(source)
}

fn suite_sources() -> Vec<PathBuf> {
    [sources("suites"), sources("random"), sources("sweep"), vec![source("main.c")]].concat()
}

fn run_suites(program: impl Fn() -> Command, skipped: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let names = sources("suites").into_iter().map(|path| path.file_stem().unwrap().to_owned());
    let names = names.filter(|name| !skipped.iter().any(|skipped| name == skipped));
    let failures: Vec<_> = names.filter_map(|name| failure(program().arg(name).current_dir(&folder))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn c_suites_pass_on_both_libraries() {
    for linkage in [Linkage::Static, Linkage::Shared] {
        let program = link(Language::C, &format!("suites-{linkage:?}"), &[&**SUITES, &SUPPORT].concat(), Some(linkage));
        run_suites(|| Command::new(&program), &[]);
    }
}

#[test]
fn cpp_and_threads_pass_on_both_libraries() {
    let objects = [compile(Language::Cpp, [source("threads.cpp")]), SUPPORT.clone()].concat();
    for linkage in [Linkage::Static, Linkage::Shared] {
        run(&mut Command::new(link(Language::Cpp, &format!("threads-{linkage:?}"), &objects, Some(linkage))));
    }
}

#[test]
fn the_cpp_wrapper_passes() {
    run_cpp("squads", source("squads.cpp"));
    run_cpp("joining", source("joining.cpp"));
    run_cpp("ground", source("ground.cpp"));
}

/// Builds and runs a C++ program of one file.
fn run_cpp(name: &str, path: PathBuf) {
    run_cpp_with(name, path, &SUPPORT);
}

fn run_cpp_with(name: &str, path: PathBuf, support: &[PathBuf]) {
    let objects = [&compile(Language::Cpp, [path]), support].concat();
    run(&mut Command::new(link(Language::Cpp, name, &objects, Some(Linkage::Shared))));
}

#[test]
fn the_header_stands_alone_and_has_no_hidden_padding() {
    for (language, name) in [(Language::C, "alone.c"), (Language::Cpp, "alone_too.cpp")] {
        let path = scratch().join(name);
        fs::write(&path, "#include \"phalanx.h\"\n#include \"phalanx.h\"\n").unwrap();
        let padding_is_an_error = if cfg!(target_env = "msvc") { "/we4820" } else { "-Wpadded" };
        strict(language).flag(padding_is_an_error).file(path).compile_intermediates();
    }
}
