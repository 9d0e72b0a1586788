//! Lanes for any processor: loops over small arrays, shaped so that the compiler turns them into
//! whatever vector instructions the target always has, such as SSE2 or NEON.

use super::{BIT_SWAPS, BLOCK_BITS, BYTES, Block, Counters, Lanes, POSITIONS, Survey};
use super::{UNIT_BITS, UNITS, WORDS, key_shift};

#[derive(Clone, Copy)]
pub struct Portable;

/// One entry for each lane of a block.
pub struct Partial {
    /// Signed, with the top bit flipped, because SSE2 has only a signed minimum.
    least_keys: [i16; UNITS],
    empty: [u16; UNITS],
    first_lane: u16,
}

impl Lanes for Portable {
    type Partial = Partial;

    #[inline(always)]
    fn begin<const WIDTH: usize>(self) -> Partial {
        Partial { least_keys: [i16::MAX; UNITS], empty: [0; UNITS], first_lane: 0 }
    }

    #[inline(always)]
    fn add<const WIDTH: usize>(self, partial: &mut Partial, block: Block) {
        let mut unit_sizes = block.0;
        for size in &mut unit_sizes {
            *size = size.count_ones() as u16;
        }
        for lane in 0..BLOCK_BITS / WIDTH {
            let mut size = 0;
            for unit in 0..WIDTH / UNIT_BITS {
                size += unit_sizes[lane * (WIDTH / UNIT_BITS) + unit];
            }
            let key = size.wrapping_sub(1) << key_shift(WIDTH) | (partial.first_lane + lane as u16);
            partial.least_keys[lane] = partial.least_keys[lane].min(key as i16 ^ i16::MIN);
            partial.empty[lane] += u16::from(size == 0);
        }
        partial.first_lane += (BLOCK_BITS / WIDTH) as u16;
    }

    // Once inlined, these two reductions are taken apart into scalar code with branches.
    #[inline(never)]
    fn finish<const WIDTH: usize>(self, partial: Partial) -> Survey {
        let (mut least, mut empty) = (i16::MAX, 0);
        for lane in 0..BLOCK_BITS / WIDTH {
            least = least.min(partial.least_keys[lane]);
            empty += partial.empty[lane];
        }
        Survey::new((least ^ i16::MIN) as u16, empty.into())
    }

    #[inline(always)]
    fn add_byte_sizes(self, sums: Block, block: Block) -> Block {
        let mut sums = sums.bytes();
        for (sum, byte) in sums.iter_mut().zip(block.bytes()) {
            *sum += byte.count_ones() as u8;
        }
        Block::from_bytes(sums)
    }

    #[inline(always)]
    fn add_bytes(self, counters: &mut Counters, block: Block, full: u16) -> bool {
        let mut any = 0;
        for (counter, byte) in counters.0.iter_mut().zip(block.bytes()) {
            *counter += u16::from(byte);
            any |= *counter;
        }
        any & full != 0
    }

    #[inline(always)]
    fn is_empty(self, block: Block) -> bool {
        block.0 == [0; UNITS]
    }

    #[inline(always)]
    fn lacking(self, words: &[u32; WORDS], bits: u32) -> u8 {
        words.iter().rev().fold(0, |mask, word| mask << 1 | u8::from(word & bits == 0))
    }

    #[inline(always)]
    fn compress(self, words: &[u32; WORDS], mask: u8) -> [u32; WORDS] {
        POSITIONS[usize::from(mask)].map(|at| words[at as usize % WORDS])
    }

    fn transpose(
        self,
        words: &[u32],
        starts: &[u32; BYTES],
        ends: &[u32; BYTES],
        bits: usize,
        blocks: &mut [Block; 32],
    ) {
        let mut slots = [[0u32; BYTES]; 8];
        for (byte, (&start, &end)) in starts.iter().zip(ends).enumerate() {
            let words = &words[start.min(end) as usize..][..8];
            slots.iter_mut().zip(words).for_each(|(slot, &word)| slot[byte] = word);
        }
        for (words, slot) in slots.iter_mut().zip(0..) {
            for ((word, start), &end) in words.iter_mut().zip(starts).zip(ends) {
                *word = if start + slot < end { *word } else { 0 };
            }
        }
        for (step, mask) in BIT_SWAPS {
            for low in (0..8).filter(|low| low & step == 0) {
                let (before, after) = slots.split_at_mut(low + step);
                for (low, high) in before[low].iter_mut().zip(&mut after[0]) {
                    let swapped = (*low >> step ^ *high) & mask;
                    *low ^= swapped << step;
                    *high ^= swapped;
                }
            }
        }
        for (bit, block) in blocks.iter_mut().enumerate().take(bits) {
            *block = Block::from_bytes(slots[bit % 8].map(|word| (word >> (bit / 8 * 8)) as u8));
        }
    }
}
