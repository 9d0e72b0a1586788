//! What is left of rules once some of their variables are fixed, written as a string of bits.

/// Takes the numbers with which a [`Propagator`](crate::Propagator::remainder) says what its fixed
/// variables have left for the open ones to do.
///
/// The built-in rules give these:
///
/// | rule | remainder |
/// |---|---|
/// | all-different, `inverse`, `exact_cover`, a rule that can no longer be broken | nothing: the domains say it all |
/// | a sum, `count`, `global_cardinality`, `bin_packing` | what is left of each total |
/// | a clause, a parity | one bit |
/// | `regular` | the transitions that are left beside the fixed variables |
/// | a table with up to 32 rows left | what those rows have for the open variables |
/// | `circuit`, `subcircuit` | the two ends of each path |
/// | `connected`, `tree`, `path`, `single_loop`, `regions` | which open vertices and edges the chosen ones join |
/// | `minimum`, `maximum`, `element`, `lex_less`, `value_precedence` | the fixed values that still matter |
/// | any other | the values of its fixed variables |
#[derive(Debug, Default)]
pub struct Remainder {
    words: Vec<u64>,
    /// How many bits of the last word are unused.
    room: u32,
    is_settled: bool,
}

impl Remainder {
    /// Adds a number. Small ones take less memory.
    #[inline]
    pub fn push(&mut self, number: impl Into<i128>) {
        let number = number.into();
        self.put(1, 1);
        self.put_number(((number << 1) ^ (number >> 127)) as u128);
    }

    /// Says, in place of any number, that the rule asks no more of the open variables than any
    /// values would have left it to ask. It is then as one that is entailed. Returns true.
    #[inline]
    pub(crate) fn settle(&mut self) -> bool {
        self.is_settled = true;
        true
    }

    /// Ends one rule's numbers, which are `its_own` or else the values of its fixed variables.
    #[inline]
    pub(crate) fn end_rule(&mut self, its_own: bool) {
        let is_settled = std::mem::take(&mut self.is_settled);
        self.put(u64::from(its_own) << 1 | u64::from(is_settled) << 2, 3);
    }

    /// Adds from 1 to 64 bits. Those above them must be zero.
    #[inline]
    pub(crate) fn put(&mut self, bits: u64, count: u32) {
        if let Some(last) = self.words.last_mut().filter(|_| self.room > 0) {
            *last |= bits << (64 - self.room);
        }
        if count > self.room {
            self.words.push(bits >> self.room);
            self.room += 64;
        }
        self.room -= count;
    }

    /// Adds a number, seven bits at a time, in a form that shows where it ends.
    #[inline]
    pub(crate) fn put_number(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.put(number as u64 & 0x7f | 0x80, 8);
            number >>= 7;
        }
        self.put(number as u64, 8);
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.room = 0;
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }
}
