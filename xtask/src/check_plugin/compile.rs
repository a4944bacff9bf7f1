//! Compiles the plugin against the stand-in headers, links it with the real library, and plays `plugin-checks/game`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{fs, thread};

use super::build_rules::{Configuration, Program, Target};
use super::{checks, linking, module, unity};
use crate::library;
use crate::seal::{Format, seal};
use crate::shell::{Result, apt_install, command, files, root, run, target_folder};

/// Unreal's modules have neither exceptions nor warnings. The stand-ins use RTTI for `Cast`.
const FLAGS: &str = "-std=c++20 -fno-exceptions -Wall -Wshadow -Wundef -Werror -DPHALANX_API=";

/// The code for a version and that for a configuration lie apart, so each of either is played once.
const PLAYED: [(u32, Configuration); 3] =
    [(6, Configuration::Shipping), (7, Configuration::Development), (8, Configuration::Editor)];
const ONLY_COMPILED: [(u32, Configuration); 2] = [(6, Configuration::Editor), (8, Configuration::Shipping)];

/// Gives the plugin's object file from the last build.
pub fn build_and_run(rules: &Program, only_minor: Option<u32>, out: &Path) -> Result<PathBuf> {
    apt_install(&["clang-19", "lld-19", "libc++-19-dev", "libc++abi-19-dev", "libclang-rt-19-dev"])?;
    let targets = |builds: &[(u32, Configuration)]| {
        let wanted = builds.iter().filter(|build| only_minor.is_none_or(|minor| minor == build.0));
        wanted.map(|&(minor, configuration)| rules.target(minor, configuration)).collect::<Result<Vec<_>>>()
    };
    let played = targets(&PLAYED)?;
    let newest = played.last().ok_or("there is no version to check")?;

    let (plugin, game) = (out.join("plugin.cpp"), out.join("game.cpp"));
    fs::write(&plugin, unity(files(&module(), "cpp")?.iter().chain([&out.join("generated/Generated.cpp")])))?;
    fs::write(&game, unity(files(&checks(), "cpp")?))?;
    // For clang-tidy and editors.
    fs::write(out.join("compile_flags.txt"), private_flags(newest, out).join("\n"))?;

    let object = |source: &Path, target: &Target| source.with_extension(format!("{}.o", target.minor));
    let mut jobs = Vec::new();
    for (target, source) in played.iter().flat_map(|target| [(target, &plugin), (target, &game)]) {
        let mut job = compiler(&private_flags(target, out));
        job.args(sanitizer(target)).arg("-c").arg(source).arg("-o").arg(object(source, target));
        jobs.push(job);
    }
    jobs.extend(targets(&ONLY_COMPILED)?.iter().map(|target| syntax_check(&private_flags(target, out), &plugin)));
    jobs.extend(each_alone(newest, out)?);
    run_all(jobs)?;

    let (ours, other) = libraries(out)?;
    let mut games = Vec::new();
    for target in played.iter().rev() {
        let program = out.join(format!("game-{}", target.minor));
        let mut link = compiler(&["-fuse-ld=lld".into()]);
        link.args(sanitizer(target)).args([object(&plugin, target), object(&game, target)]);
        link.arg(&ours).arg("-lm").arg(&other).args(target.system_libraries.iter().map(|name| format!("-l{name}")));
        run(link.arg("-o").arg(&program))?;

        let mut play = Command::new(program);
        play.current_dir(out);
        games.push(play);
    }
    run_all(games)?;
    Ok(object(&plugin, newest))
}

/// Our library, sealed as in a package, and another that is written in Rust.
fn libraries(out: &Path) -> Result<(PathBuf, PathBuf)> {
    run(&mut command("cargo build --quiet --lib --no-default-features"))?;
    let ours = out.join("libphalanx.a");
    seal(&target_folder().join("debug/libphalanx.a"), Format::Elf, &ours)?;
    Ok((ours, linking::small_library("other", library::Target::host()?[0], out)?))
}

/// A unity build hides missing includes, and a game's module sees the public dependencies only.
fn each_alone(target: &Target, out: &Path) -> Result<Vec<Command>> {
    let user = out.join("user.cpp");
    fs::write(&user, unity(files(&module().join("Public"), "h")?))?;

    // Most of the time for one source goes into the standard library.
    let (header, precompiled) = (out.join("precompiled.h"), out.join("precompiled.pch"));
    fs::write(&header, unity(["CoreMinimal.h", "array", "deque", "tuple"]))?;
    let mut precompile = compiler(&public_flags(target, out));
    run(precompile.args(["-fpch-instantiate-templates", "-x", "c++-header"]).arg(&header).arg("-o").arg(&precompiled))?;

    let sources = files(&module(), "cpp")?.into_iter().map(|source| (source, private_flags(target, out)));
    let job = |(source, flags): (PathBuf, Vec<String>)| {
        let mut job = syntax_check(&flags, &source);
        job.arg("-include-pch").arg(&precompiled);
        job
    };
    Ok(sources.chain([(user, public_flags(target, out))]).map(job).collect())
}

/// Unreal builds for Linux with Clang and its libc++.
fn compiler(flags: &[String]) -> Command {
    let mut compiler = command("clang++-19 -stdlib=libc++");
    compiler.args(flags);
    compiler
}

fn syntax_check(flags: &[String], source: &Path) -> Command {
    let mut job = compiler(flags);
    job.arg("-fsyntax-only").arg(source);
    job
}

fn sanitizer(target: &Target) -> Option<&'static str> {
    (target.configuration == Configuration::Editor).then_some("-fsanitize=address")
}

fn definitions(target: &Target) -> Vec<String> {
    let is_editor = u32::from(target.configuration == Configuration::Editor);
    let is_shipping = u32::from(target.configuration == Configuration::Shipping);
    let of_engine = [
        ("STAND_IN_MINOR_VERSION", target.minor),
        ("WITH_EDITOR", is_editor),
        ("WITH_EDITORONLY_DATA", is_editor),
        ("UE_BUILD_SHIPPING", is_shipping),
        ("STATS", 1 - is_shipping),
        ("WITH_DEV_AUTOMATION_TESTS", 1 - is_shipping),
    ];
    let of_engine = of_engine.iter().map(|(name, value)| format!("-D{name}={value}"));
    of_engine.chain(target.definitions.iter().map(|definition| format!("-D{definition}"))).collect()
}

fn include(folder: PathBuf) -> String {
    format!("-I{}", folder.display())
}

/// Only the modules that Build.cs names can be included from.
fn engine_folders(modules: &[String]) -> impl Iterator<Item = String> {
    let folder = |name: &String| {
        if name == "PhalanxLibrary" { root().join("include") } else { checks().join("engine").join(name) }
    };
    modules.iter().map(folder).map(include)
}

fn public_flags(target: &Target, out: &Path) -> Vec<String> {
    let flags = FLAGS.split(' ').map(String::from).chain(definitions(target));
    let own = [module().join("Public"), out.join("generated")].map(include);
    flags.chain(own).chain(engine_folders(&target.public_modules)).collect()
}

fn private_flags(target: &Target, out: &Path) -> Vec<String> {
    let own = [module().join("Private"), checks().join("runtime")].map(include);
    public_flags(target, out).into_iter().chain(own).chain(engine_folders(&target.private_modules)).collect()
}

/// Runs one job on each core, until all are done or one fails.
fn run_all(jobs: Vec<Command>) -> Result {
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().ok()?.next();
    let work = || {
        let failure = std::iter::from_fn(next).find_map(|mut job| run(&mut job).err().map(|cause| cause.to_string()));
        failure.inspect(|_| std::iter::from_fn(next).for_each(drop))
    };
    let failure = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().find_map(|worker| worker.join().expect("a job does not panic"))
    });
    failure.map_or(Ok(()), |cause| Err(cause.into()))
}
