//! Lists, against a plain model that sorts and filters everything.

use super::*;

struct Modelled {
    cursor: Cursor,
    feed: FeedId,
    arrived: Wall,
    read: bool,
    starred: bool,
}

impl Modelled {
    fn passes(&self, filter: &Filter) -> bool {
        let within = |time, since: Option<Wall>, until: Option<Wall>| {
            since.is_none_or(|since| since <= time) && until.is_none_or(|until| time <= until)
        };
        let is_in_scope = match &filter.scope {
            Scope::All => true,
            Scope::Folder(_) | Scope::FolderTree(_) => self.feed != C,
            Scope::Feed(feed) => self.feed == *feed,
        };
        is_in_scope
            && filter.read.is_none_or(|read| read == self.read)
            && filter.starred.is_none_or(|starred| starred == self.starred)
            && filter.up_to.is_none_or(|last| self.cursor.id <= last)
            && within(self.cursor.date, filter.since, filter.until)
            && within(self.arrived, filter.arrived_since, filter.arrived_until)
    }
}

/// Three feeds of several chunks each, with dates out of order and many of them equal.
async fn stocked(random: &mut fastrand::Rng) -> (World, Vec<Modelled>) {
    let (world, mut model) = (World::new().await, Vec::new());
    for (feed, folder) in [(A, Some("News")), (B, Some("News")), (C, None)] {
        world.subscribe_in(OWNER, feed, folder).await;
    }
    for round in 0..18 {
        let (feed, arrived) = ([A, B, C][round as usize % 3], world.store.now().wall);
        let dates = (0..random.usize(1..60)).map(|_| minute(round * 3 + random.i64(0..12)));
        let mut dates = Vec::from_iter(dates);
        let item = |(n, &date)| item_with(&format!("{round}-{n}"), Some(date), "");
        world
            .deliver(feed, &Vec::from_iter(dates.iter().enumerate().map(item)))
            .await;
        dates.sort();
        for date in dates {
            let id = EntryId(model.len() as u64 + 1);
            model.push(Modelled {
                cursor: Cursor { date, id },
                feed,
                arrived,
                read: random.u8(..4) > 0,
                starred: random.u8(..5) == 0,
            });
        }
        world.pass(Duration::from_mins(1));
    }
    let ids = |chosen: fn(&&Modelled) -> bool| {
        model
            .iter()
            .filter(chosen)
            .map(|one| one.cursor.id)
            .collect()
    };
    world
        .service
        .set_read(OWNER, ids(|one| one.read), true)
        .await
        .unwrap();
    world
        .service
        .set_starred(OWNER, ids(|one| one.starred), true)
        .await
        .unwrap();
    (world, model)
}

fn any_filter(random: &mut fastrand::Rng) -> Filter {
    let mut sometimes = |end: i64| (random.u8(..4) == 0).then(|| random.i64(-1..end));
    let arrival = |minutes| Wall(START.0 + minutes * 60_000);
    Filter {
        scope: match sometimes(3).or(sometimes(3)) {
            None => Scope::All,
            Some(-1) => Scope::Folder("News".into()),
            Some(index) => Scope::Feed([A, B, C][index as usize]),
        },
        read: sometimes(1).map(|n| n == 0),
        starred: sometimes(1).map(|n| n == 0),
        since: sometimes(40).map(minute),
        until: sometimes(70).map(minute),
        arrived_since: sometimes(19).map(arrival),
        arrived_until: sometimes(19).map(arrival),
        up_to: sometimes(600).map(|id| EntryId(id.unsigned_abs())),
        ..Filter::default()
    }
}

#[tokio::test]
async fn every_filter_order_and_page_size_gives_what_the_model_does() {
    let mut random = fastrand::Rng::with_seed(7);
    let (world, model) = stocked(&mut random).await;
    let search = crate::app::search::Search::new(world.service.clone(), None);
    for _ in 0..150 {
        let mut query = EntryQuery {
            filter: any_filter(&mut random),
            order: if random.bool() {
                Order::Newest
            } else {
                Order::Oldest
            },
            after: None,
            limit: random.usize(5..150),
        };
        let mut expected = Vec::from_iter(model.iter().filter(|one| one.passes(&query.filter)));
        let listed = world.service.entries(OWNER, query.clone()).await.unwrap();
        let found = search.find(OWNER, "is:any", &query).await.unwrap().page;
        assert_eq!(found, listed, "{query:?}");
        expected.sort_by_key(|one| one.cursor);
        if query.order == Order::Newest {
            expected.reverse();
        }
        let mut rest = expected.as_slice();
        loop {
            let page = world
                .service
                .entry_refs(OWNER, query.clone())
                .await
                .unwrap();
            let wanted;
            (wanted, rest) = rest.split_at(rest.len().min(query.limit));
            let got = page
                .items
                .iter()
                .map(|one| (one.id, one.date, one.feed, one.arrived));
            let wanted = wanted
                .iter()
                .map(|one| (one.cursor.id, one.cursor.date, one.feed, one.arrived));
            assert!(got.eq(wanted), "{query:?}");
            assert_eq!(page.next.is_none(), rest.is_empty(), "{query:?}");
            let Some(next) = page.next else { break };
            query.after = Some(next.to_string().parse().unwrap());
        }
    }
}

#[tokio::test]
async fn marking_all_read_marks_what_the_model_does_and_the_counts_follow() {
    let mut random = fastrand::Rng::with_seed(11);
    let (world, mut model) = stocked(&mut random).await;
    for _ in 0..40 {
        let filter = any_filter(&mut random);
        let chosen = model
            .iter_mut()
            .filter(|one| !one.read && one.passes(&filter));
        let marked = Vec::from_iter(chosen.map(|one| {
            one.read = true;
            one.cursor.id
        }));
        assert_eq!(
            world.service.mark_all_read(OWNER, filter).await,
            Ok(marked.len() as u64)
        );

        let unread = |feed| {
            model
                .iter()
                .filter(|one| one.feed == feed && !one.read)
                .count() as u64
        };
        for feed in world.service.subscriptions(OWNER).await.unwrap() {
            assert_eq!(feed.unread, unread(feed.id));
        }
        assert_eq!(
            world.service.folders(OWNER).await.unwrap()[0].unread,
            unread(A) + unread(B)
        );
        for id in &marked {
            model[id.0 as usize - 1].read = false;
        }
        world.service.set_read(OWNER, marked, false).await.unwrap();
    }
}

#[tokio::test]
async fn paging_neither_skips_nor_repeats_while_entries_arrive_change_and_are_read() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("bdfhjl")).await;
    let mut query = EntryQuery {
        limit: 2,
        ..EntryQuery::default()
    };
    query.filter.read = Some(false);
    let mut seen = Vec::new();
    for arriving in ["z", "ya", "x", "w"] {
        let page = world.service.entries(OWNER, query.clone()).await.unwrap();
        let ids = page.items.iter().map(|entry| entry.id).collect();
        world.service.set_read(OWNER, ids, true).await.unwrap();
        seen.extend(page.items);
        query.after = page.next;
        let redated = item_with("b", Some(minute(999)), arriving);
        world.deliver(A, &[items(arriving).concat(), redated]).await;
    }
    assert_eq!(
        (describe(&seen).as_str(), query.after),
        ("l j h f d b a", None)
    );
}

#[tokio::test]
async fn marking_all_read_spares_what_arrived_after_the_page_was_loaded() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("bc")).await;
    let page = world
        .service
        .entries(OWNER, EntryQuery::default())
        .await
        .unwrap();
    world.deliver(A, &items("ad")).await;
    let filter = Filter {
        up_to: Some(page.horizon),
        ..Filter::default()
    };
    assert_eq!(world.service.mark_all_read(OWNER, filter).await, Ok(2));
    assert_eq!(world.shown(OWNER).await, "d c+ b+ a");
}

#[tokio::test]
async fn extreme_numbers_are_just_numbers() {
    let world = World::new().await;
    world.subscribe(OWNER, A).await;
    world.deliver(A, &items("ab")).await;
    let (id, service) = (EntryId(u64::MAX), &world.service);
    for (date, count) in [(Wall(i64::MAX), 2), (Wall(i64::MIN), 0)] {
        let mut query = EntryQuery {
            after: Some(Cursor { date, id }),
            limit: usize::MAX,
            ..EntryQuery::default()
        };
        (query.filter.up_to, query.filter.arrived_until) = (Some(id), Some(date));
        assert_eq!(
            service.entries(OWNER, query).await.unwrap().items.len(),
            count
        );
    }
    assert_eq!(
        service.set_read(OWNER, vec![EntryId(0), id], true).await,
        Ok(0)
    );
    assert_eq!(service.arrivals(OWNER, id, 0).await.unwrap().articles, []);
    assert_eq!(
        service
            .subscriptions_after(OWNER, Some(FeedId(u64::MAX)), 9)
            .await,
        Ok(vec![])
    );
    assert_eq!("1_".parse::<Cursor>(), Err(BadCursor));
}
