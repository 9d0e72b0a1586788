//! The rules for tasks that take turns: overload, edge finding, detectable precedences and not-last.
//!
//! They are Vilím's rules. Where he keeps a set's earliest completion in a tree, these scan the tasks
//! in order of release: quadratic, but free of sorting and of hard branches, and so the faster way
//! for the tens of tasks that one machine usually has. Each rule's mirror image is the same code on
//! [mirrored](Window::mirrored) windows.

use super::{Time, select};

/// Where a task may run.
#[derive(Clone, Copy)]
pub(super) struct Window<T> {
    pub(super) task: usize,
    pub(super) release: T,
    pub(super) deadline: T,
    pub(super) duration: T,
    /// If not, the task may yet be absent. It then narrows no other, and its own window is narrowed
    /// to where it could run.
    pub(super) is_present: bool,
}

impl<T: Time> Window<T> {
    /// Takes the bounds of a task's start, and its least duration.
    #[inline]
    pub(super) fn new(task: usize, starts: (i64, i64), duration: i64, is_present: bool) -> Self {
        let (release, duration) = (T::from(starts.0), T::from(duration));
        Self { task, release, deadline: T::from(starts.1) + duration, duration, is_present }
    }

    /// Whether it is an optional task that could start at this time. If the present ones can all be
    /// done by then, the rules cannot crowd it out.
    pub(super) fn can_wait_for(&self, time: T) -> bool {
        !self.is_present && self.latest_start() >= time
    }

    pub(super) fn has_room(&self) -> bool {
        self.release <= self.latest_start()
    }

    pub(super) fn earliest_end(&self) -> T {
        self.release + self.duration
    }

    pub(super) fn latest_start(&self) -> T {
        self.deadline - self.duration
    }

    /// The window when time runs backwards.
    pub(super) fn mirrored(self) -> Self {
        Self { release: -self.deadline, deadline: -self.release, ..self }
    }

    /// The earliest end of the task, after others that are done at `time`.
    fn after(&self, time: T) -> T {
        time.max(self.release) + self.duration
    }
}

/// Tasks in order of release, and what is known of them all.
pub(super) struct Machine<'a, T> {
    windows: &'a [Window<T>],
    /// When all that are present can be done, at the earliest.
    pub(super) completion: T,
    /// The longest duration among the others.
    longest_optional: T,
    first_latest_start: T,
}

impl<'a, T: Time> Machine<'a, T> {
    pub(super) fn new(windows: &'a [Window<T>]) -> Self {
        let (mut completion, mut first_latest_start) = (T::DAWN, -T::DAWN);
        let mut longest_optional = T::ZERO;
        for window in windows {
            if window.is_present {
                completion = window.after(completion);
                first_latest_start = first_latest_start.min(window.latest_start());
            } else {
                longest_optional = longest_optional.max(window.duration);
            }
        }
        Self { windows, completion, longest_optional, first_latest_start }
    }

    /// Applies every rule to the task at `index`, narrowing `narrowed`, which starts as a copy of the
    /// windows. Returns false on an overload.
    pub(super) fn narrow(&self, index: usize, narrowed: &mut [Window<T>]) -> bool {
        let window = &self.windows[index];
        if window.latest_start() < self.completion {
            narrowed[index].deadline = narrowed[index].deadline.min(self.unless_last(index));
        }
        self.delay(index, narrowed)
    }

    /// The same with only the rules that raise releases, which leaves out not-last.
    #[inline]
    pub(super) fn delay(&self, index: usize, narrowed: &mut [Window<T>]) -> bool {
        let window = &self.windows[index];
        // With time to spare these tests fail, and a run takes linear time.
        if window.earliest_end() > self.first_latest_start && !window.can_wait_for(self.completion)
        {
            narrowed[index].release = narrowed[index].release.max(self.after_predecessors(index));
        }
        window.deadline >= self.completion + self.longest_optional
            || !window.is_present
            || self.find_edges(window.deadline, narrowed)
    }

    fn others(&self, index: usize) -> impl Iterator<Item = &Window<T>> {
        self.windows[..index].iter().chain(&self.windows[index + 1..])
    }

    /// Detectable precedences: a task waits for all those that must start before it can end.
    fn after_predecessors(&self, index: usize) -> T {
        let end = self.windows[index].earliest_end();
        self.others(index).fold(T::DAWN, |time, other| {
            select(other.is_present & (other.latest_start() < end), other.after(time), time)
        })
    }

    /// Not-last: a task that cannot wait for all of a set ends before one of them starts.
    fn unless_last(&self, index: usize) -> T {
        let window = &self.windows[index];
        let (done, last_start) =
            self.others(index).fold((T::DAWN, T::DAWN), |(time, last), other| {
                let start = other.latest_start();
                let counts = other.is_present & (start < window.deadline);
                (select(counts, other.after(time), time), select(counts, last.max(start), last))
            });
        if done > window.latest_start() { last_start } else { window.deadline }
    }

    /// Edge finding: a task that does not fit among those due by `deadline` follows them all.
    fn find_edges(&self, deadline: T, narrowed: &mut [Window<T>]) -> bool {
        let (completion, mut work) =
            self.windows.iter().fold((T::DAWN, T::ZERO), |(time, work), window| {
                let due = window.is_present & (window.deadline <= deadline);
                (select(due, window.after(time), time), select(due, work + window.duration, work))
            });
        let mut time = T::DAWN;
        for (window, narrowed) in self.windows.iter().zip(narrowed) {
            let (due, end) =
                (window.is_present & (window.deadline <= deadline), window.after(time));
            if !due & (end + work > deadline) & (completion > narrowed.release) {
                narrowed.release = completion;
            }
            (time, work) = (select(due, end, time), select(due, work - window.duration, work));
        }
        completion <= deadline
    }
}
