//! Lanes in AVX2 registers. An [`Avx2`] exists only once the processor is known to have the
//! instructions, and that is what makes every `unsafe` block here sound.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{BIT_SWAPS, BYTES, Block, Counters, Lanes, POSITIONS, Survey, Task};
use super::{UNIT_BITS, UNITS, WORDS, key_shift};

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

#[inline(always)]
fn of_words(words: [u32; WORDS]) -> __m256i {
    // SAFETY: as for `vector`.
    unsafe { transmute(words) }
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
    fn add_bytes(self, counters: &mut Counters, block: Block, full: u16) -> bool {
        // SAFETY: `self` proves that AVX2 is present, and any bits are valid in all these types.
        unsafe {
            let bytes: [__m128i; 2] = transmute(block);
            let [low, high]: [__m256i; 2] = transmute(*counters);
            let low = _mm256_add_epi16(low, _mm256_cvtepu8_epi16(bytes[0]));
            let high = _mm256_add_epi16(high, _mm256_cvtepu8_epi16(bytes[1]));
            *counters = transmute::<[__m256i; 2], Counters>([low, high]);
            _mm256_testz_si256(_mm256_or_si256(low, high), _mm256_set1_epi16(full as i16)) == 0
        }
    }

    #[inline(always)]
    fn is_empty(self, block: Block) -> bool {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe { _mm256_testz_si256(vector(block), vector(block)) == 1 }
    }

    #[inline(always)]
    fn lacking(self, words: &[u32; WORDS], bits: u32) -> u8 {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let common = _mm256_and_si256(of_words(*words), _mm256_set1_epi32(bits as i32));
            let is_lacking = _mm256_cmpeq_epi32(common, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(is_lacking)) as u8
        }
    }

    #[inline(always)]
    fn compress(self, words: &[u32; WORDS], mask: u8) -> [u32; WORDS] {
        let positions = of_words(POSITIONS[usize::from(mask)]);
        // SAFETY: `self` proves that AVX2 is present, and any 32 bytes are valid words.
        unsafe { transmute(_mm256_permutevar8x32_epi32(of_words(*words), positions)) }
    }

    #[inline(always)]
    fn transpose(
        self,
        words: &[u32],
        starts: &[u32; BYTES],
        ends: &[u32; BYTES],
        bits: usize,
        blocks: &mut [Block; 32],
    ) {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe { transpose(words, starts, ends, bits, blocks) }
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], at: usize) {
        // SAFETY: a prefetch reads nothing, so any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(at).cast()) }
    }
}

/// As [`Lanes::transpose`]: first of the bytes, and then of the bits within them.
#[target_feature(enable = "avx2")]
fn transpose(
    words: &[u32],
    starts: &[u32; BYTES],
    ends: &[u32; BYTES],
    bits: usize,
    blocks: &mut [Block; 32],
) {
    let last = u32::try_from(words.len()).ok().and_then(|length| length.checked_sub(8));
    let last = _mm256_set1_epi32(last.expect("eight words follow every end") as i32);
    let (mut firsts, mut lengths) = ([[0u32; WORDS]; 4], [_mm256_setzero_si256(); 4]);
    for at in 0..4 {
        let (start, end) = (of_words(starts.as_chunks().0[at]), of_words(ends.as_chunks().0[at]));
        // SAFETY: any 32 bytes are valid words.
        firsts[at] = unsafe { transmute::<__m256i, [u32; WORDS]>(_mm256_min_epu32(start, last)) };
        lengths[at] = _mm256_sub_epi32(end, start);
    }
    let [a, b, c, d] = lengths;
    let lengths = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    let lengths = _mm256_permutevar8x32_epi32(lengths, of_words([0, 4, 1, 5, 2, 6, 3, 7]));

    // For each half of the eight words, their sixteen bytes in turn.
    let mut bytes = [[_mm256_setzero_si256(); 16]; 2];
    for (half, bytes) in bytes.iter_mut().enumerate() {
        let mut rows = [_mm256_setzero_si256(); 16];
        for (at, row) in rows.iter_mut().enumerate() {
            let [low, high] = [firsts.as_flattened()[at], firsts.as_flattened()[at + 16]];
            // SAFETY: no first is beyond `last`, which eight words follow.
            *row = unsafe {
                let words = words.as_ptr().add(4 * half);
                _mm256_loadu2_m128i(words.add(high as usize).cast(), words.add(low as usize).cast())
            };
        }
        *bytes = interleave(interleave(interleave(interleave(rows))));
    }
    let bytes = bytes.as_flattened();
    for (byte, blocks) in blocks.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        if 8 * byte >= bits {
            break;
        }
        let mut slots = [_mm256_setzero_si256(); 8];
        for (at, slot) in slots.iter_mut().enumerate() {
            let is_filled = _mm256_cmpgt_epi8(lengths, _mm256_set1_epi8(at as i8));
            *slot = _mm256_and_si256(bytes[4 * at + byte], is_filled);
        }
        let slots = swap_bits::<1>(swap_bits::<2>(swap_bits::<4>(slots)));
        // SAFETY: any 32 bytes are a valid block.
        *blocks = unsafe { transmute::<[__m256i; 8], [Block; 8]>(slots) };
    }
}

/// Four of these transpose the square of bytes in each half of the rows.
#[inline]
#[target_feature(enable = "avx2")]
fn interleave(rows: [__m256i; 16]) -> [__m256i; 16] {
    let mut mixed = rows;
    for at in 0..8 {
        mixed[2 * at] = _mm256_unpacklo_epi8(rows[at], rows[at + 8]);
        mixed[2 * at + 1] = _mm256_unpackhi_epi8(rows[at], rows[at + 8]);
    }
    mixed
}

/// One of the [`BIT_SWAPS`].
#[inline]
#[target_feature(enable = "avx2")]
fn swap_bits<const STEP: i32>(mut slots: [__m256i; 8]) -> [__m256i; 8] {
    let (step, mask) = BIT_SWAPS[2 - STEP.ilog2() as usize];
    for low in 0..8 {
        if low & step == 0 {
            let differ = _mm256_xor_si256(_mm256_srli_epi32::<STEP>(slots[low]), slots[low | step]);
            let swapped = _mm256_and_si256(differ, _mm256_set1_epi32(mask as i32));
            slots[low] = _mm256_xor_si256(slots[low], _mm256_slli_epi32::<STEP>(swapped));
            slots[low | step] = _mm256_xor_si256(slots[low | step], swapped);
        }
    }
    slots
}
