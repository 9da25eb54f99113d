//! The fields of a record, whichever JSON type its exporter chose for them.

use serde_json::Value;
use url::Url;

use crate::address::{Address, MAX_URL_BYTES};
use crate::content::link::web_url;
use crate::content::{Enclosure, parse_date, text};
use crate::time::Wall;

/// A path is names and indexes with slashes between them, as in `alternate/0/href`. Blank text
/// counts as absent.
pub(super) trait Fields {
    fn at(&self, path: &str) -> &Value;

    fn string(&self, path: &str) -> Option<&str> {
        self.at(path)
            .as_str()
            .filter(|text| !text.trim().is_empty())
    }

    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// A title or a name in plain text.
    fn line(&self, path: &str) -> Option<String> {
        text::line(self.string(path)?)
    }

    /// A title or a name that may hold entities.
    fn loose_line(&self, path: &str) -> Option<String> {
        text::loose_line(self.string(path)?)
    }

    fn lines(&self, path: &str) -> Vec<String> {
        let texts = self.list(path).iter().filter_map(Value::as_str);
        texts.filter_map(text::line).collect()
    }

    /// A publisher's id.
    fn id(&self, path: &str) -> Option<String> {
        let id = self.string(path)?.trim();
        (id.len() <= MAX_URL_BYTES).then(|| id.to_owned())
    }

    fn url(&self, path: &str) -> Option<Url> {
        web_url(None, self.string(path)?)
    }

    fn address(&self, path: &str) -> Option<Address> {
        Address::new(self.url(path)?).ok()
    }

    fn number(&self, path: &str) -> Option<i64> {
        match self.at(path) {
            Value::String(digits) => digits.trim().parse().ok(),
            number => number.as_i64().or(number.as_f64().map(|real| real as i64)),
        }
    }

    /// SQL's spellings of a boolean count too.
    fn flag(&self, path: &str) -> Option<bool> {
        match self.at(path) {
            Value::Bool(flag) => Some(*flag),
            Value::String(word) if text::is_one_of(word.trim(), &["t", "true"]) => Some(true),
            Value::String(word) if text::is_one_of(word.trim(), &["f", "false"]) => Some(false),
            _ => self.number(path).map(|number| number != 0),
        }
    }

    /// A date in words, or a Unix time in any unit, which its size gives away.
    fn date(&self, path: &str) -> Option<Wall> {
        let date = match self.number(path) {
            None => parse_date(self.string(path)?)?,
            Some(count) => Wall::from_seconds(match count.checked_ilog10()? {
                ..11 => count,
                11..14 => count / 1000,
                _ => count / 1_000_000,
            }),
        };
        // Go's zero time is in the year 1.
        (date > Wall(0)).then_some(date)
    }

    fn enclosure(&self, url: &str, media_type: &str, length: &str) -> Option<Enclosure> {
        Some(Enclosure {
            url: self.url(url)?,
            media_type: self.line(media_type),
            length: (self.number(length).filter(|&length| length > 0)).map(i64::cast_unsigned),
        })
    }
}

impl Fields for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('/')
            .fold(self, |value, step| match step.parse::<usize>() {
                Ok(index) => &value[index],
                Err(_) => &value[step],
            })
    }
}
