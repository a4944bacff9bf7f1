//! Generates the C header into `OUT_DIR`. `tests/header.rs` compares it with `include/phalanx.h`.

use std::env::var;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    // The tests choose their C compiler by it.
    println!("cargo::rustc-env=PHALANX_TARGET={}", var("TARGET")?);

    if var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        move_the_command_s_symbols()?;
    }

    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    config.after_includes = Some(version_macros()?);
    // Given one module instead of the crate, cbindgen neither runs Cargo nor parses the simulation.
    let mut generated = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate()?.write(&mut generated);
    let header: String = String::from_utf8(generated)?.lines().map(bracket_negative).collect();
    Ok(std::fs::write(Path::new(&var("OUT_DIR")?).join("phalanx.h"), header)?)
}

/// The command and the shared library have one name, so both would write `phalanx.pdb`.
fn move_the_command_s_symbols() -> Result<(), Box<dyn Error>> {
    let path = Path::new(&var("OUT_DIR")?).join("phalanx-command.pdb");
    // Where the linker writes them, and where a debugger looks for them.
    for option in ["PDB", "PDBALTPATH"] {
        println!("cargo::rustc-link-arg-bins=/{option}:{}", path.display());
    }
    Ok(())
}

/// cbindgen leaves a negative constant bare, which a host's linter would flag.
fn bracket_negative(line: &str) -> String {
    match line.split_once(" -") {
        Some((start, digits)) if start.starts_with("#define") && digits.parse::<u32>().is_ok() => {
            format!("{start} (-{digits})\n")
        }
        _ => format!("{line}\n"),
    }
}

fn version_macros() -> Result<String, Box<dyn Error>> {
    let mut macros = String::from("\n// The release that this header belongs to. phx_version() gives the library's.");
    for part in ["MAJOR", "MINOR", "PATCH"] {
        macros += &format!("\n#define PHX_VERSION_{part} {}", var(format!("CARGO_PKG_VERSION_{part}"))?);
    }
    Ok(macros + "\n#define PHX_VERSION (PHX_VERSION_MAJOR * 1000000 + PHX_VERSION_MINOR * 1000 + PHX_VERSION_PATCH)")
}
