//! `cargo xtask package`: the Unreal plugin and the CMake package, each with headers and libraries.

use std::fs;
use std::path::{Path, PathBuf};

use crate::library::Target;
use crate::manifest;
use crate::shell::{Result, root};
use crate::store::Listing;

pub const PLUGIN: &str = "Phalanx";
pub const SDK: &str = "PhalanxSDK";
/// Where `PhalanxLibrary.Build.cs` looks for `include` and `lib`.
pub const THIRD_PARTY: &str = "Source/ThirdParty/PhalanxLibrary";
/// Says what a package holds, and marks a folder as one that may be replaced.
const LABEL: &str = "Package.txt";

#[derive(clap::Args)]
pub struct Options {
    /// Gets the folders Phalanx and PhalanxSDK, in place of those of an earlier run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A Rust target, or one of Win64, Linux, LinuxArm64, Mac, Android and IOS. It may be repeated [default: this
    /// machine]
    #[arg(long = "target", value_name = "T")]
    targets: Vec<String>,
    #[command(flatten)]
    listing: Listing,
}

pub fn run(Options { out, targets, listing }: &Options) -> Result {
    let named = targets.iter().map(|name| Target::named(name)).collect::<Result<Vec<_>>>()?;
    let mut targets = if named.is_empty() { Target::host()? } else { named.concat() };
    targets.sort();
    targets.dedup();
    write(out, &targets, listing)?;
    println!("{}: copy it into your Unreal project's Plugins", out.join(PLUGIN).display());
    println!("{}: add it to CMAKE_PREFIX_PATH, then find_package(Phalanx)", out.join(SDK).display());
    Ok(())
}

/// Writes both packages. All is put together beside them first, so a failure leaves the earlier ones as they were.
pub fn write(out: &Path, targets: &[Target], listing: &Listing) -> Result {
    check_destination(out)?;
    fs::create_dir_all(out).map_err(|cause| format!("cannot create {}: {cause}", out.display()))?;
    let libraries = targets.iter().map(|&target| Ok((target, target.build()?))).collect::<Result<Vec<_>>>()?;

    let stage = tempfile::tempdir_in(out).map_err(|cause| format!("cannot write to {}: {cause}", out.display()))?;
    let (plugin, sdk) = (stage.path().join(PLUGIN), stage.path().join(SDK));
    copy(&root().join("include"), &sdk.join("include"))?;
    place_libraries(&libraries, &sdk.join("lib"))?;
    copy(&root().join("unreal-plugin"), &plugin)?;
    copy(&sdk, &plugin.join(THIRD_PARTY))?;
    copy(&root().join("docs"), &plugin.join("Docs"))?;
    write_cmake_files(&sdk.join("lib/cmake/Phalanx"))?;

    let (label, notices) = (label(targets)?, manifest::notices(targets)?);
    for (package, notices_folder) in [(&plugin, plugin.join(THIRD_PARTY)), (&sdk, sdk.clone())] {
        copy(&root().join("LICENSE"), &package.join("LICENSE"))?;
        fs::write(notices_folder.join("ThirdPartyNotices.txt"), &notices)?;
        fs::write(package.join(LABEL), &label)?;
    }
    listing.apply(&plugin)?;
    [PLUGIN, SDK].into_iter().try_for_each(|name| replace(&out.join(name), &stage.path().join(name)))
}

fn check_destination(out: &Path) -> Result {
    for package in [PLUGIN, SDK].map(|name| out.join(name)) {
        if package.exists() && !package.join(LABEL).is_file() {
            let cause = format!("{} exists, and is no package: it has no {LABEL}", package.display());
            return Err(format!("{cause}. Move it away, or give another --out").into());
        }
    }
    let out = std::path::absolute(out)?;
    let existing = out.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
    let is_within = |source: &&str| root().join(source).canonicalize().is_ok_and(|it| existing.starts_with(it));
    match ["include", "unreal-plugin", "docs"].into_iter().find(is_within) {
        Some(source) => Err(format!("--out lies within {source}, which is copied into the package").into()),
        None => Ok(()),
    }
}

fn place_libraries(libraries: &[(Target, PathBuf)], folder: &Path) -> Result {
    libraries.iter().try_for_each(|(target, library)| copy(library, &folder.join(target.place())))?;
    let library_of = |wanted: Target| libraries.iter().find(|(target, _)| *target == wanted);
    if let (Some((_, arm)), Some((_, intel))) = (library_of(Target::MacArm), library_of(Target::MacIntel)) {
        fs::write(folder.join(Target::MacArm.place()), universal(&fs::read(arm)?, &fs::read(intel)?)?)?;
    }
    Ok(())
}

/// Joins the two Mac libraries as `lipo` does. Only a Mac has that, and LLVM's fails on the bitcode of a newer Rust.
fn universal(arm: &[u8], intel: &[u8]) -> Result<Vec<u8>> {
    const MAGIC: u32 = 0xcafe_babe;
    const HEADER: usize = 48;
    const ALIGNMENT_BITS: u32 = 3;
    let (mut words, mut slices) = (vec![MAGIC, 2], Vec::new());
    for (cpu_type, cpu_subtype, library) in [(0x0100_000c, 0, arm), (0x0100_0007, 3, intel)] {
        slices.resize(slices.len().next_multiple_of(1 << ALIGNMENT_BITS), 0);
        let (offset, size) = ((HEADER + slices.len()).try_into()?, library.len().try_into()?);
        words.extend([cpu_type, cpu_subtype, offset, size, ALIGNMENT_BITS]);
        slices.extend_from_slice(library);
    }
    Ok(words.into_iter().flat_map(u32::to_be_bytes).chain(slices).collect())
}

fn write_cmake_files(folder: &Path) -> Result {
    copy(&root().join("xtask/cmake"), folder)?;
    let path = folder.join("PhalanxConfigVersion.cmake");
    Ok(fs::write(&path, fs::read_to_string(&path)?.replace("@VERSION@", &manifest::version()?))?)
}

fn label(targets: &[Target]) -> Result<String> {
    let triples: Vec<_> = targets.iter().map(|target| target.triple()).collect();
    let warning = "`cargo xtask package` wrote this folder, and its next run replaces all of it.";
    Ok(format!("Phalanx {} for {}.\n{warning}\n", manifest::version()?, triples.join(", ")))
}

/// The old folder is moved away whole, since on Windows a running editor can keep some files from being deleted.
fn replace(old: &Path, new: &Path) -> Result {
    let moved = if old.exists() { fs::rename(old, new.with_extension("old")) } else { Ok(()) };
    Ok(moved
        .and_then(|()| fs::rename(new, old))
        .map_err(|cause| format!("cannot replace {}: {cause}", old.display()))?)
}

/// Copies a file or a whole folder, without what Unreal builds in one.
pub fn copy(from: &Path, to: &Path) -> Result {
    if !from.is_dir() {
        let copied = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(from, to));
        return Ok(copied.map(drop).map_err(|cause| format!("cannot copy {}: {cause}", from.display()))?);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        if name != "Binaries" && name != "Intermediate" {
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_is_no_package_is_left_alone() {
        let out = tempfile::tempdir().unwrap();
        let own = out.path().join(PLUGIN).join("Mine.cpp");
        copy(&root().join("LICENSE"), &own).unwrap();
        assert!(write(out.path(), &[], &Listing::default()).unwrap_err().to_string().contains("is no package"));
        assert!(own.is_file() && !out.path().join(SDK).exists());
    }

    #[test]
    fn a_package_cannot_lie_within_what_it_copies() {
        let out = root().join("docs/not/there");
        assert!(write(&out, &[], &Listing::default()).unwrap_err().to_string().contains("lies within docs"));
        assert!(!out.exists());
    }

    #[test]
    fn a_universal_library_points_at_both_its_aligned_slices() {
        let file = universal(b"arm", b"intel").unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let slice = |entry: usize| &file[word(entry + 2)..][..word(entry + 3)];
        assert_eq!((slice(2), slice(7), word(9) % 8), (&b"arm"[..], &b"intel"[..], 0));
    }

    #[test]
    fn nothing_of_an_earlier_package_stays() {
        let out = tempfile::tempdir().unwrap();
        let (old, new) = (out.path().join(SDK), out.path().join("stage").join(SDK));
        copy(&root().join("LICENSE"), &old.join("stale")).unwrap();
        copy(&root().join("LICENSE"), &new.join("fresh")).unwrap();
        replace(&old, &new).unwrap();
        assert!(old.join("fresh").is_file() && !old.join("stale").exists());
    }
}
