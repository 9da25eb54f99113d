//! Dates as people type them. There is no list of layouts: one pass picks out the time, the zone,
//! a month's name and the numbers that are left, in whatever order they come.

mod names;

use jiff::civil::Date;
use jiff::tz::TimeZone;

use self::names::Zone;
use crate::time::Wall;

const DATE_MAX_BYTES: usize = 128;
const OFFSET_MAX_SECONDS: i64 = 14 * 3600;

/// The moment that `text` names, in UTC if it names no zone. `None` if it is no date, or could be
/// two, as `03/04/2026` could.
pub fn parse_date(text: &str) -> Option<Wall> {
    // The zero of Unix time, in whichever zone, is how some generators say "no date".
    read(text.trim()).filter(|moment| moment.seconds().abs() > OFFSET_MAX_SECONDS)
}

fn read(text: &str) -> Option<Wall> {
    if text.len() > DATE_MAX_BYTES {
        return None;
    }
    match (text.len(), text.parse::<u64>().map(u64::cast_signed)) {
        (9 | 10, Ok(seconds)) => return Some(Wall::from_seconds(seconds)),
        (13, Ok(millis)) => return Some(Wall::from_seconds(millis / 1000)),
        _ => {}
    }
    let mut parts = Parts {
        rest: text,
        ..Parts::default()
    };
    while let Some(next) = parts.rest.chars().next() {
        match next {
            '0'..='9' => parts.read_number()?,
            '+' | '-' | '−' if parts.expects_offset() => parts.read_offset(next)?,
            '(' if parts.has_date() && parts.offset.is_some() => break,
            _ if next.is_alphabetic() => parts.read_word(),
            _ => parts.rest = &parts.rest[next.len_utf8()..],
        }
    }
    parts.moment()
}

#[derive(Clone, Copy, Default)]
struct Number {
    value: i16,
    digits: usize,
}

#[derive(Default)]
struct Parts<'a> {
    rest: &'a str,
    numbers: [Number; 3],
    count: usize,
    /// Whether a full stop follows the first number, or the layout is RFC 822's.
    is_day_first: bool,
    month: Option<i8>,
    time: Option<[i64; 3]>,
    /// How many numbers came before the time.
    count_at_time: usize,
    is_afternoon: Option<bool>,
    /// In minutes. It beats a zone's name.
    offset: Option<i32>,
    zone: Option<Zone>,
}

impl<'a> Parts<'a> {
    fn digits(&mut self) -> &'a str {
        let digits;
        (digits, self.rest) = self
            .rest
            .split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        digits
    }

    /// The digits after one of these separators, if that is what comes next.
    fn digits_after(&mut self, separators: &[char]) -> Option<&'a str> {
        let rest = self.rest.strip_prefix(separators)?;
        self.rest = rest
            .starts_with(|c: char| c.is_ascii_digit())
            .then_some(rest)?;
        Some(self.digits())
    }

    fn has_date(&self) -> bool {
        let is_numeric = self.count == 2
            && self.numbers[..2].iter().all(|number| number.digits <= 2)
            && self.rest.starts_with(['-', '/', '.']);
        self.count == 3 || (self.count == 2 && self.month.is_some() && !is_numeric)
    }

    fn push(&mut self, digits: &str) -> Option<()> {
        *self.numbers.get_mut(self.count)? = Number {
            value: digits.parse().ok()?,
            digits: digits.len(),
        };
        self.is_day_first |= self.count == 0 && self.rest.starts_with('.');
        self.count += 1;
        Some(())
    }

    fn read_number(&mut self) -> Option<()> {
        let had_date = self.has_date();
        let mut digits = self.digits();
        if self.count == 0 && matches!(digits.len(), 8 | 12 | 14) {
            [0..4, 4..6, 6..8]
                .into_iter()
                .try_for_each(|range| self.push(&digits[range]))?;
            digits = &digits[8..];
            return if digits.is_empty() {
                Some(())
            } else {
                self.read_packed_time(digits)
            };
        }
        if !had_date && let Some(rest) = self.rest.strip_prefix(['月', '월']) {
            (self.month, self.rest) = (Some(digits.parse().ok()?), rest);
            return Some(());
        }
        if self.time.is_none() {
            let separators: &[char] = if had_date {
                &[':', '.', 'h', '時', '时']
            } else {
                &[':', 'h']
            };
            if let Some(minutes) = self.digits_after(separators) {
                let seconds = self.digits_after(&[':', '.', '分']).unwrap_or("0");
                self.digits_after(&['.', ',', ':']);
                return self.set_time([digits, minutes, seconds]);
            }
            if had_date
                && (self.count == 3 || self.numbers[..2].iter().any(|number| number.digits == 4))
            {
                return self.read_packed_time(digits);
            }
        } else if had_date {
            // An offset whose plus sign became a space on the way.
            let is_offset = digits.len() == 4 || (digits.len() == 2 && self.rest.starts_with(':'));
            return is_offset.then(|| self.set_offset(1, digits))?;
        }
        self.push(digits)
    }

    /// `9`, `0930` or `093000`.
    fn read_packed_time(&mut self, digits: &str) -> Option<()> {
        self.digits_after(&['.']);
        match digits.len() {
            1 | 2 => self.set_time([digits, "0", "0"]),
            4 => self.set_time([&digits[..2], &digits[2..], "0"]),
            6 => self.set_time([&digits[..2], &digits[2..4], &digits[4..]]),
            _ => None,
        }
    }

    fn set_time(&mut self, fields: [&str; 3]) -> Option<()> {
        let [hour, minute, second] = fields.map(|digits| digits.parse::<u8>().ok().map(i64::from));
        self.time = Some([hour?, minute?, second?]);
        self.count_at_time = self.count;
        Some(())
    }

    /// A sign is an offset's once the time is known, unless it is a dash inside a later date.
    fn expects_offset(&self) -> bool {
        let mut after_sign = self.rest.chars().skip(1);
        let has_digit = after_sign.next().is_some_and(|c| c.is_ascii_digit());
        let is_placed = match self.time {
            Some(_) => self.count == self.count_at_time || self.has_date(),
            // As in `2026-01-02-05:00`, but not `2 Jan 2026-05:00`, where it is the time.
            None => {
                self.has_date()
                    && (self.rest.starts_with('+')
                        || self.zone.is_some()
                        || self.numbers[0].digits == 4 && self.rest.len() == 6)
            }
        };
        has_digit && is_placed && self.offset.is_none()
    }

    fn read_offset(&mut self, sign: char) -> Option<()> {
        let digits = self.digits_after(&[sign])?;
        self.set_offset(if sign == '+' { 1 } else { -1 }, digits)
    }

    fn set_offset(&mut self, sign: i32, digits: &str) -> Option<()> {
        let (hours, minutes) = match (self.digits_after(&[':']), digits.len()) {
            (Some(minutes), _) => (digits, minutes),
            (None, 1 | 2) => (digits, "0"),
            (None, length) => digits.split_at(length - 2),
        };
        let (hours, minutes): (i32, i32) = (hours.parse().ok()?, minutes.parse().ok()?);
        self.offset = Some(sign * (hours < 24 && minutes < 60).then(|| hours * 60 + minutes)?);
        Some(())
    }

    fn read_word(&mut self) {
        let from_word = self.rest;
        let word;
        (word, self.rest) = from_word.split_at(
            from_word
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(from_word.len()),
        );
        let spells = |forms: [&str; 2]| {
            word.eq_ignore_ascii_case(forms[0]) || super::text::starts_with(from_word, forms[1])
        };
        if self.time.is_some() && spells(["pm", "p.m"])
            || ["下午", "午後", "오후"].iter().any(|w| word.ends_with(w))
        {
            self.is_afternoon = Some(true);
        } else if self.time.is_some() && spells(["am", "a.m"]) {
            self.is_afternoon = Some(false);
        } else if let Some(zone) =
            names::zone(word).filter(|_| self.time.is_some() || self.has_date())
        {
            self.zone.get_or_insert(zone);
        } else if !self.has_date() {
            // In Japanese and Korean, the short name of a month is its bare number.
            self.is_day_first |=
                self.count == 0 && self.rest.starts_with(',') && names::is_cjk_weekday(word);
            // The last month wins, since a weekday comes first and `mar.` is also Tuesday.
            self.month = names::month(word).or(self.month);
        }
    }

    fn date(&self) -> Option<Date> {
        let first = Number {
            value: 1,
            digits: 1,
        };
        let (year, month, day) = match (&self.numbers[..self.count], self.month.map(i16::from)) {
            (&[year, month, day], _) if year.digits == 4 => (year, month.value, day),
            (&[a, b, year], _) if self.is_day_first || a.value > 12 || a.value == b.value => {
                (year, b.value, a)
            }
            // Only the United States put the month first, and they say AM and PM.
            (&[a, b, year], _) if b.value > 12 || self.is_afternoon.is_some() => (year, a.value, b),
            (&[year, day], Some(month)) if year.digits == 4 => (year, month, day),
            (&[day, year], Some(month)) => (year, month, day),
            (&[year, month], None)
                if year.digits == 4 && self.time.is_none() && month.digits == 2 =>
            {
                (year, month.value, first)
            }
            (&[year], Some(month)) if year.digits == 4 && self.time.is_none() => {
                (year, month, first)
            }
            _ => return None,
        };
        let year = match (year.digits, year.value) {
            (2, short @ ..70) => 2000 + short,
            (2, short) => 1900 + short,
            // The year 1 is how some generators say "no date".
            (4, year @ 1000..) => year,
            _ => return None,
        };
        Date::new(year, month.try_into().ok()?, day.value.try_into().ok()?).ok()
    }

    fn moment(&self) -> Option<Wall> {
        let [hour, minute, second] = self.time.unwrap_or_default();
        let hour = match (hour, self.is_afternoon) {
            (12, Some(false)) => 0,
            (1..12, Some(true)) => hour + 12,
            _ => hour,
        };
        if hour > 24 || minute > 59 || second > 60 {
            return None;
        }
        let date = self.date()?;
        let east_seconds = match (self.offset, self.zone) {
            (Some(minutes), _) | (None, Some(Zone::Fixed(minutes))) => minutes * 60,
            (None, Some(Zone::Seasonal(rule))) => {
                let (zone, local) = (
                    TimeZone::posix(rule).ok()?,
                    date.at(hour.min(23) as i8, 0, 0, 0),
                );
                zone.to_offset(zone.to_timestamp(local).ok()?).seconds()
            }
            (None, None) => 0,
        };
        let midnight = date.duration_since(jiff::civil::date(1970, 1, 1)).as_secs();
        let local = midnight + hour * 3600 + minute * 60 + second.min(59);
        Some(Wall::from_seconds(local - i64::from(east_seconds)))
    }
}
