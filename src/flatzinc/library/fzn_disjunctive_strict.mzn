include "csp_natives.mzn";

predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  csp_disjunctive_strict(array1d(start), array1d(duration));

predicate fzn_disjunctive_strict_imp(
  array[int] of var int: start,
  array[int] of var int: duration,
  var bool: b
) =
  csp_disjunctive_strict_imp(array1d(start), array1d(duration), b);
