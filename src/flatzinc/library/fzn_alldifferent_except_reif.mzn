include "csp_reified.mzn";
include "fzn_alldifferent_except.mzn";

% Negated, the standard library's version leaves some of its Booleans free.
predicate fzn_alldifferent_except_reif(array[int] of var int: xs, set of int: except, var bool: b) =
  (b <-> forall(i, j in index_set(xs) where i < j)(xs[i] in except \/ xs[i] != xs[j])) /\
  fzn_alldifferent_except_imp(xs, except, b);
