//! DetourCrowd, in a process of its own that is compiled on first use, so that the library stays optional.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use phalanx::Vec2;

use crate::crowds::Crowd;
use crate::race::Contestant;
use crate::timing::Tick;
use crate::worlds::{RADIUS, SPEED, TICK_RATE};

/// Its grid counts four entries an agent in 16 bits, and hangs beyond that.
const MAX_AGENTS: usize = 16_383;
const HEADERS: &str = "/usr/include/recastnavigation";

static PROGRAM: LazyLock<Result<PathBuf, String>> = LazyLock::new(|| {
    if !Path::new(HEADERS).exists() {
        return Err("install Debian's librecast-dev to compare with it".into());
    }
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("detour");
    let mut compiler = Command::new(std::env::var_os("CXX").unwrap_or("c++".into()));
    compiler.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/step/detour.cpp"));
    compiler.args(["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", "-lDetourCrowd", "-lDetour", "-o"]);
    match compiler.arg(&program).status() {
        Ok(status) if status.success() => Ok(program),
        Ok(status) => Err(format!("compiling detour.cpp ended with {status}")),
        Err(cause) => Err(format!("cannot start the C++ compiler: {cause}")),
    }
});

/// The program that plays a crowd of this size, or why there is none.
pub fn program(count: usize) -> Result<PathBuf, String> {
    if count > MAX_AGENTS { Err(format!("it hangs above {MAX_AGENTS} agents")) } else { PROGRAM.clone() }
}

pub struct Detour {
    process: Child,
    positions: Vec<Vec2>,
}

impl Detour {
    pub fn new(program: &Path, crowd: &Crowd) -> Self {
        let process = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut detour = Self { process: process.expect("the program starts"), positions: crowd.starts.clone() };
        detour.send(bytemuck::bytes_of(&[crowd.starts.len() as f32, RADIUS, SPEED, 1.0 / TICK_RATE]));
        detour.send(bytemuck::cast_slice(&crowd.starts));
        detour.send(bytemuck::cast_slice(&crowd.goals));
        detour
    }

    fn send(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().expect("it is piped").write_all(bytes).expect("the program listens");
    }
}

impl Contestant for Detour {
    fn advance(&mut self) -> Tick {
        self.send(&[0]);
        let (output, mut seconds) = (self.process.stdout.as_mut().expect("it is piped"), 0.0);
        for buffer in [bytemuck::bytes_of_mut(&mut seconds), bytemuck::cast_slice_mut(&mut self.positions)] {
            output.read_exact(buffer).expect("the program answers");
        }
        Tick::lasting(Duration::from_secs_f64(seconds))
    }

    fn positions(&self) -> Vec<Vec2> {
        self.positions.clone()
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        _ = self.process.wait();
    }
}
