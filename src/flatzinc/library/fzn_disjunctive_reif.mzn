include "csp_reified.mzn";
include "fzn_disjunctive.mzn";

predicate fzn_disjunctive_reif(
  array[int] of var int: start,
  array[int] of var int: duration,
  var bool: b
) =
  (b <-> csp_take_turns(array1d(start), array1d(duration), [true | s in start], false)) /\
  fzn_disjunctive_imp(start, duration, b);
