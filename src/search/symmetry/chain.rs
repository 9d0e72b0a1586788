//! Cuts a search into units that leave out most symmetric solutions.

use std::cmp::Reverse;

use super::Group;
use super::closure::Permutation;
use crate::search::{Assignment, Stopped, Tree, Unit};
use crate::var::VarId;

/// The most orbits that a unit lies under, which is as many as the packed kernel can tally.
const MOST_ORBITS: usize = 4;
/// With this many units made, or this many facts chosen, no further symmetry is broken.
const MOST_UNITS: usize = 4096;
const LONGEST_CHAIN: usize = 16;
/// The most facts that are propagated, to choose among variables with equally large orbits.
const MOST_PROBES: usize = 1024;

/// Units whose weighted counts add up to the count of the whole tree, which the group must preserve.
pub(crate) fn orbit_units(tree: &mut Tree, group: &Group) -> Result<Vec<Unit>, Stopped> {
    let mut chain = Chain { tree, group, units: Vec::new() };
    chain.extend(Unit::whole(), &group.members.iter().collect::<Vec<_>>(), 0)?;
    let share = 1.0 / chain.units.len() as f64;
    Ok(chain.units.into_iter().map(|unit| Unit { share, chain: unit.path.len(), ..unit }).collect())
}

struct Chain<'a> {
    tree: &'a mut Tree,
    group: &'a Group,
    units: Vec<Unit>,
}

impl Chain<'_> {
    /// Adds the units for one that `members` preserve, and in which `depth` facts are chosen.
    fn extend(
        &mut self,
        mut unit: Unit,
        members: &[&Permutation],
        depth: usize,
    ) -> Result<(), Stopped> {
        self.tree.begin_unit(&unit);
        if !self.tree.visit(&mut ())? {
            return Ok(());
        }
        let has_room = unit.orbits.len() < MOST_ORBITS
            && depth < LONGEST_CHAIN
            && self.units.len() < MOST_UNITS;
        let chosen = if has_room { self.choose_facts(members)? } else { None };
        let Some(facts) = chosen else {
            self.units.push(unit);
            return Ok(());
        };
        for number in facts {
            let fact = self.group.fact(number);
            if unit.path.contains(&!fact) {
                continue;
            }
            let orbit = orbit(members, number);
            let mut with_fact = unit.piece(unit.path.iter().copied().chain([fact]), 0.0);
            with_fact.factor = &unit.factor * &(orbit.len() as u64).into();
            let facts: Vec<Assignment> =
                orbit.iter().map(|&image| self.group.facts[image]).collect();
            // Of one variable's facts a solution holds just one. With no orbit to tally, a count
            // can still be split into independent components.
            if facts.iter().any(|&(id, _)| id != fact.id) {
                with_fact.orbits = unit.orbits.iter().cloned().chain([facts]).collect();
            }
            let keep_it: Vec<_> = members
                .iter()
                .copied()
                .filter(|member| member[number] as usize == number)
                .collect();
            self.extend(with_fact, &keep_it, depth + 1)?;
            unit.path.extend(orbit.into_iter().map(|image| !self.group.fact(image)));
        }
        Ok(())
    }

    /// The open facts of the best variable to break symmetry on, in the order to take them.
    ///
    /// Large orbits save the most. Among equals, a variable that rules out much makes for small
    /// subtrees; its mildest facts go first, because forbidding them then helps all the others.
    fn choose_facts(&mut self, members: &[&Permutation]) -> Result<Option<Vec<usize>>, Stopped> {
        let mut candidates: Vec<(usize, Vec<usize>)> = Vec::new();
        for &id in self.group.vars.iter().filter(|_| members.len() > 1) {
            let facts = self.open_facts(id);
            let sizes = facts.iter().map(|&number| members.len() / stabilisers(members, number));
            let mean_size = sizes.sum::<usize>() * 2 / facts.len();
            candidates.extend((facts.len() > 1 && mean_size > 2).then_some((mean_size, facts)));
        }
        let Some(largest) = candidates.iter().map(|candidate| candidate.0).max() else {
            return Ok(None);
        };
        candidates.retain(|candidate| candidate.0 == largest);
        let mut best: Option<(f32, Vec<usize>)> = None;
        let mut probes = 0;
        for (_, facts) in candidates {
            probes += facts.len();
            if probes > MOST_PROBES {
                return Ok(Some(best.map_or(facts, |best| best.1)));
            }
            let mut left = facts
                .iter()
                .map(|&number| Ok((self.bits_after(number)?, number)))
                .collect::<Result<Vec<_>, _>>()?;
            left.sort_by_key(|&(bits, number)| (Reverse(bits.to_bits()), number));
            let mean = left.iter().map(|entry| entry.0).sum::<f32>() / left.len() as f32;
            if best.as_ref().is_none_or(|best| mean < best.0) {
                best = Some((mean, left.into_iter().map(|entry| entry.1).collect()));
            }
        }
        Ok(best.map(|best| best.1))
    }

    fn open_facts(&self, id: VarId) -> Vec<usize> {
        let is_open = |&number: &usize| !self.tree.space.store.refutes(self.group.fact(number));
        self.group.numbers_of(id).filter(is_open).collect()
    }

    /// How much is left to search once a fact holds.
    fn bits_after(&mut self, number: usize) -> Result<f32, Stopped> {
        let (_, mark) = self.tree.nest([self.group.fact(number)]);
        let bits = if self.tree.visit(&mut ())? { self.tree.bits() } else { 0.0 };
        self.tree.unnest(mark);
        Ok(bits)
    }
}

fn stabilisers(members: &[&Permutation], number: usize) -> usize {
    members.iter().filter(|member| member[number] as usize == number).count()
}

fn orbit(members: &[&Permutation], number: usize) -> Vec<usize> {
    let mut images: Vec<_> = members.iter().map(|member| member[number] as usize).collect();
    images.sort_unstable();
    images.dedup();
    images
}
