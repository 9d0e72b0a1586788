include "csp_reified.mzn";
include "fzn_inverse.mzn";

predicate fzn_inverse_reif(array[int] of var int: f, array[int] of var int: invf, var bool: b) =
  (b <-> length(f) = length(invf) /\ forall(i in index_set(f))(invf[f[i]] = i)) /\
  fzn_inverse_imp(f, invf, b);
