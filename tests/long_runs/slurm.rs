//! `scripts/slurm/submit` on a real Slurm cluster of one node, and with stand-ins for its commands.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Folder, saved_nodes, wait_until};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm");

/// A cluster that lasts until it is dropped.
struct Cluster {
    keeper: Child,
    configuration: String,
    /// Two clusters cannot listen on the same ports.
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    /// `settings` are further lines of its `slurm.conf`.
    fn start(settings: &str) -> Self {
        static PORTS: Mutex<()> = Mutex::new(());
        let _turn = PORTS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut keeper = Command::new(format!("{SCRIPTS}/with-local-slurm"));
        keeper.env("SLURM_SETTINGS", settings);
        keeper.args(["sh", "-c", "echo \"$SLURM_CONF\"; cat; scancel --partition=local"]);
        let mut keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(keeper.stdout.take().unwrap()).lines().next();
        Self { keeper, configuration: line.expect("Slurm did not start").unwrap(), _turn }
    }

    /// The output of a command, if it succeeds.
    fn attempt(&self, command: &mut Command) -> Option<String> {
        command.env("SLURM_CONF", &self.configuration).env("CSP", env!("CARGO_BIN_EXE_csp"));
        let output = command.stderr(Stdio::inherit()).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    fn run(&self, line: &str) -> String {
        self.attempt(Command::new("sh").args(["-c", line])).unwrap_or_else(|| panic!("{line}"))
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.keeper.wait().unwrap();
    }
}

#[test]
#[ignore = "needs Slurm and root"]
fn requeued_tasks_change_nothing() {
    let (cluster, folder) = (Cluster::start(""), Folder::new());
    let results = folder.path("50% of a name");
    let submit = |problem: &str| {
        let mut submit = Command::new(format!("{SCRIPTS}/submit"));
        cluster.attempt(submit.arg(&results).arg("3").args(problem.split(' ')))
    };
    assert_eq!(submit("nqueens many"), None);
    let jobs = submit("nqueens 15 --engine general --checkpoint-every 100ms").unwrap();
    let array = jobs.split(' ').next().unwrap();

    // As pre-emption does, and then as the approach of the time limit does.
    let interruptions = ["scontrol requeue", "scancel --batch --signal=USR1"];
    for (shard, interruption) in interruptions.iter().enumerate() {
        let task = format!("{array}_{shard}");
        // The first shard's checkpoint is there before its task is.
        let saved = || saved_nodes(&results.join(format!("shard-{shard}.checkpoint")));
        let before = saved();
        wait_until(|| saved() > before);
        cluster.run(&format!("{interruption} {task}"));
        wait_until(|| cluster.run(&format!("squeue -h -o %T -j {task}")) == "PENDING\n");
        // Slurm would wait two minutes. It cannot launch a task in the second of its requeue.
        cluster.run(&format!("scontrol update JobId={task} StartTime=now+2seconds"));
    }
    wait_until(|| cluster.run("sleep 0.2; squeue -h").is_empty());

    let read = |name: &str| std::fs::read_to_string(results.join(name)).unwrap_or_default();
    let logs = ["merge.log", "shard-0.log", "shard-1.log"].map(read).join("--\n");
    let history = cluster.run("scontrol show job | grep -E 'JobId|JobState|Restarts|StartTime'");
    assert_eq!(read("answer.txt"), "2279184\n", "{logs}{history}");
    assert!(read("answer.json").contains("\"count\":2279184"));
    for log in ["shard-0.log", "shard-1.log"].map(read) {
        assert!(log.contains("progress is saved"), "{log}");
    }
}

#[test]
#[ignore = "needs Slurm and root"]
fn the_clusters_limit_a_throttle_and_a_whole_node_are_respected() {
    let (cluster, folder) = (Cluster::start("MaxArraySize=3"), Folder::new());
    let (results, spy) = (folder.path("results"), folder.path("spy"));
    let script =
        format!("#!/bin/sh\necho \"$*\" >&2\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_csp"));
    std::fs::write(&spy, script).unwrap();
    let jobs = cluster.run(&format!(
        "chmod +x {spy:?} && CSP={spy:?} {SCRIPTS}/submit --exclusive --array=0-6%2 {results:?} 7 nqueens 9"
    ));
    wait_until(|| cluster.run("sleep 0.2; squeue -h").is_empty());

    let read = |name: &str| std::fs::read_to_string(results.join(name)).unwrap_or_default();
    assert_eq!(read("answer.txt"), "352\n", "{}", read("merge.log"));
    let (array, merge) = jobs.trim().split_once(' ').unwrap();
    let show = |job| cluster.run(&format!("scontrol show job {job}"));
    assert!(show(array).contains("ArrayTaskThrottle=2"), "{}", show(array));
    assert!(!show(merge).contains("Array"), "{}", show(merge));
    let (log, cores) = (read("shard-0.log"), cluster.run("sinfo -h -o %c"));
    for shard in [0, 3, 6] {
        assert!(log.contains(&format!("--threads {} --shard {shard}/7", cores.trim())), "{log}");
    }
}

/// Submits a problem in two shards, to an `sbatch` that is this script. Gives the status and the errors.
fn submit_to(sbatch: &str, folder: &Folder, problem: &str) -> (i32, String) {
    for (name, script) in [("sbatch", sbatch), ("scontrol", "")] {
        folder.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
    let mut submit = Command::new(format!("{SCRIPTS}/submit"));
    submit.env("PATH", path).env("CSP", env!("CARGO_BIN_EXE_csp"));
    let ran = submit.arg(folder.path("")).arg("2").args(problem.split(' ')).output().unwrap();
    (ran.status.code().unwrap(), String::from_utf8(ran.stderr).unwrap())
}

#[test]
fn submitting_loses_no_answer_and_no_other_problems_results() {
    const AT_ONCE: &str = r#"while [ "${1#-}" != "$1" ]; do shift; done
        for task in 0 1; do SLURM_ARRAY_TASK_ID=$task "$@" >&2; done; echo 7"#;
    let folder = Folder::new();
    folder.write("answer.txt", "my notes");
    assert!(submit_to(AT_ONCE, &folder, "nqueens 6").1.contains("will not replace"));
    assert_eq!(folder.read("answer.txt"), "my notes");

    let folder = Folder::new();
    let is_refused = || {
        let (status, errors) = submit_to(AT_ONCE, &folder, "nqueens 7");
        status == 2 && errors.contains("shard-0.checkpoint as the checkpoint: it is for another")
    };
    assert_eq!(submit_to("echo 7", &folder, "nqueens 6").0, 0);
    assert!(is_refused(), "while the jobs wait");
    assert_eq!(submit_to(AT_ONCE, &folder, "nqueens 6").0, 0);
    let results = || ["answer.txt", "shard-0.json", "shard-1.json"].map(|name| folder.read(name));
    let finished = results();
    assert_eq!(submit_to("exit 1", &folder, "nqueens 6").0, 1);
    assert!(is_refused() && finished[0] == "4\n" && results() == finished);
}
