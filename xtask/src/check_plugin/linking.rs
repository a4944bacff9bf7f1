//! Links a sealed library and a second Rust library into one program, for each platform.
//!
//! The libraries are small ones, since what clashes is Rust's own runtime. The real one is played on Linux.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use clap::ValueEnum;

use crate::library::Target;
use crate::seal::{Format, rust_tool, seal};
use crate::shell::{Result, run};

/// It allocates, unwinds, and uses the maths that a game has too. It gives twice the cube root.
const SOURCE: &str = r#"
#[unsafe(no_mangle)]
pub extern "C" fn NAME_probe(value: f64) -> f64 {
    let caught = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(value.cbrt() % 1e9)));
    caught.err().and_then(|root| root.downcast::<f64>().ok()).map_or(0.0, |root| 2.0 * *root)
}"#;

/// Builds a static library whose one function is `<name>_probe`.
pub fn small_library(name: &str, target: Target, folder: &Path) -> Result<PathBuf> {
    let (source, library) = (folder.join(format!("{name}.rs")), folder.join(format!("lib{name}.a")));
    fs::write(&source, SOURCE.replace("NAME", name))?;
    run(target.rust("rustc --edition 2024 --crate-type staticlib")?.arg(source).arg("-o").arg(&library))?;
    Ok(library)
}

pub fn check() -> Result {
    for &target in Target::value_variants() {
        let folder = tempfile::tempdir()?;
        let (plain, sealed) = (small_library("phx", target, folder.path())?, folder.path().join("libsealed.a"));
        let other = small_library("other", target, folder.path())?;
        seal(&plain, target.format(), &sealed)?;

        if !has_clash(&link(target, [&plain, &other], folder.path())?.output()?) {
            return Err(format!("for {target:?}, two plain Rust libraries did not clash, so this shows nothing").into());
        }
        let linked = link(target, [&sealed, &other], folder.path())?.output()?;
        // A link for Windows cannot end without its SDK. `cargo xtask cross` links and runs the real library there.
        let must_end = target.format() != Format::Coff;
        if (must_end && !linked.status.success()) || has_clash(&linked) {
            let complaints = String::from_utf8_lossy(&linked.stderr);
            return Err(format!("for {target:?}, the sealed library does not link:\n{complaints}").into());
        }
    }
    Ok(())
}

/// The import stubs of Windows' own DLLs do not count: only a link of whole archives takes more than one of each.
fn has_clash(linked: &Output) -> bool {
    let complaints = String::from_utf8_lossy(&linked.stderr);
    complaints.split("rust-lld: ").any(|it| it.contains("duplicate symbol") && !it.contains(".dll)"))
}

/// Takes both libraries whole, which is the worst case. Without the platform's SDK, its own functions stay undefined.
fn link(target: Target, libraries: [&Path; 2], folder: &Path) -> Result<Command> {
    let flags = match (target.format(), target) {
        (Format::Elf, _) => "-flavor gnu -shared --whole-archive",
        (Format::Coff, _) => "-flavor link /dll /noentry /nodefaultlib /errorlimit:0 /wholearchive /machine:x64",
        (_, Target::Ios) => "-flavor darwin -arch arm64 -platform_version ios 15 15",
        (_, Target::MacIntel) => "-flavor darwin -arch x86_64 -platform_version macos 13 13",
        _ => "-flavor darwin -arch arm64 -platform_version macos 13 13",
    };
    let mut link = rust_tool("rust-lld")?;
    link.args(flags.split(' ')).args(libraries).current_dir(folder);
    if target.format() == Format::MachO {
        link.args(["-dylib", "-all_load", "-undefined", "dynamic_lookup"]);
    }
    Ok(link)
}
