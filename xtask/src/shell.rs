//! Running programs, and installing those that are missing.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

/// Where builds go.
pub fn target_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A command that runs in the checkout, from words with spaces between them.
pub fn command(words: &str) -> Command {
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(root());
    command
}

/// Runs a command with its output shown.
pub fn run(command: &mut Command) -> Result {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command, and gives its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let started = command.stderr(Stdio::inherit()).output();
    let output = started.map_err(|cause| format!("cannot start {}: {cause}", command.get_program().display()))?;
    if !output.status.success() {
        return Err(format!("{command:?} ended with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?.replace('\r', ""))
}

/// All files with this extension in a folder and below it, sorted.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, extension)?);
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

pub fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

/// Installs those of the Debian packages that are missing.
pub fn apt_install(packages: &[&str]) -> Result {
    if !is_installed("apt-get") {
        return Err(format!("this needs Debian or a relative of it, for the packages {}", packages.join(" ")).into());
    }
    let is_missing = |package: &&str| {
        let status = command("dpkg-query --show --showformat=${db:Status-Status}").arg(package).output();
        !status.is_ok_and(|status| status.stdout == b"installed")
    };
    let missing = packages.iter().copied().filter(is_missing).collect::<Vec<_>>().join(" ");
    if missing.is_empty() {
        return Ok(());
    }
    let as_root = if output(&mut command("id -u"))?.trim() == "0" { "" } else { "sudo -n" };
    let apt =
        |action: &str| run(&mut command(&format!("{as_root} env DEBIAN_FRONTEND=noninteractive apt-get -qq {action}")));
    let installed = apt("update").and_then(|()| apt(&format!("install --no-install-recommends {missing}")));
    installed.map_err(|cause| format!("{cause}\nInstall these packages, then run this again: {missing}").into())
}

/// The folder for tools that outlive a checkout.
pub fn cache_folder() -> Result<PathBuf> {
    let home = || env::home_dir().map(|home| home.join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(home);
    Ok(cache.ok_or("neither XDG_CACHE_HOME nor HOME is set")?.join("phalanx-cross"))
}

/// Installs `packages` from conda-forge in the cache's folder `name`, unless that has the file `proof`. Gives the folder.
pub fn conda_install(name: &str, packages: &[String], proof: &str) -> Result<PathBuf> {
    let prefix = cache_folder()?.join(name);
    if prefix.join(proof).exists() {
        return Ok(prefix);
    }
    if !is_installed("micromamba") {
        let advice = "Put it on PATH and run this again. It is a single program: see \"Micromamba Installation\" in \
                      Mamba's manual, or take bin/micromamba from conda-forge's micromamba package.";
        return Err(format!("micromamba is missing, which would install {}.\n{advice}", packages.join(" and ")).into());
    }
    let action = if prefix.join("conda-meta").is_dir() { "install" } else { "create" };
    let mut install = command(&format!("micromamba {action} --yes --quiet --channel conda-forge"));
    run(install.args(packages).arg("--prefix").arg(&prefix)).map(|()| prefix)
}
