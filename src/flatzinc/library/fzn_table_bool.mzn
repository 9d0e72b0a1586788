include "csp_natives.mzn";

predicate fzn_table_bool(array[int] of var bool: xs, array[int, int] of bool: tuples) =
  if length(xs) = 0 then true
  else csp_table([bool2int(x) | x in xs], [bool2int(cell) | cell in tuples]) endif;

predicate fzn_table_bool_imp(
  array[int] of var bool: xs,
  array[int, int] of bool: tuples,
  var bool: b
) =
  if length(xs) = 0 then true
  else csp_table_imp([bool2int(x) | x in xs], [bool2int(cell) | cell in tuples], b) endif;
