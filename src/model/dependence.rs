//! Which variables follow from others, as far as each rule shows by its form.

use super::linear_form::LinearForm;
use super::{Model, Statement};
use crate::constraints::{Comparison, Condition, Form, Rule, Sum, Test};
use crate::fact::Fact;
use crate::propagation::Lists;
use crate::store::Ranges;
use crate::var::{IntVar, VarId, int_vars};

impl Model {
    /// Whether the rules plainly leave one value to every other variable once these are fixed, so
    /// that to [project](crate::Solver::project) on them would change no count.
    ///
    /// It follows equations, equivalences and rules that compute a result, and does not search. So
    /// `false` means only that this is not plain.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y, total) = (model.int(0..4), model.int(0..4), model.int(..));
    /// model.require((x + y).equals(total));
    /// assert!(model.is_determined_by([x, total]) && !model.is_determined_by([total]));
    /// ```
    pub fn is_determined_by(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> bool {
        let vars = int_vars(vars).into_iter().filter(|&var| self.statement.check(var).is_ok());
        let given: Vec<_> = vars.map(|var| var.id).collect();
        self.statement.derivation(&given).iter().all(|(_, rule)| rule.is_some())
    }
}

/// Once all but `spare` of its inputs are known, a rule settles its outputs.
struct Step {
    rule: usize,
    inputs: Vec<VarId>,
    outputs: Vec<VarId>,
    spare: usize,
}

impl Statement {
    /// The variables that are neither given nor fixed, each with the position of a rule that settles
    /// it from the given and the earlier ones. Where there is none, the first that is left comes next.
    pub(crate) fn derivation(&self, given: &[VarId]) -> Vec<(VarId, Option<usize>)> {
        let mut is_known: Vec<_> = self.domains.iter().map(|domain| domain.size() <= 1).collect();
        given.iter().for_each(|id| is_known[id.index()] = true);
        let rules = self.rules.iter().map(|required| &required.rule);
        derivation(rules, is_known, &|id| &self.domains[id.index()])
    }

    /// The variables that tell solutions apart, under a projection or without, and need not follow from the given ones.
    pub(crate) fn not_following_from(
        &self,
        given: &[VarId],
        projection: Option<&[VarId]>,
    ) -> Vec<VarId> {
        let open = self.derivation(given).into_iter().skip_while(|(_, rule)| rule.is_some());
        let tells_apart = |(id, rule): &(VarId, Option<usize>)| match projection {
            Some(shown) => shown.binary_search(id).is_ok(),
            None => rule.is_none(),
        };
        open.filter(tells_apart).map(|(id, _)| id).collect()
    }
}

type Domains<'a> = dyn Fn(VarId) -> &'a Ranges + 'a;

/// As [`Statement::derivation`], for any rules.
pub(super) fn derivation<'a>(
    rules: impl Iterator<Item = &'a Rule>,
    mut is_known: Vec<bool>,
    domains: &Domains<'a>,
) -> Vec<(VarId, Option<usize>)> {
    if !is_known.contains(&false) {
        return Vec::new();
    }
    let mut steps = Vec::new();
    rules.enumerate().for_each(|rule| add_steps(rule, domains, &mut steps));
    steps.iter_mut().for_each(|step| step.inputs.retain(|id| !is_known[id.index()]));
    let uses = steps.iter().enumerate();
    let uses = uses.flat_map(|(at, step)| step.inputs.iter().map(move |id| (id.index(), at)));
    let uses = Lists::grouped(is_known.len(), uses);
    let mut missing: Vec<_> = steps.iter().map(|step| step.inputs.len()).collect();
    let mut ready: Vec<_> = (0..steps.len()).filter(|&at| missing[at] <= steps[at].spare).collect();
    let (mut order, mut rest) = (Vec::new(), (0..is_known.len() as u32).map(VarId));
    loop {
        let (ids, rule) = match ready.pop() {
            Some(at) => (&steps[at].outputs[..], Some(steps[at].rule)),
            None => match rest.find(|id| !is_known[id.index()]) {
                Some(free) => (&[free][..], None),
                None => return order,
            },
        };
        for &id in ids.iter().filter(|id| !std::mem::replace(&mut is_known[id.index()], true)) {
            order.push((id, rule));
            for &at in &uses[id.index()] {
                missing[at] -= 1;
                ready.extend((missing[at] == steps[at].spare).then_some(at));
            }
        }
    }
}

fn add_steps((position, rule): (usize, &Rule), domains: &Domains, steps: &mut Vec<Step>) {
    let ids = |views: &[IntVar]| Vec::from_iter(views.iter().map(|view| view.id));
    let mut push =
        |inputs, outputs, spare| steps.push(Step { rule: position, inputs, outputs, spare });
    let mut computes = |results: &[IntVar]| {
        let (mut inputs, mut outputs) = (ids(&rule.vars()), ids(results));
        inputs.sort_unstable();
        outputs.sort_unstable();
        let mut unmet = outputs.iter().peekable();
        inputs.retain(|id| unmet.next_if_eq(&id).is_none());
        push(inputs, outputs, 0);
    };
    let terms = |sum: &Sum| {
        let form = LinearForm::of(sum).map(|form| form.terms).unwrap_or_default();
        Vec::from_iter(form.iter().map(|(_, var)| var.id))
    };
    let is_boolean = |var: IntVar| domains(var.id).size() == 2;
    let tells_apart = |fact: &Fact| {
        let (min, max) = domains(fact.id).bounds().unwrap_or((0, 0));
        is_boolean(fact.var()) && fact.admits(min) != fact.admits(max)
    };
    match rule {
        Rule::Condition(Condition { form, negated, .. }) => match form {
            Form::Linear(sum, Comparison::Equal) if !negated => push(terms(sum), terms(sum), 1),
            Form::Odd(parts) => {
                let facts = parts.iter().filter_map(|part| match &part.form {
                    Form::Fact(fact) if tells_apart(fact) => Some(fact.id),
                    _ => None,
                });
                push(ids(&rule.vars()), facts.collect(), 1);
            }
            _ => {}
        },
        Rule::Guarded(guarded) => match guarded.unconditional() {
            Some(Test::Odd(facts)) => {
                let telling = facts.iter().filter(|fact| tells_apart(fact));
                push(ids(&rule.vars()), telling.map(|fact| fact.id).collect(), 1);
            }
            _ if guarded.equation().is_some() => push(ids(&rule.vars()), ids(&rule.vars()), 1),
            _ if guarded.is_exact && tells_apart(&guarded.guard) => {
                computes(&[guarded.guard.var()])
            }
            _ => {}
        },
        Rule::Table(rule) if rule.is_function => computes(&rule.vars[rule.vars.len() - 1..]),
        Rule::DomainEquation(rule) => push(terms(&rule.sum), terms(&rule.sum), 1),
        Rule::Reified(rule) if rule.is_exact && tells_apart(&rule.guard) => {
            computes(&[rule.guard.var()]);
        }
        Rule::Absolute(rule) => computes(&[rule.magnitude]),
        Rule::Arithmetic(rule) => computes(&rule.vars[2..]),
        Rule::Extremum(rule) => computes(&[rule.result]),
        Rule::Element(rule) => computes(&[rule.result]),
        Rule::Count(rule) => computes(&[rule.total]),
        Rule::DistinctCount(rule) => computes(&[rule.total]),
        Rule::Tour(rule) => computes(&[rule.total]),
        Rule::Travel(rule) => computes(&[rule.total]),
        Rule::BinPacking(rule) => computes(&rule.loads),
        Rule::Cardinality(rule) => computes(&rule.counts),
        Rule::Inverse(rule) => [&rule.f, &rule.g].into_iter().for_each(|side| computes(side)),
        _ => {}
    }
}
