//! Rules, saved searches, labels and the copies of an article.

use serene_core::address::Typed;
use serene_core::library::subscriptions;

use super::*;
use crate::app::search::Search;
use crate::app::{NewRule, RuleId, Then};

fn post(title: &str, link: &str) -> String {
    format!("<item><guid>{title} at {link}</guid><title>{title}</title><link>{link}</link></item>")
}

impl World {
    async fn with_feed(names: &str) -> World {
        let world = World::new().await;
        world.subscribe_in(OWNER, A, Some("News / Coast")).await;
        world.arrive(A, &items(names)).await;
        world
    }

    async fn arrive(&self, feed: FeedId, items: &[String]) {
        self.deliver(feed, items).await;
        self.service.catch_up(OWNER).await.unwrap();
    }

    async fn rule(&self, query: &str, then: Then) -> RuleId {
        self.rule_in(Scope::All, query, then).await
    }

    async fn rule_in(&self, scope: Scope, query: &str, then: Then) -> RuleId {
        let rule = NewRule {
            query: query.into(),
            scope,
            then,
        };
        self.service.add_rule(OWNER, rule).await.unwrap().0
    }

    async fn listed(&self, change: impl FnOnce(&mut Filter)) -> String {
        let mut filter = Filter::default();
        change(&mut filter);
        describe(&self.entries(OWNER, filter).await)
    }

    async fn found(&self, text: &str) -> String {
        let (search, mut list) = (
            Search::new(self.service.clone(), None),
            EntryQuery::default(),
        );
        let mut entries = Vec::new();
        list.limit = 1;
        loop {
            let page = search.find(OWNER, text, &list).await.unwrap().page;
            entries.extend(page.items);
            list.after = page.next;
            if list.after.is_none() {
                return describe(&entries);
            }
        }
    }
}

#[tokio::test]
async fn a_rule_is_previewed_applied_and_undone() {
    let world = World::with_feed("abcd").await;
    world.star(OWNER, "a").await;
    let rule = NewRule {
        query: "a OR b OR c OR e".into(),
        scope: Scope::All,
        then: Then::Hide,
    };
    let preview = world
        .service
        .preview_rule(OWNER, rule.clone())
        .await
        .unwrap();
    assert_eq!(
        (preview.entries, preview.matches, preview.changes),
        (4, 3, 2)
    );
    assert_eq!(world.shown(OWNER).await, "d c b a*");

    let (id, _) = world.service.add_rule(OWNER, rule.clone()).await.unwrap();
    assert_eq!(world.service.add_rule(OWNER, rule).await.unwrap().0, id);
    world.arrive(A, &items("abcdef")).await;
    assert_eq!(world.shown(OWNER).await, "f d a*");
    assert_eq!(
        world.service.subscription(OWNER, A).await.unwrap().unread,
        3
    );

    let hidden = world
        .entries(
            OWNER,
            Filter {
                hidden: true,
                ..Filter::default()
            },
        )
        .await;
    assert_eq!(describe(&hidden), "e c b");
    let ids = vec![hidden[0].id];
    assert_eq!(
        world.service.rules_hiding(OWNER, ids.clone()).await,
        Ok(vec![vec![id]])
    );
    assert_eq!(world.service.unhide(OWNER, ids).await, Ok(1));
    let other = world.rule("c OR e", Then::Hide).await;
    world.service.remove_rule(OWNER, id, false).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "f e d b a*");
    world
        .service
        .remove_rule(OWNER, other, false)
        .await
        .unwrap();
    world.deliver(A, &items("g")).await;
    assert_eq!(world.shown(OWNER).await, "g f e d c b a*");
    world.assert_sound().await;
}

#[tokio::test]
async fn nothing_shows_before_the_rules_have_seen_it() {
    let world = World::with_feed("a").await;
    let ann = world.reader("ann").await;
    world.subscribe(ann, A).await;
    world.subscribe(ann, B).await;
    world.deliver(B, &items("xy")).await;
    world.rule("b OR x", Then::Hide).await;
    let start = world
        .service
        .arrivals(OWNER, EntryId(0), 10)
        .await
        .unwrap()
        .through;

    world.deliver(A, &items("abc")).await;
    // The service's own import would wait for the rules.
    let claim = subscriptions::claim(OWNER, SubscriptionSettings::default()).unwrap();
    let feeds = vec![(Typed::parse(&feed_url(B)).unwrap(), claim)];
    world.service.bot.import(feeds).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "a");
    assert_eq!(world.shown(ann).await, "y x c b a");
    let waiting = world.service.arrivals(OWNER, start, 10).await.unwrap();
    assert_eq!(
        (waiting.articles.len(), waiting.through, waiting.more),
        (0, start, false)
    );
    let horizon = world
        .service
        .entries(OWNER, EntryQuery::default())
        .await
        .unwrap()
        .horizon;

    world.service.catch_up(OWNER).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "y c a");
    let arrived = world
        .service
        .arrivals(OWNER, horizon, 10)
        .await
        .unwrap()
        .articles;
    assert_eq!(
        describe(&Vec::from_iter(
            arrived.into_iter().map(|article| article.entry)
        )),
        "c"
    );
}

#[tokio::test]
async fn a_readers_own_marks_outlast_rules_and_their_undoing() {
    let world = World::with_feed("abc").await;
    world.star(OWNER, "a").await;
    let stars = world.rule("is:any", Then::Star).await;
    let aging = world.rule("arrived-before:2d", Then::Read).await;
    assert_eq!(world.shown(OWNER).await, "c* b* a*");

    let pass = async |time| {
        world.pass(time);
        world.service.catch_up(OWNER).await.unwrap();
    };
    pass(3 * DAY).await;
    let b = vec![world.entry(OWNER, "b").await.id];
    world
        .service
        .set_read(OWNER, b.clone(), false)
        .await
        .unwrap();
    world.service.set_starred(OWNER, b, false).await.unwrap();
    world.read(OWNER, "c").await;
    let second = world.rule("b", Then::Star).await;
    pass(DAY).await;
    assert_eq!(world.shown(OWNER).await, "c+* b a+*");

    for rule in [stars, aging, second] {
        world.service.remove_rule(OWNER, rule, true).await.unwrap();
    }
    assert_eq!(world.shown(OWNER).await, "c+ b a*");
}

#[tokio::test]
async fn a_rule_keeps_to_its_feed_or_folder_through_moves() {
    let world = World::with_feed("ab").await;
    world.subscribe(OWNER, B).await;
    world.arrive(B, &items("x")).await;
    world
        .rule_in(Scope::Folder("News / Coast".into()), "about", Then::Star)
        .await;
    world.rule_in(Scope::Feed(B), "about", Then::Read).await;
    world
        .service
        .rename_folder(OWNER, "News / Coast", "Sea")
        .await
        .unwrap();
    world.edit_feed(C, |_| {}).await;
    world.merge(B, C).await;
    world.arrive(A, &items("c")).await;
    world.arrive(C, &items("xy")).await;
    assert_eq!(world.shown(OWNER).await, "y+ x+ c* b* a*");
    world.assert_sound().await;
}

#[tokio::test]
async fn a_rule_follows_its_folder_in_any_case_and_a_refused_rename_changes_nothing() {
    let world = World::with_feed("a").await;
    let service = &world.service;
    let scope = Scope::Folder("news / coast".into());
    world.rule_in(scope, "folder:News", Then::Star).await;

    let missed = service.rename_folder(OWNER, "news", "Sea").await;
    assert_missing(missed, Missing::Folder);
    let too_long = service.rename_folder(OWNER, "News", &"a".repeat(510)).await;
    assert!(too_long.unwrap_err().to_string().contains("512"));
    world.arrive(A, &items("b")).await;
    assert_eq!(world.shown(OWNER).await, "b* a*");

    service.rename_folder(OWNER, "News", "Sea").await.unwrap();
    world.arrive(A, &items("c")).await;
    assert_eq!(world.shown(OWNER).await, "c* b* a*");
}

#[tokio::test]
async fn stored_queries_follow_the_feeds_folders_and_labels_that_they_name() {
    let world = World::with_feed("a").await;
    let service = &world.service;
    world.subscribe(OWNER, B).await;
    world.arrive(B, &items("x")).await;
    world.rule("title:a", Then::Label("Later".into())).await;
    let query = format!("feed:{B} OR folder:(\"news / coast\" OR Newsy) OR label:LATER news");
    world.rule(&query, Then::Star).await;
    service.share_list(OWNER, &query).await.unwrap();

    service.rename_folder(OWNER, "News", "Sea").await.unwrap();
    let label = service.label_named(OWNER, "Later").await.unwrap().id;
    service
        .rename_label(OWNER, label, "For later")
        .await
        .unwrap();
    world.edit_feed(C, |_| {}).await;
    world.merge(B, C).await;
    world.arrive(A, &items("b")).await;
    world.arrive(C, &items("xy")).await;
    assert_eq!(world.shown(OWNER).await, "y* x* b* a*");
    assert_eq!(
        service.shared_lists(OWNER).await.unwrap()[0].query,
        format!("feed:{C} OR folder:(\"Sea / coast\" OR Newsy) OR label:\"For later\" news")
    );
}

#[tokio::test]
async fn a_query_that_a_new_name_would_make_too_long_keeps_working_and_takes_no_id_abroad() {
    let world = World::with_feed("a").await;
    let service = &world.service;
    let start = format!("feed:{A} OR folder:News OR ");
    let query = start.clone() + &"x".repeat(4096 - start.len());
    world.rule(&query, Then::Star).await;

    service
        .rename_folder(OWNER, "News", "Newspapers")
        .await
        .unwrap();
    world.arrive(A, &items("b")).await;
    assert_eq!(world.shown(OWNER).await, "b* a*");

    let (copy, report) = world.move_out_and_in().await;
    assert!(copy.service.rules(OWNER).await.unwrap().is_empty());
    assert!(format!("{:?}", report.omissions).contains("over a limit"));
}

#[tokio::test]
async fn an_archive_keeps_where_the_reader_overruled_a_rule() {
    let world = World::with_feed("abcde").await;
    let service = &world.service;
    let id = async |title| vec![world.entry(OWNER, title).await.id];
    let (a, c, d) = (id("a").await, id("c").await, id("d").await);
    world.rule("title:(a OR b)", Then::Hide).await;
    world.rule("title:(c OR e)", Then::Read).await;
    world.rule("title:(d OR e)", Then::Star).await;
    world
        .rule("title:(d OR e)", Then::Label("Later".into()))
        .await;
    service.unhide(OWNER, a).await.unwrap();
    service.set_read(OWNER, c, false).await.unwrap();
    service.set_starred(OWNER, d.clone(), false).await.unwrap();
    service.set_label(OWNER, d, "Later", false).await.unwrap();

    let (copy, _) = world.move_out_and_in().await;
    assert_eq!(copy.shown(OWNER).await, "e+* d c a");
    assert_eq!(copy.service.labels(OWNER).await.unwrap()[0].entries, 1);
}

#[tokio::test]
async fn a_saved_search_lists_what_the_same_search_finds() {
    let world = World::with_feed("abcd").await;
    world.subscribe(OWNER, B).await;
    let mut searches = Vec::new();
    for query in [
        "a OR e OR x",
        "is:starred OR title:c",
        "folder:news -b is:unread",
        "label:keep OR /about y/",
        "about after:1d -\"about a\"",
    ] {
        searches.push((
            query,
            world
                .service
                .save_search(OWNER, query, query)
                .await
                .unwrap()
                .id,
        ));
    }
    world.arrive(A, &items("abcde")).await;
    world.arrive(B, &items("xy")).await;
    world.star(OWNER, "b").await;
    world.read(OWNER, "a").await;
    world.rule("d", Then::Label("Keep".into())).await;
    world.pass(Duration::from_mins(110));
    let expected = ["x e a+", "c b*", "e d c", "y d", "y x"];
    for ((query, id), expected) in searches.into_iter().zip(expected) {
        assert_eq!(world.found(query).await, expected, "{query}");
        assert_eq!(
            world.listed(|filter| filter.search = Some(id)).await,
            expected,
            "{query}"
        );
    }
    let all = world.service.saved_searches(OWNER).await.unwrap();
    assert_eq!(
        Vec::from_iter(all.iter().map(|search| search.unread)),
        [2, 2, 3, 2, 2]
    );
    let taken = world.service.save_search(OWNER, "A or E or X", "b").await;
    assert!(matches!(taken, Err(ServiceError::Conflict(_))));
}

#[tokio::test]
async fn search_finds_the_stars_of_a_feed_that_was_left_and_says_why_it_finds_nothing() {
    let world = World::with_feed("ab").await;
    world.star(OWNER, "a").await;
    world.service.remove(OWNER, A).await.unwrap();
    assert_eq!(world.found("about").await, "a*");
    for (text, why) in [
        ("folder:news", "no folder"),
        ("label:x", "no label"),
        ("feed:9", "no feed"),
    ] {
        let problem = world.service.why_empty(OWNER, text).await.unwrap().unwrap();
        assert!(problem.to_string().contains(why), "{problem}");
    }
}

#[tokio::test]
async fn an_article_in_two_feeds_is_unread_once_and_different_posts_stay_apart() {
    let world = World::with_feed("").await;
    world.subscribe(OWNER, B).await;
    let first = [
        post("Tides", "https://sea.example/t"),
        post("Ferry", "https://sea.example/f"),
        post("Kelp", "https://sea.example/?p=1"),
    ];
    let second = [
        post("Ann: Tides", "http://www.sea.example/t?utm_source=b"),
        post("Why that ferry is late", "https://sea.example/f"),
        post("Kelp", "https://sea.example/?p=2"),
    ];
    world.deliver(A, &first).await;
    world.arrive(B, &second).await;
    assert_eq!(
        world.listed(|filter| filter.read = Some(true)).await,
        "Ann: Tides+"
    );
    let original = world.entry(OWNER, "Tides").await.id;
    assert_eq!(
        describe(&world.service.open(OWNER, original).await.unwrap().copies),
        "Ann: Tides+"
    );

    world.service.remove(OWNER, A).await.unwrap();
    assert_eq!(world.listed(|filter| filter.read = Some(true)).await, "");
    world.subscribe(OWNER, A).await;
    world.resume(A).await;
    world.service.catch_up(OWNER).await.unwrap();
    assert_eq!(
        world.listed(|filter| filter.read = Some(true)).await,
        "Tides+"
    );
}

#[tokio::test]
async fn copies_are_read_together_and_stay_unread_through_a_merge() {
    let world = World::with_feed("ab").await;
    world.subscribe(OWNER, B).await;
    world.arrive(B, &items("ab")).await;
    assert_eq!(world.shown(OWNER).await, "b+ b a+ a");
    world.read(OWNER, "a").await;
    assert_eq!(world.shown(OWNER).await, "b+ b a+ a+");
    world.merge(A, B).await;
    assert_eq!(world.shown(OWNER).await, "b a+");
}

#[tokio::test]
async fn a_copy_stays_one_when_its_feed_moves() {
    let world = World::new().await;
    let tides = [post("Tides", "https://blog.example/tides")];
    for feed in [A, B] {
        world.subscribe(OWNER, feed).await;
        world.arrive(feed, &tides).await;
    }
    world.edit_feed(C, |_| {}).await;
    world.deliver(C, &tides).await;
    world.merge(B, C).await;
    world.service.catch_up(OWNER).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "Tides+ Tides");
    world.assert_sound().await;
}

#[tokio::test]
async fn a_copy_is_never_unread_even_without_rules() {
    let world = World::with_feed("a").await;
    world.subscribe(OWNER, B).await;
    world.arrive(B, &items("x")).await;
    world.deliver(B, &items("axy")).await;
    assert_eq!(world.shown(OWNER).await, "y x a+ a");
    world.service.catch_up(OWNER).await.unwrap();
    assert_eq!(world.shown(OWNER).await, "y x a+ a");
}

/// An export of Miniflux's, with an unread entry of feed `A` for each letter.
fn export(names: &str) -> Vec<u8> {
    let entry = |name: char| {
        serde_json::json!({
            "id": u32::from(name),
            "hash": name,
            "status": "unread",
            "starred": false,
            "title": name,
            "url": format!("https://blog.example/{name}"),
            "content": "Old",
            "published_at": minute(u32::from(name).into()).to_string(),
            "feed": {"feed_url": feed_url(A), "title": "Secret"},
        })
    };
    let entries = Vec::from_iter(names.chars().map(entry));
    let page = serde_json::json!({"total": entries.len(), "entries": entries});
    page.to_string().into_bytes()
}

#[tokio::test]
async fn rules_judge_imported_entries_whenever_those_come_to_show() {
    for subscribes_first in [true, false] {
        let world = World::new().await;
        world.rule("title:q", Then::Hide).await;
        if subscribes_first {
            world.import(OWNER, &feed_url(A), None).await;
        }
        let imported = world.service.import(OWNER, export("pqr"), drop);
        assert_eq!(imported.await.unwrap().entries.entries, 3);
        world.import(OWNER, &feed_url(A), None).await;
        assert_eq!(world.shown(OWNER).await, "r p");
        world.pass(2 * DAY);
        world.housekeep(None).await;
        assert_eq!(world.listed(|filter| filter.hidden = true).await, "q");
        world.assert_sound().await;
    }
}
