use http_body_util::Full;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use serene_core::bot::http::{FailureKind, Method, Unhandled};

use super::secure::certified;
use super::*;

#[tokio::test]
async fn h8_only_a_kept_connection_that_closes_at_once_and_in_silence_left_a_request_unhandled() {
    for (answered, last_words, seconds, expected) in [
        (1, "", 0, Some(Unhandled::Refused)),
        (1, "", 5, None),
        (1, "HTTP/1.1 2", 0, None),
        (0, "", 0, None),
    ] {
        let rig = Rig::new().await;
        let clock = rig.clock.clone();
        let server = Server::scripted(move |mut visitor| {
            let clock = clock.clone();
            async move {
                for _ in 0..answered {
                    visitor.answer(&ok("", b"")).await?;
                }
                visitor.answer(last_words.as_bytes()).await?;
                clock.advance(Duration::from_secs(seconds));
                Ok(())
            }
        });
        let server = server.await;
        for _ in 0..answered {
            rig.get(Kind::Feed, &server.url()).await.unwrap();
        }
        let failure = rig.get(Kind::Feed, &server.url()).await.unwrap_err();
        assert_eq!(failure.kind, FailureKind::Broken);
        assert_eq!(failure.unhandled, expected, "{answered} {last_words}");
        assert_eq!(server.requests().len(), answered + 1, "we do not resend");
    }
}

#[tokio::test]
async fn a_resend_and_a_post_each_get_a_new_connection() {
    let (rig, server) = (Rig::new().await, Server::answering(ok("", b"")).await);
    let [plain, mut resend, mut post] = [(); 3].map(|()| request(Kind::Feed, &server.url()));
    (resend.resend, post.method) = (Some(Unhandled::Refused), Method::Post);
    for request in [plain, resend, post] {
        rig.send(&request).await.unwrap();
    }
    assert_eq!(server.peers().len(), 3);
}

#[tokio::test]
async fn h8_what_http2_refuses_is_unhandled_and_a_resend_can_do_without_it() {
    for (reason, expected) in [
        (h2::Reason::HTTP_1_1_REQUIRED, Some(Unhandled::NeedsHttp1)),
        (h2::Reason::REFUSED_STREAM, Some(Unhandled::Refused)),
        (h2::Reason::INTERNAL_ERROR, None),
    ] {
        let (tls, roots) = certified(&[b"h2", b"http/1.1"]);
        let server = Server::scripted(move |Visitor { stream, requests }| {
            let accepting = tls.accept(stream);
            async move {
                let stream = accepting.await?;
                if stream.get_ref().1.alpn_protocol() != Some(b"h2") {
                    let stream = BufReader::new(stream);
                    return Visitor { stream, requests }.answer(&ok("", b"")).await;
                }
                type Never = http::Response<Full<bytes::Bytes>>;
                let refuse =
                    service_fn(move |_| async move { Err::<Never, h2::Error>(reason.into()) });
                let builder = http2::Builder::new(TokioExecutor::new());
                let serving = builder.serve_connection(TokioIo::new(stream), refuse);
                serving.await.map_err(io::Error::other)
            }
        });
        let (rig, server) = (Rig::with(loopback_allowed(), roots).await, server.await);
        let mut request = request(Kind::Feed, &server.url_at("https://blog.test"));
        request.resend = rig.send(&request).await.unwrap_err().unhandled;
        assert_eq!(request.resend, expected);
        let is_served = rig.send(&request).await.is_ok();
        assert_eq!(is_served, expected == Some(Unhandled::NeedsHttp1));
    }
}
