//! A puzzle's model, built into a solver that the flags have set up.

use csp::{Engine, Fact, IntVar, Model, Solution, Solver};

use super::failure::Failure;
use super::flags::{EngineChoice, RunFlags};
use super::hint;
use super::stop::Stop;
use crate::puzzle::{Given, Job, Puzzle};

/// A solver, and the variables that make up its puzzle's solutions.
pub struct Compiled {
    /// The solver.
    pub solver: Solver,
    /// What [`Puzzle::state`] returned.
    pub variables: Vec<IntVar>,
    model: Model,
    key: Option<u64>,
}

impl Compiled {
    /// Builds the model that `state` states, to be searched on one thread in the way that `flags` say.
    pub fn new(
        state: impl FnOnce(&mut Model) -> Vec<IntVar>,
        flags: &RunFlags,
        stop: &Stop,
    ) -> Result<Self, Failure> {
        let mut model = Model::new();
        let variables = state(&mut model);
        Ok(Self { solver: Self::solver(&model, flags, stop)?, variables, model, key: None })
    }

    /// The same for a model that has been stated.
    pub fn solver(model: &Model, flags: &RunFlags, stop: &Stop) -> Result<Solver, Failure> {
        let mut solver = model.solver_until(&stop.token())?;
        let engine = match flags.engine {
            EngineChoice::Auto => Engine::Auto,
            EngineChoice::General => Engine::General,
        };
        solver.seed(flags.seed).engine(engine).symmetry(!flags.no_symmetry).simd(!flags.no_simd);
        flags.cache.apply(&mut solver);
        solver.learning(!flags.no_learning);
        // A checkpoint holds the problem's name, input and options, which decide what its code does.
        solver.name_code("puzzle");
        Ok(solver)
    }

    /// The solver for `puzzle` under its givens, and for the job that `flags` ask for.
    pub fn of(puzzle: &dyn Puzzle, flags: &RunFlags, stop: &Stop) -> Result<Self, Failure> {
        let hint = flags.hint.as_deref().map(hint::read).transpose()?;
        Self::with_hint(
            puzzle,
            hint.map_or_else(Vec::new, |values| puzzle.hint(&values)),
            flags,
            stop,
        )
    }

    /// As [`of`](Self::of), with these values to start from.
    pub fn with_hint(
        puzzle: &dyn Puzzle,
        hint: Vec<Given>,
        flags: &RunFlags,
        stop: &Stop,
    ) -> Result<Self, Failure> {
        let state = |model: &mut Model| {
            let variables = puzzle.state(model);
            if !hint.is_empty() {
                // The puzzle may have changed since, so what names no variable is passed over.
                let known = |(index, value): Given| Some((*variables.get(index)?, value));
                model.hint(hint.into_iter().filter_map(known));
            }
            variables
        };
        Self::new(state, flags, stop)?.for_job(puzzle, flags)
    }

    /// Sets the puzzle's givens, and the job that `flags` ask for.
    pub fn for_job(mut self, puzzle: &dyn Puzzle, flags: &RunFlags) -> Result<Self, Failure> {
        self.key = puzzle.model_key();
        self.solver.limit(flags.job.most_solutions().map(u128::from)).gap(flags.gap.unwrap_or(0.0));
        if matches!(flags.job(puzzle.job()), Ok(Job::Count | Job::All)) {
            tell_apart_by(&self.variables, &self.model, &mut self.solver)?;
        }
        if flags.job.up_to_symmetry {
            let refusal = |error| Failure::Usage(format!("--up-to-symmetry: {error}"));
            self.solver.up_to_symmetry(true).map_err(refusal)?;
        }
        self.assume(&puzzle.givens())?;
        Ok(self)
    }

    /// As [`of`](Self::of), but keeps the solver in `cache` and uses it again for the same model.
    pub fn cached<'a>(
        cache: &'a mut Option<Self>,
        puzzle: &dyn Puzzle,
        flags: &RunFlags,
        stop: &Stop,
    ) -> Result<&'a mut Self, Failure> {
        cache.take_if(|compiled| compiled.key.is_none() || compiled.key != puzzle.model_key());
        match cache {
            Some(compiled) => compiled.assume(&puzzle.givens()).map(|()| compiled),
            None => Ok(cache.insert(Self::of(puzzle, flags, stop)?)),
        }
    }

    /// Replaces the solver's givens.
    pub fn assume(&mut self, givens: &[Given]) -> Result<(), Failure> {
        self.solver.assume(givens.iter().map(|&given| fact(&self.variables, given)))?;
        Ok(())
    }
}

/// Has solutions differ only where a puzzle's own variables do, whatever helpers its model has.
pub fn tell_apart_by(
    variables: &[IntVar],
    model: &Model,
    solver: &mut Solver,
) -> Result<(), Failure> {
    if !model.is_determined_by(variables) {
        solver.project(variables)?;
    }
    Ok(())
}

/// The fact that a given states about one of `variables`.
pub fn fact(variables: &[IntVar], (index, value): Given) -> Fact {
    Fact::equal(variables[index], value)
}

/// The values of `variables` in `solution`.
pub fn values(variables: &[IntVar], solution: &Solution) -> Vec<i64> {
    variables.iter().map(|&variable| solution.value(variable)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn helpers_that_do_not_follow_add_no_solutions() {
        let mut model = Model::new();
        let (cells, slack) = (model.ints(2, 0..3), model.int(0..9));
        model.require((cells[0] + cells[1]).at_most(slack));
        let mut solver = model.solver().unwrap();
        assert!(tell_apart_by(&cells, &model, &mut solver).is_ok());
        assert_eq!(solver.count().unwrap().exact(), Some(9));
        assert_eq!(solver.solutions().count(), 9);
    }
}
