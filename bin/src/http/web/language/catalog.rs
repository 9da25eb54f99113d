//! Every language's messages, which live in the binary.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use super::Language;

macro_rules! areas {
    ($($area:literal,)*) => {
        &[$([
            include_str!(concat!("../../../../locales/en/", $area, ".ftl")),
            include_str!(concat!("../../../../locales/nl/", $area, ".ftl")),
            include_str!(concat!("../../../../locales/fr/", $area, ".ftl")),
            include_str!(concat!("../../../../locales/zh/", $area, ".ftl")),
        ]),*]
    };
}

/// The files of each area, in the order of [`Language::ALL`].
#[rustfmt::skip]
const AREAS: &[[&str; 4]] = areas![
    "accounts",
    "appearance",
    "bot",
    "common",
    "discover",
    "feeds",
    "health",
    "hosts",
    "import",
    "moving",
    "problems",
    "reading",
    "refusals",
    "repairs",
    "rhythm",
    "rules",
    "status",
    "time",
];

static BUNDLES: LazyLock<[FluentBundle<FluentResource>; 4]> =
    LazyLock::new(|| Language::ALL.map(bundle));

fn source(language: Language) -> String {
    AREAS.iter().map(|files| files[language as usize]).collect()
}

/// The files are part of the program, and the tests load them all, so no reader meets a panic.
fn bundle(language: Language) -> FluentBundle<FluentResource> {
    let tag = language.words().tag.parse().expect("a language tag");
    let resource = FluentResource::try_new(source(language));
    let resource = resource.map_err(|(_, errors)| errors).expect("Fluent");
    let mut bundle = FluentBundle::new_concurrent(vec![tag]);
    bundle.add_resource(resource).expect("each id once");
    // Isolation marks would end up in attributes and cookies. Messages use `<bdi>` instead.
    bundle.set_use_isolating(false);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(number) => Some(super::current().count(number.value)),
        _ => None,
    }));
    bundle
}

/// A missing message or argument fails a test. In a release, its name stands in for it.
pub fn format(language: Language, id: &str, arguments: &FluentArgs) -> String {
    let bundle = &BUNDLES[language as usize];
    let pattern = bundle.get_message(id).and_then(|message| message.value());
    let mut errors = Vec::new();
    let text = pattern.map(|pattern| bundle.format_pattern(pattern, Some(arguments), &mut errors));
    debug_assert!(text.is_some() && errors.is_empty(), "{id}: {errors:?}");
    text.map_or_else(|| id.to_owned(), String::from)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::fs;
    use std::path::Path;

    use super::*;

    type Messages = BTreeMap<String, String>;

    /// Each message's source, by its id.
    fn messages(language: Language) -> Messages {
        let source = source(language).replace("\n ", " ");
        let pairs = source.lines().filter_map(|line| line.split_once(" ="));
        let pairs = pairs.map(|(id, text)| (id.to_owned(), text.to_owned()));
        pairs.collect()
    }

    /// The name that each of a message's placeables starts with: a `$variable`, or a message's.
    fn placeables(text: &str) -> impl Iterator<Item = &str> {
        let insides = text.split('{').skip(1);
        insides.filter_map(|inside| inside.split_whitespace().next())
    }

    fn variables<'a>(messages: &'a Messages, id: &str) -> BTreeSet<&'a str> {
        let each = placeables(&messages[id]).flat_map(|name| match name.chars().next() {
            Some('$') => BTreeSet::from([name]),
            Some('"') => BTreeSet::new(),
            _ => variables(messages, name),
        });
        each.collect()
    }

    /// The ids that the files under `path` pass to `t`.
    fn asked_for(path: &Path) -> Vec<String> {
        if let Ok(children) = fs::read_dir(path) {
            let children = children.map(|child| child.unwrap().path());
            return children.flat_map(|child| asked_for(&child)).collect();
        }
        let text = fs::read_to_string(path).unwrap();
        let calls = text.match_indices("t(\"").filter_map(|(at, call)| {
            let is_other = text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let (id, _) = text[at + call.len()..].split_once('"')?;
            (!is_other).then(|| id.to_owned())
        });
        calls.collect()
    }

    #[test]
    fn every_language_has_every_message_with_the_same_arguments() {
        let english = messages(Language::English);
        for language in Language::ALL {
            let own = messages(language);
            for id in english.keys().chain(own.keys()) {
                assert!(english.contains_key(id), "English lacks {id}");
                let is_known = BUNDLES[language as usize].has_message(id);
                assert!(is_known, "{language:?} lacks {id}");
                let expected = variables(&english, id);
                assert_eq!(variables(&own, id), expected, "{language:?}: {id}");
            }
        }
    }

    #[test]
    fn the_messages_are_those_that_the_code_asks_for() {
        let bin = Path::new(env!("CARGO_MANIFEST_DIR")).join("bin");
        let asked = ["src", "templates"].map(|folder| asked_for(&bin.join(folder)));
        let (asked, english) = (asked.concat(), messages(Language::English));
        let missing = asked.iter().filter(|id| !english.contains_key(*id));
        let missing: Vec<_> = missing.collect();
        assert!(missing.is_empty(), "missing: {missing:?}");

        let parts = english.values().flat_map(|text| placeables(text));
        let used: BTreeSet<_> = parts.chain(asked.iter().map(String::as_str)).collect();
        let unused = english.keys().filter(|id| !used.contains(id.as_str()));
        let unused: Vec<_> = unused.collect();
        assert!(unused.is_empty(), "unused: {unused:?}");
    }
}
