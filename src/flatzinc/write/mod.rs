//! Writes a model as FlatZinc.
//!
//! `restate` puts the rules that FlatZinc has no predicate for in terms of those that it has, with
//! the library's own expressions. `calls` then writes each rule, and `file` keeps the identifiers.

mod calls;
mod file;
mod restate;

use csp::{Error, Model, Order, ValueOrder, VariableOrder};

use self::file::{File, list};
use crate::model::Statement;
use crate::var::{IntVar, VarId};

/// Writes a model as FlatZinc that [`solve`](super::solve) and `csp fzn` solve to the same answers.
///
/// Every variable is an integer and is printed, under its [name](Model::name) where it has one.
/// Names of rules, objectives, [`Order`]s, the hint and neighbourhoods are kept. Symmetries and the
/// user's own branchers, which change no answer, are left out.
///
/// A closure goes as its table. It is an [`Error::InvalidRequest`] that names the rule if its
/// variables have more than 2<sup>20</sup> combinations of values, and so is a user's propagator.
/// FlatZinc's coefficients and constants end at 64 bits.
///
/// ```
/// let mut model = csp::Model::new();
/// let side = model.int(1..=9);
/// model.name("side", &side);
/// model.require(csp::unary(&side, |side| side * side == 49));
/// let text = csp::flatzinc::write(&model)?;
/// assert_eq!(csp::flatzinc::solve(text)?.unwrap(), "side = 7;\n");
/// # Ok::<(), csp::flatzinc::Refusal>(())
/// ```
pub fn write(model: &Model) -> Result<String, Error> {
    let stated = &*model.statement;
    stated.error.clone().map_or(Ok(()), Err)?;
    let mut plain = restate::restated(model)?;
    let goals: Vec<_> = stated.goals().map(|(sum, sign)| (plain.define(sum), sign)).collect();
    plain.statement.error.clone().map_or(Ok(()), Err)?;

    let mut file = File::new(model, &plain.statement);
    for required in &plain.statement.rules {
        let name = required.name.as_deref();
        file.rule(&required.rule, name).map_err(|error| error.in_rule(name))?;
    }
    let mut annotations = search(stated, &mut file);
    let sense = |sign: i64| if sign < 0 { "max" } else { "min" };
    let goal = match goals.split_first() {
        None => "satisfy".into(),
        Some((&(first, sign), later)) => {
            let mut ranked = Vec::new();
            for &(view, sign) in later {
                ranked.push(format!("int_{}_goal({})", sense(sign), file.int(view)));
            }
            annotations
                .extend((!ranked.is_empty()).then(|| format!("goal_hierarchy({})", list(ranked))));
            format!("{}imize {}", sense(sign), file.output("objective", first))
        }
    };
    let annotations: String = annotations.iter().map(|it| format!(" :: {it}")).collect();
    Ok(file.finish(&format!("solve{annotations} {goal};")))
}

fn search(stated: &Statement, file: &mut File) -> Vec<String> {
    let mut annotations = Vec::new();
    let hint = Vec::from_iter(stated.hint.iter().filter(|fact| fact.id != VarId::ZERO));
    if !hint.is_empty() {
        let vars = file.ints(&Vec::from_iter(hint.iter().map(|fact| fact.var())));
        annotations.push(format!("warm_start({vars}, {})", list(hint.iter().map(|it| it.value))));
    }
    for (ids, percent) in &stated.neighbourhoods {
        let vars = file.ints(&Vec::from_iter(ids.iter().map(|&id| IntVar::from(id))));
        annotations.push(format!("relax_and_reconstruct({vars}, {percent})"));
    }
    let orders = stated.orders().map(|order| phase(order, file)).collect::<Vec<_>>();
    annotations.extend((!orders.is_empty()).then(|| format!("seq_search({})", list(orders))));
    annotations
}

fn phase(order: &Order, file: &mut File) -> String {
    let variable = match order.variable {
        VariableOrder::Input => "input_order",
        VariableOrder::FirstFail => "first_fail",
        VariableOrder::AntiFirstFail => "anti_first_fail",
        VariableOrder::Smallest => "smallest",
        VariableOrder::Largest => "largest",
        VariableOrder::Regret => "max_regret",
        VariableOrder::FailureWeighted => "dom_w_deg",
        VariableOrder::Random => "random_order",
    };
    let value = match order.value {
        ValueOrder::Min => "indomain_min",
        ValueOrder::Max => "indomain_max",
        ValueOrder::Median => "indomain_median",
        ValueOrder::Middle => "indomain_middle",
        ValueOrder::Split => "indomain_split",
        ValueOrder::ReverseSplit => "indomain_reverse_split",
        ValueOrder::Interval => "indomain_interval",
        ValueOrder::ExcludeMin => "outdomain_min",
        ValueOrder::ExcludeMax => "outdomain_max",
        ValueOrder::Random => "indomain_random",
    };
    format!("int_search({}, {variable}, {value}, complete)", file.ints(&order.vars))
}
