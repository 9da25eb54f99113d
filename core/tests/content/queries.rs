//! The language of searches and rules.

use proptest::prelude::*;
use serene_core::content::parse_date;
use serene_core::query::{Facts, Field, Problem, Query};
use serene_core::time::Wall;

use crate::seeded;

fn at(date: &str) -> Wall {
    parse_date(date).unwrap()
}

fn finds(query: &str, text: &str) -> bool {
    let mut facts = Facts::default();
    for field in Field::ALL {
        facts.set(field, (field == Field::Text).then_some(text));
    }
    Query::parse(query).decide(&facts, Wall(0)).unwrap()
}

#[test]
fn words_match_however_they_are_written() {
    for (text, query, matches) in [
        ("Crème Brûlée", "creme BRULEE", true),
        ("creme", "cre\u{300}me", true),
        ("Straße in Łódź", "strasse lodz", true),
        ("ΟΔΌΣ", "οδος", true),
        ("Ёлка", "елка", true),
        ("İstanbul", "istanbul", true),
        ("ﬁsh ＡＢＣ", "fish abc", true),
        ("Serene™ hy\u{AD}phen", "serene hyphen", true),
        ("it’s e-mail", "it's e-mail", true),
        ("كِتَاب", "كتاب", true),
        ("שָׁלוֹם", "שלום", true),
        ("हिन्दी भाषा", "हिन्दी", true),
        ("हिन्दी भाषा", "हिन", false),
        ("concatenate", "cat", false),
        ("我爱北京天安门", "北京", true),
        ("我爱北京天安门", "天安门", true),
        ("我爱北京天安门", "门", true),
        ("我爱北京天安门", "我", true),
        ("我爱北京天安门", "京北", false),
        ("北京。天安门", "京天", false),
        ("东京和京都", "东京都", false),
        ("用Rust语言写", "rust", true),
        ("用Rust语言写", "用rust语言", true),
        ("朝のコーヒーが好き", "ｺｰﾋｰ", true),
        ("がっこう", "かっこう", false),
        ("서울에서 만나요", "서울", true),
        ("ฉันรักภาษาไทย", "ภาษา", true),
        ("Modern C++20", "c++", true),
        ("Modern C++", "c", false),
        ("Plain C, or C#", "C++", false),
        ("Plain C, or C#", "c c#", true),
        ("Notepad++ and Disney+", "notepad disney", true),
        ("a a a b", "\"a a b\"", true),
        ("concatenate", "con*", true),
        ("concatenate", "cat*", false),
        ("a red foxhound", "\"red fox\"*", true),
        ("run /usr/bin/env main()", "/usr/bin/env (main())", true),
        ("red or blue", "red / or / blue", true),
    ] {
        assert_eq!(finds(query, text), matches, "{query} in {text}");
    }
}

#[test]
fn fields_states_dates_and_operators_select() {
    let mut facts = Facts::default();
    facts.set(Field::Title, ["Sponsored: red socks"]);
    facts.set(Field::Author, ["Ann Lee"]);
    facts.set(Field::Text, ["Warm feet"]);
    facts.set(Field::Url, ["https://www.youtube.com/shorts/x1"]);
    facts.set(Field::Category, ["Home", "Wool care"]);
    facts.set(Field::Feed, ["Shop news", "https://shop.example/feed"]);
    facts.set(Field::Folder, ["Life / Clothes"]);
    facts.set(Field::Label, ["To buy"]);
    (facts.feed, facts.read, facts.starred) = (Some(7), Some(false), Some(true));
    facts.date = Some(at("2026-03-31T23:59:59Z"));
    facts.arrived = Some(at("2026-04-09T00:00:00Z"));
    for (yes, no) in [
        ("Title:sponsored", "title:feet"),
        ("author:\"ann lee\" feet", "\"socks ann\""),
        ("text:feet", "text:socks"),
        ("url:youtube.com/shorts", "youtube"),
        ("category:\"wool care\"", "category:\"home wool\""),
        ("feed:7 feed:shop.example feed:news", "feed:8"),
        ("folder:life folder:\"Life / Clothes\"", "folder:lif"),
        ("label:\"to buy\" label:to*", "label:to"),
        ("is:unread is:starred", "is:read OR is:unstarred"),
        ("hats blue OR socks red", "hats (blue OR socks) red"),
        ("title:(hats OR socks)", "title:(hats OR feet)"),
        ("-title:hats", "-(hats OR socks)"),
        ("is:any -hats", "-hats"),
        (r"/^sponsored: \w+ /", "/(?-i)^sponsored/"),
        (r"url:/\/x\d$/", r"/\/x\d$/"),
        ("date:2026-03-31 date:2026-03 date:2026", "date:2026-04"),
        ("after:2026-03-31 before:2026-04-01", "before:2026-03-31"),
        ("date:2025..2026-03", "date:..2026-03-30"),
        ("before:1w after:10d", "after:9d"),
        ("arrived-before:12h", "arrived-before:2d"),
    ] {
        let decide = |text| Query::parse(text).decide(&facts, at("2026-04-10T00:00:00Z"));
        assert_eq!(decide(yes), Some(true), "{yes}");
        assert_eq!(decide(no), Some(false), "{no}");
        assert!(Query::strict(yes).is_ok(), "{yes}");
    }
}

#[test]
fn a_doubtful_query_names_its_problem() {
    for (text, problem) in [
        (" ", Problem::Empty),
        ("-red -\"grey fox\"", Problem::OnlyExcludes),
        ("fox 🦊", Problem::NoWords("🦊".into())),
        ("title: fox", Problem::NoValue("title".into())),
        ("is:new", Problem::UnknownState("new".into())),
        ("after:2026-02-30", Problem::Date("2026-02-30".into())),
        ("(red OR fox", Problem::Bracket),
        ("fox OR", Problem::LoneOr),
        (&"(".repeat(1_000), Problem::TooLarge),
        (&"fox ".repeat(100_000), Problem::TooLarge),
    ] {
        assert_eq!(Query::strict(text).err(), Some(problem), "{text:.40}");
    }
    for (text, reason) in [("/a(/", "unclosed group"), ("/a{999}{999}/", "size limit")] {
        let problem = Query::strict(text).unwrap_err().to_string();
        assert!(problem.contains(reason), "{problem}");
    }
    let is_impossible = |text| Query::parse(text).contradicts_itself(Wall(0));
    let impossible = ["fox -Fox", "is:read is:unread", "after:2026 before:2026"];
    assert!(impossible.into_iter().all(is_impossible) && !is_impossible("fox* -fox"));
    let hint = Problem::UnknownField("intitle".into());
    assert_eq!(Query::parse("intitle:fox").why_empty(), Some(&hint));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_is_a_query(text in r#"(title:|is:|date:|OR|[-()/*"\\ a1é京.]){0,16}"#) {
        finds(&text, "a 京");
    }

    #[test]
    fn a_clause_made_from_a_value_finds_that_value(value in r#"[-()/*"\\ aB1é京.🦊]{1,8}"#) {
        for field in [Field::Author, Field::Label] {
            let mut facts = Facts::default();
            facts.set(field, [&value]);
            for clause in [field.phrase(&value), field.regex(&regex::escape(&value))] {
                let query = Query::strict(&clause);
                prop_assert_eq!(query.map(|query| query.decide(&facts, Wall(0))), Ok(Some(true)));
            }
        }
    }
}
