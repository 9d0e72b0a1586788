include "csp_reified.mzn";
include "fzn_all_different_int.mzn";

predicate fzn_all_different_int_reif(array[int] of var int: xs, var bool: b) =
  (b <-> forall(i, j in index_set(xs) where i < j)(xs[i] != xs[j])) /\
  if length(xs) > 3 then fzn_all_different_int_imp(xs, b) endif;
