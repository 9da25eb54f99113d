//! S2: a reader sees only the feeds that they subscribe to, and the catalogue.

use serene_core::bot::command::Pass;

use super::*;

const ICON: &str = "https://site1.example/icon.png";

/// Ann reads `A`, which has an icon. The owner reads `B`.
async fn two_readers() -> (World, AccountId) {
    let world = World::new().await;
    let ann = world.reader("ann").await;
    world.subscribe_in(ann, A, Some("Private")).await;
    world.subscribe(OWNER, B).await;
    world.deliver(A, &items("a")).await;
    world.deliver(B, &items("b")).await;
    let icon = world.put_icon(ICON).await;
    world.edit_feed(A, |row| row.icon.shown = Some(icon)).await;
    (world, ann)
}

#[tokio::test]
async fn s2_not_even_the_owner_reaches_another_readers_feed_or_entries() {
    let (world, ann) = two_readers().await;
    let (service, ids) = (&world.service, vec![world.entry(ann, "a").await.id]);

    assert_eq!(world.shown(OWNER).await, "b");
    assert_eq!(service.entries_by_id(OWNER, ids.clone()).await, Ok(vec![]));
    assert_eq!(service.articles_by_id(OWNER, ids.clone()).await, Ok(vec![]));
    let question = service
        .question(OWNER, "is:any", Filter::default())
        .await
        .unwrap();
    let proposed = ids.iter().map(|&id| Cursor { date: START, id }).collect();
    let found = service.judge_proposed(&question, proposed, 10).await;
    assert_eq!(found.unwrap().items, []);
    assert_eq!(service.set_read(OWNER, ids.clone(), true).await, Ok(0));
    assert_eq!(service.set_starred(OWNER, ids, true).await, Ok(0));
    assert_eq!(service.mark_all_read(OWNER, Filter::default()).await, Ok(1));
    assert_eq!(service.folders(OWNER).await, Ok(vec![]));
    assert!(!service.export(OWNER).await.unwrap().contains("site1"));
    for (scope, missing) in [
        (Scope::Feed(A), Missing::Feed),
        (Scope::Folder("Private".into()), Missing::Folder),
    ] {
        let mut query = EntryQuery::default();
        query.filter.scope = scope;
        assert_missing(
            service.mark_all_read(OWNER, query.filter.clone()).await,
            missing,
        );
        assert_missing(service.entries(OWNER, query).await, missing);
    }
    assert_missing(service.subscription(OWNER, A).await, Missing::Feed);
    assert_missing(service.resolve(OWNER, &feed_url(A)).await, Missing::Feed);
    assert_missing(
        service.refile(OWNER, A, SubscriptionEdit::default()).await,
        Missing::Feed,
    );
    assert_missing(service.remove(OWNER, A).await, Missing::Feed);
    assert_missing(service.retry(OWNER, A).await, Missing::Feed);
    assert_missing(
        service.rename_folder(OWNER, "Private", "Mine").await,
        Missing::Folder,
    );
    assert_missing(service.icon(OWNER, A).await, Missing::Icon);
    assert_missing(service.preview(OWNER, A).await, Missing::Listing);
    assert_missing(service.stored_preview(OWNER, A).await, Missing::Listing);
    assert_missing(
        service.subscribe_listed(OWNER, A, None).await,
        Missing::Listing,
    );

    assert_eq!(world.shown(ann).await, "a");
    assert_eq!(service.icon(ann, A).await.unwrap().media_type, "image/png");
}

#[tokio::test]
async fn s2_why_explains_only_the_readers_own_feeds_pages_and_icons() {
    let (world, ann) = two_readers().await;
    let is_reached =
        |answer| matches!(answer, Ok(_) | Err(ServiceError::NotFound(Missing::Record)));
    let favicon = "https://site1.example/favicon.ico";
    for target in [
        "1",
        &feed_url(A),
        "https://blog.example/a#top",
        ICON,
        favicon,
    ] {
        assert!(is_reached(world.service.why(ann, target).await), "{target}");
        assert!(
            is_reached(world.service.why_any(OWNER, target).await),
            "{target}"
        );
        assert!(
            !is_reached(world.service.why(OWNER, target).await),
            "{target}"
        );
    }
}

#[tokio::test]
async fn readers_of_one_feed_have_their_own_marks() {
    let (world, ann) = two_readers().await;
    world.subscribe(OWNER, A).await;
    world.read(ann, "a").await;
    world.star(OWNER, "a").await;
    assert_eq!(world.shown(ann).await, "a+");
    assert_eq!(world.shown(OWNER).await, "b a*");
    assert_eq!(world.starred(ann).await, "");
}

#[tokio::test]
async fn d1_a_catalogue_feed_is_open_to_all_but_in_nobodys_list() {
    let (world, ann) = two_readers().await;
    let id = world.entry(ann, "a").await.id;
    world.read(ann, "a").await;
    world.list(A).await;

    assert_eq!(
        describe(&world.service.stored_preview(OWNER, A).await.unwrap()),
        "a"
    );
    assert_eq!(world.content(OWNER, id).await, "About a");
    assert_eq!(world.service.icon(OWNER, A).await.unwrap().bytes, PNG);
    assert_eq!(world.shown(OWNER).await, "b");
    assert!(!world.service.catalogue(OWNER).await.unwrap()[0].subscribed);

    world
        .commit([Change::Listed {
            feed: A,
            category: None,
        }])
        .await;
    assert_missing(world.service.article(OWNER, id).await, Missing::Entry);
}

#[tokio::test]
async fn s2_an_address_names_a_feed_with_or_without_its_password_and_only_export_shows_it() {
    let world = World::new().await;
    let (service, ann) = (&world.service, world.reader("ann").await);
    let (public, anns, owners) = (
        "https://paid.example/feed",
        "https://ann:one@paid.example/feed",
        "https://me:two@paid.example/feed",
    );
    for (account, feed, at) in [(ann, A, anns), (OWNER, B, owners)] {
        world.create_feed(feed, at).await;
        world.subscribe(account, feed).await;
    }
    for name in [public, anns, "paid.example/feed", "1"] {
        assert_eq!(service.resolve(ann, name).await, Ok(A));
    }
    assert_missing(service.resolve(ann, owners).await, Missing::Feed);
    assert_eq!(service.subscription(ann, A).await.unwrap().url, url(public));
    assert!(service.export(ann).await.unwrap().contains(anns));

    world.subscribe(ann, B).await;
    assert!(matches!(
        service.resolve(ann, public).await,
        Err(ServiceError::Invalid(_))
    ));
}

#[tokio::test]
async fn only_the_owner_runs_the_install() {
    let (world, ann) = two_readers().await;
    let service = &world.service;
    let pass = Pass {
        all: true,
        feeds_only: true,
        wait: Duration::ZERO,
    };
    let refusals = [
        service.accounts(ann).await.err(),
        service.add_account(ann, "bob", "long enough").await.err(),
        service.remove_account(ann, ann).await.err(),
        service.set_password(ann, OWNER, "long enough").await.err(),
        service.catalogue_add(ann, &feed_url(A), None).await.err(),
        service.catalogue_import(ann, Vec::new(), drop).await.err(),
        service.catalogue_remove(ann, A).await.err(),
        service.why_any(ann, "2").await.err(),
        service.refresh(ann, pass).await.err(),
        service.backup(ann, std::io::sink()).await.err(),
        service.check(ann).await.err(),
        service.compact(ann).await.err(),
    ];
    assert_eq!(refusals, [const { Some(ServiceError::OwnerOnly) }; 12]);
}
