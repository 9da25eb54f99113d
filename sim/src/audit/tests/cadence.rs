use super::*;
use crate::time::{HOUR, MINUTE};
use crate::web::Habit;

impl Sketch {
    /// Feed 0 is fetched at each of these times, and gives what it lists then.
    fn follow(&mut self, habit: Habit, times: impl IntoIterator<Item = Millis>) {
        self.web.feeds[0].habit = habit;
        for at in times {
            self.get(at, FEED, posts(self.web.feeds[0].listing(at)));
        }
    }

    /// It is fetched just after each of its first posts, and this long after the next.
    fn lag(&mut self, habit: Habit, late: Millis) {
        let period = self.web.feeds[0].period;
        let prompt = (0..6).map(|post| post * period + MINUTE);
        self.follow(habit, prompt.chain([6 * period + late]));
    }
}

pub const CASES: &[Case] = &[
    (Check::RegularMet, |sketch, bad| {
        sketch.lag(Habit::Punctual, if bad { 31 } else { 30 } * MINUTE);
    }),
    (Check::RegularMet, |sketch, bad| {
        sketch.lag(Habit::Silent(0), if bad { 61 } else { 60 } * MINUTE);
    }),
    (Check::BusyMet, |sketch, bad| {
        sketch.web.feeds[0].period = 25 * MINUTE;
        sketch.lag(Habit::Backdated, if bad { 76 } else { 74 } * MINUTE);
    }),
    (Check::SilentSpared, |sketch, bad| {
        let times = [1, 7, 13, 19].map(|hour| hour * HOUR);
        sketch.follow(
            Habit::Silent(99),
            times.into_iter().chain([early(bad, 25 * HOUR)]),
        );
    }),
];
