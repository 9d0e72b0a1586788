predicate fzn_seq_precede_chain_int_reif(array[int] of var int: xs, var bool: b) =
  let { array[int] of var int: x = array1d(xs); } in
  b <-> forall(i in index_set(x))(x[i] <= 1 + max([0] ++ [x[j] | j in 1..i - 1]));
