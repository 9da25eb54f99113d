//! Getting through to a feed: second tries, cookies, and failures that say what to do.

use serene_core::bot::command::Refusal;
use serene_core::bot::http::{FailureKind, Unhandled};

use crate::script::*;
use crate::world::*;

const FEED: &str = "https://link.press.example/feed";
const GATE: &str = "https://id.press.example/gate";

fn unhandled(how: Unhandled) -> Script {
    let mut script = failure(FailureKind::Broken);
    script.result.as_mut().unwrap_err().unhandled = Some(how);
    script
}

#[test]
fn h8_an_unhandled_request_is_sent_once_more_and_is_no_failure() {
    for how in [Unhandled::Refused, Unhandled::NeedsHttp1] {
        let mut world = World::new();
        let delay = robots("User-agent: *\nCrawl-delay: 30");
        world.serve("https://link.press.example/robots.txt", delay);
        let id = world.follow(FEED, unhandled(how));
        world.run_until(|world| world.count(FEED) == 1);
        world.serve(FEED, feed());
        world.run_for(SECOND);
        let resends: Vec<_> = (world.requests(FEED).iter())
            .map(|sent| sent.request.resend)
            .collect();
        assert_eq!(resends, [None, Some(how)]);
        assert!(world.feed(id).failures == 0 && world.feed(id).last_success.is_some());
    }
}

#[test]
fn h8_there_is_no_third_try_and_no_second_after_any_other_failure() {
    let broken = failure(FailureKind::Broken);
    for (script, requests) in [(unhandled(Unhandled::Refused), 2), (broken, 1)] {
        let mut world = World::new();
        let id = world.follow(FEED, script);
        world.run_for(10 * MINUTE);
        assert_eq!((world.count(FEED), world.feed(id).failures), (requests, 1));
    }
}

#[test]
fn i1_a_cookie_lasts_for_its_chain_and_stays_on_its_site() {
    let (mut world, mirror) = (World::new(), "https://mirror.example/feed");
    let setting = |to, line: &str| redirect(302, to).head(|it| it.set_cookies = vec![line.into()]);
    world.serve(GATE, setting(mirror, "id=2"));
    let end = feed().head(|head| head.set_cookies = vec!["late=3".into()]);
    world.serve(mirror, end);
    world.follow(FEED, setting(GATE, "seen=1; Domain=press.example"));
    world.run_until_count(mirror, 2);
    let with_cookies: Vec<_> = (world.log.iter())
        .filter(|sent| !sent.request.headers.is_empty())
        .map(|sent| (sent.request.url.as_str(), sent.request.headers.clone()))
        .collect();
    let expected = (GATE, vec![("cookie".to_owned(), "seen=1".to_owned())]);
    assert_eq!(with_cookies, [expected.clone(), expected]);
}

#[test]
fn a_failure_names_its_cause_where_the_status_would_mislead() {
    let challenge = |code| status(code).head(|head| head.challenge = Some("Cloudflare".into()));
    let private = "https://ann:secret@link.press.example/feed";
    let port = "http://link.press.example:8443/feed";
    for (typed, script, says) in [
        (FEED, challenge(403), "(Cloudflare) sent a bot challenge"),
        (FEED, challenge(202), "challenges requests for /feed"),
        (FEED, status(401), "a name and password are needed"),
        (private, status(401), "refused the name and password"),
        (private, redirect(302, GATE), "to https://id.press.example,"),
        (port, status(400), "try the address with https://"),
    ] {
        let mut world = World::new();
        world.serve(GATE, status(401));
        world.serve(&typed.replace("ann:secret@", ""), script);
        let Err(Refusal::Failed(_, message)) = world.add_as(ANN, typed) else {
            panic!("{says}");
        };
        assert!(message.contains(says), "{message}");
        assert!(!message.contains("secret"));
    }
}
