//! Every export of the header is called from `ffi-tests/`, with good arguments and with each kind of bad one.

use std::fs;

use crate::{source, sources};

pub const HEADER: &str = include_str!("../../include/phalanx.h");
/// The first release's.
const BASELINE: &str = include_str!("../../ffi-tests/baseline/phalanx.h");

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

/// The exports of `header` that `code` never calls, but for those that start with one of the `excused`.
fn uncalled(header: &str, code: &str, excused: &[&str]) -> Vec<String> {
    // A call may choose between two functions, as in `(is_hold ? phx_agents_hold : phx_agents_stop)(`.
    let is_called = |name: &str| ["(", ")(", ":"].iter().any(|next| code.contains(&format!("{name}{next}")));
    let is_excused = |name: &str| excused.iter().any(|start| name.starts_with(start));
    exports(header).into_iter().map(|it| it.name).filter(|name| !is_called(name) && !is_excused(name)).collect()
}

#[test]
fn the_fuzzer_calls_every_export() {
    let code = code(sources("random").into_iter().chain(["check.c", "fixtures.c"].map(source)));
    let excused = ["phx_version", "phx_simulation_version", "phx_world_set_parallel_for"];
    assert_eq!(uncalled(HEADER, &code, &excused), [""; 0], "ffi-tests/random/ lacks these");
}

/// The fields of the structs that a host fills in, each with the name of its struct.
fn settings(header: &str) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    for declaration in without_comments(header).split("typedef struct ").skip(1) {
        let Some((name, rest)) = declaration.split_once(" {") else { continue };
        if name.ends_with("Def") || name == "PhxWeapon" {
            let fields = rest.split('}').next().unwrap().split(';').filter_map(|field| field.split_whitespace().last());
            settings.extend(fields.map(|field| (name.to_owned(), field.trim_start_matches('*').to_owned())));
        }
    }
    settings.retain(|(_, field)| field != "struct_size" && !field.starts_with("reserved"));
    settings
}

#[test]
fn the_golden_battles_use_every_call_and_setting_since_the_first_release() {
    let code = code(sources("golden"));
    let old_exports = exports(BASELINE);
    // These neither change a world nor tell of it.
    let mut excused = vec!["phx_events_", "phx_world_set_pass_callback", "phx_agent_all_fields", "phx_packet_list"];
    excused.extend(["phx_session_copy", "phx_session_read", "phx_session_forbid", "phx_session_allow_only"]);
    let mut missing = uncalled(HEADER, &code, &excused);
    missing.retain(|name| old_exports.iter().all(|old| old.name != *name));

    let (old, all) = (settings(BASELINE), settings(HEADER));
    assert!(all.len() > old.len() + 50, "only {} settings were recognised in the header", all.len());
    let is_set =
        |field: &str| [".", "->"].iter().any(|of| ["=", "."].iter().any(|to| code.contains(&[of, field, to].concat())));
    let unset = all.iter().filter(|setting| !old.contains(setting) && !is_set(&setting.1));
    missing.extend(unset.map(|(name, field)| format!("{name}.{field}")));
    assert_eq!(missing, [""; 0], "ffi-tests/golden/ lacks these");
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
