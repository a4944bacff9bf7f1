//! What a released Blueprint or asset can refer to must still be there: types, values, properties, nodes and pins.

use std::collections::BTreeSet;
use std::env;

use super::header::{Header, Item, Type, words};
use crate::shell::{Result, command, output};

const RELEASE: &str = "0a2f8f4d971067523c92a55f3c96c1357b608440";

/// Gives one line for each released thing that is gone or has changed.
pub fn check(headers: &[Header]) -> Result<Vec<String>> {
    let Ok(paths) =
        output(command("git ls-tree -r --name-only").args([RELEASE, "unreal-plugin/Source/Phalanx/Public"]))
    else {
        let gap = format!("NOT CHECKED: the released nodes, since this checkout lacks the commit {RELEASE}");
        eprintln!("{gap}");
        // The workflow fetches all history, so there this is a fault.
        return Ok(env::var_os("GITHUB_ACTIONS").map(|_| gap).into_iter().collect());
    };
    let read =
        |path: &str| Ok(Header::parse(path.as_ref(), &output(&mut command(&format!("git show {RELEASE}:{path}")))?));
    Ok(lost(&paths.lines().map(read).collect::<Result<Vec<_>>>()?, headers))
}

fn lost(released: &[Header], present: &[Header]) -> Vec<String> {
    promises(released).difference(&promises(present)).map(|promise| format!("the release had {promise}")).collect()
}

fn promises(headers: &[Header]) -> BTreeSet<String> {
    let mut promises = BTreeSet::new();
    for header in headers {
        promises.extend(header.text.lines().filter(|line| line.starts_with("DECLARE_DYNAMIC")).map(String::from));
        for owner in &header.types {
            let parts = values(header, owner).into_iter().chain(owner.members.iter().flat_map(member_promises));
            promises.extend(parts.map(|part| format!("{}: {part}", owner.name)));
            promises.insert(format!("{}, derived from {:?}", owner.name, owner.base));
        }
    }
    promises
}

/// Those of an enum, each with its place.
fn values(header: &Header, owner: &Type) -> Vec<String> {
    header.values(owner).enumerate().map(|(place, name)| format!("{name} as value {place}")).collect()
}

fn member_promises(member: &Item) -> Vec<String> {
    let is_access =
        |word: &&str| word.starts_with("Blueprint") || ["EditAnywhere", "VisibleAnywhere", "Config"].contains(word);
    let access = words(&member.specifiers).filter(is_access);
    // An asset stores only what differs from a property's default, so the default is part of the promise.
    let name = if member.kind == "UPROPERTY" { &member.declaration } else { member.head() };
    let mut promises: Vec<_> = access.map(|access| format!("{name} as {access}")).collect();
    if member.kind == "UFUNCTION" && member.is_in_blueprints() {
        let pins = member.parameter_declarations().enumerate();
        promises.extend(pins.map(|(place, pin)| format!("{name} with pin {place}, {pin}")));
    }
    promises
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = "UENUM()\nenum class EMode : uint8\n{\nFirst,\nSecond\n};\nUCLASS()\nclass UA : public UObject\n{\n\
        UPROPERTY(BlueprintReadWrite)\nfloat Speed = 6.f;\nUFUNCTION(BlueprintCallable)\nstatic bool Go(int32 Team = 1);\n};";

    fn lost_by(old: &str, new: &str) -> usize {
        let parse = |text: &str| [Header::parse("A.h".as_ref(), text)];
        lost(&parse(RELEASED), &parse(&RELEASED.replace(old, new))).len()
    }

    #[test]
    fn only_additions_are_allowed() {
        assert_eq!(lost_by("Second", "Second,\nThird") + lost_by("Team = 1", "Team = 1, bool bKeep = false"), 0);
        for (old, new) in [
            ("First", "Zeroth,\nFirst"),
            ("6.f", "7.f"),
            ("ReadWrite", "ReadOnly"),
            ("Callable", "Pure"),
            ("Team", "Side"),
            ("= 1", "= -1"),
            ("Go", "Walk"),
        ] {
            assert!(lost_by(old, new) > 0, "{new:?} for {old:?}");
        }
    }
}
