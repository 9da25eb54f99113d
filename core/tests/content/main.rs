//! Everything that reads a publisher's bytes. The files under `cases/` were written for this
//! project, and their answers are model-labelled.

mod robots;

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

#[expect(clippy::disallowed_methods, reason = "the cases are files")]
fn file(kind: &str, name: &str) -> Vec<u8> {
    let path = PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "tests/cases", kind, name]);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn cases(kind: &str) -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_slice(&file(kind, "cases.json")).unwrap();
    assert!(!cases.is_empty());
    cases
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(9309),
        failure_persistence: None,
        ..Config::default()
    }
}
