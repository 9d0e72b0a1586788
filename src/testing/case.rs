//! The generator of cases: few values, chosen to be awkward.

use std::fmt;
use std::ops::RangeInclusive;

use crate::random::Random;
use crate::store::Ranges;
use crate::var::{BoolVar, IntVar, ModelId, VarId};

/// A seeded source of arguments for a constraint.
///
/// The variables and numbers of one case come from one small pool of values, so that they often
/// meet. Over many cases there are negative values and zero, holes, sparse and huge domains, empty
/// ones, constants, views, the same variable twice, and values near 2<sup>31</sup> and
/// 2<sup>63</sup>. Domains are kept small enough for every assignment to be tried, so the later of
/// many variables are fixed: draw arrays with one call.
pub struct Case {
    random: Random,
    pool: Vec<i64>,
    /// The variables, from [`VarId`] 1 up.
    pub(super) vars: Vec<Drawn>,
    views: Vec<IntVar>,
    bools: Vec<BoolVar>,
    numbers: Vec<i64>,
    /// The factor by which the number of assignments may still grow.
    room: f64,
    may_repeat: bool,
    /// How far beyond their values the variables are declared.
    padding: Option<i64>,
    pub(super) repeats: bool,
    pub(super) scales: bool,
}

/// A variable of a case.
pub(super) struct Drawn {
    /// The domain that the constraint is posted on. It may be too large to list.
    pub(super) declared: Ranges,
    /// The part of it that is searched, in increasing order.
    pub(super) values: Vec<i64>,
}

const ALL: RangeInclusive<i64> = -i64::MAX..=i64::MAX;

/// Values around which arithmetic overflows: 3,037,000,500 is the root of 2^63.
const EDGES: [i64; 6] = [1 << 31, 1 << 32, 3_037_000_500, 1 << 62, i64::MAX - 1, i64::MAX - 1];

impl Case {
    pub(super) const MODEL: ModelId = ModelId(u32::MAX - 1);
    const MOST_ASSIGNMENTS: f64 = 4096.0;

    pub(super) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let padding = [40, 1000, 1 << 29, i64::MAX][random.index(4)];
        Self {
            pool: draw_pool(&mut random),
            vars: Vec::new(),
            views: Vec::new(),
            bools: Vec::new(),
            numbers: Vec::new(),
            room: Self::MOST_ASSIGNMENTS,
            may_repeat: random.one_in(4),
            padding: random.one_in(6).then_some(padding),
            repeats: false,
            scales: false,
            random,
        }
    }

    /// An integer variable with any values.
    pub fn int(&mut self) -> IntVar {
        self.ints(1)[0]
    }

    /// So many integer variables with any values.
    pub fn ints(&mut self, count: usize) -> Vec<IntVar> {
        self.draw_ints(count, &self.pool.clone(), &ALL)
    }

    /// A variable with values only from the range, which must not be empty.
    pub fn int_in(&mut self, range: RangeInclusive<i64>) -> IntVar {
        self.ints_in(1, range)[0]
    }

    /// So many variables with values only from the range, which must not be empty.
    pub fn ints_in(&mut self, count: usize, range: RangeInclusive<i64>) -> Vec<IntVar> {
        let pool = self.sample(&range);
        self.draw_ints(count, &pool, &range)
    }

    /// A variable with values mostly from the range, such as an index that may be out of bounds.
    pub fn int_near(&mut self, range: RangeInclusive<i64>) -> IntVar {
        self.ints_near(1, range)[0]
    }

    /// So many variables with values mostly from the range.
    pub fn ints_near(&mut self, count: usize, range: RangeInclusive<i64>) -> Vec<IntVar> {
        let mut pool = self.sample(&range);
        let (below, above) = (range.start().saturating_sub(1), range.end().saturating_add(1));
        for stray in [below.max(-i64::MAX), above, self.pooled()] {
            if pool.is_empty() || self.random.one_in(4) {
                pool.push(stray);
            }
        }
        pool.sort_unstable();
        self.draw_ints(count, &pool, &ALL)
    }

    /// A Boolean: a new one, a constant, or one that was drawn before; perhaps negated.
    pub fn bool(&mut self) -> BoolVar {
        let var = if self.may_repeat && !self.bools.is_empty() && self.random.one_in(3) {
            self.repeats = true;
            self.bools[self.random.index(self.bools.len())]
        } else if self.room < 2.0 || self.random.one_in(10) {
            BoolVar::from(true)
        } else {
            let id = self.declare(vec![0, 1], None);
            self.bools.push(BoolVar::new(id, Self::MODEL));
            BoolVar::new(id, Self::MODEL)
        };
        if self.random.one_in(2) { !var } else { var }
    }

    /// So many Booleans.
    pub fn bools(&mut self, count: usize) -> Vec<BoolVar> {
        (0..count).map(|_| self.bool()).collect()
    }

    /// A number that is often among the values of [`int`](Self::int), and often -1, 0 or 1.
    pub fn number(&mut self) -> i64 {
        let number = if self.random.one_in(5) { self.random.between(-1, 1) } else { self.pooled() };
        self.numbers.push(number);
        number
    }

    /// A number from the range, which must not be empty.
    pub fn number_in(&mut self, range: RangeInclusive<i64>) -> i64 {
        let number = self.random.between(*range.start(), *range.end());
        self.numbers.push(number);
        number
    }

    /// A length for an array: from zero to `most`, and more often long than short.
    pub fn length(&mut self, most: usize) -> usize {
        self.random.index(most + 1).max(self.random.index(most + 1))
    }

    /// Whether the variables are declared with more values than are searched.
    pub(super) fn is_padded(&self) -> bool {
        self.padding.is_some()
    }

    /// Whether some value is large enough to excuse an overflow.
    pub(super) fn is_extreme(&self) -> bool {
        let bounds = self.vars.iter().filter_map(|var| var.declared.bounds());
        let offsets = self.views.iter().map(|view| view.offset);
        let numbers = self.numbers.iter().copied().chain(offsets);
        bounds.flat_map(<[i64; 2]>::from).chain(numbers).any(|n| n.unsigned_abs() > 1 << 30)
    }

    fn pooled(&mut self) -> i64 {
        self.pool[self.random.index(self.pool.len())]
    }

    /// The range's values, or some of them if they are many.
    fn sample(&mut self, range: &RangeInclusive<i64>) -> Vec<i64> {
        let (low, high) = ((*range.start()).max(-i64::MAX), *range.end());
        if low > high || high.abs_diff(low) < 12 {
            return (low..=high).collect();
        }
        let mut values = vec![low, high];
        values.extend((0..6).map(|_| self.random.between(low, high)));
        values.sort_unstable();
        values
    }

    fn draw_ints(
        &mut self,
        count: usize,
        pool: &[i64],
        limits: &RangeInclusive<i64>,
    ) -> Vec<IntVar> {
        let draw = |left: usize| {
            // Half a share of the room is kept for whatever is drawn next.
            let share = self.room.powf(1.0 / (left as f64 + 0.5)).round().min(self.room);
            let view = self.repeated(limits).unwrap_or_else(|| {
                let values = self.draw_values(pool, (share as usize).clamp(1, 7));
                self.view_onto(&values, limits)
            });
            self.views.push(view);
            view
        };
        let mut vars: Vec<IntVar> = (1..=count).rev().map(draw).collect();
        self.random.shuffle(&mut vars);
        vars
    }

    /// Now and then, another view of a variable that was drawn before.
    fn repeated(&mut self, limits: &RangeInclusive<i64>) -> Option<IntVar> {
        if !self.may_repeat || !self.random.one_in(3) {
            return None;
        }
        let old = *self.views.get(self.random.index(self.views.len()))?;
        let view = [old, old, old + 1, -old][self.random.index(4)];
        let (min, max) = self.vars.get(old.id.index().checked_sub(1)?)?.declared.bounds()?;
        let fits = |raw: i64| {
            let value = i128::from(raw) * i128::from(view.scale) + i128::from(view.offset);
            i64::try_from(value).is_ok_and(|value| limits.contains(&value) && value != i64::MIN)
        };
        let suits = view.model == Self::MODEL && fits(min) && fits(max);
        self.repeats |= suits;
        suits.then_some(view)
    }

    fn draw_values(&mut self, pool: &[i64], most: usize) -> Vec<i64> {
        if self.random.one_in(300) {
            return Vec::new();
        }
        let size = 1 + self.length(most.min(pool.len()) - 1);
        let mut values = pool.to_vec();
        if self.random.one_in(2) {
            values.drain(..self.random.index(pool.len() - size + 1));
        } else {
            self.random.shuffle(&mut values);
        }
        values.truncate(size);
        values
    }

    /// A view of a new variable that takes the values, or those of them that its scale allows.
    fn view_onto(&mut self, values: &[i64], limits: &RangeInclusive<i64>) -> IntVar {
        if let ([value], true) = (values, self.random.one_in(2)) {
            return IntVar::from(*value);
        }
        let is_modest = |value: &i64| value.abs() < i64::MAX / 4;
        let has_room = values.iter().all(is_modest) && self.padding.iter().all(is_modest);
        let (scale, offset) = match self.random.index(16) {
            0 | 1 => (-1, 0),
            2 | 3 if has_room => (1, self.random.between(-70, 70)),
            4 if has_room => (-1, self.random.between(-3, 3)),
            5 if has_room => ([2, -2, 3][self.random.index(3)], *values.first().unwrap_or(&0)),
            _ => (1, 0),
        };
        self.scales |= i64::abs(scale) > 1;
        let reached = values.iter().filter(|&value| (value - offset) % scale == 0);
        let raw = reached.map(|value| (value - offset) / scale).collect();
        let padding = self.padding.and_then(|padding| {
            let (low, high) = ((-padding).max(*limits.start()), padding.min(*limits.end()));
            let (first, last) = ((low - offset) / scale, (high - offset) / scale);
            (low <= high && scale.abs() == 1).then_some((first.min(last), first.max(last)))
        });
        IntVar::new(self.declare(raw, padding), Self::MODEL) * scale + offset
    }

    fn declare(&mut self, mut values: Vec<i64>, padding: Option<(i64, i64)>) -> VarId {
        values.sort_unstable();
        values.dedup();
        self.room /= values.len().max(1) as f64;
        let declared = Ranges::new(values.iter().map(|&value| (value, value)).chain(padding));
        self.vars.push(Drawn { declared, values });
        VarId(self.vars.len() as u32)
    }
}

/// The values that a case is made of, in increasing order.
fn draw_pool(random: &mut Random) -> Vec<i64> {
    let sign = |random: &mut Random| if random.one_in(2) { -1 } else { 1 };
    let edge = |random: &mut Random| EDGES[random.index(EDGES.len())];
    let scattered = |random: &mut Random, reach: i64| {
        (0..4).map(|_| random.between(-reach, reach)).chain([0, 1]).collect()
    };
    let mut pool: Vec<i64> = match random.index(16) {
        0..4 => (0..=random.between(2, 5)).collect(),
        4..8 => (-3..=3).collect(),
        8 => (-5..=0).collect(),
        9 => (-8..=8).collect(),
        10 => vec![-1, 0, 1, 62, 63, 64],
        11 => scattered(random, 300),
        12 => scattered(random, 1_000_000),
        13 => {
            let (sign, top) = (sign(random), edge(random) + 1);
            (top - 4..=top).map(|value| sign * value).collect()
        }
        _ => {
            let extreme = |_| sign(random) * (edge(random) + random.between(-1, 1));
            (0..4).map(extreme).chain([-1, 0, 1, 2]).collect()
        }
    };
    pool.sort_unstable();
    pool
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (var, number) in self.vars.iter().zip(1..) {
            write!(f, "  x{number} in {:?}", var.values)?;
            if self.is_padded() {
                write!(f, ", declared as {:?}", var.declared.as_slice())?;
            }
            writeln!(f)?;
        }
        write!(f, "  integers drawn: {:?}\n  numbers drawn: {:?}", self.views, self.numbers)
    }
}
