use super::*;

const SMALL: &str = "2 2 1.5\n2 2 1 3 2 5 1 2 2\n2 1 1 4 2 1 1 2 3\n";

/// Each job's steps, each with its choices of a machine from 1 and a duration.
type Jobs = Vec<Vec<Vec<(usize, i64)>>>;

/// Tries every order of handing out steps, and every choice. `jobs` says how far each is, and since when.
fn shortest(shop: &Jobs, jobs: &[(usize, i64)], free: &[i64]) -> i64 {
    let with = |job: usize, &(machine, duration): &(usize, i64)| {
        let (mut jobs, mut free) = (jobs.to_vec(), free.to_vec());
        if duration > 0 {
            free[machine] = free[machine].max(jobs[job].1) + duration;
            jobs[job].1 = free[machine];
        }
        jobs[job].0 += 1;
        shortest(shop, &jobs, &free)
    };
    let next = |job: usize| shop[job].get(jobs[job].0)?.iter().map(|it| with(job, it)).min();
    (0..shop.len()).filter_map(next).min().unwrap_or_else(|| free.iter().copied().fold(0, i64::max))
}

/// When the schedule ends, once it is seen to keep the rules.
fn checked_end(shop: &Jobs, values: &[i64]) -> i64 {
    let (mut busy, mut last, mut values) = (std::collections::HashSet::new(), 0, values.chunks(2));
    for job in shop {
        let mut ready = 0;
        for choices in job {
            let &[machine, start] = values.next().unwrap() else { panic!("an odd number") };
            let duration = choices.iter().find(|choice| choice.0 as i64 == machine).unwrap().1;
            assert!(start >= ready);
            ready = start + duration;
            assert!((start..ready).all(|time| busy.insert((machine, time))));
        }
        last = last.max(ready);
    }
    assert_eq!(values.next(), None);
    last
}

#[test]
fn random_shops_get_their_shortest_schedules() {
    let mut random = Random(7);
    for round in 0..24 {
        let (jobs, steps, machines) = [(1, 3, 3), (5, 1, 2), (3, 2, 3), (2, 4, 2)][round % 4];
        let mut step = |_| {
            let (first, count) = (random.below(machines), 1 + random.below(machines));
            (first..first + count).map(|at| (1 + at % machines, random.below(9) as i64)).collect()
        };
        let shop: Jobs = (0..jobs).map(|_| (0..steps).map(&mut step).collect()).collect();
        let mut text = format!("{jobs} {machines}");
        for job in &shop {
            text += &format!("\n{steps}");
            for choices in job {
                let pairs = spaced(choices.iter().map(|it| format!("{} {}", it.0, it.1)));
                text += &format!(" {} {pairs}", choices.len());
            }
        }
        let (makespan, values) = optimum("flexshop", &text).unwrap();
        assert_eq!(makespan, shortest(&shop, &vec![(0, 0); jobs], &[0; 4]), "{text}");
        assert_eq!(checked_end(&shop, &values), makespan, "{text}");
    }
}

#[test]
fn spellings_agree() {
    assert_spellings_agree("flexshop", SMALL, "Monday's 2 orders");
    for size in ["2 2", "2 2 1,5", "2 2 (jobs, machines)"] {
        let text = SMALL.replacen("2 2 1.5", size, 1);
        assert_eq!(run("flexshop", &text).answer(), run("flexshop", SMALL).answer());
    }
}

#[test]
fn answers_and_errors() {
    let texts = [
        SMALL,
        "1 2\n2 1 0 3 1 1 2\n",
        "1 1\n1 1 1 0\n",
        "",
        "2 2\n1 1 1 3\n",
        "1 2\n2 1 1 3\n",
        "1 2\n1 2 1 3 2\n",
        "1 2\n1 1 1 3 1 2 2\n",
        "1 2\n1 0\n",
        "1 2\n1 1 3 3\n",
        "1 2\n1 2 0 3 2 3\n",
        "1 2\n1 1 1 -3\n",
        "1 2\n1 1 1 3\n1 1 1 3\n",
        "1000000000 2\n",
        "2 1 1 3 1 2 2\n",
    ];
    insta::assert_snapshot!(transcripts("flexshop", &texts));
}

#[test]
fn picture_shows_the_gantt_chart() {
    let shop = picture("jobshop", "1 2\n2 3 1 4\n");
    assert_eq!(picture("flexshop", "1 2\n2 2 1 9 2 3 1 1 4\n"), shop);
}
