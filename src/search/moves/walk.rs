//! A depth-first search of a game. It keeps its place in vectors, so it can pause, give a branch away
//! and go to any depth.

use super::game::{Game, State};
use super::stack::Stack;
use crate::count::Count;
use crate::random::Random;
use crate::search::caching::{Cache, Subtree};
use crate::search::tree::Reached;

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
#[derive(Clone, Copy)]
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
    frames: Stack<Frame>,
    moves: Stack<G::Move>,
    openings: Vec<Opening>,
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
            state: State::new(game.start()),
            frames: Stack::default(),
            moves: Stack::default(),
            openings: Vec::new(),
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
        let Some(frame) = self.enter(self.depth()) else { return false };
        self.frames.push(frame);
        self.counts_as_goal()
    }

    fn rewind(&mut self) {
        self.state.undo_to(0);
        self.frames.truncate(0);
        self.moves.truncate(0);
        self.openings.clear();
    }

    /// Makes one of the present state's moves, and leaves out the others.
    fn follow(&mut self, choice: usize) {
        let (first, trail) = (self.moves.len(), self.state.trail_length());
        self.game.moves(&self.state).take(choice + 1).for_each(|step| self.moves.push(step));
        let end = self.moves.len();
        self.frames.push(Frame { first, next: end, end, trail });
        self.game.play(&mut self.state, self.moves.get(first + choice));
    }

    /// Searches on for so many nodes at most, and only to the next solution if it `stops_at_goals`.
    pub(crate) fn advance(&mut self, nodes: u64, stops_at_goals: bool) -> Reached {
        let limit = self.nodes + nodes;
        // The last frame is kept off the stack, and a state without moves never gets on it.
        let Some(mut last) = self.frames.pop() else { return Reached::Exhausted };
        let reached = loop {
            if last.next == last.end {
                self.moves.truncate(last.first);
                self.leave(self.depth());
                let Some(before) = self.frames.pop() else { return Reached::Exhausted };
                last = before;
                continue;
            } else if self.nodes >= limit {
                break Reached::Paused;
            }
            self.state.undo_to(last.trail);
            self.game.play(&mut self.state, self.moves.get(last.next));
            last.next += 1;
            let depth = self.depth() + 1;
            let Some(next) = self.enter(depth) else { continue };
            let is_reported = self.counts_as_goal() && stops_at_goals;
            if next.first == next.end && !is_reported {
                self.leave(depth);
                continue;
            }
            self.frames.push(std::mem::replace(&mut last, next));
            if is_reported {
                break Reached::Solution;
            }
        };
        self.frames.push(last);
        reached
    }

    /// Lists the moves of the state that so many have led to, unless it need not be searched.
    #[inline(always)]
    fn enter(&mut self, depth: usize) -> Option<Frame> {
        self.nodes += 1;
        if let Some(most) = self.most {
            let least = depth.saturating_add(self.game.least_moves(&self.state));
            if least > most {
                self.cutoff = self.cutoff.min(least);
                return None;
            }
        }
        if let Some(key) = self.game.key(&self.state)
            && let Some(cache) = self.cache
            && self.is_known(cache, key, depth)
        {
            self.cache_hits += 1;
            return None;
        }
        let first = self.moves.len();
        for step in self.game.moves(&self.state) {
            self.moves.push(step);
        }
        Some(Frame { first, next: first, end: self.moves.len(), trail: self.state.trail_length() })
    }

    #[inline(always)]
    fn counts_as_goal(&mut self) -> bool {
        let is_goal = self.game.is_goal(&self.state);
        if is_goal {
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
    #[inline(always)]
    fn leave(&mut self, depth: usize) {
        if self.openings.last().is_some_and(|opening| opening.depth == depth) {
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some(Opening { key, found, nodes, .. }) = self.openings.pop()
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
        let earlier = &self.frames.items()[..self.depth() - 1];
        earlier.iter().map(|frame| self.moves.get(frame.next - 1))
    }

    /// Gives away the last move of the first state that has one left: what to [begin](Self::begin) with.
    pub(crate) fn donate(&mut self) -> Option<Vec<usize>> {
        // Its very next move stays, or two threads could hand that to and fro.
        let frames = self.frames.items_mut();
        let (_, earlier) = frames.split_last()?;
        let at = earlier.iter().position(|frame| frame.next < frame.end)?;
        self.openings.retain(|opening| opening.depth > at);
        frames[at].end -= 1;
        let taken = frames[..at].iter().map(|frame| frame.next - 1 - frame.first);
        Some(taken.chain([frames[at].end - frames[at].first]).collect())
    }

    /// Plays a solution again, and gives the number of moves after which the lower bound is too high.
    pub(crate) fn overestimate(&mut self, solution: &[G::Move]) -> Option<usize> {
        self.rewind();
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
