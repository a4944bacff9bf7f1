//! An enum that mirrors the library's constants has a `static_assert` for each of its values.

use super::header::Header;

pub const GUARDS: &str = "Private/PhalanxEnums.cpp";

/// Gives one line for each value that `guards` lacks, of the enums that it names.
pub fn unguarded(headers: &[Header], guards: &str) -> Vec<String> {
    let mut problems = Vec::new();
    for header in headers {
        for owner in header.types.iter().filter(|owner| guards.contains(&format!("{}::", owner.name))) {
            let values = header.values(owner).map(|value| format!("{}::{value}", owner.name));
            let is_named = |value: &String| [',', ' '].iter().any(|end| guards.contains(&format!("{value}{end}")));
            problems.extend(values.filter(|value| !is_named(value)).map(|value| format!("{GUARDS} lacks {value}")));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirrored_enum_needs_a_guard_for_each_value() {
        let header = [Header::parse("A.h".as_ref(), "UENUM()\nenum class EMode : uint8\n{\nHit,\nHitArea\n};")];
        assert_eq!(unguarded(&header, "(EOther::Hit, 0)"), [""; 0]);
        assert_eq!(unguarded(&header, "(EMode::Hit, 0) (EMode::HitArea, 1)"), [""; 0]);
        assert_eq!(unguarded(&header, "(EMode::HitArea, 1)"), [format!("{GUARDS} lacks EMode::Hit")]);
    }
}
