use std::collections::BTreeMap;
use std::convert::Infallible;

use proptest::prelude::*;
use serene_core::content::{Entry, EntryKey, Fingerprint, Match, match_entries};

use crate::{parse, rss, seeded};

#[derive(Default)]
struct Store {
    marks: BTreeMap<EntryKey, Vec<(usize, Fingerprint)>>,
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
        let stored = |key| Ok::<_, Infallible>(self.marks.get(&key).cloned().unwrap_or_default());
        let Ok(sightings) = match_entries(&entries, stored);
        let words = sightings.into_iter().zip(entries).map(|(sighting, entry)| {
            let marks = self.marks.entry(sighting.key).or_default();
            let mark = sighting.mark;
            match sighting.verdict {
                Match::New => {
                    marks.push((self.entries.len(), mark));
                    self.entries.push(entry);
                    "+".to_owned()
                }
                Match::Changed(number) => {
                    marks
                        .iter_mut()
                        .find(|stored| stored.0 == number)
                        .unwrap()
                        .1 = mark;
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
fn an_id_outlasts_everything_else() {
    check(&[
        ("a,/1,A,2001,x b,/1,A,2001,x", "+ +"),
        ("b,/1,A,2001,x a,/2,B,2002,y", "=1 ~0"),
    ]);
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

proptest! {
    #![proptest_config(seeded(200))]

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
