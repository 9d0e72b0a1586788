//! A group of symmetries, as permutations of the facts `x = v`.

use std::collections::HashSet;
use std::sync::Arc;

use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::{Statement, Symmetry};
use crate::search::Assignment;
use crate::var::VarId;

/// For each fact's number, the number of its image.
pub(super) type Permutation = Arc<[u32]>;

pub(crate) struct Group {
    /// The variables that some symmetry lists, in order.
    pub(crate) vars: Vec<VarId>,
    /// All their facts, in order. A fact's number is its position here.
    pub(crate) facts: Vec<Assignment>,
    /// As they were declared.
    pub(crate) generators: Vec<Permutation>,
    /// Every member, the identity first.
    pub(crate) members: Vec<Permutation>,
    /// False if some generators were left out, to keep the group small.
    pub(crate) is_whole: bool,
}

impl Group {
    /// The most facts that the symmetries may move.
    const MOST_FACTS: u128 = 1 << 16;
    /// The most that the members times the facts may be: 16 MB.
    const MOST_IMAGES: usize = 1 << 22;

    /// The group that a model's symmetries generate, or `None` if they move too many facts.
    pub(crate) fn new(statement: &Statement) -> Result<Option<Self>, Error> {
        let listed = statement.symmetries.iter().flat_map(|symmetry| symmetry.vars.iter());
        let mut vars: Vec<_> = listed.map(|var| var.id).collect();
        vars.sort_unstable();
        vars.dedup();
        let ranges = |id: VarId| {
            statement.domains[id.index()].as_slice().iter().map(move |&range| (id, range))
        };
        let ranges = || vars.iter().flat_map(|&id| ranges(id));
        if ranges().map(|(_, (low, high))| u128::from(high.abs_diff(low)) + 1).sum::<u128>()
            > Self::MOST_FACTS
        {
            return Ok(None);
        }
        let facts: Vec<_> = ranges()
            .flat_map(|(id, (low, high))| (low..=high).map(move |value| (id, value)))
            .collect();
        let members = vec![(0..facts.len() as u32).collect()];
        let mut group = Self { vars, facts, generators: Vec::new(), members, is_whole: true };
        for (symmetry, position) in statement.symmetries.iter().zip(1..) {
            let generator = group.tabulate(symmetry);
            let generator = generator
                .map_err(|why| Error::InvalidSymmetry(format!("symmetry {position} {why}")))?;
            group.generators.push(generator);
        }
        group.close();
        Ok(Some(group))
    }

    /// The numbers of a variable's facts.
    pub(crate) fn numbers_of(&self, id: VarId) -> std::ops::Range<usize> {
        self.facts.partition_point(|fact| fact.0 < id)
            ..self.facts.partition_point(|fact| fact.0 <= id)
    }

    pub(crate) fn number(&self, fact: Assignment) -> Option<usize> {
        self.facts.binary_search(&fact).ok()
    }

    pub(crate) fn fact(&self, number: usize) -> Fact {
        let (id, value) = self.facts[number];
        Fact::raw(id, Relation::Equal, value)
    }

    fn tabulate(&self, symmetry: &Symmetry) -> Result<Permutation, String> {
        let mut images = vec![None; self.facts.len()];
        for (index, var) in symmetry.vars.iter().enumerate() {
            for number in self.numbers_of(var.id) {
                let value = var.apply(self.facts[number].1);
                let (to, to_value) = (symmetry.map)(index, value);
                let target = symmetry
                    .vars
                    .get(to)
                    .and_then(|var| Some((var.id, var.invert(to_value.into())?)));
                let mapping = format_args!("maps ({index}, {value}) to ({to}, {to_value})");
                let Some(image) = target.and_then(|target| self.number(target)) else {
                    return Err(format!("{mapping}, which is not one of its variables' values"));
                };
                if images[number].replace(image).is_some_and(|other| other != image) {
                    return Err(format!("{mapping}, and maps the same fact elsewhere too"));
                }
            }
        }
        let images: Permutation =
            images.iter().enumerate().map(|(own, image)| image.unwrap_or(own) as u32).collect();
        let is_bijection = images.iter().collect::<HashSet<_>>().len() == images.len();
        if is_bijection { Ok(images) } else { Err("maps two facts to one".into()) }
    }

    /// Takes in each generator with which the group stays small enough.
    fn close(&mut self) {
        let mut taken = Vec::new();
        for generator in &self.generators {
            taken.push(generator.clone());
            match closure(&self.members[0], &taken, Self::MOST_IMAGES / self.facts.len().max(1)) {
                Some(members) => self.members = members,
                None => {
                    taken.pop();
                    self.is_whole = false;
                }
            }
        }
    }

    /// Keeps the members under which the givens and the projection say the same.
    pub(crate) fn restrict(&mut self, givens: &[Fact], projection: Option<&[VarId]>) {
        let is_listed = |id: &VarId| *id == VarId::ZERO || self.vars.binary_search(id).is_ok();
        let is_shown = |id: &VarId| {
            *id == VarId::ZERO || projection.is_none_or(|vars| vars.binary_search(id).is_ok())
        };
        // What a symmetry does to a variable that it does not list is unknown.
        let is_known = givens.iter().all(|given| is_listed(&given.id))
            && (self.vars.iter().all(is_shown)
                || projection.is_some_and(|vars| vars.iter().all(is_listed)));
        let mut roles: Vec<_> =
            self.facts.iter().map(|(id, _)| (is_shown(id), false, false)).collect();
        for given in givens {
            for number in self.numbers_of(given.id) {
                let (admits, (_, required, forbidden)) =
                    (given.admits(self.facts[number].1), &mut roles[number]);
                if given.relation == Relation::Equal {
                    *required |= admits
                } else {
                    *forbidden |= !admits
                }
            }
        }
        self.members.retain(|member| {
            member.iter().zip(&roles).all(|(&image, role)| roles[image as usize] == *role)
        });
        if !is_known {
            self.members.truncate(1);
        }
        self.vars.retain(is_shown);
    }
}

/// Every product of the generators, unless there are more than `most`.
fn closure(
    identity: &Permutation,
    generators: &[Permutation],
    most: usize,
) -> Option<Vec<Permutation>> {
    let mut members = vec![identity.clone()];
    let mut known: HashSet<_> = members.iter().cloned().collect();
    let mut next = 0;
    while next < members.len() {
        for generator in generators {
            let product: Permutation =
                members[next].iter().map(|&fact| generator[fact as usize]).collect();
            if known.insert(product.clone()) {
                members.push(product);
            }
        }
        next += 1;
        if members.len() > most {
            return None;
        }
    }
    Some(members)
}
