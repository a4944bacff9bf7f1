//! Runs the plugin's Build.cs files against a stand-in for UnrealBuildTool.

use std::fs;
use std::path::{Path, PathBuf};

use super::{VERSIONS, checks};
use crate::shell::{Result, apt_install, command, files, is_installed, output, root, run};

/// Each platform, its archive, and a system library that Rust needs there.
const PLATFORMS: [(&str, &str, &str); 6] = [
    ("Win64", "phalanx.lib", "ntdll.lib"),
    ("Linux", "libphalanx.a", "pthread"),
    ("LinuxArm64", "libphalanx.a", "pthread"),
    ("Mac", "libphalanx.a", "iconv"),
    ("Android", "arm64-v8a/libphalanx.a", "log"),
    ("IOS", "libphalanx.a", "iconv"),
];

pub struct Program {
    exe: PathBuf,
    /// A packaged library module, whose files are empty.
    library: PathBuf,
}

/// What a build is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Configuration {
    Editor,
    /// A packaged game with the debugging tools.
    Development,
    Shipping,
}

/// What the Build.cs files ask for on Linux, for one version of Unreal.
pub struct Target {
    pub minor: u32,
    pub configuration: Configuration,
    pub definitions: Vec<String>,
    pub public_modules: Vec<String>,
    pub private_modules: Vec<String>,
    pub system_libraries: Vec<String>,
}

struct Answer(String);

impl Answer {
    fn all(&self, key: &str) -> Vec<String> {
        self.0.lines().filter_map(|line| Some(line.strip_prefix(key)?.strip_prefix(' ')?.to_owned())).collect()
    }

    fn expect(&self, key: &str, text: &str) -> Result {
        if self.all(key).iter().any(|value| value.contains(text)) {
            return Ok(());
        }
        Err(format!("the Build.cs files gave no {key} with {text:?}, but:\n{}", self.0).into())
    }
}

impl Program {
    pub fn compile(out: &Path) -> Result<Self> {
        if !is_installed("mcs") {
            apt_install(&["mono-mcs"])?;
        }
        let program = Self { exe: out.join("BuildRules.exe"), library: out.join("PhalanxLibrary") };
        let sources = [files(&root().join("unreal-plugin"), "cs")?, files(&checks(), "cs")?].concat();
        run(command("mcs -warn:4 -warnaserror").arg(format!("-out:{}", program.exe.display())).args(sources))?;

        let archives = PLATFORMS.map(|(platform, archive, _)| format!("lib/{platform}/{archive}"));
        for name in archives.iter().map(String::as_str).chain(["include/phalanx.h", "include/phalanx.hpp"]) {
            let path = program.library.join(name);
            fs::create_dir_all(path.parent().unwrap_or(out))?;
            fs::write(path, "")?;
        }
        Ok(program)
    }

    fn ask(&self, platform: &str, minor: u32, library: &Path) -> Result<Answer> {
        self.ask_as(Configuration::Editor, platform, minor, library)
    }

    fn ask_as(&self, configuration: Configuration, platform: &str, minor: u32, library: &Path) -> Result<Answer> {
        let arguments = [platform, &minor.to_string(), &format!("{configuration:?}")];
        output(command("mono").arg(&self.exe).args(arguments).arg(library)).map(Answer)
    }

    pub fn check(&self) -> Result {
        for (platform, archive, system_library) in PLATFORMS {
            for minor in VERSIONS {
                let answer = self.ask(platform, minor, &self.library)?;
                answer.expect("type", "External")?;
                answer.expect("private", "PhalanxLibrary")?;
                answer.expect("include", "PhalanxLibrary/include")?;
                answer.expect("library", &format!("lib/{platform}/{archive}"))?;
                answer.expect("system", system_library)?;
                if answer.expect("public", "MassCore").is_ok() != (minor >= 8) {
                    return Err(format!("only 5.8 has MassCore, but 5.{minor} gave:\n{}", answer.0).into());
                }
            }
            let hint = format!("cargo xtask package --out DIR --target {platform}`");
            self.ask(platform, 8, &self.library.join("missing"))?.expect("refusal", &hint)?;
        }
        self.ask("TVOS", 8, &self.library)?.expect("refusal", "not TVOS")?;
        self.ask("Linux", 5, &self.library)?.expect("refusal", "5.6 or later")?;
        check_descriptor()
    }

    pub fn target(&self, minor: u32, configuration: Configuration) -> Result<Target> {
        let answer = self.ask_as(configuration, "Linux", minor, &self.library)?;
        let [definitions, public_modules, private_modules, system_libraries] =
            ["definition", "public", "private", "system"].map(|key| answer.all(key));
        Ok(Target { minor, configuration, definitions, public_modules, private_modules, system_libraries })
    }
}

fn check_descriptor() -> Result {
    let text = fs::read_to_string(root().join("unreal-plugin/Phalanx.uplugin"))?;
    let descriptor: serde_json::Value = serde_json::from_str(&text)?;
    let module = &descriptor["Modules"][0];
    let version = format!("version = {}", descriptor["VersionName"]);
    let is_sound = module["Name"] == "Phalanx"
        && module["PlatformAllowList"] == serde_json::json!(PLATFORMS.map(|platform| platform.0))
        && fs::read_to_string(root().join("Cargo.toml"))?.lines().any(|line| line == version);
    let problem = "Phalanx.uplugin must name the module, its six platforms and the version in Cargo.toml";
    is_sound.then_some(()).ok_or(problem.into())
}
