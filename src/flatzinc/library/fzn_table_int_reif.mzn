include "csp_reified.mzn";

predicate fzn_table_int_reif(array[int] of var int: xs, array[int, int] of int: tuples, var bool: b) =
  csp_is_row(array1d(xs), array1d(tuples), b);
