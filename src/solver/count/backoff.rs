//! When to look for independent parts.
//!
//! A look costs as much as many nodes, and most models never fall apart. So each look that finds
//! nothing doubles the wait before the next at a node of about the same size. Nodes near the root,
//! where parts save the most, are few, and so are nearly all looked at.

#[derive(Clone, Copy, Default)]
struct Backoff {
    wait: u64,
    period: u64,
}

#[derive(Default)]
pub(super) struct Factoring {
    by_size: Vec<Backoff>,
    /// The last look found something, so there may be more just beneath it.
    is_on_trail: bool,
}

impl Factoring {
    /// The longest wait, in nodes for each open variable.
    const PATIENCE: u64 = 512;

    fn backoff(&mut self, open: usize) -> &mut Backoff {
        let class = if open < 32 { open } else { 27 + open.ilog2() as usize };
        if class >= self.by_size.len() {
            self.by_size.resize(class + 1, Backoff::default());
        }
        &mut self.by_size[class]
    }

    /// Whether to look at a node with about this many open variables.
    #[inline]
    pub(super) fn is_due(&mut self, open: usize) -> bool {
        let backoff = self.backoff(open);
        let is_due = backoff.wait == 0;
        backoff.wait = backoff.wait.saturating_sub(1);
        is_due || self.is_on_trail
    }

    pub(super) fn record(&mut self, open: usize, has_paid: bool) {
        self.is_on_trail = has_paid;
        let backoff = self.backoff(open);
        backoff.period =
            if has_paid { 0 } else { (2 * backoff.period + 1).min(Self::PATIENCE * open as u64) };
        backoff.wait = backoff.period;
    }
}
