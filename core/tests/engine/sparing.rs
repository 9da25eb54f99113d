//! P8: a host whose pages give no images is asked for few of them.

use std::ops::Range;

use serene_core::bot::command::Command;
use serene_core::bot::protocol::Parsed;
use serene_core::bot::reason::Reason;

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://feeds.example/feed";
const POSTS: &str = "https://blog.example/post";

/// Has the feed list these posts, whose pages answer with `script`.
fn list(world: &mut World, posts: Range<usize>, script: &Script) -> Vec<String> {
    let pages: Vec<String> = posts.map(|n| format!("{POSTS}{n}")).collect();
    (pages.iter()).for_each(|page| world.serve(page, script.clone()));
    world.serve(FEED, feed_linking(&pages));
    pages
}

#[test]
fn p8_after_ten_misses_one_page_in_twenty_is_tried_until_one_gives_an_image() {
    for miss in [status(403), body(Parsed::Page(None))] {
        let mut world = World::new();
        let pages = list(&mut world, 0..45, &miss);
        world.import(&[FEED]);
        world.run_for(DAY);
        assert_eq!(
            world.count(POSTS),
            11,
            "later refreshes deliver them in vain"
        );
        let skipped = pages
            .iter()
            .filter(|page| world.why(Command::ExplainUrl(url(page))).reason == Reason::PageSkipped);
        assert_eq!(skipped.count(), 34);

        world.kill_for(0);
        list(&mut world, 45..49, &article());
        world.run_for(DAY);
        assert_eq!(world.count(POSTS), 11);
        list(&mut world, 49..50, &article());
        world.run_for(DAY);
        assert_eq!(world.count(POSTS), 12);
        list(&mut world, 0..50, &article());
        world.run_for(DAY);
        assert_eq!(world.count(POSTS), 50);
    }
}

#[test]
fn p8_an_image_starts_the_count_afresh() {
    let mut world = World::new();
    world.import(&[FEED]);
    for first in [0, 10, 20] {
        list(&mut world, first..first + 9, &status(404));
        world.run_for(DAY);
        list(&mut world, first + 9..first + 10, &article());
        world.run_for(DAY);
    }
    assert_eq!(world.count(POSTS), 30);
}
