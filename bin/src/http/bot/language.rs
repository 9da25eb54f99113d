//! The page's languages: choosing one, and writing quantities in it.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::request::Parts;

use super::words::{self, Words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Dutch,
    French,
    Chinese,
}

impl Language {
    pub const ALL: [Language; 4] = [Self::English, Self::Dutch, Self::French, Self::Chinese];

    pub fn words(self) -> &'static Words {
        match self {
            Language::English => &words::ENGLISH,
            Language::Dutch => &words::DUTCH,
            Language::French => &words::FRENCH,
            Language::Chinese => &words::CHINESE,
        }
    }

    /// By the first part of a tag such as `nl-BE`.
    pub fn tagged(tag: &str) -> Option<Language> {
        let code = tag.trim().split('-').next()?;
        let matches = |language: &Language| language.words().code.eq_ignore_ascii_case(code);
        Language::ALL.into_iter().find(matches)
    }

    /// The one that an `Accept-Language` header weighs most; of equals, the first.
    fn preferred(header: &str) -> Option<Language> {
        let offers = header.rsplit(',').filter_map(|offer| {
            let (tag, weight) = offer.split_once(';').unwrap_or((offer, "q=1"));
            let weight: f32 = weight.split_once('=')?.1.trim().parse().ok()?;
            (weight > 0.0).then_some((Language::tagged(tag)?, weight))
        });
        Some(offers.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// In the largest unit that loses nothing.
    pub fn time(self, time: Duration) -> String {
        let words = self.words();
        let [.., seconds] = words.time_units;
        let sizes = [24 * 60 * 60, 60 * 60, 60, 1].map(|size| size * 1000);
        let millis = time.as_millis();
        let mut units = sizes.into_iter().zip(words.time_units);
        match units.find(|(size, _)| millis >= *size && millis.is_multiple_of(*size)) {
            Some((size, [one, _])) if millis == size => format!("1\u{a0}{one}"),
            Some((size, [_, many])) => format!("{}\u{a0}{many}", self.count(millis / size)),
            None => {
                let number = time
                    .as_secs_f64()
                    .to_string()
                    .replace('.', words.decimal_mark);
                // French has no plural below two.
                let plural = self != Language::French || millis >= 2000;
                format!("{number}\u{a0}{}", seconds[usize::from(plural)])
            }
        }
    }

    /// In the largest unit that loses nothing.
    pub fn size(self, bytes: usize) -> String {
        let [mebi, mega, kibi, byte] = self.words().size_units;
        let units = [(1 << 20, mebi), (1_000_000, mega), (1 << 10, kibi)];
        let exact = units
            .into_iter()
            .find(|(size, _)| bytes.is_multiple_of(*size));
        let (size, unit) = exact.unwrap_or((1, byte));
        format!("{}\u{a0}{unit}", self.count(bytes / size))
    }

    pub fn count(self, count: impl ToString) -> String {
        let mut text = count.to_string();
        for at in (1..text.len().saturating_sub(2)).rev().step_by(3) {
            text.insert_str(at, self.words().thousands_mark);
        }
        text
    }
}

/// `?lang=` if it names one of ours, else `Accept-Language`, else English.
impl<S: Sync> FromRequestParts<S> for Language {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Language, Infallible> {
        let query = request.uri.query().unwrap_or_default();
        let asked = url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "lang");
        let asked = asked.and_then(|(_, tag)| Language::tagged(&tag));
        let accepted = || Language::preferred(request.headers.get(ACCEPT_LANGUAGE)?.to_str().ok()?);
        Ok(asked.or_else(accepted).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::Language::*;
    use super::*;

    #[test]
    fn the_heaviest_language_that_we_speak_wins() {
        for (header, expected) in [
            ("nl-BE,nl;q=0.9,en;q=0.8", Some(Dutch)),
            ("de, en;q=0.3, FR-ca ; q=0.7", Some(French)),
            ("zh-Hant-TW, en", Some(Chinese)),
            ("fr;q=0, en;q=0.1", Some(English)),
            ("fr;q=0, nl;q=NaN, frr, de, *, ;,", None),
        ] {
            assert_eq!(Language::preferred(header), expected, "{header}");
        }
    }

    #[test]
    fn quantities_are_exact_and_written_as_each_language_does() {
        let millis = Duration::from_millis;
        for (written, expected) in [
            (English.time(Duration::from_hours(24)), "1 day"),
            (English.time(Duration::from_mins(90)), "90 minutes"),
            (English.time(millis(0)), "0 seconds"),
            (English.time(millis(1500)), "1.5 seconds"),
            (Dutch.time(Duration::from_hours(2)), "2 uur"),
            (French.time(millis(1500)), "1,5 seconde"),
            (French.time(millis(2500)), "2,5 secondes"),
            (Chinese.time(Duration::from_mins(15)), "15 分钟"),
            (English.size(1_000_000), "1 MB"),
            (English.size(1_234_567), "1,234,567 bytes"),
            (French.size(512 << 10), "512 Kio"),
            (Dutch.size(64 << 20), "64 MiB"),
            (Dutch.count(50_000), "50.000"),
            (English.count(256), "256"),
        ] {
            assert_eq!(written.replace('\u{a0}', " "), expected);
        }
    }
}
