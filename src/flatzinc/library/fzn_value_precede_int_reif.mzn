include "csp_reified.mzn";

predicate fzn_value_precede_int_reif(int: before, int: after, array[int] of var int: xs, var bool: b) =
  csp_precedes(before, after, xs, b);
