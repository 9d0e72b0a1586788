//! A stack for the innermost loop of a walk.

/// Unlike a vector, it never lends itself to the code that grows it, so its length can stay in a
/// register. That takes a fifth off a walk whose moves do little.
#[derive(Debug)]
pub(super) struct Stack<T> {
    room: Box<[T]>,
    length: usize,
}

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self { room: Box::default(), length: 0 }
    }
}

impl<T: Copy> Stack<T> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) {
        match self.room.get_mut(self.length) {
            Some(place) => *place = item,
            None => self.room = Self::doubled(std::mem::take(&mut self.room), vec![item]),
        }
        self.length += 1;
    }

    #[cold]
    fn doubled(room: Box<[T]>, filler: Vec<T>) -> Box<[T]> {
        let mut items = room.into_vec();
        items.resize(2 * items.len() + 16, filler[0]);
        items.into()
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        let top = *self.room.get(self.length.wrapping_sub(1))?;
        self.length -= 1;
        Some(top)
    }

    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> T {
        debug_assert!(place < self.length);
        self.room[place]
    }

    /// Goes back to a length that it has had.
    #[inline(always)]
    pub(super) fn truncate(&mut self, length: usize) {
        debug_assert!(length <= self.length);
        self.length = length;
    }

    pub(super) fn items(&self) -> &[T] {
        &self.room[..self.length]
    }

    pub(super) fn items_mut(&mut self) -> &mut [T] {
        &mut self.room[..self.length]
    }
}
