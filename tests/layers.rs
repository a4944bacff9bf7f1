//! The library's modules import in one direction only, as `docs/architecture.md` lays them out.

use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The modules in each row of the manual's table, from the lowest layer up.
fn layers() -> Vec<Vec<String>> {
    let manual = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = manual.lines().skip_while(|line| !line.starts_with("| Under `src/`")).skip(2);
    let modules = |row: &str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).map(String::from).collect();
    table.take_while(|line| line.starts_with('|')).map(modules).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// What follows `crate::` in the code of a file, outside its comments and its tests. It is empty for a group in braces.
fn imports(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    paths.map(|path| path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()).collect()
}

/// Names that `lib.rs` exports count as the world's, so only the layers above that may use them.
fn may_import(layers: &[Vec<String>], module: &str, name: &str) -> bool {
    let layer_of = |name: &str| layers.iter().position(|layer| layer.iter().any(|module| module == name));
    let own = layer_of(module).unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"));
    name == module || name == "SIMULATION_VERSION" || layer_of(name).or(layer_of("world")) < Some(own)
}

#[test]
fn a_module_imports_only_from_the_layers_below_it() {
    let (layers, source, mut faults) = (layers(), root().join("src"), Vec::new());
    for file in files_in(&source) {
        let path = file.strip_prefix(&source).unwrap();
        let module = path.iter().next().unwrap().to_str().unwrap();
        let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
        if !["lib.rs", "bin"].contains(&module) && !is_test {
            let text = std::fs::read_to_string(&file).unwrap().replace('\r', "");
            let forbidden = imports(&text).into_iter().filter(|name| !may_import(&layers, module, name));
            faults.extend(forbidden.map(|name| format!("{} imports crate::{name}", path.display())));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn an_import_from_above_or_beside_is_noticed() {
    let source = "// See crate::ai.\nuse crate::base::id;\nuse crate::{World};\nfn f() { crate::orders::g() }";
    let allowed = imports(source).into_iter().map(|name| may_import(&layers(), "agents", name));
    assert!(allowed.eq([true, false, false]));
    assert!(!may_import(&layers(), "teams", "terrain"));
}
