//! The Google Reader protocol, with the calls that sync apps make.

use serde_json::{Value, json};

use super::{Client, body, column, dated, guest_token, owner_token};
use crate::harness::{Publisher, Serene, feed};

pub(super) const STATE: &str = "user/-/state/com.google";

impl Client<'_> {
    #[track_caller]
    pub(super) fn ask(&self, call: &str) -> Value {
        body(
            self.request("GET", &format!("/reader/api/0/{call}"), ""),
            200,
        )
    }

    #[track_caller]
    pub(super) fn post(&self, call: &str, form: &str) -> Value {
        body(
            self.request("POST", &format!("/reader/api/0/{call}"), form),
            200,
        )
    }

    #[track_caller]
    pub(super) fn stream(&self, stream: &str) -> Value {
        column(
            &self.ask(&format!("stream/contents/{stream}"))["items"],
            "title",
        )
    }
}

#[test]
fn an_app_signs_in_with_a_token_and_never_with_a_password() {
    let serene = Serene::new();
    let (token, daemon) = (guest_token(&serene), serene.serve());
    let sign_in = |password: &str| {
        let form = format!("Email=guest&Passwd={password}&service=reader");
        daemon.request("POST", "/accounts/ClientLogin", &[], form.as_bytes())
    };
    assert_eq!(sign_in("a+long+enough+password").status, 401);
    let answer = sign_in(&token).body;
    let auth = answer.lines().find_map(|line| line.strip_prefix("Auth="));
    assert_eq!(
        Client::new(&daemon, auth.unwrap()).ask("user-info")["userName"],
        "guest"
    );
    let stale = Client::new(&daemon, "stale").request("GET", "/reader/api/0/token", "");
    assert_eq!(stale.headers["x-reader-google-bad-token"], "true");
}

#[test]
fn an_app_manages_feeds_and_folders() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    let [a, b] = ["/a", "/b"].map(|path| site.serve(path, feed(&[dated("One", 1, "")])));
    let filed = || {
        let feeds = app.ask("subscription/list?output=json")["subscriptions"].take();
        let filing = |feed: &Value| json!([feed["title"], column(&feed["categories"], "label")]);
        Value::from_iter(feeds.as_array().unwrap().iter().map(filing))
    };
    let edit = |form: String| assert_eq!(app.post("subscription/edit", &form), "OK");

    let none = app.post(
        "subscription/quickadd",
        &format!("quickadd={}", site.url("/none")),
    );
    assert_eq!(none["numResults"], 0);
    let added = app.post(&format!("subscription/quickadd?quickadd={a}"), "T=x");
    let id = added["streamId"].as_str().unwrap();
    edit(format!(
        "ac=subscribe&s=feed/{b}&t=B&a=user/-/label/Caf%C3%A9+%2F+Tea"
    ));
    edit(format!("ac=edit&s={id}&t=A&a=user/-/label/Old"));
    edit(format!(
        "ac=edit&s={id}&r=user/-/label/Old&a=user/-/label/New"
    ));
    edit(format!("ac=edit&s={id}&r=user/-/label/Old"));
    assert_eq!(filed(), json!([["A", ["New"]], ["B", ["Café / Tea"]]]));
    assert_eq!(
        app.stream("user/-/label/Caf%C3%A9%20/%20Tea"),
        json!(["One"])
    );

    app.post("rename-tag", "s=user/-/label/New&dest=user/-/label/Art");
    app.post(
        "disable-tag",
        "s=user/-/label/Caf%C3%A9+%2F+Tea&s=user/-/label/Old",
    );
    let tags = json!([format!("{STATE}/starred"), "user/-/label/Art"]);
    assert_eq!(column(&app.ask("tag/list?output=json")["tags"], "id"), tags);
    let counts = app.ask("unread-count?output=json")["unreadcounts"].take();
    let names = json!([
        id,
        "feed/2",
        "user/-/label/Art",
        format!("{STATE}/reading-list")
    ]);
    assert_eq!(
        (column(&counts, "id"), column(&counts, "count")),
        (names, json!([1, 1, 1, 2]))
    );

    edit(format!("ac=edit&s={id}&r=user/-/label/Art"));
    edit(format!("ac=unsubscribe&s=feed/{b}"));
    assert_eq!(filed(), json!([["A", []]]));
}

#[test]
fn an_app_pages_through_ids_fetches_contents_and_sends_marks() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    let days: Vec<_> = (1..=25)
        .map(|day| dated(&day.to_string(), day, "Text"))
        .collect();
    app.add(&site.serve("/feed", feed(&days)), "News");

    let unread =
        format!("stream/items/ids?output=json&n=10&r=o&s={STATE}/reading-list&xt={STATE}/read");
    let (mut ids, mut next) = (Vec::<u64>::new(), Some(String::new()));
    while let Some(cursor) = next {
        let page = app.ask(&format!("{unread}&c={cursor}"));
        let refs = page["itemRefs"].as_array().unwrap().iter();
        ids.extend(refs.map(|item| item["id"].as_str().unwrap().parse::<u64>().unwrap()));
        next = page.get("continuation").map(|c| c.as_str().unwrap().into());
    }
    assert_eq!(ids.len(), 25);

    let long = |day: usize| format!("tag:google.com,2005:reader/item/{:016x}", ids[day - 1]);
    let both = format!("i={}&i={}", long(12), ids[12]);
    assert_eq!(
        app.post(
            "edit-tag",
            &format!("{both}&a={STATE}/read&a={STATE}/starred")
        ),
        "OK"
    );
    let keep = format!(
        "i={}&r={STATE}/read&a={STATE}/kept-unread&a={STATE}/tracking-kept-unread",
        long(13)
    );
    app.post("edit-tag", &keep);
    let gone: String = (1000..2500).map(|id| format!("&i={id}")).collect();
    let contents = app.post(
        "stream/items/contents",
        &format!("output=json&i={}{gone}&{both}", ids[11]),
    );
    assert_eq!(
        column(&contents["items"], "id"),
        json!([long(12), long(13)])
    );
    let item = &contents["items"][0];
    assert_eq!(item["summary"]["content"], "Text");
    assert_eq!(item["published"], 1_578_830_400);
    let [all, read, starred] =
        ["reading-list", "read", "starred"].map(|name| format!("{STATE}/{name}"));
    assert_eq!(
        item["categories"],
        json!([all, "user/-/label/News", read, starred])
    );
    assert!(!contents.to_string().contains("null"));

    assert_eq!(app.stream(&read), json!(["12"]));
    assert_eq!(app.stream(&format!("{starred}?xt={read}")), json!(["13"]));
    assert_eq!(
        app.stream(&format!("feed%2F1?it={starred}&r=o")),
        json!(["12", "13"])
    );
    assert_eq!(app.stream(&format!("{read}?xt={read}")), json!([]));
    assert_eq!(app.stream(&format!("{STATE}/broadcast")), json!([]));
}

#[test]
fn a_back_dated_entry_still_syncs_and_is_not_marked_read_unseen() {
    let (serene, site) = (Serene::new(), Publisher::start());
    let (token, daemon) = (owner_token(&serene), serene.serve());
    let app = Client::new(&daemon, &token);
    app.add(&site.serve("/a", feed(&[dated("Seen", 9, "")])), "");
    let newest = app.ask("stream/contents")["items"][0]["timestampUsec"].take();
    let synced: u64 = newest.as_str().unwrap().parse().unwrap();
    app.add(&site.serve("/b", feed(&[dated("Late", 1, "")])), "");

    assert_eq!(
        app.stream(&format!("?ot={}", synced + 1000)),
        json!(["Late"])
    );
    assert_eq!(app.stream(&format!("?nt={synced}")), json!(["Seen"]));
    app.post(
        "mark-all-as-read",
        &format!("s={STATE}/reading-list&ts={synced}"),
    );
    assert_eq!(app.titles("read=false"), json!(["Late"]));
}
