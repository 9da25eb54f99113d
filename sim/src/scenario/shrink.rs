//! Makes a failing scenario as small as it can be while it still fails.

use super::Scenario;

/// Drops each step and fault that `fails` can do without, and shortens the run.
pub fn shrink(mut scenario: Scenario, fails: impl Fn(&Scenario) -> bool) -> Scenario {
    loop {
        let before = (scenario.steps.len(), scenario.faults.len(), scenario.end);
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
        if before == (scenario.steps.len(), scenario.faults.len(), scenario.end) {
            return scenario;
        }
    }
}
