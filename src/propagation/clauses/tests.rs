//! Watched clauses in both modes, against looking at every clause until none has anything to say.

use crate::fact::{Fact, Relation};
use crate::propagation::{Builder, Culprit, Halt, Posting, Source, Space, Stop};
use crate::random::Random;
use crate::store::{Ranges, Store};
use crate::var::{ModelId, VarId};

/// The distances between a variable's values, which give it each shape of domain.
const SPREADS: [i64; 4] = [1, 7, 100, 10_000];
const VARIABLES: u32 = 6;

fn draw_fact(store: &Store, id: VarId, random: &mut Random) -> Fact {
    use Relation::{AtLeast, AtMost, Equal, NotEqual};
    let value = store.nth_value(id, random.below(store.domain(id).size()));
    Fact::raw(id, [Equal, NotEqual, AtMost, AtLeast][random.index(4)], value)
}

/// Returns whether the store is consistent.
fn close(store: &mut Store, clauses: &[Vec<Fact>]) -> bool {
    let before = store.prunings();
    for clause in clauses {
        let open: Vec<_> = clause.iter().filter(|&&fact| !store.refutes(fact)).collect();
        match open[..] {
            [] => return false,
            [&only] => store.enforce(only).unwrap(),
            _ => {}
        }
    }
    store.prunings() == before || close(store, clauses)
}

/// Decides and undoes at random in a space at its root, and in a copy of its domains.
fn walk<const RECORDS: bool>(
    mut space: Space<RECORDS>,
    mut plain: Store,
    clauses: &[Vec<Fact>],
    random: &mut Random,
) {
    for _ in 0..40 {
        for id in plain.ids() {
            assert!(plain.runs(id).eq(space.store.runs(id)), "{id:?} under {clauses:?}");
        }
        let fact = draw_fact(&plain, VarId(1 + random.below(VARIABLES.into()) as u32), random);
        for store in [&mut plain, &mut space.store] {
            store.push_level();
            store.enforce(fact).ok();
        }
        let result = space.run_to_fixpoint(&mut ());
        assert_eq!(result.is_ok(), close(&mut plain, clauses), "{clauses:?}");
        if let Err(Halt::Failed(Culprit::Clause(id))) = result {
            let Source::Rule(rule) = space.clauses.source(id) else { panic!("none is learnt") };
            assert!(clauses[rule as usize].iter().all(|&fact| space.store.refutes(fact)));
        }
        if result.is_err() || random.one_in(5) {
            let level = random.index(plain.level());
            plain.undo_to(level);
            space.undo_to(level);
        }
    }
}

#[test]
fn watches_find_what_unit_propagation_does_and_name_the_rule_that_fails() {
    let mut walks = 0;
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let mut builder = Builder::new(ModelId::ANY, Stop::default(), Posting::Plain);
        for _ in 0..VARIABLES {
            let (count, spread) = (random.between(2, 6), SPREADS[random.index(4)]);
            builder.int_in(&Ranges::of_values((0..count).map(|at| at * spread - 3)));
        }
        let (mut plain, mut clauses) = (Store::clone(&builder), Vec::new());
        for rule in 0..14 {
            let mut ids: Vec<_> = (1..=VARIABLES).map(VarId).collect();
            random.shuffle(&mut ids);
            ids.truncate(2 + random.index(3));
            let clause: Vec<_> = ids.iter().map(|&id| draw_fact(&plain, id, &mut random)).collect();
            builder.begin_rule(rule, "clause");
            builder.clause(clause.iter().copied());
            clauses.push(clause);
        }
        let mut space = builder.finish().unwrap();
        space.take_if(|space| space.start(&mut ()).is_err());
        assert_eq!(space.is_some(), close(&mut plain, &clauses), "seed {seed}");
        if let Some(space) = space {
            walk(space.clone().record().unwrap(), plain.clone(), &clauses, &mut random);
            walk(space, plain, &clauses, &mut random);
            walks += 1;
        }
    }
    assert!(walks > 150, "only {walks} models have a root");
}
