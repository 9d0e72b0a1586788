include "csp_natives.mzn";

predicate fzn_seq_precede_chain_int(array[int] of var int: xs) =
  forall(x in xs)(x <= length(xs)) /\
  csp_value_precedence([i | i in 1..length(xs)], array1d(xs));
