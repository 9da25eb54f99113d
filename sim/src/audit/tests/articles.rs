use super::*;
use crate::scenario::Setting;
use crate::time::{HOUR, MINUTE};

const ASK: UserAction = UserAction::Article {
    post: POST,
    feed: 0,
};

fn article() -> Response {
    Response::new(200, Body::Article(POST))
}

pub const CASES: &[Case] = &[
    // A page that was read for its image is read again only for a reader.
    (Check::PageOnce, |sketch, bad| {
        sketch.get(MINUTE, PAGE, article());
        sketch.ask(if bad { 3 * HOUR } else { HOUR }, ASK);
        sketch.get(2 * HOUR, PAGE, article());
    }),
    (Check::ArticleOnce, |sketch, bad| {
        for hour in 1..3 + u64::from(bad) {
            sketch.get(hour * HOUR, PAGE, article());
            sketch.ask(hour * HOUR + MINUTE, ASK);
        }
    }),
    (Check::ArticleOnTime, |sketch, bad| {
        sketch.ask(HOUR, ASK);
        sketch.get(HOUR + if bad { MINUTE } else { SECOND }, PAGE, article());
    }),
    // A feed's switch counts only with the owner's.
    (Check::ArticleWanted, |sketch, bad| {
        sketch.web.feeds[0].articles = None;
        sketch.sets(0, Setting::AllowArticles(true));
        sketch.sets(0, Setting::FeedArticles { feed: 0, on: true });
        sketch.sets(MINUTE, Setting::AllowArticles(!bad));
        sketch.get(HOUR, FEED, posts(0..1));
        sketch.get(HOUR + SECOND, PAGE, article());
    }),
];
