use super::servers::PRIVATE_TOKEN;
use super::*;
use crate::time::MINUTE;

#[test]
fn w1_w2_no_hub_makes_the_bot_break_a_rule() {
    let tally = Tally::sweep(0..24);
    assert!(tally.failures.is_empty(), "{}", tally.report(false).0);
    assert!(
        tally.coverage.values().all(|count| *count > 0),
        "{tally:#?}"
    );
}

#[test]
fn w1_a_reader_who_leaves_and_returns_during_the_request_needs_no_second_one() {
    let mut rng = Rng::with_seed(0);
    let mut blog = Blog::generate(0, true, &mut rng);
    blog.log.conduct = Conduct::Honest;
    let mut web = Web::new(vec![blog], rng);
    web.plan(START + 700, 0, Step::Leave);
    web.plan(START + 780, 0, Step::Join);
    let mut log = play(web, true, 0).remove(0);
    log.events.retain(|(at, _)| *at < START + 12 * HOUR);
    let asked =
        |(at, event): &(Millis, Event)| matches!(event, Event::Asked { .. }).then_some(at - START);
    let early = log
        .events
        .iter()
        .filter_map(asked)
        .take_while(|at| *at < HOUR);
    assert_eq!(Vec::from_iter(early), [600], "{log}");
    let mut findings = Findings::default();
    audit(&log, &mut findings);
    assert_eq!(findings.violations, []);
}

/// A reader follows a feed whose hub announces one entry and misses the next.
fn faultless() -> Vec<(Millis, Event)> {
    let asked = |mode| Event::Asked {
        mode,
        text: String::new(),
        topic: "topic".into(),
        callback: "c".repeat(40),
        secret: Some("s".repeat(40)),
        is_scheduled: true,
        retry_after: 0,
    };
    let questioned = |mode| Event::Questioned {
        mode,
        lease: DAY,
        is_genuine: true,
        is_agreed: true,
    };
    let fetched = |has_news| Event::Fetched { has_news };
    vec![
        (DAY, Event::Joined),
        (DAY, fetched(true)),
        (DAY + SECOND, asked(Mode::Subscribe)),
        (DAY + MINUTE, questioned(Mode::Subscribe)),
        (DAY + 5 * MINUTE, Event::Pushed { is_genuine: true }),
        (DAY + 5 * MINUTE, fetched(true)),
        (DAY + 7 * HOUR - 50 * MINUTE, fetched(true)),
        (DAY + 8 * HOUR, fetched(false)),
        (DAY + 16 * HOUR, Event::Left),
        (DAY + 16 * HOUR, asked(Mode::Unsubscribe)),
        (DAY + 17 * HOUR, questioned(Mode::Unsubscribe)),
    ]
}

#[test]
fn each_check_rejects_a_log_that_breaks_it() {
    let broken = |events| {
        let (conduct, topic) = (Conduct::Honest, Some("topic".into()));
        let mut findings = Findings::default();
        audit(
            &FeedLog {
                conduct,
                topic,
                events,
            },
            &mut findings,
        );
        findings.violations.first().map(|(check, _)| *check)
    };
    assert_eq!(broken(faultless()), None);
    for check in Check::ALL {
        let mut events = faultless();
        match (check, &mut events[2].1) {
            (Check::Discreet, Event::Asked { text, .. }) => *text = PRIVATE_TOKEN.into(),
            (Check::Unguessable, Event::Asked { secret, .. }) => *secret = None,
            (Check::Polite, _) => events.insert(2, events[2].clone()),
            (Check::Subscribed, _) => drop(events.remove(2)),
            (Check::Unsubscribed, _) => drop(events.remove(9)),
            (Check::Confirmed, _) => events[3].1 = events[10].1.clone(),
            (Check::PushHeeded, _) => events[5].0 += MINUTE,
            (Check::PushBounded, _) => events[4].1 = Event::Pushed { is_genuine: false },
            (Check::PolledRarely, _) => events[6].0 -= HOUR,
            (Check::PolledAgain, _) => events[7].0 += 5 * HOUR,
            _ => unreachable!(),
        }
        assert_eq!(broken(events), Some(check));
    }
}
