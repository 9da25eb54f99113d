use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use serene_core::bot::http::FailureKind;
use serene_core::bot::policy::{BODY_BUDGET_BYTES, PAGE_MAX_BYTES};

use super::*;

const TEXT: &[u8] = b"<rss>calm, calm, calm</rss>";
const UNTIL_CLOSE: &[u8] = b"HTTP/1.1 200 OK\r\n\r\n";

macro_rules! packed {
    ($encoder:ident, $bytes:expr) => {{
        let mut encoder = $encoder::new(Vec::new(), Compression::fast());
        encoder.write_all($bytes).unwrap();
        encoder.finish().unwrap()
    }};
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    packed!(GzEncoder, bytes)
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

/// RFC 7932: one stored meta-block, then an empty last one.
fn brotli(bytes: &[u8]) -> Vec<u8> {
    let header = (u32::try_from(bytes.len()).unwrap() - 1) << 4 | 1 << 20;
    [&header.to_le_bytes()[..3], bytes, &[3]].concat()
}

async fn decoded(kind: Kind, coding: &str, body: &[u8]) -> Result<Vec<u8>, Failure> {
    let server = Server::answering(ok(&format!("Content-Encoding: {coding}\r\n"), body)).await;
    Rig::new().await.get(kind, &server.url()).await
}

#[tokio::test]
async fn every_coding_is_undone() {
    let (start, end) = TEXT.split_at(9);
    for (coding, body) in [
        ("gzip", gzip(TEXT)),
        ("X-Gzip", [gzip(start), gzip(end)].concat()),
        ("gzip", [gzip(TEXT), b"<!-- cached -->".to_vec()].concat()),
        ("deflate", packed!(ZlibEncoder, TEXT)),
        ("deflate", packed!(DeflateEncoder, TEXT)),
        ("br", brotli(TEXT)),
        ("zstd", zstd(TEXT)),
        ("zstd, gzip", gzip(&zstd(TEXT))),
        ("UTF-8", TEXT.to_vec()),
    ] {
        for kind in [Kind::Feed, Kind::Page] {
            assert_eq!(
                decoded(kind, coding, &body).await.unwrap(),
                TEXT,
                "{coding}"
            );
        }
    }
}

#[tokio::test]
async fn a_damaged_stream_or_a_huge_window_is_a_failure() {
    let huge_zstd_window = [0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 1, 0, 0];
    for (coding, body) in [
        ("gzip", &gzip(TEXT)[..20]),
        ("gzip", TEXT),
        ("br", &brotli(TEXT)[..20]),
        ("br", &[0x11, 0xde]),
        ("zstd", &zstd(TEXT)[..20]),
        ("zstd", &huge_zstd_window),
    ] {
        let outcome = decoded(Kind::Feed, coding, body).await;
        assert_fails(outcome, FailureKind::Broken, "could not be decompressed");
    }
}

#[tokio::test]
async fn limits_count_decompressed_bytes_exactly() {
    let full = vec![b'x'; 1_000_000];
    let over = vec![b'x'; 1_000_001];
    for (coding, pack) in [("gzip", gzip as fn(&[u8]) -> _), ("none", <[u8]>::to_vec)] {
        assert!(decoded(Kind::Icon, coding, &pack(&full)).await.unwrap() == full);
        assert!(decoded(Kind::Page, coding, &pack(&over)).await.unwrap() == full);
        let outcome = decoded(Kind::Icon, coding, &pack(&over)).await;
        assert_fails(outcome, FailureKind::TooLarge, "limit of 1 MB");
    }
    let bomb = zstd(&[0; 1 << 20]).repeat(10_000);
    let outcome = decoded(Kind::Feed, "zstd", &bomb).await;
    assert_fails(outcome, FailureKind::TooLarge, "limit of 64 MiB");
}

#[tokio::test]
async fn an_endless_body_is_cut_off_or_refused() {
    let server = Server::scripted(async |mut visitor| {
        visitor.answer(UNTIL_CLOSE).await?;
        loop {
            visitor.say(&[b'x'; 1 << 16]).await?;
        }
    });
    let (rig, url) = (Rig::new().await, server.await.url());
    assert_eq!(rig.get(Kind::Robots, &url).await.unwrap().len(), 512 << 10);
    let outcome = rig.get(Kind::Feed, &url).await;
    assert_fails(outcome, FailureKind::TooLarge, "limit of 64 MiB");
}

#[tokio::test]
async fn the_rest_of_a_compressed_page_is_not_waited_for() {
    let whole = gzip(&vec![b'x'; 4 * PAGE_MAX_BYTES]);
    let mut answer = ok("Content-Encoding: gzip\r\n", &whole);
    answer.truncate(answer.len() - whole.len() / 2);
    let (rig, server) = (Rig::new().await, Server::answering(answer).await);
    let page = rig.get(Kind::Page, &server.url()).await.unwrap();
    assert_eq!(page.len(), PAGE_MAX_BYTES);
}

#[tokio::test]
async fn a_body_shorter_than_announced_is_a_failure() {
    let short = b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n<rss";
    let server = Server::scripted(async |mut visitor| visitor.answer(short).await).await;
    let outcome = Rig::new().await.get(Kind::Feed, &server.url()).await;
    assert_fails(outcome, FailureKind::Broken, "before the end");
}

#[tokio::test]
async fn silence_and_dripping_end_at_their_limits() {
    let rig = Rig::new().await;
    for start in [&b""[..], UNTIL_CLOSE] {
        let url = Server::answering(start).await.url();
        let (outcome, _) = rig.timed(rig.get(Kind::Feed, &url)).await;
        assert_fails(
            outcome,
            FailureKind::Timeout,
            "nothing for the limit of 20 s",
        );
    }

    let clock = rig.clock.clone();
    let server = Server::scripted(move |mut visitor| {
        let clock = clock.clone();
        async move {
            visitor.answer(UNTIL_CLOSE).await?;
            loop {
                clock
                    .sleep_until(clock.elapsed() + Duration::from_secs(5))
                    .await;
                visitor.say(b" ").await?;
            }
        }
    });
    let url = server.await.url();
    for (kind, limit) in [(Kind::Feed, 60), (Kind::Icon, 15)] {
        let (outcome, seconds) = rig.timed(rig.get(kind, &url)).await;
        assert_fails(outcome, FailureKind::Timeout, &format!("of {limit} s"));
        assert_eq!(seconds, limit);
    }
}

#[tokio::test]
async fn s3_a_large_body_waits_its_turn_within_its_time_limit_and_a_small_one_does_not() {
    let (rig, small) = (Rig::new().await, Server::answering(ok("", TEXT)).await);
    let large = Server::answering(ok("", &vec![b' '; 9 << 20])).await;
    let mut hog = rig.client.budget.lease();
    hog.grow_to(BODY_BUDGET_BYTES / 4);
    assert_eq!(rig.get(Kind::Feed, &small.url()).await.unwrap(), TEXT);
    let (outcome, seconds) = rig.timed(rig.get(Kind::Feed, &large.url())).await;
    assert_fails(outcome, FailureKind::Timeout, "limit of 256 MiB");
    assert_eq!(seconds, 60);
    drop(hog);
    assert!(rig.get(Kind::Feed, &large.url()).await.is_ok());
}

#[tokio::test]
async fn a_body_that_is_not_wanted_is_not_waited_for() {
    let (rig, server) = (Rig::new().await, Server::answering(UNTIL_CLOSE).await);
    let mut request = request(Kind::Service, &server.url());
    (request.limits.max_bytes, request.limits.cut_off) = (0, true);
    assert_eq!(rig.send(&request).await.unwrap().0.status, 200);
}

#[tokio::test]
async fn a_body_is_bulky_by_its_decompressed_size_and_the_same_after_the_question() {
    for (size, is_bulky) in [(2 << 20, false), ((2 << 20) + 1, true)] {
        let text = vec![b' '; size];
        for answer in [
            ok("", &text),
            ok("Content-Encoding: zstd\r\n", &zstd(&text)),
        ] {
            let request = request(Kind::Feed, &Server::answering(answer).await.url());
            let fetched = Rig::new()
                .await
                .client
                .measured(&request, Time(0), &|| Ok(()))
                .await;
            let (mut body, _) = fetched.body.unwrap().into_parts();
            assert_eq!(body.is_bulky(), is_bulky);
            assert!(body.decode().unwrap() == text);
        }
    }
}

#[tokio::test]
async fn a_body_that_may_swell_is_not_tiny() {
    let (rig, text) = (Rig::new().await, [b' '; 2049]);
    for (answer, is_tiny) in [
        (ok("", &text[1..]), true),
        (ok("", &text), false),
        (ok("Content-Encoding: zstd\r\n", &zstd(&text)), false),
    ] {
        let request = request(Kind::Robots, &Server::answering(answer).await.url());
        let fetched = rig.client.measured(&request, Time(0), &|| Ok(())).await;
        assert_eq!(fetched.body.unwrap().into_parts().0.is_tiny(), is_tiny);
    }
}
