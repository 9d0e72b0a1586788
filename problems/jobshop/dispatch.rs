//! A first schedule in `n log n` time: whenever a machine is free, it takes the waiting job that has
//! the most work left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::shop::Shop;

/// When each step starts, job by job.
pub fn starts(shop: &Shop) -> Vec<i64> {
    let mut starts = vec![Vec::new(); shop.jobs.len()];
    let mut work_left: Vec<i64> =
        shop.jobs.iter().map(|steps| steps.iter().map(|step| step.duration).sum()).collect();
    let mut queues = vec![BinaryHeap::new(); shop.machines];
    let mut free_at = vec![0; shop.machines];
    let mut arrivals: BinaryHeap<_> = (0..shop.jobs.len()).map(|job| Reverse((0, job))).collect();
    let mut woken = Vec::new();
    while let Some(Reverse((now, job))) = arrivals.pop() {
        let (done, to_do) = shop.jobs[job].split_at(starts[job].len());
        woken.extend(done.last().map(|step| step.machine));
        match to_do.first() {
            // A step without duration needs no machine.
            Some(step) if step.duration == 0 => {
                starts[job].push(now);
                arrivals.push(Reverse((now, job)));
            }
            Some(step) => {
                queues[step.machine].push((work_left[job], Reverse(job), step.duration));
                woken.push(step.machine);
            }
            None => {}
        }
        // The machines choose once every job that arrives at this time has joined its queue.
        if arrivals.peek().is_some_and(|&Reverse((next, _))| next == now) {
            continue;
        }
        for machine in woken.drain(..) {
            if free_at[machine] <= now
                && let Some((_, Reverse(job), duration)) = queues[machine].pop()
            {
                starts[job].push(now);
                work_left[job] -= duration;
                free_at[machine] = now + duration;
                arrivals.push(Reverse((now + duration, job)));
            }
        }
    }
    starts.concat()
}

#[cfg(test)]
mod tests {
    use super::super::shop::{Numbering, Operation};
    use super::*;

    #[test]
    fn a_free_machine_takes_the_job_with_the_most_work_left() {
        let job = |steps: [(usize, i64); 2]| {
            steps.map(|(machine, duration)| Operation { machine, duration }).to_vec()
        };
        let jobs = vec![job([(0, 2), (1, 1)]), job([(0, 3), (1, 4)]), job([(0, 0), (1, 5)])];
        let shop = Numbering::new(2).into_shop(String::new(), jobs).unwrap();
        assert_eq!(starts(&shop), [3, 9, 0, 5, 0, 0]);
    }
}
