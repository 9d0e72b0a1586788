//! Régin's filtering on bit masks, for rules that limit how many variables take each value.
//!
//! Each variable *holds* one value. A variable may take another only if the holders can pass
//! values round a cycle to make room, so it keeps just the values that are strongly connected with
//! the one it holds. What is held survives backtracking, which only adds values, so a run
//! usually has little to repair.

use super::Bits;
use crate::propagation::Context;
use crate::store::Conflict;

/// A variable's values, and the one that it holds.
#[derive(Clone, Copy)]
pub(crate) struct Row<const N: usize> {
    pub(crate) values: Bits<N>,
    pub(crate) held: Option<u16>,
}

#[derive(Clone)]
pub(crate) struct Flow<const N: usize> {
    pub(crate) rows: Vec<Row<N>>,
    /// For each value that a search has reached, the row that would move to it.
    movers: Vec<u32>,
    /// For each value, where its holders can move to. It is then overwritten with its component.
    links: Vec<Bits<N>>,
    path: Vec<Visit<N>>,
}

/// A value on the path of the search for components.
#[derive(Clone, Copy)]
struct Visit<const N: usize> {
    /// The links of the value, and of those visited from it that are not yet in a component.
    reach: Bits<N>,
    /// The values without a component when it was entered.
    earlier: Bits<N>,
}

impl<const N: usize> Flow<N> {
    pub(crate) fn new(rows: usize, values: usize) -> Self {
        Self {
            rows: vec![Row { values: Bits::EMPTY, held: None }; rows],
            movers: vec![0; values],
            links: vec![Bits::EMPTY; values],
            path: Vec::new(),
        }
    }

    /// Gives a value to a row that holds none, moving others among the first `count` if need be.
    /// Returns the one of the `spare` values that has gained a holder.
    #[inline]
    pub(crate) fn place(
        &mut self,
        context: &mut Context,
        count: usize,
        row: usize,
        spare: Bits<N>,
    ) -> Result<usize, Conflict> {
        let values = self.rows[row].values;
        if let Some(value) = (values & spare).first() {
            self.rows[row].held = Some(value as u16);
            return Ok(value);
        }
        values.for_each(|value| self.movers[value] = row as u32);
        let gained = self.search(context, count, values, spare)?;
        self.move_along(gained, Bits::EMPTY);
        Ok(gained)
    }

    /// Moves rows so that `wanted` gains a holder. Returns the one of `surplus` that has lost one.
    pub(crate) fn supply(
        &mut self,
        context: &mut Context,
        wanted: usize,
        surplus: Bits<N>,
    ) -> Result<usize, Conflict> {
        self.search(context, self.rows.len(), surplus, Bits::only(wanted))?;
        Ok(self.move_along(wanted, surplus))
    }

    /// Follows the moves that holders can make, until one reaches a goal.
    fn search(
        &mut self,
        context: &mut Context,
        count: usize,
        mut reached: Bits<N>,
        goals: Bits<N>,
    ) -> Result<usize, Conflict> {
        loop {
            let before = reached;
            for (row, mover) in self.rows[..count].iter().zip(0..) {
                if row.held.is_some_and(|held| reached.has(held.into())) {
                    let new = row.values - reached;
                    if let Some(goal) = (new & goals).first() {
                        self.movers[goal] = mover;
                        return Ok(goal);
                    }
                    new.for_each(|value| self.movers[value] = mover);
                    reached |= new;
                }
            }
            if reached == before {
                return context.fail();
            }
            context.check_limits(count * N)?;
        }
    }

    /// Makes the moves that lead to a value, back to a source or to a row that held nothing.
    /// Returns the value at which they began.
    fn move_along(&mut self, mut value: usize, sources: Bits<N>) -> usize {
        while !sources.has(value) {
            match self.rows[self.movers[value] as usize].held.replace(value as u16) {
                Some(left) => value = left.into(),
                None => break,
            }
        }
        value
    }

    /// Finds the components, once each of the first `count` rows holds a value. The `spare` values
    /// could take another holder, and the `surplus` ones could lose one.
    pub(crate) fn find_components(&mut self, count: usize, spare: Bits<N>, surplus: Bits<N>) {
        let mut held = Bits::EMPTY;
        for row in &self.rows[..count] {
            let value = row.held.map_or(0, usize::from);
            if !held.has(value) {
                held.put(value, true);
                self.links[value] = if spare.has(value) { surplus } else { Bits::EMPTY };
            }
            self.links[value] |= row.values;
        }
        // The spare values that nobody holds all have the same links, and are visited as one.
        let idle = spare - held;
        let (mut unvisited, mut pending) = (held | idle, Bits::EMPTY);
        let mut visit = Visit { reach: held, earlier: Bits::EMPTY };
        loop {
            if let Some(value) = (visit.reach & unvisited).first() {
                let (entered, reach) = match idle.has(value) {
                    true => (idle, surplus),
                    false => (Bits::only(value), self.links[value]),
                };
                self.path.push(std::mem::replace(&mut visit, Visit { reach, earlier: pending }));
                (unvisited, pending) = (unvisited - entered, pending | entered);
                continue;
            }
            let Some(mut parent) = self.path.pop() else { return };
            if (visit.reach & visit.earlier).is_empty() {
                let component = pending - visit.earlier;
                (component & held).for_each(|value| self.links[value] = component);
                pending = visit.earlier;
            } else {
                parent.reach |= visit.reach;
            }
            visit = parent;
        }
    }

    /// The values that a row cannot take, once the components are found.
    #[inline]
    pub(crate) fn unsupported(&self, row: usize) -> Bits<N> {
        let Row { values, held } = self.rows[row];
        values - self.links[held.map_or(0, usize::from)]
    }
}
