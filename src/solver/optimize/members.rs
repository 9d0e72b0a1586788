//! Which searches take turns on each thread of an optimisation.

use crate::search::{
    CoreSearch, DestructiveSearch, DispatchSearch, GuidedSearch, Member, NeighbourhoodSearch,
    Portfolio, Presolve, ProposalSearch, RelaxedSearch, RestartSearch, Restarts, Start,
    StaticOrderSearch, Strategy, Terms, Tree, follow_hint,
};
use crate::solver::Query;

/// How an optimisation is to search the whole model.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Method {
    pub(in crate::solver) strategy: Strategy,
    pub(in crate::solver) restarts: Option<Restarts>,
}

/// What one thread multiplies the members' shares by. A member with 0 is left out.
#[derive(Clone, Copy)]
struct Role {
    static_order: f64,
    learning: f64,
    cores: f64,
    relaxation: f64,
    neighbourhoods: f64,
}

impl Role {
    const ALONE: Self =
        Self { static_order: 1.0, learning: 1.0, cores: 1.0, relaxation: 1.0, neighbourhoods: 1.0 };
    const NONE: Self =
        Self { static_order: 0.0, learning: 0.0, cores: 0.0, relaxation: 0.0, neighbourhoods: 0.0 };
    /// Several threads take these in order, again and again: one looks for the proof, one for better
    /// solutions, one for the bound, and one more for solutions.
    const TEAM: [Self; 4] = [
        Self { static_order: 1.0, learning: 2.0, cores: 1.0, neighbourhoods: 0.1, ..Self::NONE },
        Self { learning: 0.3, relaxation: 4.0, neighbourhoods: 1.0, ..Self::NONE },
        Self { learning: 0.3, cores: 16.0, relaxation: 2.0, ..Self::NONE },
        Self { learning: 0.1, neighbourhoods: 4.0, ..Self::NONE },
    ];
}

/// Makes a member, if it suits the question.
type Maker<'a> = dyn Fn() -> Option<Box<dyn Member>> + 'a;

/// The cores and the relaxation wait for this many times as long as learning does.
const BOUNDING_DELAYS: u64 = 8;

impl Method {
    pub(in crate::solver) const FREE: Self = Self { strategy: Strategy::Free, restarts: None };

    /// Whether it is plain branch and bound.
    pub(in crate::solver) fn is_one_tree(self) -> bool {
        self.strategy == Strategy::Stated
            && self.restarts.is_none_or(|restarts| restarts == Restarts::Never)
    }

    /// The searches of one of some threads. Each takes its share from all those before it.
    pub(in crate::solver) fn portfolio(
        self,
        query: &Query,
        mut tree: Tree,
        (thread, threads): (usize, usize),
    ) -> Portfolio {
        let (readout, turn) = (query.readout(), query.options.tuning.optimizing_turn);
        let is_free = self.strategy != Strategy::Stated && !tree.space.stop.is_due();
        if is_free {
            follow_hint(&query.statement, &mut tree);
        }
        let role = if threads > 1 && is_free {
            Role::TEAM[thread % Role::TEAM.len()]
        } else {
            Role::ALONE
        };
        let start =
            query.learning_start(Presolve::KeepingAnOptimum, thread as u64).filter(|_| is_free);
        let later =
            || start.clone().map(|start| Start { delay: BOUNDING_DELAYS * start.delay, ..start });
        let neighbourhoods = || {
            let factory = start.as_ref().map(|start| start.factory.clone());
            let search =
                NeighbourhoodSearch::new(tree.clone(), readout, &query.statement, factory, true);
            if thread % 2 == 1 { search.favoured() } else { search }
        };
        let members: [(f64, &Maker); 4] = [
            (role.learning, &|| query.learning_search(self.strategy, None, thread as u64)),
            (role.cores, &|| Some(Box::new(CoreSearch::member(later()?)))),
            (role.relaxation, &|| Some(Box::new(RelaxedSearch::member(later()?)))),
            (role.neighbourhoods, &|| {
                if is_free {
                    Some(Box::new(neighbourhoods()))
                } else {
                    stated_neighbourhoods(query, &tree)
                }
            }),
        ];
        let wanted = members.into_iter().filter(|(weight, _)| *weight > 0.0);
        let mut others: Vec<_> = wanted
            .filter_map(|(weight, make)| Some((make()?, Terms { weight, ..Terms::turns_of(turn) })))
            .collect();
        if is_free && role.static_order > 0.0 {
            // When its end is in sight, the searches that it is about to make needless must not grow with it.
            let terms = Terms {
                weight: role.static_order,
                counts_for_later: false,
                ..Terms::turns_of(turn)
            };
            others.insert(0, (Box::new(StaticOrderSearch::new(tree.clone(), readout)), terms));
        }
        if is_free && thread == 0 && ProposalSearch::suits(&query.statement) {
            let bound = DestructiveSearch::new(tree.clone(), readout);
            others.push((Box::new(bound), Terms::turns_of(turn)));
        }
        for (member, terms) in query.local_searches(thread as u64).filter(|_| is_free) {
            others.push((member, Terms { weight: role.neighbourhoods, ..terms }));
        }
        if is_free && thread == 0 {
            let dispatch = DispatchSearch::new(&query.statement, &tree, readout, turn);
            others.extend(dispatch.map(|(search, terms)| (Box::new(search) as _, terms)));
        }
        others.extend(query.hint_search(&tree));
        let leader =
            GuidedSearch::new(RestartSearch::new(tree, readout, self.strategy, self.restarts));
        let mut portfolio: Portfolio = Portfolio::new(Box::new(leader), turn);
        others.into_iter().for_each(|(member, terms)| portfolio.add(member, terms));
        portfolio
    }
}

/// A search of the neighbourhoods that the model states, if there are any.
pub(super) fn stated_neighbourhoods(query: &Query, tree: &Tree) -> Option<Box<dyn Member>> {
    let search = || {
        NeighbourhoodSearch::new(tree.clone(), query.readout(), &query.statement, None, false)
            .favoured()
    };
    (!query.statement.neighbourhoods.is_empty()).then(|| Box::new(search()) as _)
}
