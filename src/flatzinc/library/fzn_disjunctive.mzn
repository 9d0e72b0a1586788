include "csp_natives.mzn";

predicate fzn_disjunctive(array[int] of var int: start, array[int] of var int: duration) =
  csp_disjunctive(array1d(start), array1d(duration));

predicate fzn_disjunctive_imp(
  array[int] of var int: start,
  array[int] of var int: duration,
  var bool: b
) =
  csp_disjunctive_imp(array1d(start), array1d(duration), b);
