//! The C suites under AddressSanitizer and Valgrind. Each checker first shows that it sees the library overrun.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use crate::process::{GUESTS, UNLOAD_HOST};
use crate::toolchain::{Language, Linkage, TARGET, compile, failure, link, link_with, root, run, scratch, strict};
use crate::{SUITES, SUPPORT, run_suites, source, suite_sources, support_sources};

fn valgrind(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--error-exitcode=9", "--leak-check=full", "--fair-sched=yes"]);
    // Rayon's collector holds blocks by pointers into them, which are "possibly lost".
    command.args(["--show-leak-kinds=definite,indirect", "--errors-for-leak-kinds=definite,indirect"]).arg(program);
    command
}

/// Only nightly Rust offers sanitizers, but a stable toolchain holds the same code.
fn sanitized_library() -> PathBuf {
    let (mut cargo, folder) = (Command::new(env!("CARGO")), scratch().join("asan"));
    cargo.args(["rustc", "--locked", "--lib", "--no-default-features", "--crate-type=staticlib", "--target", TARGET]);
    cargo.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Zsanitizer=address -Zexternal-clangrt");
    run(cargo.arg("--target-dir").arg(&folder).current_dir(root()));
    folder.join(TARGET).join("debug/libphalanx.a")
}

#[test]
#[ignore = "it builds the library again; .ci/run runs it"]
fn address_sanitizer_finds_nothing() {
    let library = sanitized_library();
    let program = |name: &str, sources: Vec<PathBuf>| {
        let mut build = strict(Language::C);
        build.flag("-fsanitize=address").debug(true).out_dir(scratch().join("asan"));
        let objects = build.clone().files(sources).files(support_sources()).compile_intermediates();
        link_with(&build, name, &objects, Some(library.clone()))
    };
    let report = failure(&mut Command::new(program("overrun-asan", vec![source("overrun.c")])));
    assert!(report.is_some_and(|text| text.contains("heap-buffer-overflow")));
    let suites = program("suites-asan", suite_sources());
    run_suites(|| Command::new(&suites), &[]);
}

#[test]
#[ignore = "it needs Valgrind; .ci/run runs it"]
fn valgrind_finds_nothing() {
    let program =
        |name, objects: &[PathBuf]| link(Language::C, name, &[objects, &SUPPORT].concat(), Some(Linkage::Shared));
    let report = failure(&mut valgrind(program("overrun", &compile(Language::C, [source("overrun.c")]))));
    assert!(report.is_some_and(|text| text.contains("Invalid write")));
    let suites = program("suites-valgrind", &SUITES);
    // Valgrind's CPU has no other rounding modes.
    run_suites(|| valgrind(&suites), &["float_mode"]);

    let folder = tempfile::tempdir().unwrap();
    for guest in &*GUESTS {
        // Unloading loses the blocks of rayon's collector. The host itself checks that nothing more is lost.
        let mut command = Command::new("valgrind");
        command.args(["--quiet", "--error-exitcode=9", "--fair-sched=yes"]);
        run(command.arg(&*UNLOAD_HOST).arg(guest).arg("4").current_dir(&folder));
    }
}
