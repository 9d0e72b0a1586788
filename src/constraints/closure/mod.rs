//! Rules given as closures.
//!
//! Every closure becomes a test on the values of distinct variables. If those have few
//! combinations, it is tabulated once; otherwise it is called during the search.

mod supports;

use std::sync::Arc;

use smallvec::SmallVec;

use super::table::post_table;
use super::{Arguments, Constraint};
use crate::propagation::{Builder, Context};
use crate::store::Conflict;
use crate::typed::Variable;
use crate::var::IntVar;
use supports::{Combinations, Supports};

/// The most combinations of values that are tabulated.
const MOST_TABULATED: u64 = 1 << 12;

/// The variable's value passes a test. See [`binary`].
pub fn unary<X>(x: &X, test: impl Fn(X::Value) -> bool + Send + Sync + 'static) -> Constraint
where
    X: Variable + Clone + Send + Sync + 'static,
{
    let x = x.clone();
    closure(vec![x.int()], move |codes| test(x.decode(codes[0])))
}

/// The values of two variables pass a test.
///
/// The test must always give the same answer for the same values. It is called only with values
/// of the variables' domains, in any order and from any thread, and its panic reaches the caller
/// of the solver.
///
/// It prunes: every value that is in no passing combination is removed, as soon as the variables
/// have at most 4,096 combinations left, or 65,536 once at most two are open.
///
/// ```
/// let mut model = csp::Model::new();
/// let (word, length) = (model.var(["ox", "yak", "gnu"]), model.int(3..10));
/// model.require(csp::binary(&word, &length, |word, length| word.len() as i64 == length));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
///
/// A closure is a [`Constraint`], so it cannot be put under "or" or "not". Write those inside it.
///
/// ```compile_fail,E0600
/// let mut model = csp::Model::new();
/// let (x, y) = (model.int(0..3), model.int(0..3));
/// model.require(!csp::binary(&x, &y, |x, y| x < y));
/// ```
///
/// ```compile_fail,E0277
/// let mut model = csp::Model::new();
/// let (x, y) = (model.int(0..3), model.int(0..3));
/// model.require(x.equals(0) | csp::binary(&x, &y, |x, y| x < y));
/// ```
pub fn binary<X, Y>(
    x: &X,
    y: &Y,
    test: impl Fn(X::Value, Y::Value) -> bool + Send + Sync + 'static,
) -> Constraint
where
    X: Variable + Clone + Send + Sync + 'static,
    Y: Variable + Clone + Send + Sync + 'static,
{
    let (x, y) = (x.clone(), y.clone());
    closure(vec![x.int(), y.int()], move |codes| test(x.decode(codes[0]), y.decode(codes[1])))
}

/// The values of three variables pass a test. See [`binary`].
pub fn ternary<X, Y, Z>(
    x: &X,
    y: &Y,
    z: &Z,
    test: impl Fn(X::Value, Y::Value, Z::Value) -> bool + Send + Sync + 'static,
) -> Constraint
where
    X: Variable + Clone + Send + Sync + 'static,
    Y: Variable + Clone + Send + Sync + 'static,
    Z: Variable + Clone + Send + Sync + 'static,
{
    let (x, y, z) = (x.clone(), y.clone(), z.clone());
    closure(vec![x.int(), y.int(), z.int()], move |codes| {
        test(x.decode(codes[0]), y.decode(codes[1]), z.decode(codes[2]))
    })
}

/// The values of any number of variables pass a test. See [`binary`].
pub fn nary<X>(vars: &[X], test: impl Fn(&[X::Value]) -> bool + Send + Sync + 'static) -> Constraint
where
    X: Variable + Clone + Send + Sync + 'static,
{
    let vars = vars.to_vec();
    closure(vars.iter().map(X::int).collect(), move |codes| {
        let values = vars.iter().zip(codes).map(|(var, &code)| var.decode(code));
        test(&values.collect::<SmallVec<[_; 16]>>())
    })
}

/// A test on the values of distinct variables.
type Test = Arc<dyn Fn(&[i64]) -> bool + Send + Sync>;

fn closure(
    views: Vec<IntVar>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    let arguments = Arguments::new().vars(&views);
    let mut vars: Vec<IntVar> = views.iter().map(|view| IntVar::new(view.id, view.model)).collect();
    vars.sort_unstable_by_key(|var| var.id);
    vars.dedup_by_key(|var| var.id);
    let test: Test = if vars == views {
        Arc::new(test)
    } else {
        let place = |view: &IntVar| (*view, vars.partition_point(|var| var.id < view.id));
        let placed: Vec<_> = views.iter().map(place).collect();
        Arc::new(move |values| {
            let viewed = placed.iter().map(|&(view, at)| view.apply(values[at]));
            test(&viewed.collect::<SmallVec<[_; 16]>>())
        })
    };
    Constraint::new("closure", arguments, move |builder| post_closure(builder, &vars, &test))
}

fn post_closure(builder: &mut Builder, vars: &[IntVar], test: &Test) {
    // An empty domain has a stand-in value, which the test must not be shown.
    if builder.has_failed() {
        return;
    }
    if vars.is_empty() || Combinations::count(builder, vars) > MOST_TABULATED {
        return builder.propagator(Supports::new(vars, test.clone()));
    }
    let mut rows = Vec::new();
    builder.narrow(|context| tabulate(context, vars, test, &mut rows));
    post_table(builder, vars, &rows, true);
}

fn tabulate(
    context: &mut Context,
    vars: &[IntVar],
    test: &Test,
    rows: &mut Vec<i64>,
) -> Result<(), Conflict> {
    let mut combinations = Combinations::default();
    combinations.read(context, vars);
    combinations.start(None);
    loop {
        if combinations.passes(context, test)? {
            rows.extend(combinations.current());
        }
        if !combinations.advance() {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;
    use crate::testing::{Claim, Rule, check, check_seeds};

    /// A relation without structure, which allows one combination in `rarity`.
    fn arbitrary(values: &[i64], rarity: i64) -> bool {
        values.iter().fold(rarity as u64, |hash, &value| mix(hash ^ value as u64)) % rarity as u64
            == 0
    }

    #[test]
    fn one_two_and_three_variables() {
        check_seeds(0..600, |case| {
            let (length, rarity) = (case.number_in(1..=3) as usize, case.number_in(1..=4));
            let vars = case.ints(length);
            let constraint = match &vars[..] {
                [x] => unary(x, move |x| arbitrary(&[x], rarity)),
                [x, y] => binary(x, y, move |x, y| arbitrary(&[x, y], rarity)),
                _ => ternary(&vars[0], &vars[1], &vars[2], move |x, y, z| {
                    arbitrary(&[x, y, z], rarity)
                }),
            };
            Rule::new(constraint, Claim::Domain, move |at| arbitrary(&at.ints(&vars), rarity))
        });
    }

    #[test]
    fn a_slice_of_variables() {
        check(|case| {
            let (length, rarity) = (case.length(5), case.number_in(1..=12));
            let vars = case.ints(length);
            let constraint = nary(&vars, move |values| arbitrary(values, rarity));
            Rule::new(constraint, Claim::Domain, move |at| arbitrary(&at.ints(&vars), rarity))
        });
    }

    #[test]
    fn calling_the_closure_prunes_as_its_table_does() {
        check(|case| {
            let (length, rarity) = (case.length(4), case.number_in(1..=12));
            let vars = case.ints(length);
            let supports = Supports::new(&vars, Arc::new(move |values| arbitrary(values, rarity)));
            Rule::new(supports, Claim::Domain, move |at| arbitrary(&at.ints(&vars), rarity))
        });
    }
}
