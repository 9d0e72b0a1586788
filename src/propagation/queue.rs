//! The propagators that are waiting to run, and those that are resting because they are entailed.

use super::Priority;

/// Wakes one propagator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watcher {
    pub(super) propagator: u32,
    pub(super) tag: u32,
}

impl Watcher {
    pub(super) const UNTAGGED: u32 = u32::MAX;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Idle,
    Waiting,
    /// Deaf to events: it is entailed, or they are its own and it has reached its fixpoint.
    Resting,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    state: State,
    priority: Priority,
}

/// A queue that always has a slot to spare, so that it can be written before it is known to grow.
#[derive(Clone, Debug, Default)]
struct Ring {
    /// Its length is a power of two.
    items: Vec<u32>,
    members: usize,
    head: usize,
    tail: usize,
}

impl Ring {
    /// Makes room for one more, while it is empty.
    fn widen(&mut self) {
        self.members += 1;
        self.items.resize((self.members + 1).next_power_of_two(), 0);
    }

    #[inline(always)]
    fn push_if(&mut self, item: u32, is_wanted: bool) {
        let at = self.tail & (self.items.len() - 1);
        self.items[at] = item;
        self.tail = self.tail.wrapping_add(is_wanted.into());
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        (self.head != self.tail).then(|| {
            let item = self.items[self.head & (self.items.len() - 1)];
            self.head = self.head.wrapping_add(1);
            item
        })
    }
}

/// First in, first out within each priority. A propagator is in it at most once.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    slots: Vec<Slot>,
    waiting: [Ring; 3],
    /// For each propagator, the tags of the events since it last ran.
    pub(super) tags: Vec<Vec<u32>>,
    /// The entailed propagators, each with the level on which it became so.
    entailed: Vec<(u32, u32)>,
}

impl Queue {
    pub(super) fn add(&mut self, priority: Priority) {
        self.slots.push(Slot { state: State::Idle, priority });
        self.tags.push(Vec::new());
        self.waiting[priority as usize].widen();
    }

    #[inline]
    pub(super) fn state(&self, propagator: usize) -> State {
        self.slots[propagator].state
    }

    #[inline]
    pub(super) fn set_state(&mut self, propagator: usize, state: State) {
        self.slots[propagator].state = state;
    }

    pub(super) fn priority(&self, propagator: usize) -> Priority {
        self.slots[propagator].priority
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, watchers: &[Watcher]) {
        // Most watchers are fast. With that ring's tail in a register, none waits for the last one's store.
        let [fast, slower @ ..] = &mut self.waiting;
        let (slots, items, mut tail) = (&mut self.slots[..], &mut fast.items[..], fast.tail);
        for &Watcher { propagator, tag } in watchers {
            let slot = &mut slots[propagator as usize];
            let Slot { state, priority } = *slot;
            if tag != Watcher::UNTAGGED && state != State::Resting {
                self.tags[propagator as usize].push(tag);
            }
            slot.state = state.max(State::Waiting);
            // Whether a watcher is idle cannot be predicted, so there is no branch on it.
            if priority == Priority::Fast {
                items[tail & (items.len() - 1)] = propagator;
                tail = tail.wrapping_add((state == State::Idle).into());
            } else {
                slower[priority as usize - 1].push_if(propagator, state == State::Idle);
            }
        }
        fast.tail = tail;
    }

    /// The next propagator to run. The caller sets its state when it has run.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        self.waiting.iter_mut().find_map(Ring::pop).map(|next| next as usize)
    }

    #[inline]
    pub(super) fn entail(&mut self, propagator: usize, level: usize) {
        self.set_state(propagator, State::Resting);
        self.entailed.push((propagator as u32, level as u32));
    }

    /// Empties the queue, and brings back what was entailed above `level`.
    #[inline]
    pub(super) fn undo_to(&mut self, level: usize) {
        while let Some(propagator) = self.pop() {
            self.set_state(propagator, State::Idle);
            self.tags[propagator].clear();
        }
        while let Some((propagator, _)) = self.entailed.pop_if(|last| last.1 as usize > level) {
            self.set_state(propagator as usize, State::Idle);
        }
    }
}
