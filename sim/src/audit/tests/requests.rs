use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signer, SigningKey};

use super::*;
use crate::audit::identity::USER_AGENT;
use crate::log::{Delivery, FIRST_ADD_SOURCE, FailedConnect, PublicKey};
use crate::time::{HOUR, MINUTE, NEVER, wall};

/// A request that arrives `at`, signed at `created`. The key is published from the start.
fn signed(sketch: &mut Sketch, at: Millis, created: Millis, host: &str, nonce: &str) {
    let key = SigningKey::from_bytes(&[7; 32]);
    let public = PublicKey {
        id: "seven".to_owned(),
        bytes: key.verifying_key().to_bytes(),
    };
    sketch.log.wired = true;
    sketch.log.directories = vec![(0, vec![public])];
    let (agent, created) = ("\"https://serenereader.com\"", wall(created, 0) / 1000);
    let parameters = format!(
        r#"("@authority" "signature-agent");created={created};keyid="seven";alg="ed25519";expires={};nonce="{nonce}";tag="web-bot-auth""#,
        created + 300
    );
    let base = format!(
        "\"@authority\": {host}\n\"signature-agent\": {agent}\n\"@signature-params\": {parameters}"
    );
    let signature = BASE64_STANDARD.encode(key.sign(base.as_bytes()).to_bytes());
    (sketch.get(at, FEED, posts(0..1)))
        .sending("signature-agent", agent)
        .sending("signature-input", format!("sig1={parameters}"))
        .sending("signature", format!("sig1=:{signature}:"));
}

fn unending(sketch: &mut Sketch, resource: Resource, delivery: Delivery) -> &mut Exchange {
    sketch.log.wired = true;
    let exchange = sketch.get(
        0,
        resource,
        Response {
            delivery,
            ..status(200)
        },
    );
    exchange.complete = false;
    exchange
}

/// Imports the page of feed 1, which is read at once.
fn import_page(sketch: &mut Sketch) {
    sketch.ask(0, UserAction::ImportPage { reader: 0, feed: 1 });
    sketch.get(
        0,
        Resource::Home(1),
        Response::new(200, Body::WebPage(Some(1))),
    );
}

pub const CASES: &[Case] = &[
    (Check::UserAgent, |sketch, bad| {
        sketch.log.wired = true;
        (sketch
            .get(0, FEED, status(404))
            .sending("user-agent", USER_AGENT))
        .sending(if bad { "referer" } else { "accept" }, "*");
    }),
    (Check::Signature, |sketch, bad| {
        signed(
            sketch,
            0,
            0,
            if bad {
                "site1.example"
            } else {
                "site0.example"
            },
            "a",
        )
    }),
    (Check::Signature, |sketch, bad| {
        signed(
            sketch,
            if bad { HOUR } else { MINUTE },
            0,
            "site0.example",
            "a",
        )
    }),
    (Check::Signature, |sketch, bad| {
        signed(sketch, 0, 0, "site0.example", "a");
        signed(sketch, 0, 0, "site0.example", if bad { "a" } else { "b" });
    }),
    (Check::KeyPublished, |sketch, bad| {
        signed(sketch, early(bad, DAY), 0, "site0.example", "a");
        sketch.log.directories.push((0, Vec::new()));
    }),
    (Check::Source, |sketch, bad| {
        sketch.ask(
            0,
            UserAction::Add {
                reader: 0,
                feed: 1,
                by_page: false,
            },
        );
        sketch
            .get(10, Resource::Feed(usize::from(!bad)), status(404))
            .request
            .source = FIRST_ADD_SOURCE;
    }),
    (Check::Source, |sketch, bad| {
        let source = if bad {
            [192, 0, 2, 99].into()
        } else {
            SCHEDULED_SOURCES[2]
        };
        sketch.get(0, FEED, status(404)).request.source = source;
    }),
    (Check::LinkOnce, |sketch, bad| {
        import_page(sketch);
        for at in [SECOND, HOUR].into_iter().take(1 + usize::from(bad)) {
            sketch.get(at, Resource::OldFeed(1), status(404));
        }
    }),
    (Check::ImportedPage, |sketch, bad| {
        import_page(sketch);
        sketch.get(
            early(bad, 15 * MINUTE + SECOND),
            Resource::Home(1),
            status(404),
        );
    }),
    (Check::ImportedPage, |sketch, bad| {
        import_page(sketch);
        sketch.get(
            SECOND,
            Resource::Feed(1),
            if bad { posts(0..1) } else { status(404) },
        );
        sketch.get(HOUR, Resource::Home(1), status(404));
    }),
    (Check::NothingElse, |sketch, bad| {
        let target = if bad {
            "/posts/0/0/cover.jpg"
        } else {
            "/posts/0/0"
        }
        .to_owned();
        sketch.get_at(0, Place { site: 0, target }, status(404));
    }),
    (Check::PageCutOff, |sketch, bad| {
        unending(sketch, PAGE, Delivery::Endless).poured = if bad { 2_000_000 } else { 1_100_000 };
    }),
    (Check::Survives, |sketch, bad| {
        sketch.log.asks[0].answer = (!bad).then_some(Ok(()))
    }),
    (Check::Survives, |sketch, bad| {
        let at = sketch.log.end - if bad { MINUTE } else { 0 };
        sketch.ask(at, UserAction::Retry(0));
        (sketch.log.asks[1].end, sketch.log.asks[1].answer) = (NEVER, None);
    }),
    (Check::Survives, |sketch, bad| {
        sketch.log.close(DAY, bad.then(|| "a panic".to_owned()))
    }),
    (Check::Public, |sketch, bad| {
        sketch.log.failed_connects.push(FailedConnect {
            at: 0,
            host: (!bad).then_some(0),
            cause: "",
        })
    }),
    (Check::Public, |sketch, bad| {
        sketch.get(0, FEED, posts(0..1)).impostor = bad
    }),
    (Check::Credentials, |sketch, bad| {
        const BASIC: &str = "Basic YW5uOm9wZW4tc2VzYW1l";
        sketch.web.feeds[0].private = true;
        let (target, redirect) = sketch.redirect(302, usize::from(bad), 1);
        sketch
            .get(0, FEED, redirect)
            .sending("authorization", BASIC);
        sketch
            .get_at(100, target, posts(0..1))
            .sending("authorization", BASIC);
    }),
    (Check::TimeLimit, |sketch, bad| {
        unending(sketch, if bad { ICON } else { FEED }, Delivery::Drip).end = MINUTE;
    }),
    (Check::Redirects, |sketch, bad| {
        let mut place = sketch.web.place(FEED);
        for hop in 1..=11 + usize::from(bad) {
            let (next, redirect) = sketch.redirect(302, 0, hop);
            sketch.get_at(hop as Millis, std::mem::replace(&mut place, next), redirect);
        }
    }),
];
