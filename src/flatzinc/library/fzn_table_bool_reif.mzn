include "csp_reified.mzn";

predicate fzn_table_bool_reif(
  array[int] of var bool: xs,
  array[int, int] of bool: tuples,
  var bool: b
) =
  csp_is_row([bool2int(x) | x in xs], [bool2int(cell) | cell in tuples], b);
