//! Accounts, passwords, sessions and tokens.

use serene_core::library::credentials::SESSION_LIFETIME;
use serene_core::storage::Transaction;

use super::*;

const PASSWORD: &str = "correct horse";

#[tokio::test]
async fn nobody_signs_in_as_the_owner_until_the_latest_set_up_token_is_spent() {
    let service = World::new().await.service;
    assert_eq!(
        service.verify_password("owner", "").await,
        Err(ServiceError::WrongPassword)
    );
    let replaced = service.setup_token().await.unwrap().unwrap();
    let token = service.setup_token().await.unwrap().unwrap();
    assert_missing(
        service.finish_setup(&replaced, PASSWORD).await,
        Missing::SetupLink,
    );
    assert!(matches!(
        service.finish_setup(&token, "short").await,
        Err(ServiceError::Invalid(_))
    ));

    let (first, second) = tokio::join!(biased;
        service.finish_setup(&token, PASSWORD),
        service.finish_setup(&token, "someone else's")
    );
    assert!(first.unwrap().has_password);
    assert_missing(second, Missing::SetupLink);
    assert_eq!(service.setup_token().await, Ok(None));
    assert_eq!(
        service
            .verify_password(" Owner ", PASSWORD)
            .await
            .unwrap()
            .id,
        OWNER
    );
}

#[tokio::test]
async fn a_new_password_ends_other_sessions_and_leaves_tokens() {
    let service = World::new().await.service;
    let ann = service
        .add_account(OWNER, "Ann", PASSWORD)
        .await
        .unwrap()
        .id;
    let taken = service.add_account(OWNER, "ann", PASSWORD).await;
    assert!(matches!(taken, Err(ServiceError::Conflict(_))));
    let here = service.create_session(ann, "here").await.unwrap();
    let there = service.create_session(ann, "there").await.unwrap();
    let token = service.create_token(ann, "phone").await.unwrap();

    let keep = Some(here.credential.id);
    let refused = service
        .change_password(ann, "a guess", "new password", keep, false)
        .await;
    assert_eq!(refused, Err(ServiceError::WrongPassword));
    service
        .change_password(ann, PASSWORD, "new password", keep, false)
        .await
        .unwrap();

    assert_eq!(
        service.verify_password("ann", PASSWORD).await,
        Err(ServiceError::WrongPassword)
    );
    assert!(service.session(&here.secret).await.unwrap().is_some());
    assert!(service.session(&there.secret).await.unwrap().is_none());
    assert!(service.token(&token.secret).await.unwrap().is_some());
}

#[tokio::test]
async fn a_secret_works_only_as_what_it_is_and_only_its_account_revokes_it() {
    let world = World::new().await;
    let (service, ann) = (&world.service, world.reader("ann").await);
    let session = service.create_session(ann, "browser").await.unwrap();
    let token = service.create_token(ann, "phone").await.unwrap();
    assert_eq!(service.token(&session.secret).await, Ok(None));
    assert_eq!(service.session(&token.secret).await, Ok(None));

    let id = token.credential.id;
    assert_missing(service.revoke_token(OWNER, id).await, Missing::Credential);
    assert_missing(service.revoke_session(ann, id).await, Missing::Credential);
    assert_eq!(
        service
            .token(&token.secret)
            .await
            .unwrap()
            .unwrap()
            .account
            .id,
        ann
    );
    assert_eq!(service.tokens(ann).await.unwrap()[0].last_used, Some(START));

    let ticks = service.watch();
    service.revoke_token(ann, id).await.unwrap();
    assert_eq!(service.token(&token.secret).await, Ok(None));
    assert!(ticks.has_changed().unwrap(), "its streams must end");
}

#[tokio::test]
async fn a_session_lasts_as_long_as_it_is_used_and_a_token_for_ever() {
    let world = World::new().await;
    let service = &world.service;
    let used = service.create_session(OWNER, "used").await.unwrap();
    let idle = service.create_session(OWNER, "idle").await.unwrap();
    let token = service.create_token(OWNER, "idle").await.unwrap();
    for _ in 0..2 {
        world.pass(SESSION_LIFETIME / 2);
        assert!(service.session(&used.secret).await.unwrap().is_some());
    }
    assert_eq!(service.session(&idle.secret).await, Ok(None));
    assert_eq!(service.sessions(OWNER).await.unwrap().len(), 1);

    let rows = service.check(OWNER).await.unwrap().rows;
    world.housekeep(None).await;
    assert_eq!(service.check(OWNER).await.unwrap().rows, rows - 2);
    assert!(service.token(&token.secret).await.unwrap().is_some());
}

#[tokio::test]
async fn a_removed_account_leaves_nothing_to_one_that_takes_its_name() {
    let world = World::new().await;
    let (service, ann) = (&world.service, world.reader("ann").await);
    for account in [OWNER, ann] {
        world.subscribe(account, A).await;
    }
    world.deliver(A, &items("a")).await;
    world.star(ann, "a").await;
    let token = service.create_token(ann, "phone").await.unwrap();
    assert!(matches!(
        service.remove_account(OWNER, OWNER).await,
        Err(ServiceError::Invalid(_))
    ));
    service.remove_account(OWNER, ann).await.unwrap();

    assert_eq!(service.token(&token.secret).await, Ok(None));
    assert_missing(
        service.create_token(ann, "late").await.map(drop),
        Missing::Account,
    );
    let namesake = world.reader("ann").await;
    assert_ne!(namesake, ann);
    assert_eq!(world.starred(namesake).await, "");
    assert_eq!(world.shown(OWNER).await, "a");

    world.pass(2 * DAY);
    world.housekeep(Some(DAY)).await;
    assert_eq!(world.shown(OWNER).await, "", "the star no longer keeps it");
    world.assert_sound().await;
}

#[tokio::test]
async fn a_removal_that_is_cut_short_has_revoked_everything_and_is_finished_later() {
    let world = World::new().await;
    let (service, ann) = (&world.service, world.reader("ann").await);
    world.subscribe(ann, A).await;
    world.deliver(A, &items("a")).await;
    let token = service.create_token(ann, "phone").await.unwrap();
    let first_commit = move |tx: &mut Transaction| serene_core::library::accounts::remove(tx, ann);
    world.store.write(first_commit).await.unwrap();
    assert_eq!(service.token(&token.secret).await, Ok(None));

    assert_eq!(
        world.import_all(ann, [feed_url(B)], None).await.unwrap().0,
        0
    );
    world.housekeep(None).await;
    let status = service.status().await.unwrap();
    assert_eq!(
        (status.subscriptions, status.entries, status.bot.feeds),
        (0, 0, 0)
    );
    world.assert_sound().await;
}

#[tokio::test]
async fn an_import_past_the_limit_on_feeds_adds_none_and_the_owner_has_no_limit() {
    let world = World::new().await;
    let (service, ann) = (&world.service, world.reader("ann").await);
    let import = async |account, count| {
        world
            .import_all(account, (0..count).map(|n| feed_url(FeedId(n))), None)
            .await
    };
    assert_eq!(import(ann, 2).await, Ok((2, 0)));
    assert!(matches!(
        import(ann, 4).await,
        Err(ServiceError::Conflict(_))
    ));
    assert_eq!(import(ann, 3).await, Ok((1, 2)));
    let added = service
        .add(ann, "https://more.example/", Default::default(), false)
        .await;
    assert!(matches!(added, Err(ServiceError::Conflict(_))));
    assert_eq!(import(OWNER, 9).await, Ok((9, 0)));
}
