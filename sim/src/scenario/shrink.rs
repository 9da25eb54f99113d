//! Makes a failing scenario as small as it can be while it still fails.

use super::Scenario;
use crate::time::Millis;

/// Drops each step and fault that `fails` can do without, and shortens the run.
pub fn shrink(mut scenario: Scenario, fails: impl Fn(&Scenario) -> bool) -> Scenario {
    loop {
        let before = size(&scenario);
        for share in [2, 4, 8, 16] {
            attempt(&mut scenario, &fails, |it| it.end -= it.end / share);
        }
        thin(&mut scenario, &fails, |it| &mut it.steps);
        thin(&mut scenario, &fails, |it| &mut it.faults);
        thin(&mut scenario, &fails, |it| &mut it.slow_disk);
        thin(&mut scenario, &fails, |it| &mut it.troubles);
        if before == size(&scenario) {
            return scenario;
        }
    }
}

/// Tries long stretches of a list before single items, since a failure needs few of them.
fn thin<T>(
    scenario: &mut Scenario,
    fails: &impl Fn(&Scenario) -> bool,
    list: fn(&mut Scenario) -> &mut Vec<T>,
) {
    for stretch in [256, 64, 16, 4, 1] {
        for start in (0..list(scenario).len()).step_by(stretch).rev() {
            let end = list(scenario).len().min(start + stretch);
            attempt(scenario, fails, |it| drop(list(it).drain(start..end)));
        }
    }
}

/// Keeps a change if the scenario still fails with it.
fn attempt(
    scenario: &mut Scenario,
    fails: &impl Fn(&Scenario) -> bool,
    change: impl FnOnce(&mut Scenario),
) {
    let mut smaller = scenario.clone();
    change(&mut smaller);
    if fails(&smaller) {
        *scenario = smaller;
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
