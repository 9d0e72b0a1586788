//! A group of symmetries, as permutations of the facts `x = v`.

use fixedbitset::FixedBitSet;

use super::closure::{Closure, Permutation};
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::{Statement, Symmetry};
use crate::propagation::Stop;
use crate::search::{Assignment, Stopped};
use crate::var::VarId;

#[derive(Clone)]
pub(crate) struct Group {
    /// The variables that some symmetry lists, in order.
    pub(crate) vars: Vec<VarId>,
    /// All their facts, in order. A fact's number is its position here.
    pub(crate) facts: Vec<Assignment>,
    /// As they were declared, until the group is [restricted](Self::restrict).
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
    /// Finding that a generator does not fit can take as long as making the largest group.
    const MOST_LEFT_OUT: usize = 3;

    /// A model's symmetries, still to be [closed](Self::close), or `None` if they move too many facts.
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
        let (generators, members) = Default::default();
        let mut group = Self { vars, facts, generators, members, is_whole: true };
        for (symmetry, position) in statement.symmetries.iter().zip(1..) {
            let generator = group.tabulate(symmetry);
            let generator = generator
                .map_err(|why| Error::InvalidSymmetry(format!("symmetry {position} {why}")))?;
            group.generators.push(generator);
        }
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

    /// What to call a member in an error.
    pub(crate) fn name(&self, member: &Permutation) -> String {
        let position = self.generators.iter().position(|generator| generator == member);
        position.map_or("a product of the symmetries".into(), |at| format!("symmetry {}", at + 1))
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
        let is_bijection = FixedBitSet::from_iter(images.iter().map(|&image| image as usize))
            .count_ones(..)
            == images.len();
        if is_bijection { Ok(images) } else { Err("maps two facts to one".into()) }
    }

    /// Makes the members, from the generators with which the group stays small enough.
    pub(crate) fn close(&mut self, stop: &mut Stop) -> Result<(), Stopped> {
        let most = Self::MOST_IMAGES / self.facts.len().max(1);
        let (mut closure, mut left_out) = (Closure::new(self.facts.len()), 0);
        for generator in &self.generators {
            if left_out < Self::MOST_LEFT_OUT && !closure.add(generator, most, stop)? {
                left_out += 1;
            }
        }
        (self.members, self.is_whole) = (closure.members, left_out == 0);
        Ok(())
    }

    /// Whether the symmetries list enough variables to tell what they do to these givens and this
    /// projection. An unlisted variable may be unaffected, or may follow from the listed ones.
    pub(crate) fn covers(&self, givens: &[Fact], projection: Option<&[VarId]>) -> bool {
        let is_listed = |id: &VarId| *id == VarId::ZERO || self.vars.binary_search(id).is_ok();
        givens.iter().all(|given| is_listed(&given.id))
            && projection.is_none_or(|shown| {
                self.vars.iter().all(|&id| is_shown(id, projection)) || shown.iter().all(is_listed)
            })
    }

    /// Keeps the members under which some givens and a projection, which it covers, say the same.
    ///
    /// What the givens leave of each variable decides, not how they are written. A member keeps
    /// them if, for each variable, it maps the values ruled out to values ruled out, or the one
    /// value left to one that is left alone. Products of such members keep them too.
    pub(crate) fn restrict(
        &mut self,
        givens: &[Fact],
        projection: Option<&[VarId]>,
        stop: &mut Stop,
    ) -> Result<(), Stopped> {
        let mut is_out = vec![false; self.facts.len()];
        for given in givens {
            self.numbers_of(given.id).for_each(|at| is_out[at] |= !given.admits(self.facts[at].1));
        }
        let sides = self.vars.iter().map(|&id| self.numbers_of(id).partition(|&at| is_out[at]));
        let sides: Vec<(Vec<usize>, Vec<usize>)> = sides.collect();
        let mut is_alone = vec![false; self.facts.len()];
        sides
            .iter()
            .filter(|(_, left)| left.len() == 1)
            .for_each(|(_, left)| is_alone[left[0]] = true);
        let shown: Vec<_> = self.facts.iter().map(|&(id, _)| is_shown(id, projection)).collect();
        let keeps = |member: &&Permutation| {
            let image = |at: usize| member[at] as usize;
            (0..shown.len()).all(|at| shown[at] == shown[image(at)])
                && sides.iter().all(|(out, left)| {
                    out.iter().all(|&at| is_out[image(at)])
                        || matches!(left[..], [only] if is_alone[image(only)])
                })
        };
        if !self.members.iter().all(|member| keeps(&member)) {
            let mut closure = Closure::new(self.facts.len());
            for member in self.members.iter().filter(keeps) {
                closure.add(member, usize::MAX, stop)?;
            }
            (self.members, self.generators) = (closure.members, closure.generators);
        }
        self.vars.retain(|&id| is_shown(id, projection));
        Ok(())
    }
}

fn is_shown(id: VarId, projection: Option<&[VarId]>) -> bool {
    id == VarId::ZERO || projection.is_none_or(|vars| vars.binary_search(&id).is_ok())
}
