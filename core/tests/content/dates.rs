use serene_core::content::parse_date;

#[test]
fn spellings_of_one_moment() {
    let wrong: Vec<_> = [
        "Tue, 03 Mar 2026 14:05:00 GMT",
        "tue,3 MAR 26 14:05 ut",
        "Tue, 03 Mar 2026 15:05:00 +01:00",
        "Tue, 03 Mar 2026 15:05:00 +01",
        "Tue, 03 Mar 2026 15:05:00 0100",
        "Tue, 03 Mar 2026 15:05:00 GMT+1",
        "Tue, 03 Mar 2026 15:05:00 CET",
        "Tue, 03 Mar 2026 19:35:00 +530",
        "Tue, 03 Mar 2026 19:35:00 IST",
        "Tue, 03 Mar 2026 09:05:00 -0500 (EST)",
        "Tue, 03 Mar 2026 09:05:00 (EST)",
        "Tue, 03 Mar 2026 09:05:00 −05:00",
        "Tue, 03 Mar 2026 09:05:00 ET",
        "Wed, 04 Mar 2026 01:05:00 AEDT",
        "Tuesday, 03-Mar-26 14:05:00 GMT",
        "Tue Mar  3 14:05:00 2026",
        "Tue Mar 03 06:05:00 PST 2026",
        "Tue Mar 03 15:05:00 +0100 2026",
        "Tue Mar 03 2026 15:05:00 GMT+0100 (Central European Standard Time)",
        "March 3rd, 2026 at 2:05 p.m.",
        "Mar 3, 2026 9:05AM EST",
        "March 3, 2026 - 2:05pm",
        "2:05 PM, 3 March 2026",
        "14:05 2026-03-03",
        "3/3/2026 2:05:00 PM",
        "Tue, 03/03/2026 - 14:05",
        "03.03.2026 14:05",
        "2026-03-03T14:05:00Z",
        "2026-03-03t14:05:00.123456789z",
        "2026-03-03T14:05Z",
        "2026-03-03T09:05:00.000-0500",
        "2026-03-03T14:05:00+00:00Z",
        "2026-03-03 14:05:00 +0000 UTC",
        "2026-03-03T15:05:00+01:00[Europe/Paris]",
        "2026/3/3 14:05",
        "2026-Mar-03 14:05",
        "20260303T140500Z",
        "20260303140500",
        "1772546700",
        "1772546700000",
        "2026年3月3日 22:05 +0800",
        "2026年3月3日 下午2:05",
        "星期二, 03 三月 2026 22:05:00 +0800",
        "火, 03 3月 2026 23:05:00 +0900",
        "화, 03 3월 2026 23:05:00 +0900",
        "2026-03-03T16:05:00 02:00",
        "mar., 03 mars 2026 15:05:00 +0100",
        "mardi 3 mars 2026 à 14h05",
        "Di, 03 Mrz 2026 15:05:00 MEZ",
        "Dienstag, 3. März 2026 um 14.05 Uhr",
        "di, 03 mrt 2026 14:05:00",
        "martes, 3 de marzo de 2026 14:05",
        "terça-feira, 3 de março de 2026 11:05 -0300",
        "wt., 03 marca 2026 14:05",
        "3. března 2026 14:05",
        "3. maaliskuuta 2026 klo 14.05",
        "2026. március 3. 14:05",
        "Вт, 03 марта 2026 г. 17:05:00 MSK",
        "Τρι, 03 Μαρ 2026 16:05:00 +0200",
    ]
    .into_iter()
    .map(|text| (text, parse_date(text).map(|date| date.to_string())))
    .filter(|(_, date)| date.as_deref() != Some("2026-03-03T14:05:00Z"))
    .collect();
    assert_eq!(wrong, []);
}

#[test]
fn every_month_as_each_language_abbreviates_it() {
    for language in [
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "Jän Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez",
        "jan feb mrt apr mei jun jul aug sep okt nov dec",
        "ene feb mar abr may jun jul ago sept oct nov dic",
        "gen feb mar apr mag giu lug ago set ott nov dic",
        "jan fev mar abr mai jun jul ago set out nov dez",
        "jan feb mars apr maj juni juli aug sep okt nov des",
        "sty lut mar kwi maj cze lip sie wrz paź lis gru",
        "led úno bře dub kvě čvn čvc srp zář říj lis pro",
        "Oca Şub Mar Nis May Haz Tem Ağu Eyl Eki Kas Ara",
        "янв фев мар апр мая июн июл авг сен окт ноя дек",
    ] {
        for (number, name) in (1..).zip(language.split(' ')) {
            let date = parse_date(&format!("mar, 15 {name} 2026")).map(|date| date.to_string());
            assert_eq!(
                date,
                Some(format!("2026-{number:02}-15T00:00:00Z")),
                "{name}"
            );
        }
    }
}

#[test]
fn edges() {
    for (text, expected) in [
        ("1 Jul 2026 12:00 PT", "2026-07-01T19:00:00Z"),
        ("1 Jul 2026 12:30 am", "2026-07-01T00:30:00Z"),
        ("1 Jul 2026 12:30 pm", "2026-07-01T12:30:00Z"),
        ("July 1, 2026 5 PM", "2026-07-01T17:00:00Z"),
        ("31 Dec 99 24:00:00", "2000-01-01T00:00:00Z"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        ("2026-07-01+02:00", "2026-06-30T22:00:00Z"),
        ("2026-07-01-05:00", "2026-07-01T05:00:00Z"),
        ("25/12/2026", "2026-12-25T00:00:00Z"),
        ("12/25/26", "2026-12-25T00:00:00Z"),
        ("mar. 25/12/2026 10:00", "2026-12-25T10:00:00Z"),
        ("2026-07", "2026-07-01T00:00:00Z"),
    ] {
        assert_eq!(
            parse_date(text).map(|date| date.to_string()).as_deref(),
            Some(expected),
            "{text}"
        );
    }
}

#[test]
fn what_is_no_date_or_could_be_two() {
    for text in [
        "",
        "yesterday",
        "2 days ago",
        "0",
        "14:05",
        "3 March",
        "03/04/2026",
        "31 Feb 2026",
        "2026-13-01",
        "2026-01-01T25:00",
        "0001-01-01T00:00:00Z",
        "0000-00-00 00:00:00",
        "Mon, 30 Nov -0001 00:00:00 +0000",
        "3 Xyz 2026 10:00",
        "3 Mar 2026 10:00 +9900",
    ] {
        assert_eq!(parse_date(text), None, "{text}");
    }
}

#[test]
fn the_zero_of_unix_time_is_no_date() {
    for text in [
        "1970-01-01T00:00:00Z",
        "1970-01-01T00:00:00+08:00",
        "31 Dec 1969 19:00",
        "0000000000",
    ] {
        assert_eq!(parse_date(text), None, "{text}");
    }
    assert!(parse_date("1969-07-20").is_some());
}

#[test]
fn the_day_comes_first_after_a_weekday_in_cjk() {
    for text in ["月, 02 11 2026", "월, 02 11월 2026", "周一, 02 十一月 2026"] {
        assert_eq!(parse_date(text), parse_date("2026-11-02"), "{text}");
    }
}
