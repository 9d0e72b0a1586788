include "csp_natives.mzn";

predicate fzn_table_int(array[int] of var int: xs, array[int, int] of int: tuples) =
  if length(xs) = 0 then true else csp_table(array1d(xs), array1d(tuples)) endif;

predicate fzn_table_int_imp(array[int] of var int: xs, array[int, int] of int: tuples, var bool: b) =
  if length(xs) = 0 then true else csp_table_imp(array1d(xs), array1d(tuples), b) endif;
