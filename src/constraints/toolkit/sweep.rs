//! A search round a long list that begins where the last one ended.

/// Lets a wide rule see that it has nothing to do without reading all its variables.
///
/// A search from the front would pass the same fixed variables in every run, which makes a descent
/// quadratic. Going round passes each about once for every halving of those that are open. Any
/// position will do as a start, so backtracking leaves it alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sweep {
    next: usize,
}

impl Sweep {
    /// A list up to this long is as quickly read whole.
    const SHORT: usize = 16;

    /// Whether the list is long, and `is_enough` says so of one of its positions within one round.
    #[inline]
    pub(crate) fn finds(&mut self, length: usize, is_enough: impl FnMut(&usize) -> bool) -> bool {
        length > Self::SHORT
            && (self.next..length).chain(0..self.next).find(is_enough).is_some_and(|at| {
                self.next = at;
                true
            })
    }

    /// Whether the list is long, and at least `wanted` of its positions pass a test.
    #[inline]
    pub(crate) fn counts(
        &mut self,
        length: usize,
        mut wanted: usize,
        passes: impl Fn(usize) -> bool,
    ) -> bool {
        self.finds(length, |&at| {
            wanted -= usize::from(passes(at));
            wanted == 0
        })
    }
}
