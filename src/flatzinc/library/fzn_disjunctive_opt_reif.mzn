include "csp_reified.mzn";
include "fzn_disjunctive_opt.mzn";

predicate fzn_disjunctive_opt_reif(
  array[int] of var opt int: start,
  array[int] of var int: duration,
  var bool: b
) =
  (b <-> csp_take_turns(
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start], false
  )) /\
  fzn_disjunctive_opt_imp(start, duration, b);
