include "csp_reified.mzn";
include "fzn_cumulative_opt.mzn";

predicate fzn_cumulative_opt_reif(
  array[int] of var opt int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity,
  var bool: bb
) =
  (bb <-> csp_fits(
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start],
    array1d(resource), capacity
  )) /\
  fzn_cumulative_opt_imp(start, duration, resource, capacity, bb);
