//! The rules of Unreal's header tool, and of Blueprint, that a C++ compiler does not know.

use super::header::{Header, Item, Type, words};

const NOT_IN_BLUEPRINTS: [&str; 6] = ["uint16", "uint32", "uint64", "int8", "int16", "size_t"];
const NEEDS_A_VALUE: [&str; 9] =
    ["bool", "uint8", "int32", "int64", "float", "double", "FVector", "FVector2D", "FLinearColor"];

/// Whether a rule holds, and what it asks.
type Rules = Vec<(bool, &'static str)>;

/// Gives one line for each broken rule.
pub fn check(headers: &[Header], sources: &[Header]) -> Vec<String> {
    let types: Vec<_> = headers.iter().flat_map(|header| &header.types).collect();
    let mut problems = Vec::new();
    let mut report = |file: &Header, line: usize, rules: Rules| {
        let broken = rules.into_iter().filter(|(holds, _)| !holds);
        problems.extend(broken.map(|(_, rule)| format!("{}:{line}: {rule}", file.path.display())));
    };
    for header in headers {
        report(header, 1, header_rules(header, headers));
        for owner in &header.types {
            report(header, owner.item.line, type_rules(header, owner, &types));
            for member in &owner.members {
                report(header, member.line, member_rules(member, &types));
                let rules = if member.kind == "UPROPERTY" { property_rules } else { function_rules };
                report(header, member.line, rules(owner, member));
            }
        }
    }
    for file in headers.iter().chain(sources) {
        for (index, line) in file.text.lines().enumerate() {
            report(file, index + 1, line_rules(line, &types));
        }
    }
    problems
}

/// Gives one line for each node or event that the reference does not name.
pub fn undocumented(headers: &[Header], reference: &str) -> Vec<String> {
    let squeezed = reference.replace([' ', '\n'], "");
    let members = headers.iter().flat_map(|header| &header.types).flat_map(|owner| &owner.members);
    let nodes = members.filter(|it| it.is_in_blueprints() && (it.kind == "UFUNCTION" || it.has("BlueprintAssignable")));
    let missing = nodes.filter(|node| !squeezed.contains(node.name()));
    missing.map(|node| format!("the node reference lacks {}", node.name())).collect()
}

/// Gives one line for each node that no check calls.
pub fn unplayed(headers: &[Header], checks: &str) -> Vec<String> {
    let members = headers.iter().flat_map(|header| &header.types).flat_map(|owner| &owner.members);
    let nodes = members.filter(|it| it.has("BlueprintCallable") || it.has("BlueprintPure") || it.has("CallInEditor"));
    let missing =
        nodes.filter(|node| !["::", "->"].iter().any(|way| checks.contains(&format!("{way}{}(", node.name()))));
    missing.map(|node| format!("no check in plugin-checks/game calls {}", node.name())).collect()
}

fn header_rules(header: &Header, all: &[Header]) -> Rules {
    let last_include = header.text.lines().rfind(|line| line.starts_with("#include"));
    let generated = format!("#include \"{}.generated.h\"", header.stem());
    // Windows and macOS ignore case, and the library has a phalanx.h.
    let names = all.iter().map(Header::stem).chain(["phalanx".into()]);
    vec![
        (header.text.starts_with("#pragma once"), "a header starts with #pragma once"),
        (header.types.is_empty() || last_include == Some(&generated), "its .generated.h is the last include"),
        (names.filter(|name| name.eq_ignore_ascii_case(&header.stem())).count() == 1, "a header's name is unique"),
    ]
}

fn type_rules(header: &Header, owner: &Type, all: &[&Type]) -> Rules {
    let Type { item, name, base, .. } = owner;
    let is_enum = item.kind == "UENUM";
    let is_public = header.path.iter().any(|folder| folder == "Public");
    let prefix = if item.kind == "UCLASS" {
        &base[..base.len().min(1)]
    } else if is_enum {
        "E"
    } else {
        "F"
    };
    let pins = owner.members.iter().filter(|member| member.has("BlueprintAssignable"));
    let pins: Vec<_> = pins.map(|pin| words(pin.head()).next()).collect();
    vec![
        (!item.is_conditional, "nothing reflected stands inside an #if"),
        (is_enum || owner.body_line.is_some(), "GENERATED_BODY() opens the body"),
        (is_enum || !is_public || item.declaration.contains(" PHALANX_API "), "a public type has PHALANX_API"),
        (!is_enum || (item.declaration.starts_with("enum class") && base == "uint8"), "an enum is a class on uint8"),
        (name.starts_with(prefix), "a type has the prefix of its kind"),
        (all.iter().filter(|it| it.name[1..] == name[1..]).count() == 1, "a name is unique without its prefix"),
        (!base.contains("Async") || pins.iter().all(|pin| *pin == pins[0]), "a node's pins share one delegate type"),
    ]
}

fn member_rules(member: &Item, all: &[&Type]) -> Rules {
    let is_exposed = member.is_in_blueprints() || member.has("EditAnywhere") || member.has("VisibleAnywhere");
    let uses = |test: &dyn Fn(&str) -> bool| words(&member.declaration).any(test);
    let is_hidden =
        |name: &str| all.iter().any(|it| it.name == name && it.item.kind != "UCLASS" && !it.item.has("BlueprintType"));
    let is_unfit = |name: &str| NOT_IN_BLUEPRINTS.contains(&name) || is_hidden(name);
    let is_foreign = |name: &str| name.starts_with("Phx") || name == "phx" || name == "std";
    vec![
        (!member.is_conditional, "nothing reflected stands inside an #if"),
        (!is_exposed || member.has("Category"), "what is exposed has a Category"),
        (!is_exposed || member.has_comment, "what is exposed has a comment for its tooltip"),
        (!member.is_in_blueprints() || !uses(&is_unfit), "Blueprints get only types that they support"),
        (!uses(&is_foreign), "nothing reflected uses a type of C or the standard library"),
        (!member.declaration.contains("TArray<TArray"), "an array holds no arrays"),
        (!member.is_private || !member.is_in_blueprints(), "what Blueprints use is not private"),
    ]
}

fn property_rules(owner: &Type, property: &Item) -> Rules {
    let kind = words(property.head()).next().unwrap_or_default();
    let is_bare = NEEDS_A_VALUE.contains(&kind) || kind.starts_with('E') || kind == "TEnumAsByte";
    let is_sibling = |word: &str| word.parse::<u32>().is_ok() || owner.members.iter().any(|it| it.name() == word);
    let is_in_plain_struct = owner.item.kind == "USTRUCT" && !owner.item.has("BlueprintType");
    vec![
        (kind != "const", "a property is not const"),
        (!is_bare || property.declaration.contains('='), "a property has an initial value"),
        (!kind.starts_with('E') || kind.starts_with("EPhalanx"), "an old-style enum is held in TEnumAsByte"),
        (!property.head().contains('*'), "a property holds an object in TObjectPtr"),
        (!property.is_in_blueprints() || !is_in_plain_struct, "a struct with Blueprint members is a BlueprintType"),
        (words(property.value("EditCondition").unwrap_or_default()).all(is_sibling), "a condition names properties"),
    ]
}

fn function_rules(owner: &Type, function: &Item) -> Rules {
    let parameters = function.parameters();
    let mut named = ["WorldContext", "AutoCreateRefTerm"].iter().filter_map(|key| function.value(key)).flat_map(words);
    let is_factory = function.head().starts_with(&format!("static {}*", owner.name));
    vec![
        (owner.members.iter().filter(|it| it.name() == function.name()).count() == 1, "a function is not overloaded"),
        (owner.members_of("UPROPERTY").all(|it| !parameters.contains(&it.name())), "a parameter hides no property"),
        (named.all(|name| parameters.contains(&name)), "meta names parameters that exist"),
        (!function.has("BlueprintInternalUseOnly") || is_factory, "a factory is static and gives its own class"),
        (!function.has("BlueprintPure") || !function.head().contains("void "), "a pure node gives a value"),
    ]
}

fn line_rules(line: &str, all: &[&Type]) -> Rules {
    let is_function = |target: &str| {
        let (name, class) = (words(target).next_back(), words(target).nth_back(1));
        let mut functions = all.iter().filter(|it| Some(&*it.name) == class).flat_map(|it| it.members_of("UFUNCTION"));
        functions.any(|function| Some(function.name()) == name)
    };
    vec![
        (line.split_once("AddDynamic(").is_none_or(|(_, target)| is_function(target)), "a handler is a UFUNCTION"),
        (!line.contains("StandIn") && !line.contains("STAND_IN"), "the plugin knows nothing of the stand-ins"),
        (!line.starts_with("using namespace"), "no using-directive leaks into a unity build"),
        (line.is_ascii(), "source is ASCII"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOUND: &str = r#"#pragma once
#include "Good.generated.h"
UENUM(BlueprintType)
enum class EPhalanxMode : uint8
{ A };
USTRUCT(BlueprintType)
struct PHALANX_API FData
{
    GENERATED_BODY()
    /** On. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "P")
    bool bOn = true;
    /** Size. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "P", meta = (EditCondition = "bOn"))
    int32 Size = 0;
};
UCLASS()
class PHALANX_API UNode : public UAsyncBase
{
    GENERATED_BODY()
public:
    /** Makes one. */
    UFUNCTION(BlueprintCallable, Category = "P", meta = (BlueprintInternalUseOnly = "true", WorldContext = "World"))
    static UNode* Make(UObject* World, FData Data);
    /** Done. */
    UPROPERTY(BlueprintAssignable, Category = "P")
    FPin OnDone;
    /** Failed. */
    UPROPERTY(BlueprintAssignable, Category = "P")
    FPin OnFailed;
    void Bind() { OnDone.AddDynamic(this, &UNode::Make); }
};"#;

    fn parse(text: &str) -> [Header; 1] {
        [Header::parse("Public/Good.h".as_ref(), text)]
    }

    #[test]
    fn each_mistake_is_found() {
        assert_eq!(check(&parse(SOUND), &[]), [""; 0]);
        for (old, new, rule) in [
            ("#pragma once", "", "#pragma once"),
            (".generated.h\"", ".generated.h\"\n#include \"Late.h\"", "last include"),
            (": uint8", "", "on uint8"),
            ("    GENERATED_BODY()\n", "", "GENERATED_BODY"),
            ("struct PHALANX_API", "struct", "PHALANX_API"),
            ("UNode :", "ANode :", "prefix of its kind"),
            ("FData\n", "FNode\n", "unique without"),
            ("UCLASS()", "#if NEW\nUCLASS()", "#if"),
            ("USTRUCT(BlueprintType)", "USTRUCT()", "is a BlueprintType"),
            ("USTRUCT(BlueprintType)", "USTRUCT()", "types that they support"),
            (", Category = \"P\")", ")", "Category"),
            ("/** On. */", "", "tooltip"),
            ("int32", "uint32", "types that they support"),
            ("int32", "PhxTeam", "type of C"),
            ("int32", "TArray<TArray<int32>>", "no arrays"),
            ("int32", "const int32", "not const"),
            ("int32", "ETeamAttitude::Type", "TEnumAsByte"),
            ("int32", "UObject*", "TObjectPtr"),
            (" = 0", "", "initial value"),
            ("\"bOn\"", "\"bOff\"", "names properties"),
            ("public:", "private:", "not private"),
            ("FPin OnFailed", "FOther OnFailed", "one delegate type"),
            ("FPin OnFailed", "FPin Make", "overloaded"),
            ("FData Data", "FData OnDone", "hides no property"),
            ("UObject* World", "UObject* Context", "parameters that exist"),
            ("static UNode*", "static UObject*", "own class"),
            ("&UNode::Make", "&UNode::Bind", "is a UFUNCTION"),
        ] {
            let problems = check(&parse(&SOUND.replace(old, new)), &[]);
            assert!(problems.iter().any(|problem| problem.contains(rule)), "{new:?} for {old:?} gave {problems:?}");
        }
    }

    #[test]
    fn the_reference_must_name_each_node() {
        assert_eq!(undocumented(&parse(SOUND), "Make, On Done"), ["the node reference lacks OnFailed"]);
    }

    #[test]
    fn a_check_must_call_each_node() {
        assert_eq!(unplayed(&parse(SOUND), "UNode::Make(World, {});"), [""; 0]);
        assert_eq!(unplayed(&parse(SOUND), "UNode::MakeAll();"), ["no check in plugin-checks/game calls Make"]);
    }
}
