include "csp_natives.mzn";

% csp_disjunctive lets a task without duration stand anywhere, so those are kept apart in pairs.
predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  csp_disjunctive(array1d(start), array1d(duration)) /\
  forall(i, j in index_set(start) where i < j /\ min(lb(duration[i]), lb(duration[j])) <= 0)(
    start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]
  );
