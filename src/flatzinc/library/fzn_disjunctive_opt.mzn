include "csp_natives.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  csp_disjunctive_optional(
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start]
  );

predicate fzn_disjunctive_opt_imp(
  array[int] of var opt int: start,
  array[int] of var int: duration,
  var bool: b
) =
  csp_disjunctive_optional_imp(
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start], b
  );
