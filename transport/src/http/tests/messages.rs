use serene_core::bot::http::{FailureKind, Method};
use tokio::io::AsyncReadExt;

use super::*;

#[tokio::test]
async fn a_request_has_our_identity_its_validators_and_nothing_else() {
    let (rig, server) = (Rig::new().await, Server::answering(ok("", b"hi")).await);
    let mut request = request(Kind::Feed, &(server.url_at("http://blog.test") + "?a=|{"));
    request.if_none_match = Some(b"W/unquoted\xe9".to_vec());
    request.if_modified_since = Some(b"yesterday".to_vec());
    request.authorization = Some("Basic YTpi".into());
    for _ in 0..2 {
        rig.send(&request).await.unwrap();
    }

    let [first, second] = &server.requests()[..] else {
        panic!("two requests")
    };
    let (start, headers) = first.trim_end().split_once("\r\n").unwrap();
    assert_eq!(start, "GET /feed?a=|{ HTTP/1.1");
    let names: Vec<_> = headers
        .lines()
        .filter_map(|it| it.split(':').next())
        .collect();
    let expected = "Host User-Agent Accept Accept-Encoding If-None-Match If-Modified-Since \
                    Authorization Signature-Agent Signature-Input Signature";
    assert_eq!(names.join(" "), expected);
    for line in [
        &format!("Host: blog.test:{}", server.port),
        "User-Agent: SereneReader/1.0 (+https://reader.example/bot)",
        "If-None-Match: W/unquoted\u{e9}",
        "If-Modified-Since: yesterday",
        "Authorization: Basic YTpi",
    ] {
        assert!(headers.lines().any(|it| it == line), "{line}");
    }
    assert_ne!(first, second, "each request is signed afresh");
}

#[tokio::test]
async fn a_post_carries_its_headers_and_its_body() {
    let echo = Server::scripted(async |mut visitor| {
        visitor.answer(b"").await?;
        let mut body = [0; 7];
        visitor.stream.read_exact(&mut body).await?;
        visitor.say(&ok("", &body)).await
    });
    let (rig, server) = (Rig::new().await, echo.await);
    let request = Request {
        method: Method::Post,
        headers: vec![
            ("accept".into(), "text/csv".into()),
            ("x-token".into(), "abc".into()),
        ],
        body: b"a=1&b=2".to_vec(),
        ..request(Kind::Feed, &server.url())
    };
    assert_eq!(rig.send(&request).await.unwrap().1, b"a=1&b=2");
    let head = &server.requests()[0];
    assert!(head.starts_with("POST /feed HTTP/1.1\r\n"), "{head}");
    assert_eq!(head.matches("Accept: ").count(), 1);
    for line in ["Content-Length: 7", "Accept: text/csv", "X-Token: abc"] {
        assert!(head.lines().any(|it| it == line), "{line}");
    }
}

#[tokio::test]
async fn a_redirect_is_reported_byte_for_byte_and_not_followed() {
    let server = Server::answering(
        *b"HTTP/1.1 301 Moved\r\nLocation: /caf\xe9?a=%20\r\nETag : \xff\r\nnot a header\r\n\
           Cache-Control: public\r\nCache-Control: max-age=9\r\nSet-Cookie: a=1\r\n\
           Set-Cookie: b=2\r\nCF-Mitigated: challenge\r\nContent-Length: 0\r\n\r\n",
    );
    let (rig, server) = (Rig::new().await, server.await);
    let (head, _) = rig.send(&request(Kind::Feed, &server.url())).await.unwrap();
    let expected = Head {
        status: 301,
        location: Some("/caf%E9?a=%20".into()),
        set_cookies: vec!["a=1".into(), "b=2".into()],
        challenge: Some("Cloudflare".into()),
        etag: Some(vec![0xff]),
        cache_control: Some("public,max-age=9".into()),
        ..Head::default()
    };
    assert_eq!((head, server.requests().len()), (expected, 1));
}

#[tokio::test]
async fn an_error_status_does_not_wait_for_its_body_or_spoil_the_next_request() {
    let never_ends = "HTTP/1.1 429 Slow\r\nRetry-After: 7\r\nContent-Length: 99\r\n\r\nwait";
    let (rig, server) = (Rig::new().await, Server::answering(never_ends).await);
    for _ in 0..2 {
        let (head, _) = rig.send(&request(Kind::Feed, &server.url())).await.unwrap();
        assert_eq!((head.status, head.retry_after.as_deref()), (429, Some("7")));
    }
    assert_eq!(server.peers().len(), 2);
}

#[tokio::test]
async fn a_server_that_speaks_no_http_or_too_much_of_it_is_broken() {
    let rig = Rig::new().await;
    let endless_head = format!("HTTP/1.1 200 OK\r\nX: {}", "x".repeat(1 << 20));
    for answer in ["SSH-2.0-OpenSSH\r\n\r\n", &endless_head] {
        let outcome = rig
            .get(Kind::Feed, &Server::answering(answer).await.url())
            .await;
        assert_fails(outcome, FailureKind::Broken, "not valid HTTP");
    }
}
