//! Every export of the header is called from `ffi-tests/`, with good arguments and with each kind of bad one.

use std::fs;

use crate::{source, sources};

pub const HEADER: &str = include_str!("../../include/phalanx.h");

pub struct Export {
    pub name: String,
    pub declaration: String,
    parameters: Vec<String>,
}

pub fn without_comments(text: &str) -> String {
    text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

pub fn exports(header: &str) -> Vec<Export> {
    let export = |declaration: &str| {
        let start = declaration.find("phx_")?;
        let line = declaration[..start].rfind('\n')? + 1;
        let (name, parameters) = declaration[start..].strip_suffix(')')?.split_once('(')?;
        let parameters = parameters.split(',').map(|it| it.trim().replace("struct ", "")).collect();
        Some(Export { name: name.into(), declaration: declaration[line..].into(), parameters })
    };
    let exports: Vec<_> = without_comments(header).split(';').filter_map(export).collect();
    assert!(exports.len() > 90, "only {} exports were recognised in the header", exports.len());
    exports
}

/// The text without comments and spaces. The suites' functions are static, and an unused one does not compile, so a
/// call in it is a call that runs.
fn code(paths: impl IntoIterator<Item = std::path::PathBuf>) -> String {
    let text: String = paths.into_iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    without_comments(&text).split_whitespace().collect()
}

#[test]
fn every_export_is_called_and_also_refuses_something() {
    let code = code(sources("suites").into_iter().chain(["check.c", "fixtures.c"].map(source)));
    let mut missing = Vec::new();
    for Export { name, declaration, .. } in exports(HEADER) {
        let can_fail = declaration.starts_with("PhxResult");
        let is_in = |checks: &[&str]| checks.iter().any(|check| code.contains(&format!("{check}{name}(")));
        if !is_in(if can_fail { &["OK(", "GIVES("] } else { &[""] }) {
            missing.push(format!("{name} needs a call that succeeds"));
        }
        if can_fail && !is_in(&["FAILS(", "INVALID("]) {
            missing.push(format!("{name} needs a call in FAILS or INVALID"));
        }
    }
    assert!(missing.is_empty(), "in ffi-tests/suites/:\n{}", missing.join("\n"));
}

/// The macros of `sweep.h` that spoil a parameter of this type in all the ways that it can be.
fn macros_for(parameter: &str) -> &'static [&'static str] {
    let kind = parameter.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').trim();
    match kind {
        "PhxWorld *" => &["WORLD", "NULLABLE"],
        "const PhxFilterDef *" => &["FILTER"],
        _ if kind.starts_with("const") && kind.ends_with("Def *") => &["DEF"],
        "const PhxAgentId *" => &["AGENTS"],
        "const PhxVec2 *" | "const PhxVec3 *" | "const float *" => &["POINTS", "COORDINATES"],
        _ if kind.ends_with('*') => &["OUTPUT", "NEEDED", "NULLABLE"],
        _ if kind.ends_with("Solver") || kind.ends_with("Callback") || kind == "PhxParallelFor" => &["NULLABLE"],
        "PhxAgentId" => &["AGENT"],
        "PhxFormationHandle" => &["HANDLE"],
        "PhxSquadHandle" => &["SQUAD"],
        "PhxVec2" => &["VEC2"],
        "PhxVec3" => &["VEC3"],
        "float" => &["LENGTH"],
        "size_t" => &["SIZE"],
        "uint32_t" | "uint64_t" | "PhxSenseSet" => &["ANY", "RANGED", "ID"],
        _ => &["RANGED", "BITS"],
    }
}

/// The arguments of the call that `text` continues, just after its opening bracket.
fn arguments(text: &str) -> Vec<String> {
    let (mut arguments, mut depth) = (vec![String::new()], 0);
    for letter in text.chars() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        match (letter, depth) {
            (_, -1) => break,
            (',', 0) => arguments.push(String::new()),
            _ => arguments.last_mut().unwrap().push(letter),
        }
    }
    arguments
}

fn gaps_in_the_sweep(header: &str, code: &str) -> Vec<String> {
    let calls =
        code.split(';').filter_map(|statement| Some(arguments(statement.split_once("SWEEP")?.1.split_once('(')?.1)));
    let calls: Vec<_> = calls.filter_map(|mut arguments| arguments.pop()).collect();
    let mut gaps = Vec::new();
    for Export { name, parameters, .. } in exports(header).iter().filter(|export| export.parameters != ["void"]) {
        let Some(call) = calls.iter().find_map(|call| call.strip_prefix(&format!("{name}("))) else {
            gaps.push(format!("{name} needs a SWEEP"));
            continue;
        };
        for (parameter, argument) in parameters.iter().zip(arguments(call)) {
            let macros = macros_for(parameter);
            if !macros.iter().any(|it| argument.contains(&format!("{it}("))) {
                gaps.push(format!("`{parameter}` of {name} needs one of {macros:?}"));
            }
        }
    }
    gaps
}

#[test]
fn every_argument_is_tried_null_stale_and_out_of_range() {
    let code = code([source("suites/arguments.c")]);
    let gaps = gaps_in_the_sweep(HEADER, &code);
    assert!(gaps.is_empty(), "in ffi-tests/suites/arguments.c:\n{}", gaps.join("\n"));

    let grown = format!("{HEADER}\nPhxResult phx_world_dream(struct PhxWorld *world);");
    assert_eq!(gaps_in_the_sweep(&grown, &code), ["phx_world_dream needs a SWEEP"]);
    let careless = code.replace("phx_formation_poll(WORLD(),HANDLE())", "phx_formation_poll(WORLD(),stage.handle)");
    assert_eq!(gaps_in_the_sweep(HEADER, &careless).len(), 1);
}
