include "csp_natives.mzn";

predicate fzn_cumulative_opt(
  array[int] of var opt int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity
) =
  csp_cumulative_optional(
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start],
    array1d(resource), capacity
  );

predicate fzn_cumulative_opt_imp(
  array[int] of var opt int: start,
  array[int] of var int: duration,
  array[int] of var int: resource,
  var int: capacity,
  var bool: bb
) =
  csp_cumulative_optional_imp(
    [deopt(s) | s in start], array1d(duration), [occurs(s) | s in start],
    array1d(resource), capacity, bb
  );
