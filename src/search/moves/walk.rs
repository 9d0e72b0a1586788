//! A depth-first search of a game. It keeps its place in vectors, so it can pause, give a branch away
//! and go to any depth.

use super::game::{Game, State};
use crate::count::Count;
use crate::random::Random;
use crate::search::caching::{Cache, Subtree};
use crate::search::tree::Reached;
use crate::store::CellStore;

/// What a walk does at a state whose key it has seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// It wants one solution, and searches no state twice, unless it has got there by fewer moves.
    Skipped,
    /// It takes the number of solutions that it found there before.
    Counted,
    /// It searches it again, unless it found nothing there.
    Listed,
}

/// A state on the way, with where its moves are among all of them.
struct Frame {
    first: usize,
    next: usize,
    end: usize,
    trail: usize,
}

/// A state on the way whose count is to be cached, and how things stood when it was entered.
struct Opening {
    depth: usize,
    key: [u64; 3],
    found: Count,
    nodes: u64,
}

pub(crate) struct Walk<'a, G: Game> {
    game: &'a G,
    cache: Option<(&'a Cache, Repeats)>,
    /// The most moves in a solution, if that is limited.
    most: Option<usize>,
    state: State<G::Cell>,
    frames: Vec<Frame>,
    moves: Vec<G::Move>,
    openings: Vec<Opening>,
    /// The moves that lead to the last solution.
    length: usize,
    /// No solution that the limit has cut off has fewer moves.
    pub(crate) cutoff: usize,
    pub(crate) found: Count,
    pub(crate) nodes: u64,
    pub(crate) cache_hits: u64,
}

impl<'a, G: Game> Walk<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        cache: Option<(&'a Cache, Repeats)>,
        most: Option<usize>,
    ) -> Self {
        Self {
            game,
            cache,
            most,
            state: State { cells: CellStore::new(game.start()), level: 0 },
            frames: Vec::new(),
            moves: Vec::new(),
            openings: Vec::new(),
            length: 0,
            cutoff: usize::MAX,
            found: Count::ZERO,
            nodes: 0,
            cache_hits: 0,
        }
    }

    /// Begins a search of what lies beyond some moves, each given by its place among its state's.
    /// Returns whether they are a solution themselves.
    pub(crate) fn begin(&mut self, choices: impl Iterator<Item = usize>) -> bool {
        self.rewind();
        for choice in choices {
            self.follow(choice);
        }
        self.enter(self.frames.len())
    }

    fn rewind(&mut self) {
        self.state.cells.undo_to(0);
        self.frames.clear();
        self.moves.clear();
        self.openings.clear();
    }

    /// Makes one of the present state's moves, and leaves out the others.
    fn follow(&mut self, choice: usize) {
        let (first, trail) = (self.moves.len(), self.state.cells.trail_length());
        self.moves.extend(self.game.moves(&self.state).take(choice + 1));
        let end = self.moves.len();
        self.frames.push(Frame { first, next: end, end, trail });
        self.state.level = self.frames.len() as u32;
        self.game.play(&mut self.state, self.moves[first + choice]);
    }

    /// Searches on to the next solution, for so many nodes at most.
    pub(crate) fn advance(&mut self, nodes: u64) -> Reached {
        let limit = self.nodes + nodes;
        loop {
            let depth = self.frames.len();
            let Some(frame) = self.frames.last_mut() else { return Reached::Exhausted };
            if frame.next == frame.end {
                self.moves.truncate(frame.first);
                self.frames.pop();
                self.leave(depth - 1);
                continue;
            } else if self.nodes >= limit {
                return Reached::Paused;
            }
            frame.next += 1;
            self.state.cells.undo_to(frame.trail);
            self.state.level = depth as u32;
            self.game.play(&mut self.state, self.moves[frame.next - 1]);
            if self.enter(depth) {
                return Reached::Solution;
            }
        }
    }

    /// Looks at the state that so many moves have led to, and says whether it is a goal.
    #[inline(always)]
    fn enter(&mut self, depth: usize) -> bool {
        self.nodes += 1;
        if let Some(most) = self.most {
            let least = depth.saturating_add(self.game.least_moves(&self.state));
            if least > most {
                self.cutoff = self.cutoff.min(least);
                return false;
            }
        }
        if let Some(cache) = self.cache
            && let Some(key) = self.game.key(&self.state)
            && self.is_known(cache, key, depth)
        {
            self.cache_hits += 1;
            return false;
        }
        let first = self.moves.len();
        self.game.moves(&self.state).for_each(|step| self.moves.push(step));
        let (end, trail) = (self.moves.len(), self.state.cells.trail_length());
        self.frames.push(Frame { first, next: first, end, trail });
        let is_goal = self.game.is_goal(&self.state);
        if is_goal {
            self.length = depth;
            self.found += &Count::ONE;
        }
        is_goal
    }

    fn is_known(&mut self, (cache, repeats): (&Cache, Repeats), key: u128, depth: usize) -> bool {
        let left = self.most.map_or(0, |most| most - depth);
        let key = [key as u64, (key >> 64) as u64, left as u64];
        if repeats != Repeats::Skipped {
            let known = cache.get(&key).map(|subtree| subtree.solutions);
            let known = known.filter(|count| repeats == Repeats::Counted || *count == Count::ZERO);
            match &known {
                Some(count) => self.found += count,
                None => self.openings.push(Opening {
                    depth,
                    key,
                    found: self.found.clone(),
                    nodes: self.nodes,
                }),
            }
            return known.is_some();
        }
        // The nearer the start a state is, the more search it stands for.
        let entry = Subtree { solutions: (depth as u128).into(), nodes: 1.0 / (1 + depth) as f32 };
        let first_depth = |key: &[u64]| {
            let known = cache.get(key);
            known.is_none().then(|| cache.insert(key, &entry));
            known.and_then(|subtree| subtree.solutions.to_u128())
        };
        let is_detour = |first| first < depth as u128;
        let Some(most) = self.most else { return first_depth(&key[..2]).is_some() };
        first_depth(&key[..2]).is_some_and(is_detour)
            || first_depth(&[key[0], key[1], key[2], most as u64]).is_some()
    }

    /// Caches the count of a state that has been searched.
    #[inline]
    fn leave(&mut self, depth: usize) {
        if let Some(Opening { key, found, nodes, .. }) =
            self.openings.pop_if(|it| it.depth == depth)
            && let Some((cache, repeats)) = self.cache
            && (repeats == Repeats::Counted || self.found == found)
        {
            let (solutions, nodes) =
                (self.found.saturating_sub(&found), (self.nodes - nodes) as f32);
            cache.insert(&key, &Subtree { solutions, nodes });
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The moves of the solution at which it has stopped.
    pub(crate) fn solution(&self) -> impl Iterator<Item = G::Move> {
        self.frames[..self.length].iter().map(|frame| self.moves[frame.next - 1])
    }

    /// Gives away the last move of the first state that has one left: what to [begin](Self::begin) with.
    pub(crate) fn donate(&mut self) -> Option<Vec<usize>> {
        // Its very next move stays, or two threads could hand that to and fro.
        let (_, earlier) = self.frames.split_last()?;
        let at = earlier.iter().position(|frame| frame.next < frame.end)?;
        self.openings.retain(|opening| opening.depth > at);
        self.frames[at].end -= 1;
        let taken = self.frames[..at].iter().map(|frame| frame.next - 1 - frame.first);
        Some(taken.chain([self.frames[at].end - self.frames[at].first]).collect())
    }

    /// Plays a solution again, and gives the number of moves after which the lower bound is too high.
    pub(crate) fn overestimate(&mut self, solution: &[G::Move]) -> Option<usize> {
        self.rewind();
        self.state.level = 1;
        (0..=solution.len()).find(|&depth| {
            let is_too_high = self.game.least_moves(&self.state) > solution.len() - depth;
            solution.get(depth).into_iter().for_each(|&step| self.game.play(&mut self.state, step));
            is_too_high
        })
    }

    /// Knuth's guess at the nodes of the whole search, from one random path of up to so many moves.
    pub(crate) fn dive(&mut self, random: &mut Random, longest: usize) -> f64 {
        self.rewind();
        let (mut nodes, mut weight) = (1.0, 1.0);
        while self.most.is_none_or(|most| {
            self.depth().saturating_add(self.game.least_moves(&self.state)) <= most
        }) {
            let choices = self.game.moves(&self.state).count();
            if choices == 0 {
                break;
            } else if self.depth() >= longest {
                return f64::INFINITY;
            }
            weight *= choices as f64;
            nodes += weight;
            self.follow(random.index(choices));
        }
        nodes
    }
}
