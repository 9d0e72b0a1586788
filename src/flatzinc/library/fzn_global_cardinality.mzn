include "csp_natives.mzn";

predicate fzn_global_cardinality(
  array[int] of var int: xs,
  array[int] of int: cover,
  array[int] of var int: count
) =
  csp_global_cardinality(array1d(xs), array1d(cover), array1d(count));
