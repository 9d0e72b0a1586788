//! When to look for independent components.
//!
//! A look costs as much as many nodes, and most models never fall apart. So each look that finds
//! nothing doubles the wait before the next at a node of about the same size. Nodes near the root,
//! where components save the most, are few, and so are nearly all looked at.

#[derive(Clone, Copy, Default)]
struct Wait {
    left: u64,
    period: u64,
}

#[derive(Default)]
pub(super) struct Backoff {
    by_size: Vec<Wait>,
    /// The last look found something, so there may be more just beneath it.
    has_just_paid: bool,
}

impl Backoff {
    /// The longest wait, in nodes for each open variable.
    const PATIENCE: u64 = 512;

    fn wait(&mut self, open: usize) -> &mut Wait {
        // Small sizes have a class each, and larger ones a class for each power of two.
        let class = if open < 32 { open } else { 27 + open.ilog2() as usize };
        if class >= self.by_size.len() {
            self.by_size.resize(class + 1, Wait::default());
        }
        &mut self.by_size[class]
    }

    /// Whether to look at a node with about this many open variables.
    #[inline]
    pub(super) fn is_due(&mut self, open: usize) -> bool {
        let wait = self.wait(open);
        let is_due = wait.left == 0;
        wait.left = wait.left.saturating_sub(1);
        is_due || self.has_just_paid
    }

    pub(super) fn record(&mut self, open: usize, has_paid: bool) {
        self.has_just_paid = has_paid;
        let wait = self.wait(open);
        wait.period =
            if has_paid { 0 } else { (2 * wait.period + 1).min(Self::PATIENCE * open as u64) };
        wait.left = wait.period;
    }
}
