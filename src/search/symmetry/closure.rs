//! Every product of some permutations, by Dimino's algorithm: a generator adds whole cosets of the
//! group before it, so each member is computed once.

use std::collections::HashSet;
use std::sync::Arc;

use crate::propagation::Stop;
use crate::search::Stopped;

/// For each fact's number, the number of its image.
pub(crate) type Permutation = Arc<[u32]>;

pub(super) struct Closure {
    /// The identity comes first.
    pub(super) members: Vec<Permutation>,
    known: HashSet<Permutation>,
    pub(super) generators: Vec<Permutation>,
}

impl Closure {
    /// The identity on this many facts.
    pub(super) fn new(facts: usize) -> Self {
        let identity: Permutation = (0..facts as u32).collect();
        Self { members: vec![identity.clone()], known: [identity].into(), generators: Vec::new() }
    }

    /// Takes in a generator, unless that makes more than `most` members. Returns whether it has.
    pub(super) fn add(
        &mut self,
        generator: &Permutation,
        most: usize,
        stop: &mut Stop,
    ) -> Result<bool, Stopped> {
        if self.known.contains(generator) {
            return Ok(true);
        }
        self.generators.push(generator.clone());
        let before = self.members.len();
        let fits = self.add_cosets(most, stop)?;
        if !fits {
            self.generators.pop();
            self.members.drain(before..).for_each(|member| _ = self.known.remove(&member));
        }
        Ok(fits)
    }

    fn add_cosets(&mut self, most: usize, stop: &mut Stop) -> Result<bool, Stopped> {
        let (size, mut coset) = (self.members.len(), 0);
        while coset < self.members.len() {
            for generator in &self.generators {
                let leader = product(&self.members[coset], generator);
                if self.known.contains(&leader) {
                    continue;
                }
                if self.members.len() + size > most {
                    return Ok(false);
                }
                for at in 0..size {
                    let member = product(&self.members[at], &leader);
                    if stop.after(32 + member.len()) {
                        return Err(Stopped);
                    }
                    self.known.insert(member.clone());
                    self.members.push(member);
                }
            }
            coset += size;
        }
        Ok(true)
    }
}

fn product(first: &Permutation, then: &Permutation) -> Permutation {
    first.iter().map(|&number| then[number as usize]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generator_that_makes_too_many_is_left_out() {
        let mut closure = Closure::new(5);
        let mut add = |images: [u32; 5], most| {
            let is_taken = closure.add(&images.into(), most, &mut Stop::default()).unwrap();
            assert_eq!(closure.known.len(), closure.members.len());
            (is_taken, closure.members.len())
        };
        assert_eq!(add([1, 2, 3, 4, 0], 100), (true, 5));
        assert_eq!(add([1, 0, 2, 3, 4], 100), (false, 5));
        assert_eq!(add([4, 3, 2, 1, 0], 100), (true, 10));
        assert_eq!(add([2, 3, 4, 0, 1], 100), (true, 10));
        assert_eq!(add([1, 0, 2, 3, 4], 120), (true, 120));
    }
}
