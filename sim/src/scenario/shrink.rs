//! Makes a failing scenario as small as it can be while it still fails.

use super::Scenario;
use crate::time::Millis;

/// Drops each step and fault that `fails` can do without, and shortens the run.
pub fn shrink(mut scenario: Scenario, fails: impl Fn(&Scenario) -> bool) -> Scenario {
    loop {
        let before = size(&scenario);
        let mut attempt = |change: &dyn Fn(&mut Scenario)| {
            let mut smaller = scenario.clone();
            change(&mut smaller);
            if fails(&smaller) {
                scenario = smaller;
            }
        };
        attempt(&|scenario| scenario.end /= 2);
        for step in (0..before.0).rev() {
            attempt(&|scenario| drop(scenario.steps.remove(step)));
        }
        for fault in (0..before.1).rev() {
            attempt(&|scenario| drop(scenario.faults.remove(fault)));
        }
        for span in (0..before.2).rev() {
            attempt(&|scenario| _ = scenario.slow_disk.remove(span));
        }
        for trouble in (0..before.3).rev() {
            attempt(&|scenario| _ = scenario.troubles.remove(trouble));
        }
        if before == size(&scenario) {
            return scenario;
        }
    }
}

fn size(scenario: &Scenario) -> (usize, usize, usize, usize, Millis) {
    let Scenario {
        steps,
        faults,
        slow_disk,
        troubles,
        end,
        ..
    } = scenario;
    (
        steps.len(),
        faults.len(),
        slow_disk.len(),
        troubles.len(),
        *end,
    )
}
