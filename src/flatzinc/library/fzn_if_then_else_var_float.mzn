include "csp_branch.mzn";

predicate fzn_if_then_else_var_float(array[int] of var bool: c, array[int] of var float: x, var float: y) =
  array_var_float_element(csp_branch(array1d(c)), array1d(x), y);
