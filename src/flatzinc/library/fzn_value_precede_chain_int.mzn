include "csp_natives.mzn";

predicate fzn_value_precede_chain_int(array[int] of int: order, array[int] of var int: xs) =
  csp_value_precedence(array1d(order), array1d(xs));
