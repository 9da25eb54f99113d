//! Hosts that limit how often we may come.

use serene_core::bot::http::Head;

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://blog.example/feed";
const ROBOTS: &str = "https://blog.example/robots.txt";

fn field(text: &str) -> Head {
    Head {
        rate_limit: Some(text.into()),
        ..Head::default()
    }
}

fn pair(remaining: &str, reset: impl ToString) -> Head {
    Head {
        rate_limit_remaining: Some(remaining.into()),
        rate_limit_reset: Some(reset.to_string()),
        ..Head::default()
    }
}

#[test]
fn h3_a_limit_that_is_used_up_holds_the_host_until_its_reset() {
    let on_a_slow_clock = Head {
        date: Some("Mon, 01 Dec 2025 00:00:00 GMT".into()),
        ..pair("0", "2025-12-01T00:00:30.000Z")
    };
    for (limit, seconds) in [
        (field(r#""minute";r=0;t=30"#), 31),
        (field(r#""minute";r=0;t=30, "day";r=70;t=900"#), 31),
        (field(r#""minute";r=0;t=30, "day";r=0;t=900"#), 901),
        (field("limit=10, remaining=0, reset=30"), 31),
        (pair("0.0", 30), 31),
        (pair("0", EPOCH / 1000 + 30), 30),
        (pair("0", EPOCH + 30_000), 30),
        (on_a_slow_clock, 31),
        (pair("0", 90_000), 3600),
        (pair("0", "1e300"), 3600),
        (pair("1", 30), 0),
        (pair("-1", 30), 0),
        (pair("0", -30), 0),
        (pair("0", "soon"), 0),
        (pair("NaN", 30), 0),
    ] {
        let mut world = World::new();
        let script = status(404).head(|head| {
            *head = Head {
                status: 404,
                ..limit.clone()
            }
        });
        world.follow_many("blog.example", 2, &script);
        world.run_until_count(FEED, 2);
        assert_eq!(world.gaps(FEED)[0] / SECOND, seconds, "{limit:?}");
    }
}

#[test]
fn h3_a_503_on_robots_holds_nothing() {
    let mut world = World::new();
    world.serve(ROBOTS, status(503).retry_after(600));
    world.follow(FEED, feed());
    world.run_for(SECOND);
    assert_eq!(world.count(FEED), 1);
}
