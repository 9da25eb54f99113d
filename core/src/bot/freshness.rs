//! How long a response stays fresh, as RFC 9111 has it for a private cache (F3).

use std::time::Duration;

use super::http::{Head, seconds};
use crate::time::Wall;

impl Head {
    /// What is left of `max-age`, or else of `Expires`, after the time that caches have kept the response.
    ///
    /// Only `Age` says how long that was. The RFC also compares `Date` with our own clock, but
    /// then a publisher whose clock is slow could not ask for fewer requests.
    pub fn freshness(&self, wall: Wall) -> Option<Duration> {
        // With a list of fields, `no-cache` is about those fields alone.
        let forbids = |name| self.directives(name).any(|value| value.is_none());
        if forbids("no-cache") || forbids("no-store") {
            return None;
        }
        let lifetime = match self.directives("max-age").next() {
            Some(value) => seconds(value?.trim_matches('"'))?,
            None => self.until(self.expires.as_deref()?, wall)?,
        };
        let age = (self.age.as_deref()).and_then(|ages| seconds(ages.split(',').next()?));
        Some(lifetime.saturating_sub(age.unwrap_or_default()))
    }

    /// The value, if it has one, of each `Cache-Control` directive with this name.
    fn directives(&self, wanted: &str) -> impl Iterator<Item = Option<&str>> {
        let all = self.cache_control.as_deref().unwrap_or_default().split(',');
        all.filter_map(move |directive| {
            let mut parts = directive.splitn(2, '=').map(str::trim);
            (parts.next()?.eq_ignore_ascii_case(wanted)).then(|| parts.next())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f3_age_no_cache_and_no_store_take_from_a_responses_freshness() {
        for (cache_control, age, left) in [
            ("max-age=900", "", 900),
            ("public, Max-Age=\"900\"", "100", 800),
            ("max-age=900", "100, 5", 800),
            ("max-age=900", "1000", 0),
            ("max-age=900", "99999999999999999999999", 0),
            ("max-age=900", "-5", 900),
            ("max-age=900, No-Cache", "", 0),
            ("no-store,max-age=900", "", 0),
            ("no-cache=\"set-cookie\", max-age=900", "", 900),
            ("max-age=soon", "", 0),
            ("s-maxage=900", "", 3600),
            ("private", "600", 3000),
            ("no-cache", "", 0),
        ] {
            let head = Head {
                cache_control: Some(cache_control.into()),
                age: Some(age.into()),
                date: Some("Mon, 01 Jan 2001 00:00:00 GMT".into()),
                expires: Some("Mon, 01 Jan 2001 01:00:00 GMT".into()),
                ..Head::default()
            };
            let fresh_for = head.freshness(Wall(0)).unwrap_or_default();
            assert_eq!(fresh_for.as_secs(), left, "{cache_control} at {age}");
        }
    }
}
