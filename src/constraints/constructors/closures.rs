//! Rules given as closures.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::constraints::{ClosureRule, Constraint, Opaque};
use crate::typed::Variable;
use crate::var::IntVar;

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
/// With at most 4,096 from the start, it is tabulated when the solver is built and called again
/// only to check an answer.
///
/// ```
/// let mut model = csp::Model::new();
/// let (word, length) = (model.var(["ox", "yak", "gnu"]), model.int(3..10));
/// model.require(csp::binary(&word, &length, |word, length| word.len() as i64 == length));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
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

fn closure(
    views: Vec<IntVar>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    Constraint::from_rule(ClosureRule { views, test: Opaque(Arc::new(test)) })
}
