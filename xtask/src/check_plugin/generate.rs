//! Stands in for what Unreal's header tool writes: each `.generated.h`, and the bodies of events and remote calls.

use std::fs;
use std::path::Path;

use super::header::{Header, Item, Type};
use super::unity;
use crate::shell::Result;

pub fn write(headers: &[Header], folder: &Path) -> Result {
    fs::create_dir_all(folder)?;
    let reflected: Vec<_> = headers.iter().filter(|header| !header.types.is_empty()).collect();
    let mut source = unity(reflected.iter().map(|header| &header.path)) + "#include \"StandIn.h\"\n";
    for header in reflected {
        let stem = header.stem();
        let mut text = format!(
            "#include \"UObject/ObjectMacros.h\"\n#undef CURRENT_FILE_ID\n#define CURRENT_FILE_ID FID_{stem}\n"
        );
        for owner in &header.types {
            text.extend(owner.body_line.map(|line| format!("#define FID_{stem}_{line} {}\n", body(owner))));
            source.extend(owner.members_of("UFUNCTION").filter_map(|function| thunk(owner, function)));
            if owner.item.kind == "UCLASS" {
                source += &format!("[[maybe_unused]] static const bool b{0} = StandIn::Register<{0}>();\n", owner.name);
            }
        }
        fs::write(folder.join(format!("{stem}.generated.h")), text)?;
    }
    Ok(fs::write(folder.join("Generated.cpp"), source)?)
}

fn is_remote(function: &Item) -> bool {
    function.has("Server") || function.has("Client")
}

/// A function's declaration under another name.
fn renamed(function: &Item, name: &str) -> String {
    function.declaration.replacen(&format!("{}(", function.name()), &format!("{name}("), 1)
}

fn body(owner: &Type) -> String {
    if owner.item.kind == "USTRUCT" {
        return "STAND_IN_STRUCT".into();
    }
    let declare = |function: &Item| renamed(function, &format!("{}_Implementation", function.name())) + ";";
    let remote: String = owner.members.iter().filter(|it| is_remote(it)).map(declare).collect();
    format!("STAND_IN_CLASS({}, {}) {remote}", owner.name, owner.base)
}

fn thunk(owner: &Type, function: &Item) -> Option<String> {
    let head = renamed(function, &format!("{}::{}", owner.name, function.name()));
    let call = format!("{}_Implementation({})", function.name(), function.parameters().join(", "));
    if is_remote(function) {
        let deliver = format!("[=, this] {{ static_cast<{}*>(StandInRemote)->{call}; }}", owner.name);
        let bytes = format!("StandInBytes({})", function.parameters().join(") + StandInBytes("));
        return Some(format!("{head} {{ StandInSend({}, {bytes}, {deliver}); }}\n", function.has("Server")));
    }
    function.has("BlueprintNativeEvent").then(|| format!("{head} {{ return {call}; }}\n"))
}
