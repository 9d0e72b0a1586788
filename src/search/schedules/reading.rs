//! Finds a temporal network in a model.
//!
//! An arc is a rule that holds whatever happens, and bounds the difference of two open variables: a
//! sum, or a maximum or minimum. Variables whose difference is fixed are one event. Other rules are
//! left out, and so are variables that no arcs join to a task.

use super::network::{HORIZON, Network, Use};
use crate::constraints::{Comparison, Row, Rule, Test};
use crate::model::Statement;
use crate::propagation::Lists;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// A `cumulative` or a `disjunctive`.
#[derive(Clone)]
pub(crate) struct Resource {
    /// Each is `[start, duration, presence, demand]`.
    pub(crate) tasks: Vec<[IntVar; 4]>,
    pub(crate) capacity: IntVar,
}

pub(crate) fn resources(statement: &Statement) -> Vec<Resource> {
    let resource = |rule: &Rule| match rule {
        Rule::Cumulative(rule) => {
            Some(Resource { tasks: rule.tasks.clone(), capacity: rule.capacity })
        }
        Rule::Disjunctive(rule) => {
            let task =
                |&[start, duration, presence]: &[IntVar; 3]| [start, duration, presence, 1.into()];
            Some(Resource { tasks: rule.tasks.iter().map(task).collect(), capacity: 1.into() })
        }
        _ => None,
    };
    statement.rules.iter().filter_map(|required| resource(&required.rule)).collect()
}

pub(super) struct Reading {
    pub(super) network: Network,
    /// For each event, a view of its time.
    pub(super) anchors: Vec<IntVar>,
    /// Each open start, with its event and how long after that it is.
    pub(super) starts: Vec<(IntVar, usize, i64)>,
}

/// `from + delay <= to`, and no less if it `is_exact`.
#[derive(Clone, Copy)]
struct Difference {
    from: VarId,
    to: VarId,
    delay: i64,
    is_exact: bool,
}

/// Which event each variable belongs to, and how long after it the variable is.
type Places = Vec<Option<(usize, i64)>>;

impl Reading {
    /// The presences, durations and demands are fixed in the store. There is no network if its arcs
    /// have a cycle, as under a longest wait, or if a start is scaled or a number is huge.
    pub(super) fn new(
        statement: &Statement,
        resources: &[Resource],
        store: &Store,
    ) -> Option<Self> {
        let (tasks, differences) = (tasks(resources, store)?, differences(statement, store));
        let open = tasks.iter().map(|task| task.0).filter(|&start| !store.is_fixed(start));
        let (mut anchors, places) = events(&differences, open.map(|it| it.id), store.len())?;
        let arcs = differences.iter().filter(|it| !it.is_exact).filter_map(|it| {
            let ((from, late), (to, early)) = places[it.from.index()].zip(places[it.to.index()])?;
            (from != to).then_some((from, to, late + it.delay - early))
        });
        let (arcs, mut uses): (Vec<_>, _) = (arcs.collect(), Vec::new());
        for (start, task) in tasks {
            let (event, offset) = match places[start.id.index()] {
                Some((event, offset)) => (event, bounded(offset.checked_add(start.offset)?)?),
                None => (anchors.len(), 0),
            };
            anchors.extend((event == anchors.len()).then_some(start));
            uses.push((event, Use { offset, ..task }, start));
        }
        let (count, order) = (anchors.len(), topological_order(anchors.len(), &arcs)?);
        let mut numbers = vec![0; count];
        order.iter().enumerate().for_each(|(number, &event)| numbers[event] = number);
        let anchors: Vec<_> = order.iter().map(|&event| anchors[event]).collect();
        let window = |&anchor| bounded(store.min(anchor)).map(|min| (min, store.max(anchor)));
        let arcs = arcs.iter().map(|&(from, to, delay)| (numbers[from], numbers[to], delay));
        let goal = goal(statement, store).and_then(|id| places[id.index()]);
        let network = Network {
            windows: anchors.iter().map(window).collect::<Option<_>>()?,
            before: Lists::grouped(count, arcs.clone().map(|it| (it.1, (it.0 as u32, it.2)))),
            after: Lists::grouped(count, arcs.map(|it| (it.0, (it.1 as u32, it.2)))),
            uses: Lists::grouped(count, uses.iter().map(|it| (numbers[it.0], it.1))),
            capacities: resources.iter().map(|resource| store.max(resource.capacity)).collect(),
            goal: goal.map(|(event, _)| numbers[event]),
        };
        let starts = uses.iter().map(|&(event, task, start)| (start, numbers[event], task.offset));
        let mut is_listed = vec![false; store.len()];
        let mut is_new = |id: VarId| !std::mem::replace(&mut is_listed[id.index()], true);
        let starts = starts.filter(|it| !store.is_fixed(it.0) && is_new(it.0.id)).collect();
        // List scheduling finds room for each task of an event alone.
        let repeats = |own: &[Use]| own.windows(2).any(|it| it[0].resource == it[1].resource);
        let is_sound = !network.uses.iter().any(repeats);
        is_sound.then_some(Self { network, anchors, starts })
    }
}

fn bounded(time: impl Into<i128>) -> Option<i64> {
    i64::try_from(time.into()).ok().filter(|time| (-HORIZON..=HORIZON).contains(time))
}

/// Each task that takes some time and some room, with its start.
fn tasks(resources: &[Resource], store: &Store) -> Option<Vec<(IntVar, Use)>> {
    let mut all = Vec::new();
    for (resource, Resource { tasks, capacity }) in resources.iter().enumerate() {
        for task @ &[start, ..] in tasks {
            let [_, duration, presence, demand] = task.map(|view| store.min(view));
            let fits = duration <= HORIZON && demand <= store.max(*capacity).min(HORIZON);
            if presence > 0 && duration > 0 && demand > 0 {
                (fits && (start.scale == 1 || store.is_fixed(start))).then_some(())?;
                all.push((start, Use { resource, offset: 0, duration, demand }));
            }
        }
    }
    Some(all)
}

fn differences(statement: &Statement, store: &Store) -> Vec<Difference> {
    let mut all = Vec::new();
    for rule in statement.flat_rules() {
        match &*rule {
            Rule::Guarded(rule) if store.entails(rule.guard) => {
                if let Test::Linear(row) = &rule.test {
                    all.extend(difference(row, store));
                }
            }
            Rule::Extremum(rule) => {
                let sign = if rule.is_maximum { 1 } else { -1 };
                let row =
                    |&var| Row::new([(sign, var), (-sign, rule.result)], Comparison::AtMost, 0);
                all.extend(rule.vars.iter().filter_map(|var| difference(&row(var)?, store)));
            }
            _ => {}
        }
    }
    all
}

fn difference(row: &Row, store: &Store) -> Option<Difference> {
    let (mut open, mut room) = (Vec::new(), row.constant);
    for &(id, factor) in &row.terms {
        match store.value(id.into()) {
            Some(value) => room = room.checked_sub(i128::from(factor) * i128::from(value))?,
            None if open.len() == 2 => return None,
            None => open.push((i128::from(factor), id)),
        }
    }
    let [one, other] = open.try_into().ok()?;
    let ((factor, from), (opposite, to)) = (one.max(other), one.min(other));
    let is_difference = factor > 0 && opposite == -factor && row.comparison != Comparison::NotEqual;
    let delay = -bounded(is_difference.then(|| room.div_euclid(factor))?)?;
    Some(Difference { from, to, delay, is_exact: row.comparison == Comparison::Equal })
}

/// The events that differences join to the seeds, each as its first variable.
fn events(
    differences: &[Difference],
    seeds: impl Iterator<Item = VarId>,
    variables: usize,
) -> Option<(Vec<IntVar>, Places)> {
    let ends = differences.iter().flat_map(|it| {
        [(it.from, it.to, it.delay), (it.to, it.from, -it.delay)]
            .map(|(near, far, delay)| (near.index(), (far, it.is_exact.then_some(delay))))
    });
    let links = Lists::grouped(variables, ends);
    let (mut anchors, mut places) = (Vec::new(), vec![None; variables]);
    let mut seeds: Vec<_> = seeds.collect();
    while let Some(seed) = seeds.pop() {
        let (event, mut tied) = (anchors.len(), vec![(seed, 0)]);
        anchors.extend(places[seed.index()].is_none().then(|| IntVar::from(seed)));
        while let Some((id, offset)) = tied.pop() {
            if places[id.index()].is_some() {
                continue;
            }
            places[id.index()] = Some((event, bounded(offset)?));
            for &(other, delay) in &links[id.index()] {
                match delay {
                    Some(delay) => tied.push((other, offset + delay)),
                    None => seeds.push(other),
                }
            }
        }
    }
    Some((anchors, places))
}

/// `None` if the arcs have a cycle.
fn topological_order(count: usize, arcs: &[(usize, usize, i64)]) -> Option<Vec<usize>> {
    let (after, mut waiting) =
        (Lists::grouped(count, arcs.iter().map(|it| (it.0, it.1))), vec![0; count]);
    arcs.iter().for_each(|arc| waiting[arc.1] += 1);
    let mut order: Vec<_> = (0..count).filter(|&event| waiting[event] == 0).collect();
    for place in 0..count {
        for &next in &after[*order.get(place)?] {
            waiting[next] -= 1;
            order.extend((waiting[next] == 0).then_some(next));
        }
    }
    Some(order)
}

/// The one open variable of the cost, if the cost grows with it.
fn goal(statement: &Statement, store: &Store) -> Option<VarId> {
    let cost = statement.cost()?;
    let mut open = cost.terms.iter().filter(|term| !store.is_fixed(term.1));
    let &(factor, view) = open.next()?;
    (open.next().is_none() && factor.signum() == view.scale.signum().into()).then_some(view.id)
}
