//! Programs that were written for an older header work with today's header and today's library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::coverage::{Export, HEADER, exports, without_comments};
use crate::toolchain::{Language, Linkage, compile, link, scratch, strict};
use crate::{run_cpp, run_cpp_with, source, support_sources};

/// Builds a copy of `program` beside `header`, which it therefore includes, and gives what it prints.
fn output_with(name: &str, program: &Path, header: &str) -> String {
    let folder = scratch().join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("phalanx.h"), header).unwrap();
    fs::copy(program, folder.join("program.c")).unwrap();
    let objects = strict(Language::C).file(folder.join("program.c")).compile_intermediates();
    let built = link(Language::C, &format!("{name}-program"), &objects, Some(Linkage::Shared));
    let output = Command::new(built).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_caller_with_shorter_structs_gets_the_same_result() {
    let mut header = HEADER.to_owned();
    let first_lost = [
        ("PhxWorldDef", "uint32_t thread_count;"),
        ("PhxAgentDef", "float acceleration;"),
        ("PhxMoveDef", "PhxBool queue;"),
        ("PhxAgentState", "struct PhxVec3 previous_position;"),
    ];
    for (name, field) in first_lost {
        let start = header.find(&format!("struct {name} {{")).unwrap();
        let [from, to] = [field, "}"].map(|text| start + header[start..].find(text).unwrap());
        header.replace_range(from..to, "");
    }
    let (manual, program) = (include_str!("../../docs/c-api.md").replace('\r', ""), scratch().join("shorter.c"));
    fs::write(&program, manual.split("```c\n").nth(1).unwrap().split("```").next().unwrap()).unwrap();
    let printed = output_with("shorter", &program, &header);
    assert!(printed.contains("stands at"));
    assert_eq!(printed, output_with("whole", &program, HEADER));
}

/// What one release left in `ffi-tests/`.
struct Release {
    version: &'static str,
    folder: &'static str,
    cpp_programs: &'static [&'static str],
}

/// Oldest first.
const RELEASES: [Release; 2] = [
    Release { version: "0.1.0", folder: "baseline", cpp_programs: &["session", "wrapper"] },
    Release { version: "0.1.1", folder: "baseline/0.1.1", cpp_programs: &["additions"] },
];

impl Release {
    fn path(&self, file: &str) -> PathBuf {
        source(self.folder).join(file)
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// What `program` prints with this release's header, and with today's.
    fn outputs(&self, name: &str, program: &Path) -> [String; 2] {
        let old = self.text("phalanx.h");
        [("old", &*old), ("new", HEADER)]
            .map(|(age, header)| output_with(&format!("{name}-{}-{age}", self.version), program, header))
    }
}

#[test]
fn each_baseline_program_runs_alike_with_both_headers() {
    let mut code = String::new();
    for release in RELEASES {
        code += &without_comments(&release.text("program.c"));
        let names = exports(&release.text("phalanx.h")).into_iter().map(|export| export.name);
        let uncalled: Vec<_> = names.filter(|name| !code.contains(&format!("{name}("))).collect();
        assert!(uncalled.is_empty(), "{}/program.c lacks calls of {uncalled:?}", release.folder);
        let [old, new] = release.outputs("program", &release.path("program.c"));
        assert_eq!(old, new, "{}", release.version);
    }
}

#[test]
fn the_baseline_cpp_programs_pass_with_both_wrappers() {
    for release in RELEASES {
        // The helpers hand structs to the programs, so both must see the same header.
        let support = support_sources().map(|path| after(&release.path("phalanx.h"), &path));
        let old_support = compile(Language::C, support);
        for name in release.cpp_programs {
            let program = release.path(&format!("cpp/{name}.cpp"));
            run_cpp_with(&format!("{name}-old"), after(&release.path("phalanx.hpp"), &program), &old_support);
            run_cpp(&format!("{name}-new"), program);
        }
    }
}

/// A source that is `program` with a baseline's `header` first, whose include guards then keep today's out.
fn after(header: &Path, program: &Path) -> PathBuf {
    let path = scratch().join(format!("old-{}", program.file_name().unwrap().display()));
    let includes = [header, program].map(|it| format!("#include \"{}\"\n", it.display()));
    fs::write(&path, includes.concat()).unwrap();
    path
}

/// A program that declares every function of `header` again, and prints every constant and the place of every field.
fn census(header: &str) -> String {
    let (mut declarations, mut prints, mut owner) = (String::new(), String::new(), "");
    let mut print = |value: String| prints += &format!("printf(\"{value} is %lld\\n\", (long long){value});\n");
    let code = without_comments(header);
    for line in code.lines().map(str::trim) {
        let words: Vec<_> = line.split([' ', '*', ';', '[']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["#define", name, _, ..] if !name.starts_with("PHX_VERSION") => print(name.into()),
            ["typedef", "struct", name, "{"] => owner = name,
            ["}", ..] => owner = "",
            ["typedef", _, name] => print(format!("sizeof({name})")),
            [.., name] if !owner.is_empty() => {
                let name = if name.ends_with(']') { words[words.len() - 2] } else { name };
                print(format!("offsetof({owner}, {name})"));
                // A pointer of the old type does not take the address of a field whose type has changed.
                let (kind, length) = line.trim_end_matches(';').rsplit_once(name).unwrap();
                print(format!("sizeof(({kind} (*){length})0 == &(({owner} *)0)->{name})"));
            }
            _ => {}
        }
    }
    for Export { declaration, .. } in exports(header) {
        declarations += &format!("{declaration};\n");
    }
    format!("#include <stdio.h>\n#include \"phalanx.h\"\n{declarations}int main(void) {{\n{prints}return 0;\n}}\n")
}

#[test]
fn all_that_a_baseline_declares_is_unchanged() {
    for release in RELEASES {
        let program = scratch().join("census.c");
        fs::write(&program, census(&release.text("phalanx.h"))).unwrap();
        let [old, new] = release.outputs("census", &program);
        assert!(old.lines().count() > 500, "only {} facts were recognised in the baseline", old.lines().count());
        let changed: Vec<_> = old.lines().zip(new.lines()).filter(|(old, new)| old != new).collect();
        assert!(changed.is_empty(), "programs built with {} would break: {changed:#?}", release.version);
    }
}
