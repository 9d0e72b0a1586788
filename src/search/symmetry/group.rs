//! A group of symmetries, as permutations of the facts `x = v`.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Drawing, Freedom};
use crate::automorphisms::{Allowance, Chain, Finder, Graph, Permutation, Spent};
use crate::constraints::{Condition, Rule};
use crate::count::Count;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::{Statement, Symmetry};
use crate::search::Assignment;
use crate::store::Ranges;
use crate::var::VarId;

#[derive(Clone)]
pub(crate) struct Group {
    /// The variables whose facts it moves and that tell solutions apart, in order.
    pub(crate) vars: Vec<VarId>,
    /// In order, all their facts, and those of other variables that a declared symmetry lists.
    /// A fact's number is its position here.
    pub(crate) facts: Vec<Assignment>,
    /// As they were declared, until the group is [restricted](Self::restrict).
    pub(crate) generators: Vec<Permutation>,
    pub(super) chain: Chain,
    /// If it was found, what it is the group of. The facts are the first vertices.
    pub(super) graph: Option<Arc<Graph>>,
}

impl Group {
    /// The most facts that the symmetries may move.
    const MOST_FACTS: u128 = 1 << 16;
    /// The most that the members times the facts may be, where they have to be listed: 16 MB.
    const MOST_IMAGES: u128 = 1 << 22;
    /// The finder takes a variable with more values as a whole, where it can.
    const MOST_VALUES: u64 = 64;

    /// A model's symmetries, still to be [closed](Self::close), or `None` if they move too many facts.
    pub(crate) fn new(statement: &Statement) -> Result<Option<Self>, Error> {
        let listed = statement.symmetries.iter().flat_map(|symmetry| symmetry.vars.iter());
        let mut vars: Vec<_> = listed.map(|var| var.id).collect();
        vars.sort_unstable();
        vars.dedup();
        let Some(mut group) = Self::trivial(statement, vars) else { return Ok(None) };
        for (symmetry, position) in statement.symmetries.iter().zip(1..) {
            let generator = group.tabulate(symmetry);
            let generator = generator
                .map_err(|why| Error::InvalidSymmetry(format!("symmetry {position} {why}")))?;
            group.generators.push(generator);
        }
        Ok(Some(group))
    }

    fn trivial(statement: &Statement, vars: Vec<VarId>) -> Option<Self> {
        let domains = || vars.iter().map(|&id| (id, &statement.domains[id.index()]));
        let count: u128 = domains().map(|(_, domain)| u128::from(domain.size())).sum();
        (count <= Self::MOST_FACTS).then_some(())?;
        let facts = domains()
            .flat_map(|(id, domain)| domain.values().map(move |value| (id, value)))
            .collect();
        Some(Self {
            vars,
            facts,
            generators: Vec::new(),
            chain: Chain::trivial(count as usize),
            graph: None,
        })
    }

    /// All the symmetries that the rules and the givens show in their [drawing](Drawing), which needs to know what is `possible`.
    /// If it is to make classes, its variables are enough to tell solutions apart.
    pub(crate) fn found(
        statement: &Statement,
        (givens, projection): (&[Fact], Option<&[VarId]>),
        possible: &[Ranges],
        makes_classes: bool,
        allowance: &mut Allowance,
    ) -> Result<Self, Spent> {
        let ids = || (0..statement.domains.len() as u32).map(VarId);
        let freedom =
            |id: VarId| match (statement.domains[id.index()].size(), is_shown(id, projection)) {
                (2..=Self::MOST_VALUES, is_shown) => Freedom::Listed { is_shown },
                (_, is_shown) => Freedom::Reversible { is_shown },
            };
        let mut freedoms: Vec<_> = ids().map(freedom).collect();
        let listed = |freedoms: &[Freedom]| {
            Vec::from_iter(
                ids().filter(|id| freedoms[id.index()] == Freedom::Listed { is_shown: true }),
            )
        };
        if makes_classes {
            let others = statement.not_following_from(&listed(&freedoms), projection);
            others.iter().for_each(|id| freedoms[id.index()] = Freedom::Listed { is_shown: true });
        }
        let group = Self::trivial(statement, listed(&freedoms)).ok_or(Spent)?;
        let givens: Vec<Rule> = givens.iter().map(|&given| Condition::from(given).into()).collect();
        let mut drawing = Drawing::new(&statement.domains, &freedoms, allowance)?;
        drawing.require(&mut statement.rules.iter().map(|it| &it.rule).chain(&givens), possible)?;
        let graph = drawing.finish()?;
        let chain = Finder::new(&graph, allowance)?.group(group.facts.len())?;
        Ok(Self {
            generators: chain.generators().cloned().collect(),
            chain,
            graph: Some(graph.into()),
            ..group
        })
    }

    pub(crate) fn order(&self) -> Count {
        self.chain.order()
    }

    /// Whether the members of a group on so many facts could be listed.
    pub(super) fn is_small(chain: &Chain, facts: usize) -> bool {
        chain.order() <= Self::MOST_IMAGES / facts.max(1) as u128
    }

    /// Every member, the identity first, unless they are too many.
    pub(crate) fn members(&self) -> Option<Vec<Permutation>> {
        Self::is_small(&self.chain, self.facts.len()).then(|| self.chain.members())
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

    /// Makes the group of the generators. After an error it has a part of that.
    pub(crate) fn close(&mut self, allowance: &mut Allowance) -> Result<(), Spent> {
        self.chain = Chain::trivial(self.facts.len());
        self.chain.generate(&self.generators, allowance)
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
    ///
    /// Of a group too large to list it keeps only generators, and it is an error if that loses any.
    pub(crate) fn restrict(
        &mut self,
        givens: &[Fact],
        projection: Option<&[VarId]>,
        allowance: &mut Allowance,
    ) -> Result<(), Spent> {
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
        let keeps = |member: &Permutation| {
            let image = |at: usize| member[at] as usize;
            (0..shown.len()).all(|at| shown[at] == shown[image(at)])
                && sides.iter().all(|(out, left)| {
                    out.iter().all(|&at| is_out[image(at)])
                        || matches!(left[..], [only] if is_alone[image(only)])
                })
        };
        self.vars.retain(|&id| is_shown(id, projection));
        if self.generators.iter().all(keeps) {
            return Ok(());
        }
        let members = self.members();
        let is_whole = members.is_some();
        self.generators = members.unwrap_or_else(|| self.chain.generators().cloned().collect());
        self.generators.retain(keeps);
        let closed = self.close(allowance);
        self.generators = self.chain.generators().cloned().collect();
        closed.and(is_whole.then_some(()).ok_or(Spent))
    }
}

fn is_shown(id: VarId, projection: Option<&[VarId]>) -> bool {
    id == VarId::ZERO || projection.is_none_or(|vars| vars.binary_search(&id).is_ok())
}
