//! Compares a feed, as `serene parse` prints it, with what is expected of it.

use serde_json::Value;
use serene_core::content::{Feed, FeedError};

/// An expectation is partial: only the keys that it names are compared.
#[track_caller]
pub fn check(name: &str, feed: Result<Feed, FeedError>, expected: &Value) {
    let feed = feed.unwrap_or_else(|error| panic!("{name}: {error}"));
    compare(name, expected, &serde_json::to_value(feed.view()).unwrap());
}

#[track_caller]
fn compare(path: &str, expected: &Value, got: &Value) {
    match (expected, got) {
        (Value::Object(fields), _) => {
            for (key, value) in fields {
                if !key.starts_with("content_") {
                    compare(&format!("{path}.{key}"), value, got.get(key).expect(key));
                    continue;
                }
                let content = got["content"].as_str().unwrap_or_default();
                for text in value.as_array().unwrap() {
                    let has = content.contains(text.as_str().unwrap());
                    assert_eq!(has, key == "content_has", "{path}: {text} in {content}");
                }
            }
        }
        (Value::Array(expected), Value::Array(items)) => {
            assert_eq!(items.len(), expected.len(), "{path}: {got}");
            for (index, (expected, item)) in expected.iter().zip(items).enumerate() {
                compare(&format!("{path}[{index}]"), expected, item);
            }
        }
        _ => assert_eq!(got, expected, "{path}"),
    }
}
