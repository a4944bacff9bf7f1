//! The files that the viewer opens: those of the command line, those that the page sends, and the examples.

use std::path::Path;

use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use super::battle::Source;
use crate::failure::{Failure, Result};
use crate::scene::Scene;
use crate::{saves, text};

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
pub const BUILT_IN: &str = "battle.toml";
/// Reading a scene can take a hundred times its size in memory, and running out would end the battle that is open.
const MAX_SENT_SCENE_BYTES: usize = 32 << 20;

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each file that is opened")]
pub enum Opened {
    Scene(Source, Scene),
    /// One, or two to compare.
    Replays(Vec<File>),
}

impl File {
    fn has_extension(&self, wanted: &str) -> bool {
        Path::new(&self.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    }

    /// Any of the library's own files counts, so that the reader of replays says what it is instead.
    fn is_replay(&self) -> bool {
        self.bytes.starts_with(b"PHX") || self.has_extension("replay")
    }
}

pub fn given(path: &Path, other: Option<&Path>) -> Result<Opened> {
    let read = |path: &Path| Ok::<_, Failure>(File { name: path.display().to_string(), bytes: saves::read(path)? });
    let first = read(path)?;
    if first.is_replay() || other.is_some() {
        return Ok(Opened::Replays(std::iter::once(Ok(first)).chain(other.map(read)).collect::<Result<_>>()?));
    }
    scene(&first.name, text::read(path)?, &|map| text::read(&Scene::map_path(path, map)))
}

/// A scene with its maps, or replays. Nothing is read from the disk.
pub fn sent(files: Vec<File>) -> Result<Opened> {
    if matches!(files.len(), 1 | 2) && files.iter().all(File::is_replay) {
        return Ok(Opened::Replays(files));
    }
    let is_named_toml = files.iter().any(|file| file.has_extension("toml"));
    let is_scene = |file: &&File| if is_named_toml { file.has_extension("toml") } else { !file.has_extension("map") };
    let [file] = files.iter().filter(is_scene).collect::<Vec<_>>()[..] else {
        return Err(Failure::BadInput("choose one scene together with its map, or one or two replays".into()));
    };
    if file.bytes.len() > MAX_SENT_SCENE_BYTES {
        let limit = format!("the limit of {} MiB for a scene that is sent", MAX_SENT_SCENE_BYTES >> 20);
        return Err(Failure::BadInput(format!("{} is longer than {limit}; give it to `phalanx view`", file.name)));
    }
    let open = |map: &str| {
        // A browser sends names without their folders.
        let name = map.rsplit('/').next().unwrap_or(map);
        let missing = || Failure::BadInput(format!("cannot read {map}: choose it together with the scene"));
        text::decode(map, &files.iter().find(|file| file.name.eq_ignore_ascii_case(name)).ok_or_else(missing)?.bytes)
    };
    scene(&file.name, text::decode(&file.name, &file.bytes)?, &open)
}

pub fn example(name: &str) -> Result<Opened> {
    let open = |name: &str| match EXAMPLES.get_file(name) {
        Some(file) => text::decode(name, file.contents()),
        None => Err(Failure::BadInput(format!("there is no example {name:?}"))),
    };
    scene(name, open(name)?, &open)
}

/// Each with the comment on its first line.
pub fn examples() -> Vec<Value> {
    let scenes = EXAMPLES.files().filter(|file| file.path().extension().is_some_and(|it| it == "toml"));
    let entry = |file: &include_dir::File| {
        let about = file.contents_utf8().and_then(|text| text.lines().next()?.strip_prefix("# "));
        json!({ "name": file.path(), "about": about.unwrap_or_default() })
    };
    scenes.map(entry).collect()
}

fn scene(name: &str, text: String, open: &dyn Fn(&str) -> Result<String>) -> Result<Opened> {
    Source::read(name, text, open).map(|(source, scene)| Opened::Scene(source, scene))
}
