include "csp_natives.mzn";

predicate fzn_alldifferent_except(array[int] of var int: xs, set of int: except) =
  csp_all_different_except(array1d(xs), except);

predicate fzn_alldifferent_except_imp(array[int] of var int: xs, set of int: except, var bool: b) =
  csp_all_different_except_imp(array1d(xs), except, b);
