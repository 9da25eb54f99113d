//! Miniflux's and FreshRSS's rules, put in our own search language.

use std::sync::LazyLock;

use regex::Regex;

use super::archive::Rule;
use super::{Export, Filter, FilterKind, Scope};
use crate::query::{Field, Query};

type Translated = Result<String, String>;

/// Adds the rules that can be said here to the export's own, and names the others.
pub(super) fn translate(mut filters: Vec<Filter>, export: &mut Export) {
    filters.sort();
    filters.dedup();
    let keep_lines = |scope: &Scope| {
        let keeping = filters
            .iter()
            .filter(|filter| filter.kind == FilterKind::KeepLines);
        let own = keeping.filter(|filter| filter.scope == *scope);
        Vec::from_iter(own.flat_map(|filter| lines(&filter.text)))
    };
    let everywhere = keep_lines(&Scope::Account);
    for filter in &filters {
        let (scope, text) = (&filter.scope, filter.text.trim());
        let (then, queries): (_, Vec<(&str, Translated)>) = match filter.kind {
            FilterKind::BlockList => ("hide", vec![(text, Ok(anywhere(text)))]),
            FilterKind::BlockLines => (
                "hide",
                lines(text).map(|line| (line, miniflux(line))).collect(),
            ),
            FilterKind::ReadSearches => (
                "read",
                lines(text).map(|line| (line, freshrss(line))).collect(),
            ),
            // Miniflux passes over the expression where there are lines.
            FilterKind::KeepList if !everywhere.is_empty() || !keep_lines(scope).is_empty() => {
                continue;
            }
            FilterKind::KeepList => ("hide", vec![(text, Ok(format!("-({})", anywhere(text))))]),
            // One line suffices, of the account's or of the feed's own.
            FilterKind::KeepLines => {
                let shared = everywhere
                    .iter()
                    .copied()
                    .filter(|_| *scope != Scope::Account);
                let mut kept: Result<Vec<_>, _> = lines(text).chain(shared).map(miniflux).collect();
                if let (Scope::Account, Ok(kept)) = (scope, &mut kept) {
                    kept.extend(filters.iter().filter_map(|other| {
                        match (other.kind, &other.scope) {
                            (FilterKind::KeepLines, Scope::Feed(feed)) => Some(
                                Field::Feed.phrase(export.feeds[*feed].address.public().as_str()),
                            ),
                            _ => None,
                        }
                    }));
                }
                (
                    "hide",
                    vec![(text, kept.map(|kept| format!("-({})", kept.join(" OR "))))],
                )
            }
        };
        for (source, query) in queries {
            let checked = |query: String| {
                Query::strict(&query)
                    .map(|_| query.clone())
                    .map_err(|why| why.to_string())
            };
            match query.and_then(checked) {
                Ok(query) => export.own.rules.push(Rule {
                    query,
                    then: then.into(),
                    feed: match scope {
                        Scope::Feed(feed) => Some(export.feeds[*feed].address.public()),
                        _ => None,
                    },
                    folder: match scope {
                        Scope::Folder(name) => Some(name.clone()),
                        _ => None,
                    },
                }),
                Err(why) => {
                    let source = crate::content::text::line(source).unwrap_or_default();
                    export.omissions.skip(format!("the rule {source}"), why);
                }
            }
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Our expressions ignore case unless told not to, and Miniflux's do the opposite.
fn matching(field: Field, expression: &str) -> String {
    match expression.strip_prefix("(?i)") {
        Some(rest) => field.regex(rest),
        None => field.regex(&format!("(?-i){expression}")),
    }
}

fn anywhere(expression: &str) -> String {
    let fields = [Field::Title, Field::Url, Field::Author, Field::Category];
    fields.map(|field| matching(field, expression)).join(" OR ")
}

/// One line of `Field=expression`.
fn miniflux(line: &str) -> Translated {
    let (name, value) = line
        .split_once('=')
        .ok_or("it is not of the form Field=expression")?;
    let field = match name.trim() {
        "EntryTitle" => Field::Title,
        "EntryURL" => Field::Url,
        "EntryCommentsURL" => Field::Comments,
        "EntryContent" => Field::Text,
        "EntryAuthor" => Field::Author,
        "EntryTag" => Field::Category,
        "EntryDate" => {
            return match value
                .trim()
                .split_once(':')
                .map(|(test, dates)| (test, dates.split_once(','), dates))
            {
                Some(("between", Some((from, to)), _)) => {
                    Ok(format!("(after:{} before:{})", from.trim(), to.trim()))
                }
                Some((test @ ("before" | "after"), None, date)) => {
                    Ok(format!("{test}:{}", date.trim()))
                }
                _ => Err("a rule here cannot test how old an entry was when it arrived".into()),
            };
        }
        _ => return Err("Miniflux knows no such field".into()),
    };
    Ok(matching(field, value.trim()))
}

/// One search. FreshRSS finds text inside words too, so each term becomes an expression.
fn freshrss(search: &str) -> Translated {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let value = r#""(?<double>[^"]*)"|'(?<single>[^']*)'|/(?<regex>(?:\\.|[^/\\])+)/(?<flags>[im]*)|(?<word>(?:\\.|[^\s()])+)"#;
        Regex::new(&format!(
            r"(?<not>[-!])?(?:(?<bracket>[()])|(?<key>#|[A-Za-z]+:)?(?:{value}))"
        ))
        .expect("it is a sound expression")
    });
    let mut query = String::new();
    for token in TOKEN.captures_iter(search) {
        let part = |name| token.name(name).map(|found| found.as_str());
        let key = part("key").unwrap_or_default();
        let text = part("double")
            .or(part("single"))
            .or(part("word"))
            .unwrap_or_default();
        let text = text.replace("\\(", "(").replace("\\)", ")");
        let term =
            |field: Field, text: String| match (part("regex"), part("flags").unwrap_or_default()) {
                (Some(expression), "" | "m") => field.regex(&format!("(?-i){expression}")),
                (Some(expression), _) => field.regex(expression),
                (None, _) => field.regex(&text),
            };
        let anywhere = |text: &str| {
            let [title, content] =
                [Field::Title, Field::Text].map(|field| term(field, regex::escape(text)));
            format!("({title} OR {content})")
        };
        let clause = match key {
            _ if part("bracket").is_some() => part("bracket").unwrap_or_default().to_owned(),
            "" if part("word") == Some("AND") => continue,
            "" if part("word").is_some_and(|word| word.eq_ignore_ascii_case("or")) => "OR".into(),
            "intitle:" => term(Field::Title, regex::escape(&text)),
            "intext:" => term(Field::Text, regex::escape(&text)),
            "inurl:" => term(Field::Url, regex::escape(&text)),
            "author:" => term(Field::Author, regex::escape(&text)),
            "#" => term(
                Field::Category,
                format!("^{}$", regex::escape(&text.replace('+', " "))),
            ),
            "label:" | "labels:" => Field::Label.phrase(&text),
            "f:" | "c:" | "e:" | "L:" | "S:" | "search:" => {
                return Err(format!(
                    "{key} names something by FreshRSS's own number or name"
                ));
            }
            "date:" | "pubdate:" | "mdate:" | "userdate:" => {
                return Err(
                    "its dates are not carried over; write it again with before: or after:".into(),
                );
            }
            _ => anywhere(&format!("{key}{text}")),
        };
        let is_tight = query.is_empty() || query.ends_with('(') || clause == ")";
        query.extend([
            if is_tight { "" } else { " " },
            if part("not").is_some() { "-" } else { "" },
            &clause,
        ]);
    }
    Ok(query)
}
