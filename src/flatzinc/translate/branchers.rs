//! The orders that FlatZinc names and the engine lacks, each made from one that it has.

use std::sync::Arc;

use crate::random::QuickMap;
use csp::{Brancher, Cell, Fact, IntVar, Node, Order, Setup};

/// Tries first what an order would try second.
#[derive(Clone)]
pub struct Opposite {
    order: Order,
    is_random: bool,
}

impl Opposite {
    pub fn always(order: Order) -> Self {
        Self { order, is_random: false }
    }

    /// On the toss of a coin.
    pub fn at_random(order: Order) -> Self {
        Self { order, is_random: true }
    }
}

impl Brancher for Opposite {
    fn setup(&mut self, setup: &mut Setup) {
        self.order.setup(setup);
    }

    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        let fact = self.order.branch(node)?;
        Some(if self.is_random && node.random_below(2) == 0 { fact } else { !fact })
    }
}

/// Goes up through all the values of the variable that an order chose, before it asks for another.
#[derive(Clone)]
pub struct Persistent {
    order: Order,
    vars: Arc<[IntVar]>,
    /// Where in `vars` the first view of each variable stands.
    positions: Arc<QuickMap<IntVar, usize>>,
    /// The position of the last choice. Before the first, it is past the end.
    chosen: Cell,
}

impl Persistent {
    /// `order` is over `vars`, and tries their least values.
    pub fn new(order: Order, vars: Vec<IntVar>) -> Self {
        let beneath = |(position, &var)| (Fact::at_least(var, 0).var(), position);
        let positions = Arc::new(vars.iter().enumerate().rev().map(beneath).collect());
        Self { order, vars: vars.into(), positions, chosen: Cell::default() }
    }
}

impl Brancher for Persistent {
    fn setup(&mut self, setup: &mut Setup) {
        self.order.setup(setup);
        self.chosen = setup.cell(self.vars.len() as u64);
    }

    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        let chosen = self.vars.get(node.get(self.chosen) as usize);
        if let Some(&var) = chosen.filter(|&&var| !node.is_fixed(var)) {
            return Some(Fact::at_most(var, node.min(var)));
        }
        let fact = self.order.branch(node)?;
        if let Some(&position) = self.positions.get(&fact.var()) {
            node.set(self.chosen, position as u64);
        }
        Some(fact)
    }
}
