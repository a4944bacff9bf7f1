//! What the library does to the process that it lives in. These programs look at Linux and at glibc's allocator.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::toolchain::{Language, Linkage, link, link_with, run, strict};
use crate::{SUPPORT, source};

pub static UNLOAD_HOST: LazyLock<PathBuf> =
    LazyLock::new(|| link(Language::C, "unload", &compile(&["unload/host.c"]), None));

/// A module for the host to load. An Unreal module has the static library inside it.
pub static GUESTS: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    [Linkage::Shared, Linkage::Static].map(|linkage| {
        let mut build = strict(Language::C);
        if matches!(linkage, Linkage::Shared) {
            build.define("USES_SHARED_LIBRARY", None);
        }
        let objects = [build.file(source("unload/guest.c")).compile_intermediates(), SUPPORT.clone()].concat();
        link_with(
            strict(Language::C).flag("-shared"),
            &format!("guest-{linkage:?}.so"),
            &objects,
            Some(linkage.library()),
        )
    })
});

fn compile(names: &[&str]) -> Vec<PathBuf> {
    let sources = names.iter().map(|name| source(name));
    strict(Language::C).define("_DEFAULT_SOURCE", None).files(sources).compile_intermediates()
}

/// Blocks in a thread's cache would count as in use.
const NO_CACHE: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");

fn run_program(name: &str) {
    let objects = [compile(&[&format!("{name}.c")]), SUPPORT.clone()].concat();
    run(Command::new(link(Language::C, name, &objects, Some(Linkage::Static))).envs([NO_CACHE]));
}

fn unload_100_times(guest: &Path) {
    let folder = tempfile::tempdir().unwrap();
    run(Command::new(&*UNLOAD_HOST).arg(guest).arg("100").envs([NO_CACHE]).current_dir(&folder));
}

#[test]
fn unloading_with_work_pending_leaves_no_code_thread_or_world_behind() {
    GUESTS.iter().for_each(|guest| unload_100_times(guest));
}

#[test]
fn an_hour_of_play_keeps_memory_flat() {
    run_program("soak");
}

#[test]
fn so_does_an_hour_of_joining_and_leaving() {
    run_program("soak_match");
}

#[test]
fn each_limit_is_refused_under_a_cap_on_memory() {
    run_program("limits");
}

#[test]
fn a_large_request_without_memory_fails_and_changes_nothing() {
    run_program("memory");
}
