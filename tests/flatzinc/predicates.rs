//! What each predicate means, written straight from its definition.

/// Each argument's values: one for a scalar, and the members of a set.
pub type Arguments<'a> = &'a [Vec<i128>];

pub struct Predicate {
    pub name: &'static str,
    /// A letter for each argument: `v` var int, `b` var bool, `i` int, `t` bool and `s` set of int.
    /// Capitals are arrays of one length. `N` is one of small natural numbers.
    pub types: &'static str,
    pub holds: fn(Arguments) -> bool,
}

const fn define(
    name: &'static str,
    types: &'static str,
    holds: fn(Arguments) -> bool,
) -> Predicate {
    Predicate { name, types, holds }
}

/// Those that have `_reif` and `_imp` forms.
pub const TESTS: &[Predicate] = &[
    define("int_eq", "vv", |a| a[0] == a[1]),
    define("int_ne", "vv", |a| a[0] != a[1]),
    define("int_le", "vv", |a| a[0] <= a[1]),
    define("int_lt", "vv", |a| a[0] < a[1]),
    define("int_ge", "vv", |a| a[0] >= a[1]),
    define("int_gt", "vv", |a| a[0] > a[1]),
    define("int_lin_eq", "IVi", |a| dot(a) == a[2][0]),
    define("int_lin_ne", "IVi", |a| dot(a) != a[2][0]),
    define("int_lin_le", "IVi", |a| dot(a) <= a[2][0]),
    define("int_plus", "vvv", |a| a[0][0] + a[1][0] == a[2][0]),
    define("set_in", "vs", |a| a[1].contains(&a[0][0])),
    define("bool_eq", "bb", |a| a[0] == a[1]),
    define("bool_not", "bb", |a| a[0] != a[1]),
    define("bool_le", "bb", |a| a[0] <= a[1]),
    define("bool_lt", "bb", |a| a[0] < a[1]),
    define("bool_xor", "bb", |a| a[0] != a[1]),
    define("bool_and", "bb", |a| a[0][0] + a[1][0] == 2),
    define("bool_or", "bb", |a| a[0][0] + a[1][0] >= 1),
    define("bool_lin_eq", "IBv", |a| dot(a) == a[2][0]),
    define("bool_lin_ne", "IBi", |a| dot(a) != a[2][0]),
    define("bool_lin_le", "IBi", |a| dot(a) <= a[2][0]),
    define("bool_clause", "BB", |a| a[0].contains(&1) || a[1].contains(&0)),
    define("array_bool_and", "B", |a| !a[0].contains(&0)),
    define("array_bool_or", "B", |a| a[0].contains(&1)),
    define("array_bool_xor", "B", |a| a[0].iter().sum::<i128>() % 2 == 1),
];

pub const OTHERS: &[Predicate] = &[
    define("bool2int", "bv", |a| a[0] == a[1]),
    define("bool_xor", "bbb", |a| a[0][0] ^ a[1][0] == a[2][0]),
    define("bool_and", "bbb", |a| a[0][0] & a[1][0] == a[2][0]),
    define("array_bool_or", "Bb", |a| i128::from(a[0].contains(&1)) == a[1][0]),
    define("int_abs", "vv", |a| a[0][0].abs() == a[1][0]),
    define("int_times", "vvv", |a| a[0][0] * a[1][0] == a[2][0]),
    define("int_div", "vvv", |a| a[0][0].checked_div(a[1][0]) == Some(a[2][0])),
    define("int_mod", "vvv", |a| a[0][0].checked_rem(a[1][0]) == Some(a[2][0])),
    define("int_pow", "vvv", |a| power(a[0][0], a[1][0]) == Some(a[2][0])),
    define("int_min", "vvv", |a| a[0][0].min(a[1][0]) == a[2][0]),
    define("int_max", "vvv", |a| a[0][0].max(a[1][0]) == a[2][0]),
    define("array_int_minimum", "vV", |a| a[1].iter().min() == a[0].first()),
    define("array_int_maximum", "vV", |a| a[1].iter().max() == a[0].first()),
    define("array_int_element", "vIv", element),
    define("array_bool_element", "vTb", element),
    define("array_var_int_element", "vVv", element),
    define("array_var_bool_element", "vBb", element),
    define("csp_all_different", "V", |a| a[0].iter().all(|&x| count(&a[0], x) == 1)),
    define("csp_all_different_except", "Vs", |a| {
        a[0].iter().all(|&x| count(&a[0], x) == 1 || a[1].contains(&x))
    }),
    define("csp_alternative", "vvbVVB", |a| {
        let chosen = (0..a[5].len()).filter(|&at| a[5][at] == 1);
        chosen.map(|at| (a[3][at], a[4][at])).eq((a[2][0] == 1).then_some((a[0][0], a[1][0])))
    }),
    define("csp_disjunctive_optional", "VVB", |a| {
        let runs = |at: usize| a[2][at] == 1 && a[1][at] > 0;
        let before = |i: usize, j: usize| a[0][i] + a[1][i] <= a[0][j];
        let apart = |i, j| !runs(i) || !runs(j) || before(i, j) || before(j, i);
        (0..a[0].len()).all(|i| a[1][i] >= 0 && (0..i).all(|j| apart(i, j)))
    }),
    define("csp_count", "Vvv", |a| count(&a[0], a[1][0]) == a[2][0]),
    define("csp_global_cardinality", "VIV", |a| {
        a[1].iter().zip(&a[2]).all(|(&value, &total)| count(&a[0], value) == total)
    }),
    define("csp_nvalue", "Vv", |a| {
        (0..a[0].len()).filter(|&at| !a[0][..at].contains(&a[0][at])).count() as i128 == a[1][0]
    }),
    define("csp_lex_less", "VV", |a| a[0] < a[1]),
    define("csp_lex_less_equal", "VV", |a| a[0] <= a[1]),
    define("csp_inverse", "ViVi", |a| {
        (a[1][0]..).zip(&a[0]).all(|(at, &image)| read(&a[2], image - a[3][0]) == Some(at))
    }),
    define("csp_bin_packing", "ViVN", |a| {
        let load =
            |bin| a[2].iter().zip(&a[3]).filter(|item| *item.0 == bin).map(|item| item.1).sum();
        a[2].iter().all(|&bin| read(&a[0], bin - a[1][0]).is_some())
            && (a[1][0]..).zip(&a[0]).all(|(bin, &stated)| stated == load(bin))
    }),
];

fn dot(a: Arguments) -> i128 {
    a[0].iter().zip(&a[1]).map(|(weight, value)| weight * value).sum()
}

fn count(values: &[i128], wanted: i128) -> i128 {
    values.iter().filter(|&&value| value == wanted).count() as i128
}

fn read(array: &[i128], index: i128) -> Option<i128> {
    array.get(usize::try_from(index).ok()?).copied()
}

fn element(a: Arguments) -> bool {
    read(&a[1], a[0][0] - 1) == Some(a[2][0])
}

fn power(base: i128, exponent: i128) -> Option<i128> {
    match (base, exponent) {
        (0, ..=-1) => None,
        (-1..=1, 1.. | ..=-1) => Some(base.pow(2 - exponent.rem_euclid(2) as u32)),
        (_, ..=-1) => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}
