//! The few vector operations that the kernel is written in, for each kind of processor.
//!
//! A state is a row of [`Block`]s, cut into lanes of 16, 32 or 64 bits. Every implementation of
//! [`Lanes`] gives the same results, ties included, so a search never depends on the processor.
//!
//! AVX2 is detected at run time, and the portable lanes are loops that the compiler turns into SSE2
//! or NEON. To add an instruction set, implement the trait and add a variant to [`Processor`]. All
//! the crate's `unsafe` is in this folder.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::mem::transmute;
use std::slice;

/// The bits in a [`Block`].
pub(super) const BLOCK_BITS: usize = 256;
/// The most blocks in a state: with more, a lane's number would not fit in its key.
pub(super) const MOST_BLOCKS: usize = 64;
/// The bytes in a [`Block`].
pub(super) const BYTES: usize = BLOCK_BITS / 8;
/// The words of 32 bits in a [`Block`].
pub(super) const WORDS: usize = BLOCK_BITS / 32;
const UNIT_BITS: usize = 16;
const UNITS: usize = BLOCK_BITS / UNIT_BITS;

/// One vector register's worth of lanes. A wide lane is several units, the lowest first.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Block([u16; UNITS]);

/// A counter for each byte of a [`Block`], in one line of the cache.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Counters(pub [u16; BYTES]);

impl Block {
    #[inline(always)]
    fn from_bytes(bytes: [u8; BYTES]) -> Block {
        // SAFETY: both types are 32 bytes for which every bit pattern is valid.
        #[allow(unsafe_code)]
        unsafe {
            transmute(bytes)
        }
    }

    #[inline(always)]
    fn bytes(self) -> [u8; BYTES] {
        // SAFETY: as for `from_bytes`.
        #[allow(unsafe_code)]
        unsafe {
            transmute(self)
        }
    }

    /// Bit `i` of byte `b` is bit `8 * b + i` of the words, counted from the lowest of the first.
    #[inline(always)]
    pub fn words(self) -> [u32; WORDS] {
        // SAFETY: as for `from_bytes`.
        #[allow(unsafe_code)]
        let words: [u32; WORDS] = unsafe { transmute(self) };
        words.map(u32::from_le)
    }

    /// The bits that both blocks have.
    #[inline(always)]
    pub fn and(mut self, other: &Block) -> Block {
        for unit in 0..UNITS {
            self.0[unit] &= other.0[unit];
        }
        self
    }
}

/// Sets the bit at `position`, counted from the start of `state`.
pub(super) fn set_bit(state: &mut [Block], position: usize) {
    state[position / BLOCK_BITS].0[position / UNIT_BITS % UNITS] |= 1 << (position % UNIT_BITS);
}

/// Clears the bit at `position`, counted from the start of `state`.
pub(super) fn clear_bit(state: &mut [Block], position: usize) {
    state[position / BLOCK_BITS].0[position / UNIT_BITS % UNITS] &= !(1 << (position % UNIT_BITS));
}

/// The contents of one lane of `WIDTH` bits.
#[inline(always)]
pub(super) fn read_lane<const WIDTH: usize>(state: &[Block], lane: usize) -> u64 {
    // SAFETY: a block is an array of units with no padding, so blocks in a row are units in a row.
    #[allow(unsafe_code)]
    let units: &[u16] =
        unsafe { slice::from_raw_parts(state.as_ptr().cast(), state.len() * UNITS) };
    let mut bits = 0;
    for (index, &unit) in
        units[lane * (WIDTH / UNIT_BITS)..(lane + 1) * (WIDTH / UNIT_BITS)].iter().enumerate()
    {
        bits |= u64::from(unit) << (index * UNIT_BITS);
    }
    bits
}

/// States of one size, in a row. An index costs one comparison, which the compiler can share with
/// other lists of the same length; slicing would cost two, and some arithmetic.
#[derive(Clone, Copy)]
pub(super) struct States<'a> {
    all: &'a [Block],
    blocks: usize,
    length: usize,
}

impl<'a> States<'a> {
    /// The first `length` states of `all`.
    #[inline(always)]
    pub fn new(all: &'a [Block], blocks: usize, length: usize) -> Self {
        assert!(length <= all.len() / blocks);
        States { all, blocks, length }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> &'a [Block] {
        assert!(index < self.length);
        // SAFETY: `new` has checked that `length` states fit.
        #[allow(unsafe_code)]
        unsafe {
            self.all.get_unchecked(index * self.blocks..(index + 1) * self.blocks)
        }
    }
}

/// What one pass over a state finds: the least key of a lane, above the number of empty lanes.
/// Being one word, a list of them is summed with vector instructions.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey(u32);

impl Survey {
    #[inline(always)]
    fn new(least_key: u16, empty: u32) -> Survey {
        Survey(u32::from(least_key) << 16 | empty)
    }

    /// How many lanes have no bit set.
    #[inline(always)]
    pub fn empty(self) -> u16 {
        self.0 as u16
    }

    /// The first of the lanes that have the fewest bits but some, or lane 0 if all are empty.
    #[inline(always)]
    pub fn smallest<const WIDTH: usize>(self) -> usize {
        (self.0 >> 16) as usize % (1 << key_shift(WIDTH))
    }

    /// The bits in that lane, or more than a lane has if all are empty.
    #[inline(always)]
    pub fn smallest_size<const WIDTH: usize>(self) -> u32 {
        (self.0 >> (16 + key_shift(WIDTH))) + 1
    }
}

/// A lane's key is `(bits set - 1) << key_shift | lane` in 16 bits. The least key so names the
/// smallest lane, and an empty lane wraps round to lose against all others.
#[inline(always)]
const fn key_shift(width: usize) -> u32 {
    if width == 64 { 9 } else { 10 }
}

/// For each byte, the positions of its bits.
static POSITIONS: [[u32; WORDS]; 256] = {
    let (mut all, mut byte) = ([[0; WORDS]; 256], 0);
    while byte < all.len() {
        let (mut left, mut at) = (byte, 0);
        while left != 0 {
            all[byte][at] = left.trailing_zeros();
            (left, at) = (left & (left - 1), at + 1);
        }
        byte += 1;
    }
    all
};

/// Eight bytes are transposed as a square of bits by three swaps: each of the bits of a mask in one
/// byte with those so many places higher, in the byte so many before it.
const BIT_SWAPS: [(usize, u32); 3] = [(4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];

/// Surveys the lanes of a state, `WIDTH` bits each, a block at a time; and sieves and counts for a join.
pub(super) trait Lanes: Copy {
    /// A survey under way.
    type Partial;

    fn begin<const WIDTH: usize>(self) -> Self::Partial;
    fn add<const WIDTH: usize>(self, partial: &mut Self::Partial, block: Block);
    fn finish<const WIDTH: usize>(self, partial: Self::Partial) -> Survey;

    /// As [`Block::and`], for long chains, which the compiler does not always keep in vectors.
    #[inline(always)]
    fn and(self, block: Block, other: &Block) -> Block {
        block.and(other)
    }

    /// Adds to each byte of `sums` the number of bits in that byte of `block`. None may overflow.
    fn add_byte_sizes(self, sums: Block, block: Block) -> Block;
    /// Adds to each counter its byte of `block`. None may overflow. Returns whether any then has
    /// one of the bits `full`.
    fn add_bytes(self, counters: &mut Counters, block: Block, full: u16) -> bool;
    fn is_empty(self, block: Block) -> bool;

    /// A bit for each word that has none of `bits`.
    fn lacking(self, words: &[u32; WORDS], bits: u32) -> u8;
    /// The words that have a bit in `mask`, in order, and then anything.
    fn compress(self, words: &[u32; WORDS], mask: u8) -> [u32; WORDS];

    /// Turns up to eight words for each byte on their side: bit `i` of byte `b` of `blocks[j]` becomes
    /// bit `j` of `words[starts[b] + i]`, or 0 if that is at or beyond `ends[b]`. Only the first
    /// `bits` blocks need be written, and eight words must follow every end.
    fn transpose(
        self,
        words: &[u32],
        starts: &[u32; BYTES],
        ends: &[u32; BYTES],
        bits: usize,
        blocks: &mut [Block; 32],
    );

    /// Hints that an item, which need not exist, will soon be used.
    #[inline(always)]
    fn prefetch<T>(self, _items: &[T], _at: usize) {}

    /// Forward checking, the test for failure and the choice of the next lane, in one pass:
    /// writes `parent & keep` to `child` and surveys it.
    #[inline(always)]
    fn narrow<const WIDTH: usize>(
        self,
        parent: &[Block],
        keep: &[Block],
        child: &mut [Block],
    ) -> Survey {
        let (parent, keep) = (&parent[..child.len()], &keep[..child.len()]);
        let mut partial = self.begin::<WIDTH>();
        for index in 0..child.len() {
            let block = parent[index].and(&keep[index]);
            child[index] = block;
            self.add::<WIDTH>(&mut partial, block);
        }
        self.finish::<WIDTH>(partial)
    }
}

/// Work that is compiled once for each kind and width of lanes.
pub(super) trait Task {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls with `lanes`: only code inlined into
    /// [`Processor::run`] may use the wider instructions.
    fn run<L: Lanes, const WIDTH: usize>(self, lanes: L) -> Self::Output;
}

/// The kind of lanes in use.
#[derive(Clone, Copy)]
pub(super) enum Processor {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Processor {
    /// The fastest lanes that this processor has, or with `simd` off the portable ones.
    pub fn new(simd: bool) -> Processor {
        match simd {
            #[cfg(target_arch = "x86_64")]
            true => avx2::Avx2::detect().map_or(Processor::Portable, Processor::Avx2),
            _ => Processor::Portable,
        }
    }

    /// Runs `task` on lanes of `width` bits.
    pub fn run<T: Task>(self, width: usize, task: T) -> T::Output {
        match width {
            16 => self.run_at::<T, 16>(task),
            32 => self.run_at::<T, 32>(task),
            _ => self.run_at::<T, 64>(task),
        }
    }

    /// Runs a task that uses only the operations on bytes, for which the width makes no difference.
    pub fn run_on_bytes<T: Task>(self, task: T) -> T::Output {
        self.run_at::<T, UNIT_BITS>(task)
    }

    fn run_at<T: Task, const WIDTH: usize>(self, task: T) -> T::Output {
        match self {
            Processor::Portable => task.run::<_, WIDTH>(portable::Portable),
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2(lanes) => lanes.run::<T, WIDTH>(task),
        }
    }
}
