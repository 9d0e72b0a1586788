include "csp_natives.mzn";

predicate fzn_count_lt(array[int] of var int: xs, var int: value, var int: n) =
  let { var 0..length(xs): total } in csp_count(array1d(xs), value, total) /\ n < total;
