//! `docs/bot.md` names the tests that prove each rule, and must not outlive them.

use std::fs;
use std::path::Path;

fn sources(folder: &Path) -> String {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| match path.extension() {
        _ if path.is_dir() => sources(&path),
        Some(extension) if extension == "rs" => fs::read_to_string(path).unwrap(),
        _ => String::new(),
    };
    paths.map(read).collect()
}

#[test]
fn every_rule_cites_tests_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let code = ["bin", "core", "transport", "sim", "tests"]
        .map(|folder| sources(&root.join(folder)))
        .concat();
    let rules: Vec<_> = include_str!("../../docs/bot.md")
        .split("\n- **")
        .skip(1)
        .collect();
    assert!(!rules.is_empty());
    for rule in rules {
        let cited = rule
            .lines()
            .filter_map(|line| line.strip_prefix("  - `")?.strip_suffix('`'));
        let cited: Vec<_> = cited.collect();
        assert!(!cited.is_empty(), "no test is cited for {rule}");
        for test in cited {
            assert!(
                code.contains(&format!("fn {test}(")),
                "docs/bot.md cites {test}, which is gone"
            );
        }
    }
}
