//! That an entry reads as it does on its site.

use crate::html::{check, content};
use crate::{atom, parse, rss};

#[test]
fn text_without_markup_keeps_its_signs_and_lines() {
    check(&[
        ("while i<len, go on", "while i&lt;len, go on"),
        (
            "a<b and c>d in a Vec<String>",
            "a&lt;b and c&gt;d in a Vec&lt;String&gt;",
        ),
        (
            "one\r\n  two <3\n\n\n\nthree &amp; four",
            "one<br>two &lt;3<br><br>three &amp; four",
        ),
        ("<p>while i<len, go on</p>", "<p>while i&lt;len, go on</p>"),
        ("one\ntwo<BR/>three", "one\ntwo<br>three"),
        ("cut <a href=\"https://a.exa", "cut "),
        ("<![CDATA[<p>a</p>]]>", "<p>a</p>"),
        ("<![CDATA[a\nb]]&gt;", "a<br>b"),
    ]);
    assert_eq!(content("while i<len, go on").text(), "while i<len, go on");
}

#[test]
fn formulas_keep_their_shape() {
    let fraction = "<math display='block'><mfrac><mn>3</mn><mn>4</mn></mfrac></math>";
    check(&[
        (fraction, fraction),
        (
            "<mml:math><mml:mspace width='1em'/><mml:mi href=/x mathcolor=red>x</mml:mi></mml:math>",
            "<math><mspace width='1em'></mspace><mi>x</mi></math>",
        ),
        (
            "<math><mfenced open=[><mi>a</mi><mrow><mi>b</mi></mrow></mfenced></math>",
            "<math><mrow><mo>[</mo><mi>a</mi><mo>,</mo><mrow><mi>b</mi></mrow><mo>)</mo></mrow></math>",
        ),
        (
            "<span><math><semantics><mi>Q</mi><annotation>Q</annotation></semantics></math></span>\
             <span aria-hidden=true><span>Q</span></span>.",
            "<span><math><semantics><mi>Q</mi></semantics></math></span>.",
        ),
        (
            "<p><math>x^2<p>a<mi>b</mi>",
            "<p><math><mtext>x^2</mtext></math></p><p>ab</p>",
        ),
        (
            "<math><mtext><a href=/x><mglyph><style><img src=x onerror=y></style>a</a></mtext></math>",
            "<math><mtext>a</mtext></math>",
        ),
    ]);
}

#[test]
fn what_is_hidden_stays_hidden_and_takes_nothing_with_it() {
    check(&[
        ("<div hidden><div>a</div>b</p></div>c", "c"),
        (
            "<b style='color: red; DISPLAY: None !important'>a</b>b",
            "b",
        ),
        ("<p hidden>a<p>b", "<p>b</p>"),
        (
            "<ul><li hidden>a<ul><li>b</ul><li>c</ul>",
            "<ul><li>c</li></ul>",
        ),
        ("<p><span hidden>a</p>b", "<p></p>b"),
        (
            "<input hidden>a<div hidden=until-found>b</div>",
            "a<div>b</div>",
        ),
    ]);
}

#[test]
fn each_picture_shows_once() {
    let img = |name: &str| format!("<img src='https://blog.example/{name}' loading='lazy'>");
    let source = "<source srcset='https://blog.example/a 2x'>";
    let picture = format!("<picture>{source}{}</picture>", img("a"));
    check(&[
        ("<picture><source srcset='/a 2x'><img></picture>", &picture),
        ("<picture><source srcset='/a 2x'></picture>", &picture),
        (
            "<img data-src=/a><noscript><img src=/a-large></noscript>",
            &img("a"),
        ),
        (
            "<noscript><img src=/a></noscript><img data-src=/cdn/a?w=2>",
            &img("a"),
        ),
        (
            "<img src='data:,'><noscript><img src=/a></noscript>",
            &img("a"),
        ),
        (
            "<img src=/a><noscript><img src=/b></noscript>",
            &(img("a") + &img("b")),
        ),
        ("<img src=/star><img src=/star>", &img("star").repeat(2)),
    ]);
}

#[test]
fn a_drawing_leaves_a_link_and_an_icon_nothing() {
    let link = |label| format!("<a href='https://blog.example/posts/1'>{label}</a>");
    check(&[
        (
            "<svg width=600><title>Rain</title><text>1</text></svg>",
            &link("[Drawing: Rain]"),
        ),
        (
            "<svg viewBox='0 0 600 400'><path/></svg>",
            &link("[Drawing]"),
        ),
        (
            "<svg viewBox='0 0 24 24'><path/></svg><svg aria-hidden=true></svg>",
            "",
        ),
    ]);
}

#[test]
fn links_and_direction() {
    let ftp = "<a href='ftp://a.example/b'>c</a>";
    check(&[
        (ftp, ftp),
        (
            "See (https://a.example/b). <code>https://a.example</code> x://y.z",
            "See (<a href='https://a.example/b'>https://a.example/b</a>). <code>https://a.example</code> x://y.z",
        ),
        (
            "<a href='file:///etc'>a</a><a href=ms-msdt:x>b</a>",
            "<a>a</a><a>b</a>",
        ),
        (
            "<p style='direction:RTL'>a<p lang=he>b",
            "<p dir='rtl'>a</p><p dir='rtl' lang='he'>b</p>",
        ),
    ]);
}

#[test]
fn xml_base_holds_within_its_element() {
    let entry = "<entry><content type='xhtml'><div xml:base='/a/'><p xml:base='b/'><img src='c'/></p>\
        <a href='d'>e</a></div></content></entry>";
    let entry = parse(atom(entry)).unwrap().entries.remove(0);
    let html = entry.content.sanitize().into_string();
    assert!(
        html.contains("example/a/b/c\"") && html.contains("example/a/d\""),
        "{html}"
    );
    assert_eq!(entry.image.unwrap().path(), "/a/b/c");
}

#[test]
fn words_are_neither_glued_nor_cut() {
    for (html, searched, read) in [
        (
            "a narwhal<sup><a>1</a></sup> swam",
            "a narwhal 1 swam",
            "a narwhal¹ swam",
        ),
        (
            "1<sup>st</sup> CO<sub>2</sub> tax<sup>a</sup>",
            "1st CO2 tax a",
            "1st CO2 tax a",
        ),
        (
            "<ruby>東京<rp>(</rp><rt>とうきょう<rp>)</ruby><ruby><rb>大学<rt>だいがく</rt></ruby>",
            "東京大学",
            "東京大学",
        ),
        (
            "a<img src=/x alt=heron title=dusk>b<i hidden>c</i>",
            "a heron dusk b",
            "a b",
        ),
    ] {
        assert_eq!(content(html).text(), searched);
        assert_eq!(content(html).excerpt(100), read);
    }
}

#[test]
fn a_posts_attached_pictures_join_its_content() {
    let shown = |inside: &str| {
        let entry = parse(rss(&format!("<item>{inside}</item>")))
            .unwrap()
            .entries
            .remove(0);
        let html = entry.content.sanitize().into_string();
        (html.matches("<img").count(), entry.content.excerpt(100))
    };
    let media = |name: &str, more: &str| format!("<media:content url='/{name}.jpg' {more}/>");
    let described = "<media:content url='/gate.jpg'><media:description>A gate</media:description></media:content>";
    let text = "<description>1 &lt; 2</description>";
    assert_eq!(
        shown(&format!("{text}{described}{}", media("b", ""))),
        (2, "1 < 2 A gate".into())
    );
    assert_eq!(shown(described), (1, "A gate".into()));
    let sizes = media("s/a", "width='140'") + &media("l/a", "width='460'");
    let group = format!(
        "<media:group>{}{}</media:group>",
        media("a", ""),
        media("b", "")
    );
    assert_eq!((shown(&sizes).0, shown(&group).0), (0, 0));
    let inline = "<description>&lt;img src='/a.jpg?w=9'></description>";
    assert_eq!(
        shown(&format!("{inline}{}{}", media("a", ""), media("b", ""))).0,
        2
    );
}
