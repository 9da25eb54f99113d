//! Miniflux's and FreshRSS's rules, put in our own search language.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use super::archive::Rule;
use super::{Export, Filter, FilterKind, Scope};
use crate::content::text;
use crate::library::rules::MAX_RULES;
use crate::query::{Field, Problem, Query};

type Translated = Result<String, String>;

/// Longer lines to keep by would make a query that is far over its limit.
const KEEP_LINES_MAX_BYTES: usize = 64 << 10;

/// Adds the rules that can be said here to the export's own, and names the others.
pub(super) fn translate(mut filters: Vec<Filter>, export: &mut Export) {
    filters.sort();
    filters.dedup();
    let address = |feed: usize| export.feeds[feed].address.public();
    let keeping = Keeping::of(&filters, address);
    let mut sources = filters.iter().flat_map(|filter| {
        let sources = keeping.sources(filter);
        sources.map(move |source| (filter, source))
    });
    // Each may compile expressions, so no more are tried than an account can have.
    for (filter, source) in sources.by_ref().take(MAX_RULES) {
        let (then, query) = match filter.kind {
            FilterKind::BlockList => ("hide", Ok(anywhere(source))),
            FilterKind::BlockLines => ("hide", miniflux(source)),
            FilterKind::ReadSearches => ("read", freshrss(source)),
            FilterKind::KeepList => ("hide", Ok(format!("-({})", anywhere(source)))),
            FilterKind::KeepLines => ("hide", keeping.query(&filter.scope, source)),
        };
        let checked = |query: String| match Query::strict(&query) {
            Ok(_) => Ok(query),
            Err(why) => Err(why.to_string()),
        };
        match query.and_then(checked) {
            Ok(query) => export.own.rules.push(Rule {
                query,
                then: then.into(),
                feed: match filter.scope {
                    Scope::Feed(feed) => Some(address(feed)),
                    _ => None,
                },
                folder: match &filter.scope {
                    Scope::Folder(name) => Some(name.clone()),
                    _ => None,
                },
            }),
            Err(why) => {
                let source = text::line(source).unwrap_or_default();
                export.omissions.skip(format!("the rule {source}"), why);
            }
        }
    }
    export.omissions.skip_surplus_rules(sources.count());
}

/// Miniflux's lines that say which entries to keep. One suffices, of the account's or the feed's own.
struct Keeping<'a> {
    /// Those that have such lines.
    scopes: BTreeSet<&'a Scope>,
    of_account: String,
    /// A clause for each feed with lines of its own.
    feeds: Vec<String>,
}

impl<'a> Keeping<'a> {
    fn of(filters: &'a [Filter], address: impl Fn(usize) -> Url) -> Keeping<'a> {
        let keeping = (filters.iter()).filter(|filter| {
            filter.kind == FilterKind::KeepLines && !filter.text.trim().is_empty()
        });
        let scopes = BTreeSet::from_iter(keeping.clone().map(|filter| &filter.scope));
        let of_account = keeping.filter(|filter| filter.scope == Scope::Account);
        let feeds = scopes.iter().filter_map(|scope| match scope {
            Scope::Feed(feed) => Some(Field::Feed.phrase(address(*feed).as_str())),
            _ => None,
        });
        Keeping {
            feeds: feeds.collect(),
            of_account: of_account.flat_map(|it| [&it.text, "\n"]).collect(),
            scopes,
        }
    }

    /// The texts of a filter that each become a rule.
    fn sources(&self, filter: &'a Filter) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        let has_lines = |scope| self.scopes.contains(scope);
        match filter.kind {
            FilterKind::BlockLines | FilterKind::ReadSearches => Box::new(lines(&filter.text)),
            // Miniflux passes over the expression where there are lines.
            FilterKind::KeepList if has_lines(&Scope::Account) || has_lines(&filter.scope) => {
                Box::new(std::iter::empty())
            }
            _ => Box::new(std::iter::once(filter.text.trim())),
        }
    }

    /// What is to be hidden in `scope`, whose own lines are `own`.
    fn query(&self, scope: &Scope, own: &str) -> Translated {
        let (shared, feeds) = match scope {
            Scope::Account => ("", &self.feeds[..]),
            _ => (&*self.of_account, &[][..]),
        };
        if own.len() + shared.len() > KEEP_LINES_MAX_BYTES {
            return Err(Problem::TooLarge.to_string());
        }
        let kept = lines(own).chain(lines(shared)).map(miniflux);
        let kept: Result<Vec<_>, _> = kept.chain(feeds.iter().cloned().map(Ok)).collect();
        Ok(format!("-({})", kept?.join(" OR ")))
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
