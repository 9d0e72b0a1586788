include "csp_natives.mzn";

predicate fzn_all_different_int(array[int] of var int: xs) =
  csp_all_different(array1d(xs));

% A few disequalities are quicker, and nearly as strong.
predicate fzn_all_different_int_imp(array[int] of var int: xs, var bool: b) =
  if length(xs) > 3 then csp_all_different_imp(array1d(xs), b)
  else b <-> forall(i, j in index_set(xs) where i < j)(xs[i] != xs[j]) endif;
