//! Requests to a reader's own services.

use serene_core::address::Typed;
use serene_core::bot::command::{Answer, Call, Command, Refusal, Reply};
use serene_core::bot::http::{FailureKind, Method};
use serene_core::bot::lane::Lane;
use serene_core::bot::protocol::Parsed;

use crate::script::*;
use crate::world::*;

const HOOK: &str = "https://notes.example/hook";

fn call(caller: u64, url: &str) -> Call {
    Call {
        caller,
        method: Method::Post,
        address: Typed::parse(url).unwrap().address,
        headers: vec![("x-token".into(), "secret".into())],
        body: b"news".to_vec(),
        reads_body: false,
    }
}

fn post(caller: u64, url: &str) -> Command {
    Command::Call(Box::new(call(caller, url)))
}

fn status_of(answer: Answer) -> u16 {
    match answer {
        Ok(Reply::Called(response)) => response.status,
        other => panic!("{other:?}"),
    }
}

#[test]
fn o1_a_call_is_one_request_with_no_robots_txt_and_no_redirect() {
    let mut world = World::new();
    world.serve(HOOK, redirect(307, "https://elsewhere.example/"));
    let answer = world.ask(post(1, "https://ann:pw@notes.example/hook"));
    assert_eq!((status_of(answer), world.log.len()), (307, 1));
    let sent = world.last(HOOK);
    assert_eq!((sent.lane, sent.method), (Lane::FirstAdd, Method::Post));
    assert_eq!(sent.headers, [("x-token".into(), "secret".into())]);
    assert_eq!(sent.body, b"news");
    assert_eq!(sent.authorization.as_deref(), Some("Basic YW5uOnB3"));
}

#[test]
fn o1_a_body_is_read_only_on_request_and_a_failure_is_the_callers_to_retry() {
    let mut world = World::new();
    world.serve(HOOK, body(Parsed::Bytes(b"[]".to_vec())));
    for (reads_body, expected) in [(true, "[]"), (false, "")] {
        let call = Call {
            reads_body,
            ..call(1, HOOK)
        };
        let Ok(Reply::Called(response)) = world.ask(Command::Call(Box::new(call))) else {
            panic!("no response");
        };
        assert_eq!(response.body, expected.as_bytes());
    }
    world.serve(HOOK, failure(FailureKind::Timeout));
    assert!(matches!(world.ask(post(1, HOOK)), Err(Refusal::Failed(..))));
    world.run_for(DAY);
    assert_eq!(world.count(HOOK), 3);
}

#[test]
fn o1_a_destination_gets_one_call_at_a_time_and_delays_no_other() {
    let mut world = World::new();
    world.serve(HOOK, status(204).taking(5 * SECOND));
    let slow = [1, 2, 3].map(|caller| world.send(post(caller, HOOK)));
    assert_eq!(status_of(world.ask(post(1, "https://quick.example/"))), 404);
    assert!(world.now < SECOND);
    for ticket in slow {
        assert_eq!(status_of(world.answer(ticket)), 204);
    }
    let sent = world.requests(HOOK);
    assert!(sent.windows(2).all(|pair| pair[0].ended <= pair[1].at));
}

#[test]
fn o1_a_caller_gets_five_calls_a_second_wherever_they_go_and_slows_no_other() {
    let mut world = World::new();
    let to = |number| format!("https://many{number}.example/");
    let tickets: Vec<_> = (0..20).map(|n| world.send(post(1, &to(n)))).collect();
    world.ask(post(2, HOOK)).unwrap();
    assert!(world.now < 100);
    for ticket in tickets {
        world.answer(ticket).unwrap();
    }
    let sent = world.requests("https://many");
    let gaps: Vec<_> = sent.windows(2).map(|it| it[1].at - it[0].at).collect();
    assert_waits(&gaps, &[200; 19]);
}

#[test]
fn o1_a_retry_after_binds_its_path_in_full_and_the_host_for_an_hour_across_a_kill() {
    let mut world = World::new();
    world.serve(HOOK, status(429).retry_after(3 * 3600));
    assert_eq!(status_of(world.ask(post(1, HOOK))), 429);
    world.kill_for(MINUTE);
    let waits = |world: &mut World| {
        [
            "https://notes.example/hook?2",
            "https://notes.example/other",
        ]
        .map(|url| matches!(world.ask(post(2, url)), Err(Refusal::Wait { .. })))
    };
    assert_eq!((waits(&mut world), world.log.len()), ([true, true], 1));
    world.run_for(2 * HOUR);
    assert_eq!(waits(&mut world), [true, false]);
    world.run_for(HOUR);
    assert_eq!(waits(&mut world), [false, false]);
}
