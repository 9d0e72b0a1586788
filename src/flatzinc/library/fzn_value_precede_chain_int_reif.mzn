include "csp_reified.mzn";

predicate fzn_value_precede_chain_int_reif(
  array[int] of int: order,
  array[int] of var int: xs,
  var bool: b
) =
  let {
    array[int] of int: values = array1d(order);
    array[2..length(values)] of var bool: follows;
  } in
    forall(i in 2..length(values))(csp_precedes(values[i - 1], values[i], xs, follows[i])) /\
    (b <-> forall(follows));
