//! How a model becomes a space, by way of its flat model.

use std::any::Any;
use std::cmp::Reverse;

use super::brancher::AnyBrancher;
use super::order::{Order, ValueOrder};
use super::presolve::{Entry, Flat, Passes};
use super::statement::Statement;
use crate::constraints::{Comparison, Linear, Rule, Sum, gcd};
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{Builder, COST_RULE, Hook, NO_RULE, Posting, RuleId, Space, Stop};
use crate::sorting::Arrange;
use crate::var::{IntVar, VarId};

/// A model ready for its first propagation.
#[derive(Clone)]
pub(crate) struct Posted {
    /// `None` if the model has already failed.
    pub(crate) space: Option<Space>,
    pub(crate) branchers: Vec<Box<dyn AnyBrancher>>,
    /// The variables that the branchers watch.
    pub(crate) decisions: Vec<VarId>,
    /// What optimising minimises.
    pub(crate) cost: Option<IntVar>,
}

impl Statement {
    /// Posts the rules. Returns `None` if it was stopped first.
    pub(crate) fn post<H: Hook>(&self, stop: Stop, hook: &mut H) -> Result<Option<Posted>, Error> {
        self.post_as(Posting::Plain, stop, hook)
    }

    /// As [`post`](Self::post), for either kind of search.
    pub(crate) fn post_as<H: Hook>(
        &self,
        posting: Posting,
        stop: Stop,
        hook: &mut H,
    ) -> Result<Option<Posted>, Error> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        if !H::OBSERVES {
            let Some(flat) = self.flat(&stop) else { return Ok(None) };
            // A mistake is reported, or found to be presolve's own, by posting what was stated.
            match self.post_flat(flat, posting, stop.clone(), hook) {
                Err(_) if !flat.is_as_stated() => {}
                result => return result,
            }
        }
        self.post_flat(&Flat::default(), posting, stop, hook)
    }

    /// `None` if it was stopped first.
    pub(super) fn flat(&self, stop: &Stop) -> Option<&Flat> {
        self.flat.0.get().or_else(|| {
            let rules = self.rules.iter().map(|required| &required.rule);
            let passes = if self.may_prune_more() { self.passes } else { Passes::NONE };
            let flat = Flat::new(&self.domains, rules, passes, stop.clone())?;
            Some(self.flat.0.get_or_init(|| flat))
        })
    }

    /// Whether stronger propagation leaves the solutions in the order in which the branchers reach
    /// them. A FlatZinc file is presolved whatever its order.
    fn may_prune_more(&self) -> bool {
        let is_static = |brancher: &dyn Any| brancher.downcast_ref().is_some_and(Order::is_static);
        self.passes == Passes::AFTER_COMPACTING
            || self.branchers.iter().all(|brancher| is_static(&**brancher))
    }

    /// The same problem for a search of any solutions, if it has a budget with choices in it. That
    /// search turns down the dearest options first.
    pub(crate) fn with_thrifty_order(&self) -> Option<Self> {
        let rules = self.rules.iter().map(|required| &required.rule);
        let flat = Flat::new(&self.domains, rules, Passes::AFTER_COMPACTING, Stop::default())?;
        let mut options: Vec<_> = flat.budgets.iter().flat_map(|budget| &budget.options).collect();
        options.arrange_by_key(|option| Reverse(option.0));
        let order = Order::new(options.iter().map(|option| option.1));
        let mut thrifty = (!options.is_empty()).then(|| self.keeping(|_| true))?;
        thrifty.hint.clear();
        thrifty.branchers = vec![Box::new(order)];
        Some(thrifty)
    }

    /// Each rule's work, and any mistake in it, is credited to the stated one that it came from.
    fn post_flat(
        &self,
        flat: &Flat,
        posting: Posting,
        stop: Stop,
        hook: &mut impl Hook,
    ) -> Result<Option<Posted>, Error> {
        let (domains, rules): (_, &mut dyn Iterator<Item = (&Rule, RuleId)>) = match &flat.rewritten
        {
            Some((domains, entries)) => (domains, &mut entries.iter().map(Entry::parts)),
            None => (&self.domains, &mut self.rules.iter().map(|it| &it.rule).zip(0..)),
        };
        let mut builder = Builder::new(self.id, stop, posting);
        for values in &domains[1..] {
            builder.int_in(values);
            if builder.stop.after(4) {
                return Ok(None);
            }
        }
        hook.declared(&mut builder);
        for (rule, id) in rules {
            builder.begin_rule(id, self.rules[id as usize].rule.kind());
            rule.post(&mut builder);
            hook.posted(&builder, id);
            if let Some(error) = builder.error() {
                return Err(error.clone().in_rule(self.rules[id as usize].name.as_deref()));
            } else if builder.stop.after(64) {
                return Ok(None);
            }
        }
        let begin = |builder: &mut Builder, id: RuleId| {
            builder.begin_rule(id, self.rules[id as usize].rule.kind())
        };
        for budget in &flat.budgets {
            begin(&mut builder, budget.origin);
            budget.post(&mut builder);
        }
        flat.exclusions.post(&mut builder, &begin);
        let cost = self.cost().map(|cost| post_cost(&mut builder, cost)).transpose()?;
        hook.posted(&builder, COST_RULE);
        let mut branchers = self.branchers.clone();
        if !self.hint.is_empty() {
            builder.begin_rule(NO_RULE, "hint");
            let followed = builder.conjunction(&self.hint);
            branchers.insert(0, Box::new(Order::new([followed]).value(ValueOrder::Max)));
        }
        let decisions =
            builder.declare(|setup| branchers.iter_mut().for_each(|each| each.prepare(setup)));
        if posting == Posting::Learning && builder.stop.is_due() {
            return Ok(None);
        }
        Ok(Some(Posted { space: builder.finish()?, branchers, decisions, cost }))
    }
}

/// A view that equals the cost, and steps by the common factor of its terms.
fn post_cost(builder: &mut Builder, cost: Sum) -> Result<IntVar, Error> {
    let range = cost.range(|id| builder.bounds(id.into()));
    let (low, high) = range.ok_or_else(|| Error::Overflow("the objective".into()))?;
    if let [(sign @ (1 | -1), var)] = cost.terms[..] {
        return Ok(var * sign as i64);
    }
    builder.begin_rule(COST_RULE, "objective");
    let open = cost.terms.iter().filter(|term| !builder.is_fixed(term.1));
    let factors =
        open.map(|&(factor, view)| factor.saturating_mul(view.scale.into()).saturating_abs());
    let step = i64::try_from(factors.fold(0, gcd)).map_or(1, |step| step.max(1));
    let (step, rest) =
        if high.checked_sub(low % step).is_some() { (step, low % step) } else { (1, 0) };
    let var = builder.int((low - rest) / step, (high - rest) / step) * step + rest;
    Linear::new(builder, &(cost - var), Comparison::Equal)?.post(builder, Fact::TRUE);
    Ok(var)
}
