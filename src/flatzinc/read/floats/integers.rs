//! States relations between floats as constraints on their numerators.

use num::{BigInt, BigRational, Integer, One, Signed, ToPrimitive, Zero};

use super::literal;
use super::relation::{Function, Sum, constant};
use crate::flatzinc::predicate::{Comparison, Global, Predicate, Reification};
use crate::flatzinc::program::{Constraint, Domain, LIMIT, Program, Span, Value, VariableId};
use crate::random::QuickMap;
use crate::store::Ranges;

/// The ranges, each from its least to its greatest value, within which a float is declared to be.
pub type FloatRanges = Vec<(f64, f64)>;

/// A numerator or a denominator does not fit in 64 bits.
pub struct Overflow;

type Result<T> = std::result::Result<T, Overflow>;

fn small(number: &BigInt) -> Result<i64> {
    number.to_i64().filter(|&number| number >= -LIMIT).ok_or(Overflow)
}

fn common_denominator<'a>(numbers: impl IntoIterator<Item = &'a BigRational>) -> Result<BigInt> {
    numbers.into_iter().try_fold(BigInt::one(), |common, number| {
        let common = common.lcm(number.denom());
        // Weights with a common factor can shrink again, so this only keeps the arithmetic quick.
        if common.bits() > u128::BITS.into() { Err(Overflow) } else { Ok(common) }
    })
}

/// A program, and the denominators of those of its floats that have one so far. A float variable's
/// place in the program's domains is its numerator's.
pub struct Integers<'p, 'a> {
    pub program: &'p mut Program<'a>,
    pub denominators: QuickMap<VariableId, i64>,
    /// Where the constraint that is being restated stands in the file.
    pub offset: usize,
    /// Arrays of floats that have been given one denominator, since many lookups can share one.
    arrays: QuickMap<Span, (Span, BigInt)>,
}

impl<'p, 'a> Integers<'p, 'a> {
    pub fn new(program: &'p mut Program<'a>) -> Self {
        Self { program, denominators: QuickMap::default(), offset: 0, arrays: QuickMap::default() }
    }

    /// The variable that `value` is, if it is a float with no denominator yet.
    pub fn pending(&self, value: Value) -> Option<VariableId> {
        match value {
            Value::FloatVariable(id) if !self.denominators.contains_key(&id) => Some(id),
            _ => None,
        }
    }

    /// `value` as a multiple of an integer variable, or of the constant 1.
    fn multiple(&self, value: Value) -> (BigRational, Value) {
        match (value, constant(value)) {
            (_, Some(number)) => (number, Value::Int(1)),
            (Value::FloatVariable(id), _) => {
                (BigRational::new(1.into(), self.denominators[&id].into()), Value::IntVariable(id))
            }
            _ => (BigRational::one(), value),
        }
    }

    /// `value` as its numerator and its denominator.
    pub fn fraction(&self, value: Value) -> Result<(Value, i64)> {
        let (factor, integer) = self.multiple(value);
        let numerator =
            if let Value::Int(_) = integer { Value::Int(small(factor.numer())?) } else { integer };
        Ok((numerator, small(factor.denom())?))
    }

    /// The least and the greatest value of an integer, where it has them.
    fn ends(&self, integer: Value) -> [Option<i64>; 2] {
        match integer {
            Value::IntVariable(id) => {
                let Domain { values, is_open } = &self.program.domains[id as usize];
                let (low, high) = values.bounds().unwrap_or_default();
                [(!is_open[0]).then_some(low), (!is_open[1]).then_some(high)]
            }
            Value::Int(number) => [Some(number); 2],
            _ => unreachable!("a numerator is an integer"),
        }
    }

    /// The largest magnitude of an integer, unless it is unbounded.
    fn reach(&self, integer: Value) -> Option<BigInt> {
        let [low, high] = self.ends(integer);
        Some(low?.abs().max(high?.abs()).into())
    }

    /// The values up to `reach` in magnitude.
    fn within(reach: Option<BigInt>) -> Result<Domain> {
        let Some(reach) = reach else { return Ok(Domain::everything()) };
        small(&reach).map(|reach| Ranges::between(-reach, reach).into())
    }

    fn variable(&mut self, reach: Option<BigInt>) -> Result<Value> {
        Ok(Value::IntVariable(self.program.add_variable(Self::within(reach)?)))
    }

    /// Gives the float `id` the least denominator with which it can always equal the sum of `terms`.
    pub fn define(
        &mut self,
        id: VariableId,
        terms: impl Iterator<Item = (BigRational, Value)>,
        declared: &[FloatRanges],
    ) -> Result<()> {
        let terms = self.expand(terms);
        let denominator = common_denominator(terms.iter().map(|(weight, _)| weight))?;
        let reach = terms.iter().map(|(weight, integer)| {
            Some((weight * &denominator).to_integer().abs() * self.reach(*integer)?)
        });
        let extremes = [0, 1].map(|side| {
            let parts = terms.iter().map(|(weight, integer)| {
                let end = self.ends(*integer)[side ^ usize::from(weight.is_negative())]?;
                Some(weight * BigInt::from(end))
            });
            parts.collect::<Option<Vec<_>>>().unwrap_or_default()
        });
        self.settle(id, &denominator, reach.sum(), &extremes, declared)
    }

    /// Gives the float `id` a denominator, if it is declared to be one of a few values.
    pub fn define_by_values(&mut self, id: VariableId, declared: &[FloatRanges]) -> Result<()> {
        let is_discrete = |ranges: &&FloatRanges| ranges.iter().all(|(low, high)| low >= high);
        let Some(points) = declared.iter().find(is_discrete) else { return Ok(()) };
        let points: Vec<_> = points.iter().map(|&(point, _)| literal::value(point)).collect();
        let denominator = common_denominator(&points)?;
        let reach = points.iter().map(|point| (point * &denominator).to_integer().abs()).max();
        self.settle(id, &denominator, reach, &Default::default(), declared)
    }

    /// `extremes` are the terms that add up to the float's least value, and to its greatest.
    fn settle(
        &mut self,
        id: VariableId,
        denominator: &BigInt,
        reach: Option<BigInt>,
        extremes: &[Vec<BigRational>; 2],
        declared: &[FloatRanges],
    ) -> Result<()> {
        let clamp = |number: BigRational| {
            number.to_integer().clamp((-LIMIT).into(), LIMIT.into()).to_i64().unwrap_or_default()
        };
        let numerators = |&(low, high): &(f64, f64)| {
            let low = literal::bound(low, -1, &extremes[0]);
            let high = literal::bound(high, 1, &extremes[1]);
            (clamp((low * denominator).ceil()), clamp((high * denominator).floor()))
        };
        let mut domain = Self::within(reach.clone()).unwrap_or_else(|_| Domain::everything());
        for ranges in declared {
            domain
                .intersect(&Domain::open_at_the_limits(Ranges::new(ranges.iter().map(numerators))));
        }
        // A float that depends on bounded integers alone must lose none of its values.
        if reach.is_some() && domain.is_open.contains(&true) {
            return Err(Overflow);
        }
        self.program.domains[id as usize] = domain;
        self.denominators.insert(id, small(denominator)?);
        Ok(())
    }

    /// The same sum over integers, without what the compiler has left of terms that cancel.
    fn expand(
        &self,
        terms: impl Iterator<Item = (BigRational, Value)>,
    ) -> Vec<(BigRational, Value)> {
        let expand = |(weight, value): (BigRational, Value)| {
            let (factor, integer) = self.multiple(value);
            let literal = if let Value::Float(_) = value { &factor } else { &weight };
            (literal::may_be_residue(literal), factor * weight, integer)
        };
        let terms: Vec<_> = terms.map(expand).collect();
        let largest = terms.iter().map(|term| term.1.abs()).max().unwrap_or_default();
        let kept =
            terms.into_iter().filter(|term| !(term.0 && literal::is_lost(&term.1, &largest)));
        kept.map(|(_, weight, integer)| (weight, integer)).collect()
    }

    pub fn state_sum(&mut self, Sum { terms, comparison, guard }: Sum) -> Result<()> {
        let (mut weights, integers): (Vec<_>, Vec<_>) =
            self.expand(terms.into_iter()).into_iter().unzip();
        // Only the ratios matter, however small the weights are.
        if let Some(unit) = weights.iter().find(|weight| !weight.is_zero()).map(Signed::abs) {
            weights.iter_mut().for_each(|weight| *weight /= &unit);
        }
        let denominator = common_denominator(&weights)?;
        let weights: Vec<_> =
            weights.iter().map(|weight| (weight * &denominator).to_integer()).collect();
        let factor = weights.iter().fold(BigInt::zero(), |factor, weight| factor.gcd(weight));
        let factor = factor.max(BigInt::one());
        let weights = weights.iter().map(|weight| small(&(weight / &factor)).map(Value::Int));
        let weights = weights.collect::<Result<Vec<_>>>()?;
        self.program.add_sum(weights, integers, comparison, guard, self.offset);
        Ok(())
    }

    /// Applies the function to the operands' numerators, and returns the equation for its result.
    pub fn state_function(&mut self, function: &Function) -> Result<Sum> {
        let (mut arguments, denominator, reach) = match (function.global, &function.operands[..]) {
            (Global::Times, &[x, y]) => {
                let ((x, under_x), (y, under_y)) = (self.fraction(x)?, self.fraction(y)?);
                let reach = self.reach(x).zip(self.reach(y)).map(|(x, y)| x * y);
                (vec![x, y], BigInt::from(under_x) * under_y, reach)
            }
            (_, &[Value::Array(span)]) => {
                let (span, denominator) = self.align_array(span)?;
                (vec![Value::Array(span)], denominator, self.furthest(self.program.slice(span)))
            }
            (_, operands) => {
                let (numerators, denominator) = self.align(operands)?;
                let reach = self.furthest(&numerators);
                (numerators, denominator, reach)
            }
        };
        let result = self.variable(reach)?;
        let is_result_first = matches!(function.global, Global::ArrayMin | Global::ArrayMax);
        arguments.insert(if is_result_first { 0 } else { arguments.len() }, result);
        let constraint = Constraint {
            predicate: Predicate::Global(function.global),
            reification: Reification::None,
            strength: None,
            arguments: self.program.add_elements(function.index.into_iter().chain(arguments)),
            offset: self.offset,
        };
        self.program.constraints.push(constraint);
        let unit = BigRational::new(1.into(), denominator);
        Ok(Sum::equation(vec![(unit, result), (-BigRational::one(), function.result)]))
    }

    fn furthest(&self, integers: &[Value]) -> Option<BigInt> {
        integers
            .iter()
            .try_fold(BigInt::zero(), |most, &integer| Some(most.max(self.reach(integer)?)))
    }

    fn align_array(&mut self, span: Span) -> Result<(Span, BigInt)> {
        if !self.arrays.contains_key(&span) {
            let floats = self.program.slice(span).to_vec();
            let (numerators, denominator) = self.align(&floats)?;
            self.arrays.insert(span, (self.program.add_elements(numerators), denominator));
        }
        Ok(self.arrays[&span].clone())
    }

    /// The numerators of `floats` over one denominator, and that denominator.
    fn align(&mut self, floats: &[Value]) -> Result<(Vec<Value>, BigInt)> {
        let multiples: Vec<_> = floats.iter().map(|&float| self.multiple(float)).collect();
        let denominator = common_denominator(multiples.iter().map(|(factor, _)| factor))?;
        let numerator = |(factor, integer): (BigRational, Value)| match (
            small(&(factor * &denominator).to_integer())?,
            integer,
        ) {
            (factor, Value::Int(_)) => Ok(Value::Int(factor)),
            (1, _) => Ok(integer),
            (factor, _) => {
                let scaled = self.variable(self.reach(integer).map(|reach| reach * factor))?;
                let weights = [factor, -1].map(Value::Int);
                let terms = [integer, scaled];
                self.program.add_sum(weights, terms, Comparison::Equal, None, self.offset);
                Ok(scaled)
            }
        };
        let numerators = multiples.into_iter().map(numerator).collect::<Result<_>>()?;
        Ok((numerators, denominator))
    }
}
