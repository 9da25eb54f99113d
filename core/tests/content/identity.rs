use proptest::prelude::*;
use serene_core::content::{Entry, Identity, Match, identify, match_identities};

use crate::{parse, rss, seeded};

#[derive(Default)]
struct Store {
    identities: Vec<Identity>,
    entries: Vec<Entry>,
}

impl Store {
    /// Each entry is `id,link,title,year,content`. The answer has a word for each: `+` for a new
    /// entry, `~N` or `=N` for stored entry N changed or not, and `-` for a repeat.
    fn refresh(&mut self, entries: &str) -> String {
        let item = |entry: &str| {
            let fields = ["guid", "link", "title", "pubDate", "description"]
                .into_iter()
                .zip(entry.split(','));
            let fields = fields
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| match name {
                    "pubDate" => format!("<{name}>{value}-01-01</{name}>"),
                    _ => format!("<{name}>{value}</{name}>"),
                });
            format!("<item>{}</item>", fields.collect::<String>())
        };
        let entries = parse(rss(&entries.split(' ').map(item).collect::<String>()))
            .unwrap()
            .entries;
        let offered = identify(&entries);
        let verdicts = match_identities(&offered, &self.identities);
        let all = verdicts.into_iter().zip(offered).zip(entries);
        let words = all.map(|((verdict, identity), entry)| {
            assert_eq!(Identity::from_bytes(identity.to_bytes()), identity);
            match verdict {
                Match::New => {
                    self.identities.push(identity);
                    self.entries.push(entry);
                    "+".to_owned()
                }
                Match::Changed(number) => {
                    self.identities[number] = identity;
                    self.entries[number] = entry;
                    format!("~{number}")
                }
                Match::Unchanged(number) => format!("={number}"),
                Match::Repeated => "-".to_owned(),
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

#[track_caller]
fn check(responses: &[(&str, &str)]) {
    let mut store = Store::default();
    for (entries, expected) in responses {
        assert_eq!(store.refresh(entries), *expected, "{entries}");
    }
}

#[test]
fn an_id_is_believed_while_anything_else_stays() {
    check(&[
        ("a,/1,A,2001,x b,/1,A,2001,x", "+ +"),
        ("b,/1,A,2001,x a,/2,B,2001,y", "=1 ~0"),
        ("a,/3,C,2003,y", "~0"),
        ("a,/4,D,2004,z", "+"),
        ("a,/4,D,2004,z2", "~2"),
    ]);
}

#[test]
fn what_two_posts_under_one_id_both_lack_does_not_make_them_one() {
    let different = [
        ("a,/1,A,,x", "a,/2,B,,y"),
        ("a,/1,,2001,x", "a,/2,,2002,y"),
        ("a,/1,A", "a,/2,B"),
    ];
    for (before, after) in different {
        check(&[(before, "+"), (after, "+"), (after, "=1")]);
    }
    let same = [
        ("a,/1,A,,x", "a,/2,B,,x"),
        ("a,/1,A,,x", "a,/1,B,,y"),
        ("a,,A,,x", "a,,B,,y"),
        ("a,/1", "a,/2"),
    ];
    for (before, after) in same {
        check(&[(before, "+"), (after, "~0")]);
    }
}

#[test]
fn the_scheme_does_not_count() {
    check(&[
        ("http://a.example/1 ,http://a.example/2", "+ +"),
        ("https://a.example/1 ,https://a.example/2", "~0 ~1"),
        (",https://a.example/1 http://a.example/2", "=0 ~1"),
    ]);
}

#[test]
fn without_an_id() {
    check(&[(",/1,A,,x", "+"), (",/1,B,,y ,/2,A,,x", "~0 +")]);
    check(&[
        (",,A,2001,x ,,A,2002,x", "+ +"),
        (",,A,2003,y ,,A,2002,y", "+ ~1"),
    ]);
    check(&[(",,,,x ,,,,y", "+ +"), (",,,,z ,,,,x", "+ =0")]);
}

#[test]
fn a_shared_id() {
    check(&[
        ("a,/1,A", "+"),
        ("a,/2,B a,/1,A a,/2,B", "+ =0 -"),
        ("a,/3,C a,/2,B", "+ =1"),
        ("a,/4,D", "+"),
        ("a,/1,Corrected a,/3,C,,x", "~0 ~2"),
    ]);
}

#[test]
fn a_shared_link() {
    check(&[
        (",/,A,2001,x ,/,B,2002,y", "+ +"),
        (",/,C,2003,z ,/,Corrected,2002,y", "+ ~1"),
    ]);
    check(&[
        (",/,A,2001,x ,/,B,2001,y", "+ +"),
        (",/,B,2002,y ,/,A,2002,x", "~1 ~0"),
    ]);
    check(&[
        (",/,Down,2002,x ,/,Down,2001,x", "+ +"),
        (",/,Down,2003,x ,/,Down,2002,x", "+ =0"),
    ]);
}

#[test]
fn entries_that_differ_only_in_content() {
    check(&[
        ("a,,A,,x a,,A,,y", "+ +"),
        ("a,,A,,x2 a,,A,,y2", "~0 ~1"),
        ("a,,A,,z a,,A,,x2", "+ =0"),
        ("a,,A,,z2 a,,A,,x2", "~2 =0"),
    ]);
}

#[test]
fn a_new_key_for_a_stored_entry() {
    let same = [
        ("a,/1,A,2001,x", "b,/1,A,2001,x"),
        ("a,/1,A,2001,x", "b,/2,A,2001,x"),
        ("a,/1,A,2001,x", "b,/1,B,2001,x"),
        ("a,/1,A,,x", "b,/1,A,,x"),
        (",/1?token=1,A,2001,x", ",/1?token=2,A,2001,x"),
        (",,Closd,2001,x", ",,Closed,2001,x"),
    ];
    for (before, after) in same {
        check(&[(before, "+"), (after, "~0"), (after, "=0")]);
    }
    let different = [
        ("a,/1,A,2001,x", "b,/1,A,2002,x"),
        ("a,/1,A,2001,x", "b,/1,A,2001,y"),
        ("a,/1,A,2001,x", "b,/2,B,2001,x"),
        ("a,/1,A,2001", "b,/1,A,2001"),
        ("a,/1,,2001,x", "b,/2,,2001,x"),
        ("a,/1,A,,x", "b,/2,A,,x"),
        ("a,/1,A,,x", "b,/1,B,,x"),
    ];
    for (before, after) in different {
        check(&[(before, "+"), (after, "+")]);
    }
}

#[test]
fn a_new_key_is_new_while_the_old_is_listed_or_another_fits_as_well() {
    let first = ("a,/1,A,2001,x", "+");
    check(&[first, ("b,/1,A,2001,x a,/1,A,2001,x", "+ =0")]);
    check(&[first, ("b,/2,A,2001,x c,/1,C,2001,x", "+ +")]);
    check(&[first, ("b,/2,A,2001,x c,/1,A,2001,x", "+ ~0")]);
    let alike = ("a,/1,A,2001,x b,/2,A,2001,x", "+ +");
    check(&[alike, ("c,/3,A,2001,x", "+")]);
    check(&[alike, ("c,/3,A,2001,x b,/2,A,2001,x", "+ =1")]);
    check(&[alike, ("c,/2,A,2001,x d,/1,A,2001,x", "~1 ~0")]);
}

#[test]
fn text_is_the_words_and_pictures_whatever_the_markup() {
    let post = |id: &str, html: &str| {
        let item =
            format!("<item><guid>{id}</guid><description><![CDATA[{html}]]></description></item>");
        identify(&parse(rss(&item)).unwrap().entries)
    };
    let stored = post("a", "<p>It&#8217;s out.</p><img src='/a/moon.jpg?v=1'>");
    let verdict = |html| match_identities(&post("b", html), &stored)[0];
    let moved = "<div class=new>It’s\n out. <img alt='' src=\"//cdn.example/moon.jpg\"></div>";
    assert_eq!(verdict(moved), Match::Changed(0));
    assert_eq!(
        verdict("<p>It’s out.</p><img src='/a/sun.jpg'>"),
        Match::New
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Ids are new at every build, or are places in the list, or are all the same; and links may
    /// carry a token.
    #[test]
    fn no_scheme_of_ids_copies_or_loses_a_post(
        ids in 0..4_usize,
        has_token in any::<bool>(),
        responses in prop::collection::vec((Just(Vec::from_iter(0..8_usize)).prop_shuffle(), 1..8_usize), 1..8),
    ) {
        let mut store = Store::default();
        let mut offered = std::collections::BTreeSet::new();
        for (fetch, (posts, window)) in responses.iter().enumerate() {
            let entry = |(place, post): (usize, &usize)| {
                let id = [format!("{post}-{fetch}"), format!("{place}"), "N/A".into(), String::new()];
                let token = if has_token { fetch } else { 0 };
                format!("{},/{post}?v={token},T{post},{},text{post}", id[ids], 2000 + post)
            };
            store.refresh(&Vec::from_iter(posts[..*window].iter().enumerate().map(entry)).join(" "));
            offered.extend(posts[..*window].iter().map(|post| format!("T{post}")));
        }
        let mut titles = Vec::from_iter(store.entries.into_iter().filter_map(|entry| entry.title));
        titles.sort();
        prop_assert_eq!(titles, Vec::from_iter(offered));
    }

    /// The content changes on every fetch and the scheme on every other.
    #[test]
    fn each_post_is_stored_once(
        has in any::<[bool; 3]>(),
        ids in 1..10_usize,
        responses in prop::collection::vec(Just((0..8_usize).collect::<Vec<_>>()).prop_shuffle(), 1..5),
        window in 4..8_usize,
    ) {
        let mut store = Store::default();
        let mut offered = std::collections::BTreeSet::new();
        // An id that has only ever named one entry is believed, so each starts out shared or unique.
        let first: Vec<usize> = (0..8).filter(|post| *post < 2 * ids).collect();
        let responses = [&first[..]].into_iter().chain(responses.iter().map(|posts| &posts[..window]));
        for (fetch, posts) in responses.enumerate() {
            let scheme = ["http", "https"][fetch % 2];
            let entry = |post: &usize| {
                let fields = [format!("{scheme}:id{}", post % ids), format!("{scheme}://a.example/{post}"), format!("{}", 2000 + post)];
                let [id, link, year] = std::array::from_fn(|i| if has[i] { &*fields[i] } else { "" });
                format!("{id},{link},T{post},{year},fetch{fetch}")
            };
            store.refresh(&posts.iter().map(entry).collect::<Vec<_>>().join(" "));
            offered.extend(posts.iter().map(|post| format!("T{post}")));
        }
        let mut titles: Vec<_> = store.entries.into_iter().filter_map(|entry| entry.title).collect();
        titles.sort();
        prop_assert_eq!(titles, Vec::from_iter(offered));
    }
}
