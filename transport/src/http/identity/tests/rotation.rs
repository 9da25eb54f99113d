use std::sync::mpsc;

use tokio::sync::oneshot;

use super::*;
use crate::http::identity::keys::MAX_KEYS;

const URL: &str = "https://example.com/feed";

fn stages(ring: &Keyring, now: Now) -> Vec<Stage> {
    ring.list(now).iter().map(|key| key.stage).collect()
}

fn reopen(blob: Vec<u8>) -> Result<Keyring, KeyError> {
    Keyring::open(identity(AgentForm::String), &blob)
}

#[tokio::test]
async fn i3_a_new_key_waits_a_day_and_the_old_one_stays_another() {
    let ring = keyring(AgentForm::String);
    ring.rotate(hour(0), discard).await.unwrap();
    let just_before = |hours| after(Duration::from_hours(hours) - Duration::from_millis(1));
    assert_eq!(
        stages(&ring, just_before(24)),
        [Stage::Signing, Stage::Waiting]
    );
    assert_eq!(stages(&ring, hour(24)), [Stage::Retiring, Stage::Signing]);
    assert_eq!(
        stages(&ring, just_before(48)),
        [Stage::Retiring, Stage::Signing]
    );
    assert_eq!(stages(&ring, hour(48)), [Stage::Signing]);

    let listed = ring.list(hour(1));
    assert_eq!(listed[0].published_until, Some(hour(48).wall));
    assert_eq!(listed[1].signs_from, hour(24).wall);
}

#[tokio::test]
async fn i3_no_cached_directory_lacks_the_key_in_use_however_rotations_overlap() {
    let ring = keyring(AgentForm::String);
    let mut cached = Vec::new();
    let mut used = Vec::new();
    for hours in 0..100 {
        cached.push(public_keys(&ring, hour(hours)).await);
        if [2, 3, 20, 26, 45].contains(&hours) {
            ring.rotate(hour(hours), discard).await.unwrap();
        }
        let request = signed(&ring, URL, hour(hours));
        for keys in cached.iter().rev().take(24) {
            used.push(verify(HOST, &request, keys).unwrap().key_id);
        }
    }
    used.dedup();
    assert_eq!(used.len(), 6, "each key signs in its turn");
    assert_eq!(stages(&ring, hour(100)), [Stage::Signing]);
}

#[tokio::test]
async fn a_wall_clock_that_jumps_ahead_does_not_hurry_a_rotation() {
    let ring = keyring(AgentForm::String);
    let old = public_keys(&ring, hour(0)).await;
    ring.rotate(hour(0), discard).await.unwrap();
    let jumped = Now {
        wall: hour(1000).wall,
        ..hour(1)
    };
    assert!(verify(HOST, &signed(&ring, URL, jumped), &old).is_ok());
}

#[tokio::test]
async fn a_key_that_could_not_be_stored_is_never_published() {
    let full = async |_| Err("the disk is full");
    let unsaved = KeyError::Unsaved("the disk is full".into());
    let ring = keyring(AgentForm::String);
    assert_eq!(ring.rotate(hour(0), full).await, Err(unsaved));
    assert_eq!(stages(&ring, hour(30)), [Stage::Signing]);
}

#[tokio::test]
async fn the_directory_waits_for_a_rotation_that_its_caller_abandoned() {
    let ring = keyring(AgentForm::String);
    let (saving, is_saving) = oneshot::channel();
    let (finish, may_finish) = oneshot::channel();
    let save = |_| {
        saving.send(()).unwrap();
        may_finish
    };
    tokio::select! {
        _ = ring.rotate(hour(0), save) => panic!("the rotation did not wait for the disk"),
        _ = is_saving => {}
    }
    let finish = async { finish.send(()).unwrap() };
    let (served, ()) = tokio::join!(biased; public_keys(&ring, hour(0)), finish);
    assert!(verify(HOST, &signed(&ring, URL, hour(24)), &served).is_ok());
    assert_eq!(stages(&ring, hour(24)), [Stage::Retiring, Stage::Signing]);
}

#[tokio::test]
async fn stored_keys_reopen_whole_and_any_damage_is_an_error() {
    let ring = keyring(AgentForm::String);
    let (store, stored) = mpsc::channel();
    ring.rotate(hour(5), move |blob| async move { store.send(blob) })
        .await
        .unwrap();
    let blob = stored.recv().unwrap();
    assert_eq!(
        reopen(blob.clone()).unwrap().list(hour(6)),
        ring.list(hour(6))
    );

    for index in 0..blob.len() {
        let mut flipped = blob.clone();
        flipped[index] ^= 1;
        for damaged in [flipped, blob[..index].to_vec()] {
            assert_eq!(reopen(damaged).err(), Some(KeyError::Damaged));
        }
    }
}

#[tokio::test]
async fn rotations_stop_while_the_directory_still_fits_a_proxy() {
    let ring = keyring(AgentForm::String);
    for _ in 1..MAX_KEYS {
        ring.rotate(hour(0), discard).await.unwrap();
    }
    assert_eq!(ring.rotate(hour(0), discard).await, Err(KeyError::TooMany));
    let headers = ring.directory(hour(0)).await.headers;
    assert!(headers.values().map(|value| value.len()).sum::<usize>() < 3000);
    assert_eq!(ring.rotate(hour(48), discard).await.unwrap().len(), 2);
}
