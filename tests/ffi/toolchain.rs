//! Compiling, linking and running C and C++ with whatever compiler the machine has.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TARGET: &str = env!("PHALANX_TARGET");
const MSVC: bool = cfg!(target_env = "msvc");

/// What Rust's standard library needs when it is linked statically.
const SYSTEM_LIBRARIES: &[&str] = if MSVC {
    &["kernel32.lib", "ntdll.lib", "userenv.lib", "ws2_32.lib", "dbghelp.lib"]
} else if cfg!(windows) {
    &["-lkernel32", "-lntdll", "-luserenv", "-lws2_32", "-ldbghelp"]
} else {
    &["-lpthread", "-ldl", "-lm"]
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    Cpp,
}

#[derive(Clone, Copy, Debug)]
pub enum Linkage {
    Static,
    Shared,
}

impl Linkage {
    /// The file to link. Cargo builds every crate type before an integration test, and puts it on the test's
    /// search path. The copy beside the test comes first, since an old `cargo build` may have left another.
    pub fn library(self) -> PathBuf {
        let name = match self {
            Self::Static if MSVC => "phalanx.lib".into(),
            Self::Static => "libphalanx.a".into(),
            Self::Shared if MSVC => "phalanx.dll.lib".into(),
            Self::Shared => format!("{}phalanx{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX),
        };
        let mut folders = vec![env::current_exe().unwrap().parent().unwrap().to_owned()];
        for variable in ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "PATH"] {
            folders.extend(env::split_paths(&env::var_os(variable).unwrap_or_default()));
        }
        let found = folders.iter().map(|folder| folder.join(&name)).find(|path| path.exists());
        found.unwrap_or_else(|| panic!("{name} is in none of {folders:?}"))
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn scratch() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ffi");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// A build in which every warning is an error.
pub fn strict(language: Language) -> cc::Build {
    let mut build = cc::Build::new();
    build.target(TARGET).host(TARGET).opt_level(0).debug(false).out_dir(scratch());
    build.cargo_metadata(false).emit_rerun_if_env_changed(false);
    build.warnings(true).extra_warnings(true).warnings_into_errors(true);
    build.include(root().join("include")).include(root().join("ffi-tests"));
    match language {
        Language::C => build.std(if MSVC { "c11" } else { "c99" }),
        Language::Cpp => build.cpp(true).std("c++17"),
    };
    build.flags(if MSVC {
        &["/EHsc", "/D_CRT_SECURE_NO_WARNINGS"][..]
    } else {
        &["-pedantic", "-Wshadow", "-Wundef", "-Wconversion"]
    });
    build
}

pub fn compile(language: Language, sources: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    strict(language).files(sources).compile_intermediates()
}

pub fn link(language: Language, name: &str, objects: &[PathBuf], linkage: Option<Linkage>) -> PathBuf {
    link_with(&strict(language), name, objects, linkage.map(Linkage::library))
}

pub fn link_with(build: &cc::Build, name: &str, objects: &[PathBuf], library: Option<PathBuf>) -> PathBuf {
    let program = scratch().join(format!("{name}{}", env::consts::EXE_SUFFIX));
    let mut command = build.get_compiler().to_command();
    command.args(objects).args(library).args(SYSTEM_LIBRARIES);
    run(command.arg(format!("{}{}", if MSVC { "/Fe" } else { "-o" }, program.display())));
    program
}

/// Runs a command, and gives its output if it failed.
pub fn failure(command: &mut Command) -> Option<String> {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (!output.status.success()).then(|| format!("{command:?} ended with {}:\n{text}", output.status))
}

pub fn run(command: &mut Command) {
    if let Some(output) = failure(command) {
        panic!("{output}");
    }
}
