//! Images, videos and podcasts in an article.

use super::driver::Browser;
use super::{HEADLINE, Scene};
use crate::harness::Reply;
use crate::reader::post;

/// Ten minutes of silence.
fn podcast() -> Reply {
    let (rate, samples) = (8000_u32, 8000 * 600_u32);
    let parts: [&[u8]; 8] = [
        b"RIFF",
        &(36 + samples).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0\x01\0",
        &rate.to_le_bytes(),
        &rate.to_le_bytes(),
        b"\x01\0\x08\0data",
        &samples.to_le_bytes(),
        &vec![128; samples as usize],
    ];
    Reply::ok("audio/wav", parts.concat()).header("Accept-Ranges", "bytes")
}

fn drawing() -> Reply {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="200"/>"#;
    Reply::ok("image/svg+xml", svg)
}

#[test]
#[ignore = "needs chromedriver"]
fn a_podcast_plays_on_and_resumes() {
    let scene = Scene::with(|site| {
        let url = site.serve("/talk.wav", podcast());
        let audio = format!(r#"<enclosure url="{url}" type="audio/wav"/>"#);
        vec![post("Talk", 2, "", &audio), post("Next", 1, "Words", "")]
    });
    let browser = Browser::start(&scene.daemon.origin);
    let audio = "document.querySelector('audio')";
    browser.sign_in("owner");
    browser.press("o");
    browser.click("audio");
    browser.run(&format!("return {audio}.play()"));
    browser.run(&format!("{audio}.currentTime = 5"));
    browser.press("j");
    browser.shows(HEADLINE, &["Next"]);
    browser.has("[data-player] audio");
    browser.until(&format!("!{audio}.paused && {audio}.currentTime > 5"));

    browser.visit("/feeds");
    browser.run(&format!("{audio}.load(); {audio}.preload = 'auto'"));
    browser.until(&format!("{audio}.paused && {audio}.currentTime >= 5"));
}

#[test]
#[ignore = "needs chromedriver"]
fn a_phone_keeps_every_word_about_an_image_and_loads_none_unasked() {
    let scene = Scene::with(|site| {
        let (comic, lost) = (site.serve("/comic", drawing()), site.url("/lost"));
        let html = format!(
            r#"<figure><img src="{lost}" alt="A chart"><figcaption>Sales</figcaption></figure>
            <table><tr><td><img src="{comic}" title="The last joke"></td><td>by someone</td></tr></table>"#
        );
        vec![post("Comic", 1, &html, "")]
    });
    let browser = Browser::phone(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.visit("/settings");
    browser.click("main [name=theme][value=dark]");
    browser.click("main [name=images][value=asked]");
    browser.has("html[data-images=asked]");
    browser.visit("/");
    browser.click("[data-open]");
    browser.has(".prose img");
    browser.shows("main img[src^=http]", &[]);

    browser.click("[data-show-images]");
    browser.shows(".prose figure", &["Image: A chartSales"]);
    browser.shows(".title-text", &["The last joke"]);
    let (table, image) = (
        "document.querySelector('table')",
        "document.querySelector('td img')",
    );
    browser.until(&format!("{table}.scrollWidth <= {table}.clientWidth"));
    browser.until(&format!(
        "getComputedStyle({image}).backgroundColor === 'rgb(255, 255, 255)'"
    ));
}

#[test]
#[ignore = "needs chromedriver"]
fn nothing_loads_from_youtube_before_a_click() {
    let scene = Scene::with(|site| {
        let thumbnail = site.serve("/thumbnail", drawing());
        let video = format!(
            r#"<link>https://www.youtube.com/watch?v=abc</link>
            <enclosure url="{thumbnail}" type="image/png"/>"#
        );
        vec![post("Video", 1, "About it", &video)]
    });
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.press("o");
    browser.has("[data-video]");
    browser.shows("iframe, main img[src^=http]", &[]);
    // The browser resolves no names, so the frame stays empty.
    browser.click("[data-video]");
    browser.has("iframe[src^='https://www.youtube-nocookie.com/embed/abc?']");
    assert_eq!(browser.errors().first(), None);
}

#[test]
#[ignore = "needs chromedriver"]
fn a_plain_address_and_the_comments_are_links_and_the_text_can_grow() {
    let scene = Scene::with(|site| {
        let comments = format!("<comments>{}</comments>", site.url("/talk"));
        vec![post("Note", 1, "See https://sea.example/t.", &comments)]
    });
    let browser = Browser::start(&scene.daemon.origin);
    browser.sign_in("owner");
    browser.press("o");
    browser.shows(".prose a", &["https://sea.example/t"]);
    browser.has("article [href$='/talk']");
    let size = "parseFloat(getComputedStyle(document.querySelector('.prose')).fontSize)";
    let before = browser.value(size);
    browser.click("article [popovertarget=appearance]");
    browser.click("[name=text]:last-child");
    browser.until(&format!("{size} > {before}"));
}
