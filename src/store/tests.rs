//! Any sequence of changes and undos leaves the store equal to plain sets copied at each level.

use std::collections::BTreeSet;

use super::{Ranges, Store};
use crate::random::Random;
use crate::var::{IntVar, ModelId};

/// A view over a random small, medium or huge domain, and its values.
fn random_view(store: &mut Store, random: &mut Random) -> (IntVar, BTreeSet<i64>) {
    let width = [1, 10, 63, 64, 200, 4095, 4096, 1 << 40][random.index(8)];
    let scale = [1, 1, -1, 3, -2][random.index(5)];
    let low = [-5, i64::MAX / 3 - width - 9, -i64::MAX / 3 + 9][random.index(3)];
    let runs = (0..random.between(1, 4)).map(|_| {
        let start = random.between(low, low + width);
        (start, (start + random.between(0, 70)).min(low + width))
    });
    let ranges = Ranges::new(runs.chain([(low, low), (low + width, low + width)]));
    let var = IntVar::new(store.add(&ranges), ModelId::ANY) * scale + random.between(-5, 5);
    let values = ranges.as_slice().iter().flat_map(|&(low, high)| low..=high);
    (var, values.map(|raw| var.apply(raw)).collect())
}

fn assert_same(store: &Store, var: IntVar, set: &BTreeSet<i64>, probe: i64) {
    assert!(store.values(var).eq(set.iter().copied()));
    assert_eq!(store.size(var), set.len() as u64);
    assert_eq!(store.bounds(var), (*set.first().unwrap(), *set.last().unwrap()));
    assert_eq!(store.contains(var, probe), set.contains(&probe));
    assert_eq!(store.next_value(var, probe), set.range(probe..).next().copied());
    let window = set.range(probe..=probe.saturating_add(63));
    assert_eq!(store.bits(var, probe), window.fold(0, |word, value| word | 1 << (value - probe)));
    let raws = store.runs(var.id).flat_map(|(low, high)| low..=high);
    assert_eq!(raws.map(|raw| var.apply(raw)).collect::<BTreeSet<_>>(), *set);
}

#[test]
fn changes_and_undos_match_copied_sets() {
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let mut store = Store::new();
        let (var, mut set) = random_view(&mut store, random);
        let (cell, mut held) = (store.add_cells([7]).at(0), 7);
        let mut copies = Vec::new();
        for _ in 0..60 {
            let near = *set.iter().nth(random.index(set.len())).unwrap();
            let (a, bits) = (near.saturating_add(random.between(-2, 2)), random.next());
            let b = a.saturating_add(random.between(0, 80));
            let (result, keeps): (_, Box<dyn Fn(i64) -> bool>) = match random.below(16) {
                0 => (store.set_min(var, a.into()), Box::new(|v| v >= a)),
                1 => (store.set_max(var, a.into()), Box::new(|v| v <= a)),
                2 => (store.fix(var, a.into()), Box::new(|v| v == a)),
                3..=5 => (store.remove(var, a.into()), Box::new(|v| v != a)),
                6 | 7 => {
                    (store.remove_range(var, a.into(), b.into()), Box::new(|v| v < a || v > b))
                }
                8 => (store.retain(var, |v| v % 7 != 0), Box::new(|v| v % 7 != 0)),
                9 => {
                    let kept = |v: i64| v >= a && v.abs_diff(a) < 64 && bits >> (v - a) & 1 != 0;
                    (store.keep_bits(var, a, bits), Box::new(kept))
                }
                10..=13 => {
                    store.push_level();
                    copies.push((set.clone(), held));
                    continue;
                }
                _ => {
                    store.set(cell, bits);
                    held = bits;
                    (Ok(()), Box::new(|_| true))
                }
            };
            set.retain(|&value| keeps(value));
            assert_eq!(result.is_err(), set.is_empty(), "seed {seed}");
            if set.is_empty() || random.one_in(6) {
                let level = random.index(copies.len());
                let Some(copy) = copies.drain(level..).next() else { break };
                store.undo_to(level);
                (set, held) = copy;
            }
            if store.level() == 0 && random.one_in(2) {
                store.refit();
            }
            assert_same(&store, var, &set, a);
            assert_eq!(store.get(cell), held);
        }
    }
}
