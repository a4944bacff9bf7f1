//! Checks what a plugin needs on its way to users: the package for Fab, and the script that builds and tests it.

use std::fs;
use std::path::Path;

use super::checks;
use crate::package::{self, PLUGIN, THIRD_PARTY};
use crate::shell::{Result, apt_install, command, files, is_installed, root};
use crate::store::Listing;

pub fn check() -> Result {
    let folder = tempfile::tempdir()?;
    let out = folder.path().join("with a space");
    package::write(&out, &[], &Listing { fab: Some("5.7".into()), fab_product: Some("an-id".into()) })?;
    check_listing(&out.join(PLUGIN))?;
    check_script(&out.join(PLUGIN), &out.join("Build"))
}

fn check_listing(plugin: &Path) -> Result {
    let descriptor: serde_json::Value = serde_json::from_slice(&fs::read(plugin.join("Phalanx.uplugin"))?)?;
    let is_listed = descriptor["EngineVersion"] == "5.7.0"
        && descriptor["FabURL"] == "com.epicgames.launcher://ue/Fab/product/an-id"
        && descriptor["Modules"][0]["PlatformAllowList"].is_array();
    if !is_listed || plugin.join("LICENSE").exists() || !plugin.join(THIRD_PARTY).join("LICENSE").exists() {
        return Err(format!("the package does not suit Fab, with this descriptor: {descriptor}").into());
    }
    for path in ["h", "cpp", "cs"].iter().map(|it| files(plugin, it)).collect::<Result<Vec<_>>>()?.concat() {
        if !fs::read_to_string(&path)?.starts_with("// Copyright") {
            return Err(format!("{} lacks the copyright line", path.display()).into());
        }
    }
    // A source build of the engine warns of any version but its own.
    if fs::read_to_string(root().join("unreal-plugin/Phalanx.uplugin"))?.contains("EngineVersion") {
        return Err("only the package for Fab may name an EngineVersion".into());
    }
    Ok(())
}

/// Runs the script against an installation whose two programs are stand-ins, and that end as they are told to.
fn check_script(plugin: &Path, out: &Path) -> Result {
    if !is_installed("python3") {
        apt_install(&["python3"])?;
    }
    let installation = checks().join("installation");
    let expect = |engine: &Path, out: &Path, outcome: &str, passes: bool, words: &str| -> Result {
        let mut script = command("python3");
        script.arg(plugin.join("Scripts/build_and_test.py")).arg("--engine").arg(engine).arg("--out").arg(out);
        let ended = script.env("STAND_IN_OUTCOME", outcome).output()?;
        let said = String::from_utf8([ended.stdout, ended.stderr].concat())?;
        if ended.status.success() != passes || !said.contains(words) {
            return Err(format!("the script should say {words:?}, but ended with {}:\n{said}", ended.status).into());
        }
        Ok(())
    };
    expect(&installation, out, "Success", true, "All 2 tests passed")?;
    // The report of the run before must not count.
    expect(&installation, out, "Crash", false, "wrote no report")?;
    expect(&installation, out, "Fail", false, "Phalanx.Second: Fail")?;
    expect(&installation, out, "NoTests", false, "found no tests")?;
    expect(&installation, out, "CompileError", false, "BuildPlugin failed")?;
    expect(plugin, out, "Success", false, "is no Unreal installation")?;
    expect(&installation, &plugin.join("Build"), "Success", false, "lies within")?;
    expect(&installation, &plugin.with_file_name(package::SDK), "Success", false, "holds other files")
}
