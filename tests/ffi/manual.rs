//! The C examples of the README, the manual and `examples/rts/`. A whole program is built and run; a fragment is compiled.
//!
//! A fragment may use `world`, `agents` and `count`. A comment on the line above it declares whatever else it takes
//! as given: `<!-- given: PhxVec3 goal; -->`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::toolchain::{Language, Linkage, compile, link, root, run, scratch, strict};

const ALWAYS_GIVEN: &str =
    "#include <stdio.h>\n#include \"phalanx.h\"\nPhxWorld *world; PhxAgentId *agents; size_t count;";

struct Example {
    name: String,
    /// With a `#line`, so that the compiler points into the page.
    code: String,
    given: String,
}

fn pages() -> Vec<PathBuf> {
    let files = [root().to_owned(), root().join("docs")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

fn examples_of(page: PathBuf) -> Vec<Example> {
    let (text, stem) = (fs::read_to_string(&page).unwrap(), page.file_stem().unwrap().to_str().unwrap());
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let example = |fence: usize| {
        let body: Vec<&str> = lines[fence + 1..].iter().copied().take_while(|&line| line != "```").collect();
        let given = lines[..fence].last().and_then(|line| line.strip_prefix("<!-- given:")?.strip_suffix("-->"));
        Example {
            name: format!("manual-{stem}-{fence}"),
            code: format!("#line {} \"{stem}.md\"\n{}\n", fence + 2, body.join("\n")),
            given: given.unwrap_or_default().to_owned(),
        }
    };
    (0..lines.len()).filter(|&line| lines[line] == "```c").map(example).collect()
}

impl Example {
    fn write(&self, source: &str) -> PathBuf {
        let path = scratch().join(format!("{}.c", self.name));
        fs::write(&path, source).unwrap();
        path
    }

    fn run(&self) {
        let objects = compile(Language::C, [self.write(&self.code)]);
        let folder = tempfile::tempdir().unwrap();
        run(Command::new(link(Language::C, &self.name, &objects, Some(Linkage::Shared))).current_dir(&folder));
    }

    fn compile(&self) {
        let source = format!("{ALWAYS_GIVEN}\n{}\nvoid fragment(void) {{\n{}}}\n", self.given, self.code);
        // A fragment may declare a given name for itself, and may leave what it works out to the reader.
        let lenience: &[&str] =
            if cfg!(target_env = "msvc") { &["/wd4459", "/wd4189"] } else { &["-Wno-shadow", "-Wno-unused"] };
        strict(Language::C).flags(lenience).file(self.write(&source)).compile_intermediates();
    }
}

#[test]
fn programs_run_and_fragments_compile() {
    let examples = pages().into_iter().flat_map(examples_of);
    let (programs, fragments): (Vec<_>, Vec<_>) = examples.partition(|example| example.code.contains("int main("));
    assert!(!programs.is_empty() && !fragments.is_empty(), "the examples were not found");
    programs.iter().for_each(Example::run);
    fragments.iter().for_each(Example::compile);
}

#[test]
fn the_example_game_is_played_to_its_end_with_both_peers_in_step() {
    let files = fs::read_dir(root().join("examples/rts")).unwrap().map(|entry| entry.unwrap().path());
    let objects = compile(Language::C, files.filter(|path| path.extension().is_some_and(|it| it == "c")));
    run(&mut Command::new(link(Language::C, "rts", &objects, Some(Linkage::Shared))));
}
