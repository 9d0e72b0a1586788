"""The ways in which a model or a question can fail. Having no solution is not one of them."""


class Error(Exception):
    """The base of csp's own exceptions."""


class ForeignVariable(Error, ValueError):
    """A variable was used with a model that did not make it, or with a solver built before it."""


class Overflow(Error, OverflowError):
    """Something could take a value too large to be computed exactly."""


class InvalidRule(Error, ValueError):
    """A rule was given arguments that make no sense, such as lists of different lengths."""


class InvalidSymmetry(Error, ValueError):
    """A declared symmetry is not one."""


class InvalidRequest(Error, ValueError):
    """The question does not suit the model, such as optimising with no objective."""


class InvalidWork(Error, ValueError):
    """Stored work is damaged, or is for another question."""


class Unsound(Error):
    """A solution broke a rule and was withheld.

    Either a function that is a rule gave two answers for the same values, or csp has a bug.
    """


class InternalError(Error):
    """The solver has panicked, which is a bug. The model and the solver can still be used."""


class Stopped(Error):
    """A time limit or a cancel ended a question before it had its answer.

    `Solver.outcome` then has what was found so far.
    """
