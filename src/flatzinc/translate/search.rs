//! Reads the solve item's annotations, and gives the model the branchers that follow them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use csp::{IntVar, Model, Order, Restarts, ValueOrder, VariableOrder};

use super::branchers::{Opposite, Persistent};
use super::values::view_of;
use crate::flatzinc::program::{Annotation, Program, Value, is_remark};
use crate::model::Renaming;

#[derive(Default)]
pub struct Search {
    phases: Vec<Phase>,
    hint: Vec<(IntVar, i64)>,
    /// Variables to relax, and how many in a hundred of them to keep.
    neighbourhoods: Vec<(Vec<IntVar>, u8)>,
    /// Objectives in order of priority, after the solve item's own objective.
    pub goals: Vec<(IntVar, Sense)>,
    pub restarts: Option<Restarts>,
    /// The names of the annotations, or parts of them, that are not followed.
    pub ignored: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub enum Sense {
    Minimize,
    Maximize,
}

/// One `int_search` or `bool_search`.
struct Phase {
    views: Vec<IntVar>,
    variable: VariableOrder,
    /// Whether ties go to the variable that is in the most constraints.
    prefers_busy: bool,
    value: ValueOrder,
    twist: Twist,
}

/// How a phase departs from the engine's order of the same name.
#[derive(Clone, Copy)]
enum Twist {
    None,
    Opposite,
    SometimesOpposite,
    Persistent,
}

impl Search {
    pub fn read(program: &Program) -> Self {
        let mut search = Self::default();
        program.search.iter().for_each(|annotation| search.add(annotation, program));
        search
    }

    fn add(&mut self, annotation: &Annotation, program: &Program) {
        let Some((name, arguments)) = annotation.call() else { return };
        let is_followed = match (name, arguments) {
            ("seq_search" | "warm_start_array" | "goal_hierarchy", [Annotation::List(steps)]) => {
                steps.iter().for_each(|step| self.add(step, program));
                true
            }
            ("int_search" | "bool_search", _) => {
                self.phase(arguments, program).map(|phase| self.phases.push(phase)).is_some()
            }
            ("warm_start", [variables, values]) => {
                self.suggest(variables, values, program).is_some()
            }
            ("relax_and_reconstruct", [variables, percent, start @ ..]) => {
                start.iter().for_each(|values| _ = self.suggest(variables, values, program));
                match (views(variables, program), percent.value()) {
                    (Some(views), Some(Value::Int(percent @ 0..=100))) => {
                        self.neighbourhoods.push((views, percent as u8));
                        true
                    }
                    _ => false,
                }
            }
            ("min_goal" | "int_min_goal" | "max_goal" | "int_max_goal" | "sat_goal", [goal]) => {
                let sense = if name.contains("min") { Sense::Minimize } else { Sense::Maximize };
                goal.value().and_then(view_of).map(|view| self.goals.push((view, sense))).is_some()
            }
            _ if name.starts_with("restart_") => {
                restarts(name, arguments).map(|policy| self.restarts = Some(policy)).is_some()
            }
            _ => is_remark(name),
        };
        if !is_followed {
            self.ignored.insert(name.into());
        }
    }

    fn suggest(
        &mut self,
        variables: &Annotation,
        values: &Annotation,
        program: &Program,
    ) -> Option<()> {
        let values: Option<Vec<i64>> =
            views(values, program)?.into_iter().map(IntVar::constant).collect();
        self.hint.extend(views(variables, program)?.into_iter().zip(values?));
        Some(())
    }

    fn phase(&mut self, arguments: &[Annotation], program: &Program) -> Option<Phase> {
        let [variables, variable, value, explorations @ ..] = arguments else { return None };
        let views = views(variables, program)?;
        let (variable, prefers_busy) = self
            .choice(variable, variable_order)
            .unwrap_or((VariableOrder::FailureWeighted, false));
        let (value, twist) =
            self.choice(value, value_order).unwrap_or((ValueOrder::Min, Twist::None));
        for exploration in explorations {
            self.choice(exploration, |name| (name == "complete").then_some(()));
        }
        Some(Phase { views, variable, prefers_busy, value, twist })
    }

    /// What `meaning` makes of an annotation's name. One that it does not know is ignored.
    fn choice<T>(&mut self, annotation: &Annotation, meaning: fn(&str) -> Option<T>) -> Option<T> {
        let (name, _) = annotation.call()?;
        meaning(name).or_else(|| {
            self.ignored.insert(name.into());
            None
        })
    }

    /// Everything that the annotations name.
    pub fn views(&self) -> impl Iterator<Item = IntVar> {
        let lists = self
            .phases
            .iter()
            .map(|phase| &phase.views)
            .chain(self.neighbourhoods.iter().map(|(views, _)| views));
        let singles =
            self.hint.iter().map(|&(view, _)| view).chain(self.goals.iter().map(|&(view, _)| view));
        lists.flatten().copied().chain(singles)
    }

    pub fn post(&mut self, model: &mut Model, renaming: &mut Renaming) {
        model.hint(self.hint.iter().map(|&(view, value)| (renaming.var(view), value)));
        for (views, percent) in &self.neighbourhoods {
            model.relax_and_reconstruct(views.iter().map(|&view| renaming.var(view)), *percent);
        }
        for Phase { mut views, variable, prefers_busy, value, twist } in self.phases.drain(..) {
            if prefers_busy {
                views.sort_by_cached_key(|&view| Reverse(renaming.mentions(view)));
            }
            let vars = views.into_iter().map(|view| renaming.var(view));
            let vars: Vec<_> = vars.filter(|var| var.constant().is_none()).collect();
            let order = Order::new(&vars).variable(variable).value(value);
            match twist {
                Twist::Opposite => model.branch(Opposite::always(order)),
                Twist::SometimesOpposite => model.branch(Opposite::at_random(order)),
                Twist::Persistent if variable != VariableOrder::Input => {
                    model.branch(Persistent::new(order, vars));
                }
                Twist::Persistent | Twist::None => model.branch(order),
            }
        }
    }
}

fn views(list: &Annotation, program: &Program) -> Option<Vec<IntVar>> {
    list.values(program)?.into_iter().map(view_of).collect()
}

fn variable_order(name: &str) -> Option<(VariableOrder, bool)> {
    Some(match name {
        "input_order" => (VariableOrder::Input, false),
        "first_fail" => (VariableOrder::FirstFail, false),
        "anti_first_fail" => (VariableOrder::AntiFirstFail, false),
        "smallest" => (VariableOrder::Smallest, false),
        "largest" => (VariableOrder::Largest, false),
        "max_regret" => (VariableOrder::Regret, false),
        "dom_w_deg" => (VariableOrder::FailureWeighted, false),
        "random" | "random_order" => (VariableOrder::Random, false),
        "occurrence" => (VariableOrder::Input, true),
        "most_constrained" => (VariableOrder::FirstFail, true),
        _ => return None,
    })
}

fn value_order(name: &str) -> Option<(ValueOrder, Twist)> {
    Some(match name {
        "indomain" => (ValueOrder::Min, Twist::Persistent),
        "indomain_min" => (ValueOrder::Min, Twist::None),
        "indomain_max" => (ValueOrder::Max, Twist::None),
        "indomain_median" => (ValueOrder::Median, Twist::None),
        "indomain_middle" => (ValueOrder::Middle, Twist::None),
        "indomain_random" => (ValueOrder::Random, Twist::None),
        "indomain_split" => (ValueOrder::Split, Twist::None),
        "indomain_reverse_split" => (ValueOrder::ReverseSplit, Twist::None),
        "indomain_split_random" => (ValueOrder::Split, Twist::SometimesOpposite),
        "indomain_interval" => (ValueOrder::Interval, Twist::None),
        "outdomain_min" => (ValueOrder::ExcludeMin, Twist::None),
        "outdomain_max" => (ValueOrder::ExcludeMax, Twist::None),
        "outdomain_median" => (ValueOrder::Median, Twist::Opposite),
        "outdomain_random" => (ValueOrder::Random, Twist::Opposite),
        _ => return None,
    })
}

fn restarts(name: &str, arguments: &[Annotation]) -> Option<Restarts> {
    let arguments: Vec<_> = arguments.iter().map(Annotation::value).collect::<Option<_>>()?;
    Some(match (name, &arguments[..]) {
        ("restart_none", []) => Restarts::Never,
        ("restart_constant", &[Value::Int(scale @ 1..)]) => Restarts::Constant(scale as u64),
        ("restart_linear", &[Value::Int(scale @ 1..)]) => Restarts::Linear(scale as u64),
        ("restart_luby", &[Value::Int(scale @ 1..)]) => Restarts::Luby(scale as u64),
        ("restart_geometric", &[Value::Float(base @ 1.0..), Value::Int(scale @ 1..)]) => {
            Restarts::Geometric { base, scale: scale as u64 }
        }
        _ => return None,
    })
}
