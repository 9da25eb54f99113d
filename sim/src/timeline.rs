//! A run in words. It leaves out keys, nonces and TLS bytes, which differ from run to run.

use std::fmt::Write;

use crate::audit::Violation;
use crate::disk;
use crate::log::{Body, Delivery, Exchange, Lane, Log, Marking, SettingChange, Strike, View};
use crate::publisher::{Fault, Scope};
use crate::scenario::{Scenario, Setting, UserAction};
use crate::time::{Millis, NEVER, Stamp};
use crate::web::{Web, host_name};

pub fn timeline(scenario: &Scenario, log: &Log) -> String {
    let web = &scenario.web;
    let mut lines: Vec<(Millis, String)> = Vec::new();
    for Fault {
        scope,
        during,
        kind,
    } in &scenario.faults
    {
        let (name, scope) = (kind.name(), describe_scope(web, *scope));
        lines.push((
            during.start,
            match during.end {
                NEVER => format!("fault on {scope}, for good: {name}"),
                end => format!("fault on {scope}, until {}: {name}", Stamp(end)),
            },
        ));
    }
    for ask in &log.asks {
        let action = describe_action(&ask.action);
        lines.push((ask.at, action.clone()));
        lines.extend(ask.answer.as_ref().map(|answer| match answer {
            Ok(()) => (ask.end, format!("done: {action}")),
            Err(refusal) => (ask.end, format!("refused: {action}: {refusal}")),
        }));
    }
    lines.extend(
        log.exchanges
            .iter()
            .map(|exchange| (exchange.at, describe_exchange(web, exchange))),
    );
    for failed_connect in &log.failed_connects {
        let host = failed_connect
            .host
            .map_or("no publisher".to_owned(), host_name);
        lines.push((
            failed_connect.at,
            format!("no request reaches {host} ({})", failed_connect.cause),
        ));
    }
    for turned in &log.turned_away {
        let url = web.url(&turned.request.place);
        lines.push((turned.at, format!("a request for {url} is turned away")));
    }
    for Strike { kind, node, during } in &log.strikes {
        let node = node.map_or(String::new(), |node| format!(" (node {node})"));
        lines.extend([
            (during.start, format!("{}{node}", kind.name())),
            (during.end, format!("over: {}{node}", kind.name())),
        ]);
    }
    for outage in log.outages.iter().filter(|_| log.strikes.is_empty()) {
        lines.extend([
            (outage.down, outage.how.name().to_owned()),
            (outage.up, "bot: started".to_owned()),
        ]);
    }
    let slow_commits = log.slow_commits.iter();
    lines.extend(slow_commits.map(|span| (span.start, disk::SLOW.to_owned())));
    for &(at, jump) in &log.clock_jumps {
        let way = if jump < 0 { "back" } else { "forward" };
        lines.push((
            at,
            format!(
                "bot: wall clock set {way} by {}",
                Stamp(jump.unsigned_abs())
            ),
        ));
    }
    let pairs = log.directories.iter().zip(log.directories.iter().skip(1));
    for (_, (at, keys)) in pairs.filter(|((_, old), (_, new))| old.len() != new.len()) {
        lines.push((*at, format!("keys in the directory: {}", keys.len())));
    }
    lines.extend(
        log.retention
            .map(|kept| (0, format!("entries are kept for {}", Stamp(kept)))),
    );
    lines.extend(
        log.markings
            .iter()
            .map(|marking| (marking.at, describe_marking(marking))),
    );
    lines.extend((log.settings.iter()).map(|change| (change.at, describe_setting(change))));
    lines.extend(log.views.iter().flat_map(describe_view));
    lines.sort_by_key(|(at, _)| *at);
    lines.iter().fold(String::new(), |text, (at, line)| {
        text + &format!("{:>16}  {line}\n", Stamp(*at).to_string())
    })
}

pub fn describe_violation(web: &Web, log: &Log, violation: &Violation) -> String {
    let Violation {
        check,
        at,
        detail,
        exchanges,
    } = violation;
    let mut text = format!(
        "{} broken at {}: {}",
        check.rule(),
        Stamp(*at),
        check.promise()
    );
    if !detail.is_empty() {
        let _ = write!(text, " ({detail})");
    }
    for exchange in exchanges.iter().map(|&number| &log.exchanges[number]) {
        let _ = write!(
            text,
            "\n  {}  {}",
            Stamp(exchange.at),
            describe_exchange(web, exchange)
        );
    }
    text
}

fn describe_exchange(web: &Web, exchange: &Exchange) -> String {
    let Exchange {
        request, response, ..
    } = exchange;
    let lane = match request.lane() {
        Lane::Scheduled => "scheduled",
        Lane::FirstAdd => "first-add",
        Lane::Admin => "admin",
    };
    let is_call = web
        .resource(&request.place)
        .is_some_and(|it| it.is_service());
    let method = if is_call { "POST" } else { "GET" };
    let mut text = format!("{lane:9} {method} {}", web.url(&request.place));
    let validator = request
        .headers
        .get("if-none-match")
        .or(request.headers.get("if-modified-since"));
    text.extend(validator.map(|validator| format!(" unless {validator}")));
    let took = exchange.end - exchange.at;
    let Some(response) = response else {
        return format!("{text} -> nothing in {took} ms");
    };
    let _ = write!(text, " -> {}", response.status);
    text += &match &response.body {
        Body::Empty => String::new(),
        Body::Feed(listing) => format!(
            ", posts {:?}{}",
            listing.numbers,
            if listing.cut_short { " cut short" } else { "" }
        ),
        Body::WebPage(_) | Body::Article(_) => ", a web page".to_owned(),
        Body::Image => ", an image".to_owned(),
        Body::Robots(text) => format!(", {:?}", &text[..text.len().min(70)]),
        Body::Bomb => ", a compression bomb".to_owned(),
    };
    for name in [
        "location",
        "retry-after",
        "etag",
        "cache-control",
        "expires",
    ] {
        text.extend(
            response
                .headers
                .get(name)
                .map(|value| format!(", {name}: {value}")),
        );
    }
    text += match response.delivery {
        Delivery::Whole => "",
        Delivery::Drip => ", dripping",
        Delivery::Reset => ", reset halfway",
        Delivery::Endless => ", without end",
    };
    text.extend((took >= 500).then(|| format!(" ({took} ms)")));
    text
}

fn describe_scope(web: &Web, scope: Scope) -> String {
    match scope {
        Scope::Site(site) => web.authority(site),
        Scope::Platform => "the platform".to_owned(),
        Scope::Feed(feed) => format!("feed {feed}"),
        Scope::Pages(site) => format!("the pages of {}", web.authority(site)),
        Scope::Icons(site) => format!("the icons of {}", web.authority(site)),
        Scope::Robots(site) => format!("the robots.txt of {}", web.authority(site)),
    }
}

fn describe_action(action: &UserAction) -> String {
    match action {
        UserAction::Add {
            reader,
            feed,
            by_page: false,
        } => format!("reader {reader} adds feed {feed}"),
        UserAction::Add { reader, feed, .. } => {
            format!("reader {reader} adds the blog of feed {feed}")
        }
        UserAction::Import { reader, feeds } => format!("reader {reader} imports feeds {feeds:?}"),
        UserAction::ImportPage { reader, feed } => {
            format!("reader {reader} imports the page of feed {feed}")
        }
        UserAction::Remove { reader, feed } => format!("reader {reader} removes feed {feed}"),
        UserAction::StartOver(reader) => format!("reader {reader} is removed, and signs up again"),
        UserAction::Retry(feed) => format!("a reader asks for feed {feed} now"),
        UserAction::RefreshAll => "the operator refreshes all feeds".to_owned(),
        UserAction::Control {
            host, paused: true, ..
        } => format!("the operator pauses {}", host_name(*host)),
        UserAction::Control { host, delay, .. } => format!(
            "the operator sets a delay of {delay} ms at {}",
            host_name(*host)
        ),
        UserAction::Vet(feed) => format!("the operator vets feed {feed}"),
        UserAction::Preview(feed) => format!("a reader previews feed {feed}"),
        UserAction::Article { post, .. } => format!("a reader asks for the article of {post}"),
        UserAction::Call { reader, site } => format!("reader {reader} calls site {site}"),
    }
}

fn describe_marking(marking: &Marking) -> String {
    let Marking {
        reader, id, mark, ..
    } = marking;
    let verb = if marking.on { "sets" } else { "clears" };
    let answer = describe_outcome(marking.outcome);
    format!("reader {reader} {verb} {mark:?} on entry {id}: {answer}")
}

fn describe_setting(change: &SettingChange) -> String {
    let state = |on| if on { "on" } else { "off" };
    let what = match change.setting {
        Setting::AddRule(rule) => format!("adds {rule:?}"),
        Setting::RemoveRule { rule, undo: true } => format!("undoes {rule:?}"),
        Setting::RemoveRule { rule, .. } => format!("removes {rule:?}"),
        Setting::AllowArticles(on) => format!("turns full articles {}", state(on)),
        Setting::FeedArticles { feed, on } => {
            format!("turns the articles of feed {feed} {}", state(on))
        }
    };
    let answer = describe_outcome(change.outcome);
    format!("reader {} {what}: {answer}", change.reader)
}

fn describe_outcome(outcome: Option<(usize, bool)>) -> &'static str {
    match outcome {
        Some((_, true)) => "done",
        Some((_, false)) => "refused",
        None => "no answer",
    }
}

fn describe_view(view: &View) -> impl Iterator<Item = (Millis, String)> {
    view.subscriptions.iter().map(|shown| {
        let (reader, feed, state, entries) =
            (shown.reader, shown.feed, shown.state, shown.entries.len());
        (
            view.at,
            format!(
                "reader {reader} sees feed {feed}: {state}, entries: {entries}, unread: {}",
                shown.unread
            ),
        )
    })
}
