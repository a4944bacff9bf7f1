//! The target for the viewer's messages. Each line is a request or a look, which goes where the server would pass it.

use crate::exercise::verify;
use crate::failure::{Failure, Result};
use crate::scene::Scene;
use crate::scenes;
use crate::view::files::{self, File};
use crate::view::frame::{Encoder, Seen};
use crate::view::request::{self, Act, Look, Request};
use crate::view::sandbox::{Download, Sandbox};

const MOST_LINES: usize = 40;
/// The steps that are taken after a line, if time moves.
const MOST_STEPS: usize = 3;
/// Stands for the upload of a second replay.
const COMPARE: &[u8] = b"\"compare\"";

struct Viewer {
    sandbox: Sandbox,
    encoder: Encoder,
    seen: Seen,
}

/// The input counts as accepted if all its lines were.
pub fn play(input: &[u8]) -> bool {
    let sandbox = Sandbox::new(files::example("war.toml").unwrap(), 1).unwrap();
    let mut viewer = Viewer { sandbox, encoder: Encoder::default(), seen: Seen::default() };
    let mut is_accepted = true;
    for line in input.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).take(MOST_LINES) {
        let before = viewer.commands_played();
        if let Err(failure) = viewer.take(line) {
            assert!(matches!(&failure, Failure::BadInput(reason) if !reason.is_empty()), "{failure:?}");
            assert_eq!(viewer.commands_played(), before, "it was half applied: {failure:?}");
            is_accepted = false;
        }
        viewer.let_time_pass();
    }
    viewer.check_downloads();
    is_accepted
}

impl Viewer {
    fn take(&mut self, line: &[u8]) -> Result<()> {
        if line == COMPARE {
            let other = File { name: "other.replay".into(), bytes: crate::stored::REPLAYS[0].clone() };
            return self.sandbox.compare(vec![other]);
        }
        if let Ok(look) = Look::parse(line) {
            let frame = self.encoder.frame(&self.sandbox, &look, &mut self.seen);
            let (rest, size) = frame.split_last_chunk().unwrap();
            let header: serde_json::Value = request::parse(&rest[rest.len() - u32::from_le_bytes(*size) as usize..])?;
            assert_eq!(header["serial"], look.serial);
            return Ok(());
        }
        match request::parse(line)? {
            Request::Act(Act::Command { text, name }) if is_large(&text, name.is_some()) => Ok(()),
            request => self.sandbox.handle(&request).map(drop),
        }
    }

    fn commands_played(&self) -> [usize; 2] {
        self.sandbox.stage.any_battle().unwrap().counts()
    }

    fn let_time_pass(&mut self) {
        for _ in 0..MOST_STEPS {
            if self.sandbox.interval().is_some() {
                self.sandbox.step();
            }
        }
        self.sandbox.collect_warnings();
    }

    /// The saved replay verifies, and the saved scene plays the same battle.
    fn check_downloads(&mut self) {
        self.sandbox.handle(&Request::Resume).unwrap();
        // A scene applies the commands of a tick only as it steps.
        self.sandbox.step();
        verify(&self.sandbox.download(Download::Replay).unwrap());
        if self.sandbox.notices.iter().any(|(_, level, _)| *level == "error") {
            // What was played has made one of the scene's own commands fail, and `phalanx run` would stop there too.
            return;
        }
        let (world, saved) = (self.sandbox.stage.world(), self.sandbox.download(Download::Scene).unwrap());
        let scene = scenes::read(&saved, b"").unwrap();
        let mut runner = scenes::set_up(&scene).unwrap();
        (0..world.tick()).for_each(|_| runner.advance().unwrap());
        assert_eq!(runner.world.hash(), world.hash(), "the saved scene plays another battle");
    }
}

fn is_large(command: &str, gets_a_name: bool) -> bool {
    let name = if gets_a_name { "name = 'any'\n" } else { "" };
    Scene::of_command("the command", &format!("{name}{command}"), 0).is_ok_and(|scene| !scenes::is_small(&scene))
}
