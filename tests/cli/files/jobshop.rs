use super::*;

const TIGHT: &str = "2 2\n0 3 1 2\n1 3 0 2\n";
const SEVERAL: &str = "Two shops of 1 and 2 jobs.\n+++\ninstance one\n+++\n1 2\n1 4 2 0\n\ninstance two\nA 2x1 shop\n2 1\n0 100\n0 0\n+++ EOF +++\n";

/// Each job's steps, as a machine and a duration.
type Jobs = Vec<Vec<(usize, i64)>>;

/// Tries every order of handing out steps. `jobs` says how far each is, and since when.
fn shortest(shop: &Jobs, jobs: &[(usize, i64)], free: &[i64]) -> i64 {
    let next = |job: usize| {
        let &(machine, duration) = shop[job].get(jobs[job].0)?;
        let (mut jobs, mut free) = (jobs.to_vec(), free.to_vec());
        if duration > 0 {
            free[machine] = free[machine].max(jobs[job].1) + duration;
            jobs[job].1 = free[machine];
        }
        jobs[job].0 += 1;
        Some(shortest(shop, &jobs, &free))
    };
    (0..shop.len()).filter_map(next).min().unwrap_or_else(|| free.iter().copied().fold(0, i64::max))
}

/// When the schedule ends, once it is seen to keep the rules.
fn checked_end(shop: &Jobs, starts: &[i64]) -> i64 {
    let (mut busy, mut last) = (std::collections::HashSet::new(), 0);
    let mut starts = starts.iter();
    for job in shop {
        let mut ready = 0;
        for (&(machine, duration), &start) in job.iter().zip(&mut starts) {
            assert!(
                start >= ready
                    && (start..start + duration).all(|time| busy.insert((machine, time)))
            );
            ready = start + duration;
        }
        last = last.max(ready);
    }
    last
}

#[test]
fn random_shops_get_their_shortest_schedules() {
    let mut random = Random(5);
    for round in 0..36 {
        let (jobs, machines) = [(1, 3), (4, 1), (3, 3), (4, 2), (2, 5), (3, 3)][round % 6];
        let job = |_| {
            let steps = if round < 18 { machines } else { 1 + random.below(3) };
            (0..steps).map(|_| (random.below(machines), random.below(9) as i64)).collect()
        };
        let shop: Jobs = (0..jobs).map(job).collect();
        let line = |job: &Vec<(usize, i64)>| {
            spaced(job.iter().map(|step| format!("{} {}", step.0, step.1))) + "\n"
        };
        let text = format!("{jobs} {machines}\n{}", shop.iter().map(line).collect::<String>());
        let (makespan, starts) = optimum("jobshop", &text).unwrap();
        assert_eq!(makespan, shortest(&shop, &vec![(0, 0); jobs], &vec![0; machines]), "{text}");
        assert_eq!(
            (starts.len(), checked_end(&shop, &starts)),
            (shop.concat().len(), makespan),
            "{text}"
        );
    }
}

#[test]
fn spellings_agree() {
    assert_spellings_agree("jobshop", TIGHT, "Monday's 2 orders");
    let noted = TIGHT.replacen("2 2", "2.00 2 (jobs, machines)", 1);
    assert_eq!(run("jobshop", &noted).answer(), run("jobshop", TIGHT).answer());
}

#[test]
fn taillards_layout_gives_the_same_shop() {
    let shop = "2 3\n2 6 3 20 1 29\n1 27 3 26 2 4\n";
    let title = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound";
    let taillard =
        "2 3 840612802 398197754 88 57\nTimes\n6 20 29\n27 26 4\nMachines\n2 3 1\n1 3 2\n";
    let answer = run("jobshop", shop).answer();
    for text in [taillard, "2 3\n6 20 29\n2.7e1 26 4\n2 3 1\n1 3 2\n"] {
        assert_eq!(run("jobshop", text).answer(), answer, "{text}");
        assert_spellings_agree("jobshop", text, title);
    }
    let several = format!("{title}\n1 1 7 7 5 5\nTimes\n5\nMachines\n1\n{title}\n{taillard}");
    assert_eq!(run("jobshop --instance 2", &several).answer(), answer);
}

#[test]
fn answers_and_errors() {
    let texts = [
        TIGHT,
        SEVERAL,
        "1 1\n0 0\n",
        "2 2\n0 3 1 2\n1 3 0\n",
        "2 2\n0 3 1 2\n",
        "1 2\n0 3 1 2\n1 3 0 2\n",
        "1 2\n0 3 2 2\n",
        "1 1\n0 -3\n",
        "1000000000 2\n",
        "instance one\n1 1\n0 3\ninstance two\n",
        "1 2 7 7 9 9\nTimes\n4 5\nMachines\n1\n",
        "1 2 7 7 9 9\nprocessing times :\n4 5\nmachines :\n1 2\n",
    ];
    let chosen =
        ["ONE", "three"].map(|name| transcripts(&format!("jobshop --instance {name}"), &[SEVERAL]));
    insta::assert_snapshot!(transcripts("jobshop", &texts) + &chosen.concat());
}

#[test]
fn picture_shows_the_gantt_chart() {
    insta::assert_snapshot!(picture("jobshop", TIGHT));
}
