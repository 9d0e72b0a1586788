include "csp_reified.mzn";
include "fzn_disjunctive_strict.mzn";

predicate fzn_disjunctive_strict_reif(
  array[int] of var int: start,
  array[int] of var int: duration,
  var bool: b
) =
  (b <-> csp_take_turns(array1d(start), array1d(duration), [true | s in start], true)) /\
  fzn_disjunctive_strict_imp(start, duration, b);
