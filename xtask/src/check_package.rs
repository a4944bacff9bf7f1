//! `cargo xtask check-package`: takes each way in which users get Phalanx, in a folder outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::Command;

use clap::ValueEnum;

use crate::library::Target;
use crate::manifest;
use crate::package::{self, PLUGIN, SDK, THIRD_PARTY};
use crate::shell::{self, Result, command, root};
use crate::store::Listing;

const IS_X86_LINUX: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

#[derive(clap::Args)]
pub struct Options {
    /// Check only these [default: all]
    ways: Vec<Way>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Way {
    /// The plugin and the CMake package. On x86-64 Linux, with Win64 too, and against glibc 2.28
    Libraries,
    /// What `cargo package` writes
    Crate,
    /// `cargo install --git`
    Git,
}

pub fn run(options: &Options) -> Result {
    for way in if options.ways.is_empty() { Way::value_variants() } else { &options.ways } {
        let folder = tempfile::tempdir()?;
        let check = match way {
            Way::Libraries => libraries,
            Way::Crate => packaged_crate,
            Way::Git => git,
        };
        check(folder.path()).map_err(|cause| format!("{way:?}: {cause}"))?;
    }
    Ok(())
}

fn libraries(folder: &Path) -> Result {
    let targets = if IS_X86_LINUX { vec![Target::Win64, Target::Linux] } else { Target::host()? };
    package::write(&folder.join("written"), &targets, &Listing::default())?;
    // Users move these folders, so nothing in them may know where it was written.
    fs::rename(folder.join("written"), folder.join("with a space"))?;
    let (plugin, sdk) = (folder.join("with a space").join(PLUGIN), folder.join("with a space").join(SDK));
    check_plugin(&plugin, &targets)?;

    package::copy(&root().join("examples/cmake"), &folder.join("game"))?;
    build_with_cmake(&sdk, &folder.join("game"), None)?;
    check_requirements(&sdk, &folder.join("cpp"))?;
    println!("ok the CMake package");
    if IS_X86_LINUX {
        // Unreal's Linux toolchain has this version of the C library.
        const COMPILER: &str = "bin/x86_64-conda-linux-gnu-gcc";
        let packages = ["gcc_impl_linux-64", "sysroot_linux-64=2.28"].map(String::from);
        let compiler = shell::conda_install("glibc-2.28", &packages, COMPILER)?.join(COMPILER);
        build_with_cmake(&sdk, &folder.join("game"), Some(&compiler))?;
        check_glibc(&folder.join("game/build/march"))?;
        println!("ok the Linux library against glibc 2.28");
    }
    Ok(())
}

fn check_plugin(plugin: &Path, targets: &[Target]) -> Result {
    let headers = ["include/phalanx.h", "include/phalanx.hpp", "PhalanxLibrary.Build.cs"].map(Path::new);
    let libraries = targets.iter().map(|target| Path::new("lib").join(target.place()));
    for file in libraries.chain(headers.map(Path::to_owned)) {
        if !plugin.join(THIRD_PARTY).join(&file).is_file() {
            return Err(format!("the plugin lacks {THIRD_PARTY}/{}", file.display()).into());
        }
    }
    let descriptor: serde_json::Value = serde_json::from_slice(&fs::read(plugin.join("Phalanx.uplugin"))?)?;
    if descriptor["VersionName"] != manifest::version()? {
        return Err("VersionName in Phalanx.uplugin is not the version in Cargo.toml".into());
    }
    println!("ok the plugin holds the headers, and libraries for {targets:?}");
    Ok(())
}

fn build_with_cmake(sdk: &Path, project: &Path, compiler: Option<&Path>) -> Result {
    if project.join("build").exists() {
        fs::remove_dir_all(project.join("build"))?;
    }
    let mut configure = command("cmake -S . -B build -D CMAKE_BUILD_TYPE=Release");
    configure.arg(format!("-DCMAKE_PREFIX_PATH={}", sdk.display()));
    configure.args(compiler.map(|compiler| format!("-DCMAKE_C_COMPILER={}", compiler.display())));
    let build = command("cmake --build build --config Release");
    let test = command("ctest --test-dir build --build-config Release --no-tests=error --output-on-failure");
    [configure, build, test].iter_mut().try_for_each(|step| shell::run(step.current_dir(project)))
}

/// A project in an older C++ must get the standard that the wrappers need, and a range of versions must be obeyed.
fn check_requirements(sdk: &Path, project: &Path) -> Result {
    let version = manifest::version()?;
    let lists = format!(
        "cmake_minimum_required(VERSION 3.20)
        project(older LANGUAGES CXX)
        set(CMAKE_CXX_STANDARD 11)
        foreach(range 0.0...0.0.1 0.0...<{version})
          find_package(Phalanx ${{range}} QUIET)
          if(Phalanx_FOUND)
            message(FATAL_ERROR \"{version} was taken for ${{range}}\")
          endif()
        endforeach()
        find_package(Phalanx 0.0...{version} REQUIRED)
        add_executable(older older.cpp)
        target_link_libraries(older PRIVATE Phalanx::Phalanx)
        enable_testing()
        add_test(NAME older COMMAND older)"
    );
    fs::create_dir(project)?;
    fs::write(project.join("CMakeLists.txt"), lists)?;
    fs::write(
        project.join("older.cpp"),
        "#include <phalanx.hpp>\nint main() { return phx_version() != PHX_VERSION; }\n",
    )?;
    build_with_cmake(sdk, project, None)
}

/// Shows that the linker really took the old C library, and not this machine's.
fn check_glibc(program: &Path) -> Result {
    let versions = shell::output(command("readelf --version-info").arg(program))?;
    let minor = |word: &str| word.strip_prefix("GLIBC_2.")?.split('.').next()?.parse::<u32>().ok();
    match versions.split_whitespace().filter_map(minor).max() {
        Some(..=28) => Ok(()),
        newest => Err(format!("the program needs a glibc 2 of minor version {newest:?}, but may need up to 28").into()),
    }
}

fn packaged_crate(folder: &Path) -> Result {
    // Installing it verifies it, and does so outside the checkout.
    shell::run(&mut command("cargo package --quiet --locked --allow-dirty --no-verify"))?;
    let name = format!("phalanx-{}", manifest::version()?);
    fs::copy(shell::target_folder().join(format!("package/{name}.crate")), folder.join("phalanx.crate"))?;
    shell::run(command("tar -xzf phalanx.crate").current_dir(folder))?;
    install_and_play(folder, &["--path", &name])?;
    println!("ok the packaged crate plays the built-in battle");
    Ok(())
}

/// The repository is a new one, so that it holds the files as they are now, committed or not.
fn git(folder: &Path) -> Result {
    let repository = folder.join("phalanx.git");
    shell::run(command("git -c init.defaultBranch=main init --quiet --bare").arg(&repository))?;
    for action in ["add --all", "-c user.name=check -c user.email= commit --quiet --no-gpg-sign --no-verify -m check"] {
        shell::run(command("git --work-tree=. --git-dir").arg(&repository).args(action.split(' ')))?;
    }
    let path = repository.display().to_string().replace('\\', "/");
    install_and_play(folder, &["--git", &format!("file:///{}", path.trim_start_matches('/')), "phalanx"])?;
    println!("ok `cargo install --git` plays the built-in battle");
    Ok(())
}

fn install_and_play(folder: &Path, source: &[&str]) -> Result {
    // A release build would take several times as long, and show nothing more about the files.
    let mut install = command("cargo install --quiet --locked --debug --root installed --target-dir");
    shell::run(install.arg(shell::target_folder().join("install")).args(source).current_dir(folder))?;
    let program = folder.join(format!("installed/bin/phalanx{EXE_SUFFIX}"));
    print!("{}", shell::output(Command::new(program).current_dir(folder))?);
    let is_drawn = fs::read(folder.join("battle.png")).is_ok_and(|picture| picture.starts_with(b"\x89PNG"));
    if is_drawn { Ok(()) } else { Err("the battle drew no battle.png".into()) }
}
