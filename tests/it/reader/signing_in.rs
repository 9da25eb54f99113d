use super::{PASSWORD, Visitor, between, install, setup_link};
use crate::harness::Serene;

#[test]
fn the_printed_link_sets_the_owners_password_once() {
    let serene = Serene::new();
    let daemon = serene.serve();
    let link = setup_link(&daemon);
    let (mut owner, mut late) = (Visitor::new(&daemon), Visitor::new(&daemon));
    late.get("/").says(200, "no password yet");
    late.sign_in("owner", "").says(403, "password is wrong");
    late.post("/welcome/guess", &[("password", PASSWORD)])
        .says(404, "link is wrong");

    owner.get(&link).says(200, "Choose a password");
    owner
        .post(&link, &[("password", "short")])
        .says(422, "8 characters");
    owner
        .post(&link, &[("password", PASSWORD)])
        .says(200, "Start with a site");

    late.post(&link, &[("password", "another password")])
        .says(404, "has been used");
    late.sign_in("owner", PASSWORD)
        .says(200, "Start with a site");
}

#[test]
fn the_session_cookie_is_secure_exactly_behind_https() {
    let (_serene, daemon) = install();
    for (header, is_secure) in [
        (("Origin", "http://reader.example"), false),
        (("Origin", "https://reader.example"), true),
        (("X-Forwarded-Proto", "https"), true),
        (("Accept", "text/html"), false),
    ] {
        let mut visitor = Visitor::new(&daemon);
        visitor.headers.push(header);
        visitor.get("/sign-in");
        let response = visitor.post_once("/sign-in", &[("name", "owner"), ("password", PASSWORD)]);
        let cookie = response.line("set-cookie");
        assert!(
            cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"),
            "{cookie}"
        );
        assert_eq!(cookie.contains("Secure"), is_secure, "{header:?}");
    }
}

#[test]
fn signing_in_leads_back_to_our_own_pages_only() {
    let (_serene, daemon) = install();
    for (back, expected) in [("/?show=all", "/?show=all"), ("//other.example/", "/")] {
        let mut visitor = Visitor::new(&daemon);
        assert_eq!(visitor.get("/?show=all").field("back"), "/?show=all");
        let form = [("name", "owner"), ("password", PASSWORD), ("back", back)];
        assert_eq!(
            visitor.post_once("/sign-in", &form).line("location"),
            expected
        );
    }
}

#[test]
fn wrong_passwords_slow_one_client_of_a_proxy_and_not_the_next() {
    let (_serene, daemon) = install();
    let client = |forwarded| {
        let mut visitor = Visitor::new(&daemon);
        visitor.headers.push(("X-Forwarded-For", forwarded));
        visitor
    };
    let mut forgetful = client("192.0.2.1");
    let mut tries = (0..20).map(|_| forgetful.sign_in("owner", "not the password"));
    let refusal = tries.find(|response| response.status != 403).unwrap();
    assert!(
        refusal
            .says(429, "too many wrong passwords")
            .headers
            .contains_key("retry-after")
    );

    assert_eq!(client("192.0.2.2").sign_in("owner", PASSWORD).status, 200);
}

#[test]
fn sessions_end_when_they_are_revoked() {
    let (_serene, daemon) = install();
    let [mut desk, mut phone] = [(); 2].map(|()| Visitor::signed_in(&daemon, "owner"));
    let page = desk.get("/settings");
    desk.post("/settings/sessions/end", &[("id", page.field("id"))])
        .says(200, "Signed out");
    phone.get("/").says(200, "<h1>Sign in");

    phone.sign_in("owner", PASSWORD);
    let change = |current| [("current", current), ("password", "a newer password")];
    desk.post("/settings/password", &change("wrong"))
        .says(422, "current password is wrong");
    desk.post("/settings/password", &change(PASSWORD))
        .says(200, "password is changed");
    phone.get("/").says(200, "<h1>Sign in");

    let kept = desk.cookies.clone();
    desk.post("/sign-out", &[]).says(200, "<h1>Sign in");
    desk.cookies = kept;
    desk.get("/").says(200, "<h1>Sign in");
}

#[test]
fn the_owner_adds_resets_and_removes_an_account() {
    let (_serene, daemon) = install();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let details = [("name", "ann"), ("password", PASSWORD)];
    let page = owner
        .post("/people", &details)
        .says(200, "ann can now sign in")
        .link("/people/");
    assert_eq!(owner.post("/people", &details).status, 409);
    let mut ann = Visitor::signed_in(&daemon, "ann");

    owner.get(&page).says(200, "Set a new password");
    owner
        .post(&page, &[("password", "a newer password")])
        .says(200, "has a new password");
    ann.get("/").says(200, "<h1>Sign in");
    ann.sign_in("ann", "a newer password")
        .says(200, "Start with a site");

    owner
        .post(&format!("{page}/remove"), &[])
        .says(200, "Removed ann");
    ann.get("/").says(200, "<h1>Sign in");
}

#[test]
fn a_token_is_shown_once_and_works_until_it_is_revoked() {
    let (_serene, daemon) = install();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let made = owner.post("/tokens", &[("name", "my phone")]);
    let secret = between(&made.body, "class=\"secret\">", "<")[0];
    let bearer = format!("Bearer {secret}");
    let ask = || {
        daemon
            .get("/api/v1/feeds", &[("Authorization", &bearer)])
            .status
    };
    assert_eq!(ask(), 200);

    let list = owner.get("/tokens");
    assert!(!list.says(200, "my phone").body.contains(secret));
    owner.post(&list.link("/tokens/"), &[]).says(200, "revoked");
    assert_eq!(ask(), 401);
}

#[test]
fn an_https_reader_url_makes_the_cookie_secure_by_any_way_in() {
    let mut serene = Serene::new();
    serene
        .env
        .insert("SERENE_READER_URL", "https://reader.example".into());
    let daemon = serene.serve();
    serene.run_with_input(&["user", "passwd", "owner"], PASSWORD);
    let mut visitor = Visitor::new(&daemon);
    visitor.headers.push(("Origin", "http://reader.example"));
    visitor.get("/sign-in").says(200, "only over HTTPS");
    let response = visitor.post_once("/sign-in", &[("name", "owner"), ("password", PASSWORD)]);
    assert!(response.line("set-cookie").contains("Secure"));
}

#[test]
fn a_reset_ends_tokens_and_a_change_of_ones_own_does_if_asked() {
    let (_serene, daemon) = install();
    let mut owner = Visitor::signed_in(&daemon, "owner");
    let added = owner.post("/people", &[("name", "प्रिया"), ("password", PASSWORD)]);
    let person = added.says(200, "can now sign in").link("/people/");
    let mut priya = Visitor::signed_in(&daemon, "प्रिया");
    let make = |visitor: &mut Visitor| {
        let made = visitor.post("/tokens", &[("name", "phone")]);
        format!(
            "Bearer {}",
            between(&made.body, "class=\"secret\">", "<")[0]
        )
    };
    let works = |token: &str| {
        daemon
            .get("/api/v1/feeds", &[("Authorization", token)])
            .status
            == 200
    };

    let token = make(&mut priya);
    for (revoke, survives) in [("false", true), ("true", false)] {
        let form = [
            ("current", PASSWORD),
            ("password", PASSWORD),
            ("revoke_tokens", revoke),
        ];
        priya
            .post("/settings/password", &form)
            .says(200, "is changed");
        assert_eq!(works(&token), survives);
    }
    let token = make(&mut priya);
    owner.post(&format!("{person}/revoke"), &[]);
    assert!(!works(&token));

    let token = make(&mut priya);
    owner
        .post(&person, &[("password", "short")])
        .says(422, "Set a new password");
    assert!(works(&token));
    owner.post(&person, &[("password", PASSWORD)]);
    assert!(!works(&token));
}

#[test]
fn a_reset_closes_shared_lists_and_webhooks_and_their_ids_stay_spent() {
    let (serene, daemon) = install();
    let site = crate::harness::Publisher::start();
    let open = || {
        serene.run(&["webhook", "add", &site.url("/hook"), "--on", "new"]);
        let address = serene.run(&["share", "add", "is:starred"]);
        address[address.find("/shared/").unwrap()..]
            .trim()
            .to_owned()
    };
    let ids = || ["webhook", "share"].map(|kind| serene.column(&[kind, "list"], "id"));
    let shared = open();
    assert_eq!(daemon.get(&shared, &[]).status, 200);
    serene.run_with_input(&["user", "passwd", "owner"], PASSWORD);
    assert_eq!(daemon.get(&shared, &[]).status, 404);

    let shared = open();
    assert_eq!(ids(), [[2], [2]]);
    let mut owner = Visitor::signed_in(&daemon, "owner");
    owner.get("/settings").says(200, "revoke_tokens");
    let change = [
        ("current", PASSWORD),
        ("password", PASSWORD),
        ("revoke_tokens", "true"),
    ];
    owner.post("/settings/password", &change);
    assert_eq!(daemon.get(&shared, &[]).status, 404);
    assert!(ids().iter().all(Vec::is_empty));
}
