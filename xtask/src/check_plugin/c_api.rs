//! Compares the C API with the nodes, by the two tables of `docs/unreal-c-api.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use object::{Object, ObjectSymbol};

use super::header::{Header, words};
use crate::shell::{Result, root};

const PAGE: &str = "docs/unreal-c-api.md";

pub struct Table {
    /// The C header without its comments.
    api: String,
    /// For each function, its nodes, events or properties.
    nodes: BTreeMap<String, Vec<String>>,
    /// For each other function, and each event without a delegate, why it has none.
    reasons: BTreeMap<String, String>,
}

impl Table {
    pub fn read() -> Result<Self> {
        Ok(Self::parse(&fs::read_to_string(root().join("include/phalanx.h"))?, &fs::read_to_string(root().join(PAGE))?))
    }

    fn parse(header: &str, page: &str) -> Self {
        let (with, without) = page.split_once("## Without a node").unwrap_or((page, ""));
        let names = |cell: &str| cell.split(',').map(|node| node.replace(' ', "")).collect();
        Self {
            api: header.lines().filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n"),
            nodes: rows(with).map(|(function, cell)| (function.into(), names(cell))).collect(),
            reasons: rows(without).map(|(function, cell)| (function.into(), cell.into())).collect(),
        }
    }

    /// Gives one line for each function or event that Blueprint lacks, and for each row that is out of date.
    pub fn check(&self, headers: &[Header], sources: &[Header]) -> Vec<String> {
        let named = |prefix| words(&self.api).filter(|word| word.starts_with(prefix)).collect::<BTreeSet<_>>();
        let (functions, events) = (named("phx_"), named("PHX_EVENT_"));
        let has_reason = |name: &str| self.reasons.get(name).is_some_and(|reason| !reason.is_empty());
        let members = headers.iter().flat_map(|header| &header.types).flat_map(|owner| &owner.members);
        let exposed = members.filter(|member| member.is_in_blueprints() || member.has("EditAnywhere"));
        let exposed: BTreeSet<_> = exposed.map(|member| member.name()).collect();

        let mut problems = Vec::new();
        for &function in &functions {
            if !has_reason(function) && !self.nodes.contains_key(function) {
                problems.push(format!("{function} has no node: add one, or state the reason, in {PAGE}"));
            }
        }
        for name in self.nodes.keys().chain(self.reasons.keys()) {
            if !functions.contains(name.as_str()) && !events.contains(name.as_str()) {
                problems.push(format!("{PAGE} names {name}, which the C API lacks"));
            }
        }
        for node in self.nodes.values().flatten() {
            if !exposed.contains(node.as_str()) && !exposed.contains(format!("b{node}").as_str()) {
                problems.push(format!("{PAGE} names {node}, which the plugin lacks"));
            }
        }
        for event in events.into_iter().filter(|event| !has_reason(event)) {
            if !sources.iter().any(|source| source.text.contains(&format!("{{{event}, &On"))) {
                problems.push(format!("the subsystem has no delegate for {event}"));
            }
        }
        problems
    }

    /// Gives one line for each function that is said to have a node, but that the compiled plugin never calls.
    pub fn uncalled(&self, plugin: &Path) -> Result<Vec<String>> {
        let bytes = fs::read(plugin)?;
        let object = object::File::parse(&*bytes)?;
        let called: BTreeSet<_> = object.symbols().filter_map(|symbol| symbol.name().ok()).collect();
        let uncalled = self.nodes.keys().filter(|function| !called.contains(function.as_str()));
        Ok(uncalled.map(|function| format!("{PAGE} gives {function} a node, but the plugin never calls it")).collect())
    }
}

/// Each function or event in the first column of a table, with its row's second column.
fn rows(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let cells = text.lines().filter_map(|line| line.strip_prefix('|')?.strip_suffix('|')?.split_once('|'));
    let is_name = |word: &&str| word.starts_with("phx_") || word.starts_with("PHX_EVENT_");
    cells.flat_map(move |(names, cell)| words(names).filter(is_name).map(move |name| (name, cell.trim())))
}

#[cfg(test)]
mod tests {
    use super::*;

    const API: &str = "// Not phx_comment.\nvoid phx_go(void);\nvoid phx_free(void);\n#define PHX_EVENT_GONE 1\n";
    const TABLES: &str = "| `phx_go` | Go Now |\n## Without a node\n| `phx_free` | The subsystem does it |\n";
    const PLUGIN: &str =
        "UCLASS()\nclass UA\n{\nUFUNCTION(BlueprintCallable)\nvoid GoNow();\n{PHX_EVENT_GONE, &OnGone}";

    fn problems(api: &str, tables: &str) -> Vec<String> {
        let plugin = [Header::parse("A.h".as_ref(), PLUGIN)];
        Table::parse(api, tables).check(&plugin, &plugin)
    }

    #[test]
    fn a_function_needs_a_node_or_a_reason() {
        assert_eq!(problems(API, TABLES), [""; 0]);
        assert!(problems(&format!("{API}void phx_new(void);"), TABLES)[0].starts_with("phx_new has no node"));
        assert!(problems(API, &TABLES.replace("The subsystem does it", ""))[0].starts_with("phx_free has no node"));
        assert!(problems(&format!("{API}#define PHX_EVENT_NEW 2"), TABLES)[0].ends_with("PHX_EVENT_NEW"));
    }

    #[test]
    fn a_row_must_name_what_exists() {
        assert!(problems(API, &TABLES.replace("Go Now", "Go Later"))[0].contains("GoLater, which the plugin lacks"));
        assert!(problems(&API.replace("void phx_go(void);", ""), TABLES)[0].contains("phx_go, which the C API lacks"));
    }
}
