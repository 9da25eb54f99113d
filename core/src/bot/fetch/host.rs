//! A host's rows in a job's hands: what they make a request wait for, and what an exchange
//! leaves in them.

use std::time::Duration;

use url::Url;

use super::pacing::{Pace, Wait};
use crate::bot::http::{Failure, Head};
use crate::bot::lane::{Kind, Lane};
use crate::bot::reason::Reason;
use crate::bot::records::{Hold, HostKey, HostRecord, LearntPace, TooSoon};
use crate::bot::runtime::{Cx, Held};
use crate::time::Time;

pub struct Host {
    cx: Cx,
    pub key: HostKey,
    pub record: Held<HostRecord>,
    /// The row that it shares with the other hosts of its registrable domain, for their pace.
    domain: Option<(HostKey, Held<HostRecord>)>,
}

/// The host's name as its key has it.
pub fn name_of(url: &Url) -> &str {
    let name = url.host_str().unwrap_or_default();
    name.strip_suffix('.').unwrap_or(name)
}

/// The registrable domain, as the Public Suffix List defines it.
pub fn domain_of(url: &Url) -> Option<&str> {
    url.domain().and_then(|_| psl::domain_str(name_of(url)))
}

/// Whether two addresses are on different hosts of one registrable domain.
pub(super) fn are_siblings(one: &Url, other: &Url) -> bool {
    name_of(one) != name_of(other) && domain_of(one).is_some_and(|it| domain_of(other) == Some(it))
}

impl Host {
    pub async fn load(cx: &Cx, url: &Url) -> Host {
        let key = HostKey::of(url);
        let record = cx.load(key);
        let domain = match domain_of(url).map(HostKey::of_domain) {
            Some(domain) => Some((domain, cx.load(domain).or_default().await)),
            None => None,
        };
        Host {
            cx: cx.clone(),
            key,
            record: record.or_default().await,
            domain,
        }
    }

    /// The longest of the waits that bind a request in `lane` at the moment `now`.
    pub fn wait(&self, lane: Lane, pace: Pace, now: Time) -> Option<Wait> {
        let record = self.record.get();
        let turn = |learnt: LearntPace, last_request, reason| {
            let binds = pace.is_paced && pace.counts_towards(&learnt);
            let until = learnt.next_turn(last_request, now).filter(|_| binds)?;
            Some(Wait { until, reason })
        };
        // Of equal waits the last is named, so a hold comes after a pace that ends with it.
        let scheduled = [
            (self.domain_pace()).and_then(|shared| turn(shared, None, Reason::DomainPaced)),
            turn(record.pace, record.last_request, Reason::Paced),
            record.wait(pace, now),
        ];
        let scheduled = scheduled.into_iter().flatten().filter(|_| lane.waits());
        let waits = scheduled.chain(record.operator_wait(pace));
        (waits.filter(|wait| now < wait.until)).max_by_key(|wait| wait.until)
    }

    /// The time that is left between scheduled requests, if any, and the rule behind it.
    pub fn spacing(&self, pace: Pace) -> Option<(Duration, Reason)> {
        let (record, now) = (self.record.get(), self.cx.time());
        let gaps = [
            (record.pace.gap(now), Reason::Paced),
            (self.domain_gap(), Reason::DomainPaced),
            (record.controls.delay, Reason::Slowed),
            (pace.crawl_delay, Reason::CrawlDelay),
        ];
        let gaps = (gaps.into_iter()).filter_map(|(gap, reason)| Some((gap?, reason)));
        (gaps.filter(|(gap, _)| !gap.is_zero())).max_by_key(|(gap, _)| *gap)
    }

    pub fn domain_gap(&self) -> Option<Duration> {
        self.domain_pace()?.gap(self.cx.time())
    }

    fn domain_pace(&self) -> Option<LearntPace> {
        (self.domain.as_ref()).map(|(_, domain)| domain.get().pace)
    }

    /// When a job that must `wait` should come back. A domain's hosts come one after another, or
    /// thousands of them would wake for each turn. One that waits for a reason of its own lines up
    /// too, or it could take every turn just before the others.
    pub fn come_back(&self, pace: Pace, wait: Wait) -> Wait {
        let (Some((domain, _)), Some(gap)) = (&self.domain, self.domain_gap()) else {
            return wait;
        };
        if !pace.is_paced {
            return wait;
        }
        let lines = &mut self.cx.schedule.borrow_mut().lines;
        let until = lines.join(*domain, self.cx.time()..wait.until, gap, self.cx.jitter());
        Wait { until, ..wait }
    }

    /// A request leaves. A pace that is in force runs from now, for requests beside this one.
    pub(super) fn note_departure(&self, pace: Pace) {
        for row in self.paced_rows(pace) {
            row.edit().pace.note_request(self.cx.time());
        }
    }

    /// A sibling has redirected us here. If the two share a limit, only this host ever refuses, so
    /// its own pace has to count that request too.
    pub(super) fn note_referral(&self) {
        let now = self.cx.time();
        if self.record.get().pace.gap(now).is_some() {
            self.record.edit().pace.note_request(now);
        }
    }

    fn paced_rows(&self, pace: Pace) -> impl Iterator<Item = &Held<HostRecord>> {
        let domain = self.domain.iter().map(|(_, domain)| domain);
        domain.chain([&self.record]).filter(move |row| {
            let learnt = row.get().pace;
            learnt.gap(self.cx.time()).is_some() && pace.counts_towards(&learnt)
        })
    }

    /// An exchange with `url` that began at `sent` has ended.
    pub(super) fn note(&self, url: &Url, pace: Pace, sent: Time, result: &Result<Head, Failure>) {
        let now = self.cx.now();
        let head = result.as_ref().ok();
        let hold = head.and_then(|head| head.hold(pace.kind, now.wall));
        let mut record = self.record.edit();
        record.name.get_or_insert_with(|| name_of(url).to_owned());
        record.activity.count(pace.kind, result, now.wall);
        if pace.kind != Kind::Robots {
            record.note_request(pace.kind, now.time);
        }
        if pace.counts_towards(&record.pace) {
            record.pace.note_request(sent);
            record.pace.note_request(now.time);
        }
        if let Some(hold) = hold {
            let (until, page) = (now.time + hold, pace.page);
            record.add_hold(Hold { until, page });
            let mut schedule = self.cx.schedule.borrow_mut();
            schedule.note_hold(self.key, until, now.time);
        }
        drop(record);
        if let (Some((_, domain)), Some(gap)) = (&self.domain, self.domain_gap())
            && self
                .domain_pace()
                .is_some_and(|shared| pace.counts_towards(&shared))
        {
            // Connecting takes time, but a slow response must not cost the next host its turn.
            (domain.edit().pace).note_request(now.time.min(sent + gap / 20));
        }
        if let Some(head) = head.filter(|_| pace.is_paced) {
            self.learn(pace, sent, hold.filter(|_| head.status == 429));
        }
    }

    /// `refusal` is the hold that a 429 has set.
    fn learn(&self, pace: Pace, sent: Time, refusal: Option<Duration>) {
        let domain = self.domain.as_ref().map(|(_, domain)| domain);
        if let Some(hold) = refusal {
            let refusal = TooSoon {
                host: self.key,
                sent,
                answered: self.cx.time(),
                hold,
            };
            // Some hosts refuse robots.txt alone, however rarely it is asked for.
            let own = &mut self.record.edit().pace;
            if pace.counts_towards(own) {
                own.refuse(refusal);
            }
            domain.inspect(|domain| domain.edit().pace.refuse_in_domain(refusal));
        } else if pace.kind != Kind::Robots {
            self.record.edit().pace.accept();
            let paced = domain.filter(|_| self.domain_gap().is_some());
            paced.inspect(|domain| domain.edit().pace.accept());
        }
    }
}
