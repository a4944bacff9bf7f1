//! The static library that games link, for any target.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::ValueEnum;

use crate::seal::{Format, seal};
use crate::shell::{self, Result, command};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Target {
    #[value(name = "x86_64-pc-windows-msvc", alias = "Win64")]
    Win64,
    #[value(name = "x86_64-unknown-linux-gnu", alias = "Linux")]
    Linux,
    #[value(name = "aarch64-unknown-linux-gnu", alias = "LinuxArm64")]
    LinuxArm64,
    #[value(name = "aarch64-apple-darwin")]
    MacArm,
    #[value(name = "x86_64-apple-darwin")]
    MacIntel,
    #[value(name = "aarch64-linux-android", alias = "Android")]
    Android,
    #[value(name = "aarch64-apple-ios", alias = "IOS")]
    Ios,
}

impl Target {
    /// A game for the Mac is universal, so it needs both.
    const MAC: [Self; 2] = [Self::MacArm, Self::MacIntel];

    /// Those that games on this machine link.
    pub fn host() -> Result<Vec<Self>> {
        match (env::consts::OS, env::consts::ARCH) {
            ("windows", _) => Ok(vec![Self::Win64]),
            ("linux", "x86_64") => Ok(vec![Self::Linux]),
            ("linux", "aarch64") => Ok(vec![Self::LinuxArm64]),
            ("macos", _) => Ok(Self::MAC.into()),
            (os, arch) => Err(format!("there is no package for {os} on {arch}; name another with --target").into()),
        }
    }

    /// Those that a Rust target or one of Unreal's platforms stands for.
    pub fn named(name: &str) -> Result<Vec<Self>> {
        if name.eq_ignore_ascii_case("Mac") {
            return Ok(Self::MAC.into());
        }
        let triples = Self::value_variants().iter().map(|target| target.triple()).collect::<Vec<_>>().join(", ");
        let advice = format!("{name} is no target. Give Win64, Linux, LinuxArm64, Mac, Android, IOS, {triples}");
        Ok(vec![Self::from_str(name, true).map_err(|_| advice)?])
    }

    /// Rust's name for it.
    pub fn triple(self) -> String {
        self.to_possible_value().expect("no target is skipped").get_name().into()
    }

    /// Where its library lies within a package's `lib`. The folders have Unreal's names.
    pub fn place(self) -> &'static Path {
        Path::new(match self {
            Self::Win64 => "Win64/phalanx.lib",
            Self::Linux => "Linux/libphalanx.a",
            Self::LinuxArm64 => "LinuxArm64/libphalanx.a",
            Self::MacArm | Self::MacIntel => "Mac/libphalanx.a",
            Self::Android => "Android/arm64-v8a/libphalanx.a",
            Self::Ios => "IOS/libphalanx.a",
        })
    }

    pub fn format(self) -> Format {
        match self {
            Self::Win64 => Format::Coff,
            Self::Linux | Self::LinuxArm64 | Self::Android => Format::Elf,
            Self::MacArm | Self::MacIntel | Self::Ios => Format::MachO,
        }
    }

    /// A command of Cargo or rustc for this target, from a Rust that has its standard library.
    pub fn rust(self, words: &str) -> Result<Command> {
        let triple = self.triple();
        let mut rust = command(words);
        if !has_standard_library(&triple)? {
            let path = env::var_os("PATH").unwrap_or_default();
            let folders = [conda_toolchain(&triple)?].into_iter().chain(env::split_paths(&path));
            rust.env("PATH", env::join_paths(folders)?).env_remove("RUSTC");
        }
        if self == Self::Ios {
            // The oldest that Unreal 5.6 runs on.
            rust.env("IPHONEOS_DEPLOYMENT_TARGET", "15.0");
        }
        rust.args(["--target", &triple]);
        Ok(rust)
    }

    /// Builds the library in release mode, seals it, and gives its path.
    pub fn build(self) -> Result<PathBuf> {
        let triple = self.triple();
        // Each compiler has a folder of its own, or each would throw away the other's work.
        let folder =
            shell::target_folder().join(if has_standard_library(&triple)? { "library" } else { "library/conda" });
        let mut cargo =
            self.rust("cargo rustc --locked --release --no-default-features --lib --crate-type staticlib")?;
        eprintln!("building the library for {triple}");
        shell::run(cargo.args(["--quiet", "--target-dir"]).arg(&folder))?;

        let name = self.place().file_name().unwrap_or_default();
        let sealed = folder.join(&triple).join(name);
        seal(&folder.join(&triple).join("release").join(name), self.format(), &sealed)?;
        Ok(sealed)
    }
}

fn has_standard_library(triple: &str) -> Result<bool> {
    Ok(Path::new(shell::output(command("rustc --print target-libdir --target").arg(triple))?.trim()).is_dir())
}

/// The `bin` folder of a Rust from conda-forge that can build for `triple`.
fn conda_toolchain(triple: &str) -> Result<PathBuf> {
    // A standard library only works with the compiler of its own version, and this one has all our targets.
    const VERSION: &str = "1.93.1";
    let advice = format!("Rust cannot build for {triple} yet. Run `rustup target add {triple}`.");
    if !cfg!(target_os = "linux") {
        return Err(advice.into());
    }
    let packages = [format!("rust={VERSION}"), format!("rust-std-{triple}={VERSION}")];
    let prefix = shell::conda_install(&format!("rust-{VERSION}"), &packages, &format!("lib/rustlib/{triple}"));
    Ok(prefix.map_err(|cause| format!("{advice}\nThe other way failed too: {cause}"))?.join("bin"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stands_for_all_that_its_games_link() {
        assert_eq!(Target::named("mac").unwrap(), [Target::MacArm, Target::MacIntel]);
        assert_eq!(Target::named("aarch64-apple-darwin").unwrap(), [Target::MacArm]);
        assert_eq!(Target::named("iOS").unwrap(), [Target::Ios]);
        assert!(Target::named("PS5").unwrap_err().to_string().contains("PS5 is no target"));
    }
}
