include "csp_natives.mzn";

predicate fzn_global_cardinality_low_up(
  array[int] of var int: xs,
  array[int] of int: cover,
  array[int] of int: lower_bound,
  array[int] of int: upper_bound
) =
  csp_global_cardinality(
    array1d(xs), array1d(cover),
    [let { var lower_bound[i]..upper_bound[i]: total } in total | i in index_set(cover)]
  );
