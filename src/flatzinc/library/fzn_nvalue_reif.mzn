include "fzn_nvalue.mzn";

predicate fzn_nvalue_reif(var int: n, array[int] of var int: xs, var bool: b) =
  let { var 0..length(xs): total } in fzn_nvalue(total, xs) /\ (b <-> n = total);
