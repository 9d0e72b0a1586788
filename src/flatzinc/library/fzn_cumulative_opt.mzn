include "csp_natives.mzn";

predicate fzn_cumulative_opt(
  array[int] of var opt int: starts,
  array[int] of var int: durations,
  array[int] of var int: demands,
  var int: capacity
) =
  csp_cumulative_optional(
    [deopt(s) | s in starts], array1d(durations), [occurs(s) | s in starts],
    array1d(demands), capacity
  );
