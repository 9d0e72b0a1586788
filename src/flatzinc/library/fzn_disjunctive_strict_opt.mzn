include "csp_natives.mzn";

predicate fzn_disjunctive_strict_opt(array[int] of var opt int: starts, array[int] of var int: durations) =
  csp_disjunctive_strict_optional(
    [deopt(s) | s in starts], array1d(durations), [occurs(s) | s in starts]
  );
