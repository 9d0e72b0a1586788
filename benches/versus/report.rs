//! Prints the table of results, a row as soon as it is measured.

pub fn heading(suite: &str) {
    println!();
    row([&format!("== {suite} =="), "csp", "peer", "ratio", "target", ""]);
}

/// How many times faster csp is than a peer, from the seconds of each.
pub fn ratio(work: &str, ours: f64, theirs: f64, at_least: Option<f64>) {
    let ratio = theirs / ours;
    let target = at_least.map_or(String::new(), |target| format!("{target}x"));
    let verdict = at_least.map_or("", |target| verdict(ratio >= target));
    row([work, &time(ours), &time(theirs), &format!("{ratio:.2}x"), &target, verdict]);
}

/// How many times as long one way of running csp takes as another, from the seconds of each.
pub fn cost(work: &str, ours: f64, base: f64, at_most: f64) {
    let (ratio, target) = (ours / base, format!("< {at_most}x"));
    row([
        work,
        &time(ours),
        &time(base),
        &format!("{ratio:.3}x"),
        &target,
        verdict(ratio <= at_most),
    ]);
}

/// Seconds that must stay under a limit.
pub fn time_under(work: &str, seconds: f64, limit: f64) {
    row([work, &time(seconds), "", "", &format!("< {}", time(limit)), verdict(seconds < limit)]);
}

/// Bytes that must stay under a limit in megabytes.
pub fn memory_under(work: &str, bytes: u64, limit: f64) {
    let used = bytes as f64 / 1e6;
    row([work, &format!("{used:.1} MB"), "", "", &format!("< {limit} MB"), verdict(used < limit)]);
}

/// What csp and a peer have reached in the same time.
pub fn answers(work: &str, ours: &str, theirs: &str) {
    row([work, ours, theirs, "", "", ""]);
}

/// Instructions that must stay within 5% of those recorded.
pub fn instructions(work: &str, counted: u64, recorded: u64) {
    let millions = |count: u64| format!("{:.1} M", count as f64 / 1e6);
    let ratio = recorded as f64 / counted as f64;
    row([
        work,
        &millions(counted),
        &millions(recorded),
        &format!("{ratio:.2}x"),
        "0.95x",
        verdict(ratio >= 0.95),
    ]);
}

pub fn skipped(what: &str, reason: &str) {
    println!("skipped {what}: {reason}");
}

fn row([work, ours, theirs, ratio, target, verdict]: [&str; 6]) {
    let line = format!("{work:<60} {ours:>9} {theirs:>9} {ratio:>8} {target:>10}  {verdict}");
    println!("{}", line.trim_end());
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

fn time(seconds: f64) -> String {
    if seconds < 1e-3 {
        format!("{:.1} µs", seconds * 1e6)
    } else if seconds < 1.0 {
        format!("{:.1} ms", seconds * 1e3)
    } else {
        format!("{seconds:.2} s")
    }
}
