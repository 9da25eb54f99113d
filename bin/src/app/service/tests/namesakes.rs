//! A folder and a label of one name, which a sync app cannot tell apart.

use serene_core::library::OWNER;

use super::*;

#[tokio::test]
async fn an_app_cannot_remove_the_label_for_a_week_however_the_folder_ended() {
    for way in ["remove", "leave", "refile", "move", "rename"] {
        let world = World::new().await;
        let service = &world.service;
        world.subscribe_in(OWNER, A, Some("Tech")).await;
        world.subscribe_in(OWNER, B, Some("Art")).await;
        world.deliver(B, &items("a")).await;
        let ids = vec![world.entry(OWNER, "a").await.id];
        // The folder Art stays, and must not keep Tech from being forgotten.
        for name in ["art", "tech"] {
            service
                .set_label(OWNER, ids.clone(), name, true)
                .await
                .unwrap();
        }

        let elsewhere = SubscriptionEdit {
            folder: Some("News".into()),
            title: None,
        };
        let ended = match way {
            "remove" => service.remove(OWNER, A).await.map(drop),
            "leave" => service.leave(OWNER, vec![A]).await.map(drop),
            "refile" => service.refile(OWNER, A, elsewhere).await.map(drop),
            "move" => service.move_feeds(OWNER, vec![A], "News").await.map(drop),
            _ => service.rename_folder(OWNER, "Tech", "News").await,
        };
        ended.unwrap();
        world.pass(6 * DAY);
        assert_missing(service.rename_tag(OWNER, "Tech", "").await, Missing::Folder);
        assert_eq!(service.label_names(OWNER).await.unwrap().len(), 2, "{way}");

        world.pass(2 * DAY);
        service.rename_tag(OWNER, "Tech", "").await.unwrap();
        assert_eq!(service.label_names(OWNER).await.unwrap().len(), 1, "{way}");
    }
}
