//! The predicates that a FlatZinc file may call, with their signatures.

/// What a constraint means. Booleans count as 0 and 1, so many names share one meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    /// Two values, compared.
    Compare(Comparison),
    /// A weighted sum, compared with a value.
    Linear(Comparison),
    Plus,
    Member,
    Clause,
    And,
    Or,
    Xor,
    /// One that has a propagator of its own. Only those named `csp_` have reified forms.
    Global(Global),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    AtMost,
    Below,
    AtLeast,
    Above,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Abs,
    Times,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    ArrayMin,
    ArrayMax,
    Element,
    AllDifferent,
    AllDifferentExcept,
    Alternative,
    BinPacking,
    Circuit,
    Subcircuit,
    Connected,
    Tree,
    Path,
    Regions,
    Count,
    DistinctCount,
    Cumulative,
    Disjunctive,
    StrictDisjunctive,
    OptionalCumulative,
    OptionalDisjunctive,
    OptionalStrictDisjunctive,
    Cardinality,
    Inverse,
    LexLess,
    LexLessEqual,
    NoOverlap,
    StrictNoOverlap,
    Regular,
    Table,
    ValuePrecedence,
}

/// How a constraint is tied to the Boolean that is its last argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reification {
    /// It has no such argument, and must hold.
    None,
    /// It holds if the Boolean is true.
    Half,
    /// It holds exactly when the Boolean is true.
    Full,
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    Int,
    Bool,
    IntVariable,
    BoolVariable,
    Float,
    FloatVariable,
    Set,
    Array(&'static Type),
}

impl Type {
    /// The type as FlatZinc spells it.
    pub fn spelling(self) -> String {
        match self {
            Self::Int => "int".into(),
            Self::Bool => "bool".into(),
            Self::IntVariable => "var int".into(),
            Self::BoolVariable => "var bool".into(),
            Self::Float => "float".into(),
            Self::FloatVariable => "var float".into(),
            Self::Set => "set of int".into(),
            Self::Array(element) => format!("array of {}", element.spelling()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub predicate: Predicate,
    pub reification: Reification,
    /// Without the Boolean of a reified form.
    pub parameters: &'static [Type],
}

impl Signature {
    /// The predicate called `name`. Its number of arguments tells `bool_xor(a, b)`, which must hold,
    /// from `bool_xor(a, b, r)`, which is reified without saying so.
    pub fn find(name: &str, arguments: usize) -> Option<Self> {
        let (stem, suffix) = match (name.strip_suffix("_reif"), name.strip_suffix("_imp")) {
            (Some(stem), _) => (stem, Reification::Full),
            (_, Some(stem)) => (stem, Reification::Half),
            _ => (name, Reification::None),
        };
        let (predicate, parameters) = plain(stem)?;
        let reification = match (predicate, suffix) {
            (Predicate::Global(_), Reification::Full | Reification::Half)
                if !stem.starts_with("csp_") =>
            {
                return None;
            }
            (Predicate::And | Predicate::Or | Predicate::Xor, Reification::None)
                if arguments > parameters.len() =>
            {
                Reification::Full
            }
            _ => suffix,
        };
        Some(Self { predicate, reification, parameters })
    }

    /// The types of all its arguments.
    pub fn types(self) -> impl Iterator<Item = Type> {
        let guard = (self.reification != Reification::None).then_some(Type::BoolVariable);
        self.parameters.iter().copied().chain(guard)
    }
}

const INT: Type = Type::Int;
const SET: Type = Type::Set;
const VAR: Type = Type::IntVariable;
const FLAG: Type = Type::BoolVariable;
const INTS: Type = Type::Array(&INT);
const BOOLS: Type = Type::Array(&Type::Bool);
const VARS: Type = Type::Array(&VAR);
const FLAGS: Type = Type::Array(&FLAG);
const SUBGRAPH: &[Type] = &[Type::Bool, INT, INTS, INTS, VARS, FLAGS, FLAGS];

fn plain(name: &str) -> Option<(Predicate, &'static [Type])> {
    use Predicate::{Compare, Linear};
    if let Some((family, comparison)) = comparison(name) {
        return Some(match family {
            "int" => (Compare(comparison), &[VAR, VAR]),
            "bool" => (Compare(comparison), &[FLAG, FLAG]),
            "int_lin" => (Linear(comparison), &[INTS, VARS, VAR]),
            "bool_lin" => (Linear(comparison), &[INTS, FLAGS, VAR]),
            _ => return None,
        });
    }
    Some(match name {
        "bool2int" => (Compare(Comparison::Equal), &[FLAG, VAR]),
        "bool_not" => (Compare(Comparison::NotEqual), &[FLAG, FLAG]),
        "int_plus" => (Predicate::Plus, &[VAR, VAR, VAR]),
        "set_in" => (Predicate::Member, &[VAR, SET]),
        "bool_clause" => (Predicate::Clause, &[FLAGS, FLAGS]),
        "bool_and" => (Predicate::And, &[FLAG, FLAG]),
        "bool_or" => (Predicate::Or, &[FLAG, FLAG]),
        "bool_xor" => (Predicate::Xor, &[FLAG, FLAG]),
        "array_bool_and" => (Predicate::And, &[FLAGS]),
        "array_bool_or" => (Predicate::Or, &[FLAGS]),
        "array_bool_xor" => (Predicate::Xor, &[FLAGS]),
        _ => return global(name).map(|(global, types)| (Predicate::Global(global), types)),
    })
}

/// Splits a name such as `int_lin_le` into its family and its comparison.
fn comparison(name: &str) -> Option<(&str, Comparison)> {
    let (family, ending) = name.split_at_checked(name.len().checked_sub(3)?)?;
    let comparison = match ending {
        "_eq" => Comparison::Equal,
        "_ne" => Comparison::NotEqual,
        "_le" => Comparison::AtMost,
        "_lt" => Comparison::Below,
        "_ge" => Comparison::AtLeast,
        "_gt" => Comparison::Above,
        _ => return None,
    };
    Some((family, comparison))
}

fn global(name: &str) -> Option<(Global, &'static [Type])> {
    Some(match name {
        "int_abs" => (Global::Abs, &[VAR, VAR]),
        "int_times" => (Global::Times, &[VAR, VAR, VAR]),
        "int_div" => (Global::Div, &[VAR, VAR, VAR]),
        "int_mod" => (Global::Mod, &[VAR, VAR, VAR]),
        "int_pow" | "int_pow_fixed" => (Global::Pow, &[VAR, VAR, VAR]),
        "int_min" => (Global::Min, &[VAR, VAR, VAR]),
        "int_max" => (Global::Max, &[VAR, VAR, VAR]),
        "array_int_minimum" => (Global::ArrayMin, &[VAR, VARS]),
        "array_int_maximum" => (Global::ArrayMax, &[VAR, VARS]),
        "array_int_element" => (Global::Element, &[VAR, INTS, VAR]),
        "array_bool_element" => (Global::Element, &[VAR, BOOLS, FLAG]),
        "array_var_int_element" | "array_var_int_element_nonshifted" => {
            (Global::Element, &[VAR, VARS, VAR])
        }
        "array_var_bool_element" | "array_var_bool_element_nonshifted" => {
            (Global::Element, &[VAR, FLAGS, FLAG])
        }
        "csp_all_different" | "fzn_all_different_int" => (Global::AllDifferent, &[VARS]),
        "csp_all_different_except" => (Global::AllDifferentExcept, &[VARS, SET]),
        "csp_alternative" => (Global::Alternative, &[VAR, VAR, FLAG, VARS, VARS, FLAGS]),
        "csp_bin_packing" => (Global::BinPacking, &[VARS, INT, VARS, INTS]),
        "csp_circuit" => (Global::Circuit, &[VARS, INT]),
        "csp_subcircuit" => (Global::Subcircuit, &[VARS, INT]),
        "csp_connected" => (Global::Connected, SUBGRAPH),
        "csp_tree" => (Global::Tree, SUBGRAPH),
        "csp_path" => (Global::Path, SUBGRAPH),
        "csp_count" => (Global::Count, &[VARS, VAR, VAR]),
        "csp_cumulative" => (Global::Cumulative, &[VARS, VARS, VARS, VAR]),
        "csp_disjunctive" => (Global::Disjunctive, &[VARS, VARS]),
        "csp_disjunctive_strict" => (Global::StrictDisjunctive, &[VARS, VARS]),
        "csp_cumulative_optional" => (Global::OptionalCumulative, &[VARS, VARS, FLAGS, VARS, VAR]),
        "csp_disjunctive_optional" => (Global::OptionalDisjunctive, &[VARS, VARS, FLAGS]),
        "csp_disjunctive_strict_optional" => {
            (Global::OptionalStrictDisjunctive, &[VARS, VARS, FLAGS])
        }
        "csp_global_cardinality" => (Global::Cardinality, &[VARS, INTS, VARS]),
        "csp_inverse" => (Global::Inverse, &[VARS, INT, VARS, INT]),
        "csp_lex_less" => (Global::LexLess, &[VARS, VARS]),
        "csp_lex_less_equal" => (Global::LexLessEqual, &[VARS, VARS]),
        "csp_no_overlap" => (Global::NoOverlap, &[VARS, VARS, VARS, VARS]),
        "csp_no_overlap_strict" => (Global::StrictNoOverlap, &[VARS, VARS, VARS, VARS]),
        "csp_nvalue" => (Global::DistinctCount, &[VARS, VAR]),
        "csp_regions" => (Global::Regions, &[INTS, INTS, FLAGS, INTS, VARS]),
        "csp_regular" => (Global::Regular, &[VARS, SET, INTS, INT, SET]),
        "csp_table" => (Global::Table, &[VARS, INTS]),
        "csp_value_precedence" => (Global::ValuePrecedence, &[INTS, VARS]),
        _ => return None,
    })
}
