//! Lanes for any processor: loops over small arrays, shaped so that the compiler turns them into
//! whatever vector instructions the target always has, such as SSE2 or NEON.

use super::{BLOCK_BITS, BYTES, Block, Lanes, Survey, UNIT_BITS, UNITS, key_shift};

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
    fn add_bytes<const BLOCKS: usize>(self, totals: &mut [u32; BYTES], blocks: [Block; BLOCKS]) {
        for block in blocks {
            for (total, byte) in totals.iter_mut().zip(block.bytes()) {
                *total += u32::from(byte);
            }
        }
    }
}
