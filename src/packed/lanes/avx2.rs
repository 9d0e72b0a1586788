//! Lanes in AVX2 registers. An [`Avx2`] exists only once the processor is known to have the
//! instructions, and that is what makes every `unsafe` block here sound.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{BYTES, Block, Lanes, Survey, Task, UNIT_BITS, UNITS, key_shift};

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    pub(super) fn run<T: Task, const WIDTH: usize>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T: Task, const WIDTH: usize>(lanes: Avx2, task: T) -> T::Output {
            task.run::<Avx2, WIDTH>(lanes)
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { enabled::<T, WIDTH>(self, task) }
    }

    /// For each byte, the sum of the table's entries for its two nibbles.
    #[inline(always)]
    fn sum_by_nibble(self, table: __m128i, block: __m256i) -> __m256i {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let table = _mm256_broadcastsi128_si256(table);
            let mask = _mm256_set1_epi8(15);
            let low = _mm256_and_si256(block, mask);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(block), mask);
            _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high))
        }
    }

    /// The bits set in each lane, shifted to their place in a key, in the lane's lowest unit.
    #[inline(always)]
    fn sizes<const WIDTH: usize>(self, block: __m256i) -> __m256i {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            // Sixteen times the bits in each nibble, which leaves a shift that one multiply can do.
            let nibbles =
                _mm_setr_epi8(0, 16, 16, 32, 16, 32, 32, 48, 16, 32, 32, 48, 32, 48, 48, 64);
            let bytes = self.sum_by_nibble(nibbles, block);
            let units = _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(64));
            match WIDTH {
                16 => units,
                32 => _mm256_madd_epi16(units, _mm256_set1_epi16(1)),
                _ => _mm256_slli_epi64::<5>(_mm256_sad_epu8(bytes, _mm256_setzero_si256())),
            }
        }
    }
}

#[inline(always)]
const fn vector(block: Block) -> __m256i {
    // SAFETY: both types are 32 bytes for which every bit pattern is valid.
    unsafe { transmute(block) }
}

/// `first + lane * step` in the lowest unit of each lane, and `rest` in its other units.
const fn per_lane(width: usize, first: u16, step: u16, rest: u16) -> __m256i {
    let mut units = [rest; UNITS];
    let mut lane = 0;
    while lane * width / UNIT_BITS < UNITS {
        units[lane * width / UNIT_BITS] = first + lane as u16 * step;
        lane += 1;
    }
    vector(Block(units))
}

pub struct Partial {
    least_keys: __m256i,
    /// What turns the next block's sizes into keys.
    offsets: __m256i,
    empty_bytes: u32,
}

impl Lanes for Avx2 {
    type Partial = Partial;

    #[inline(always)]
    fn begin<const WIDTH: usize>(self) -> Partial {
        Partial {
            least_keys: vector(Block([u16::MAX; UNITS])),
            offsets: const { per_lane(WIDTH, u16::MAX << key_shift(WIDTH), 1, u16::MAX) },
            empty_bytes: 0,
        }
    }

    #[inline(always)]
    fn add<const WIDTH: usize>(self, partial: &mut Partial, block: Block) {
        let block = vector(block);
        let lanes = const { per_lane(WIDTH, (UNITS * UNIT_BITS / WIDTH) as u16, 0, 0) };
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let empty = match WIDTH {
                16 => _mm256_cmpeq_epi16(block, _mm256_setzero_si256()),
                32 => _mm256_cmpeq_epi32(block, _mm256_setzero_si256()),
                _ => _mm256_cmpeq_epi64(block, _mm256_setzero_si256()),
            };
            partial.empty_bytes += _mm256_movemask_epi8(empty).count_ones();
            let keys = _mm256_add_epi16(self.sizes::<WIDTH>(block), partial.offsets);
            partial.least_keys = _mm256_min_epu16(partial.least_keys, keys);
            partial.offsets = _mm256_add_epi16(partial.offsets, lanes);
        }
    }

    #[inline(always)]
    fn finish<const WIDTH: usize>(self, partial: Partial) -> Survey {
        // SAFETY: `self` proves that AVX2 is present.
        let least_key = unsafe {
            let low = _mm256_castsi256_si128(partial.least_keys);
            let high = _mm256_extracti128_si256::<1>(partial.least_keys);
            _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu16(low, high))) as u16
        };
        Survey::new(least_key, partial.empty_bytes / (WIDTH as u32 / 8))
    }

    #[inline(always)]
    fn and(self, block: Block, other: &Block) -> Block {
        // SAFETY: `self` proves that AVX2 is present, and any 32 bytes are a valid block.
        unsafe { transmute(_mm256_and_si256(vector(block), vector(*other))) }
    }

    #[inline(always)]
    fn add_byte_sizes(self, sums: Block, block: Block) -> Block {
        // SAFETY: `self` proves that AVX2 is present, and any 32 bytes are a valid block.
        unsafe {
            let nibbles = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            transmute(_mm256_add_epi8(vector(sums), self.sum_by_nibble(nibbles, vector(block))))
        }
    }

    #[inline(always)]
    fn add_bytes<const BLOCKS: usize>(self, totals: &mut [u32; BYTES], blocks: [Block; BLOCKS]) {
        // SAFETY: `self` proves that AVX2 is present, and any bits are valid in all these types.
        unsafe {
            let mut units = [_mm256_setzero_si256(); 2];
            for block in blocks {
                let halves: [__m128i; 2] = transmute(block);
                for (sum, half) in units.iter_mut().zip(halves) {
                    *sum = _mm256_add_epi16(*sum, _mm256_cvtepu8_epi16(half));
                }
            }
            let quarters: [__m128i; 4] = transmute(units);
            let mut words: [__m256i; 4] = transmute(*totals);
            for (sum, quarter) in words.iter_mut().zip(quarters) {
                *sum = _mm256_add_epi32(*sum, _mm256_cvtepu16_epi32(quarter));
            }
            *totals = transmute::<[__m256i; 4], [u32; BYTES]>(words);
        }
    }
}
