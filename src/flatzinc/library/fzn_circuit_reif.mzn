include "csp_reified.mzn";
include "fzn_circuit.mzn";

% A circuit first returns to its start after n steps.
predicate fzn_circuit_reif(array[int] of var int: xs, var bool: b) =
  if length(xs) <= 1 then b = (length(xs) = 0) else
    let {
      set of int: nodes = index_set(xs);
      int: n = card(nodes);
      int: first = min(nodes);
      array[int] of var int: walk = csp_walk(xs, first);
    } in
      (b <-> forall(x in xs)(x in nodes) /\ forall(step in 1..n)((walk[step] = first) = (step = n))) /\
      fzn_circuit_imp(xs, b)
  endif;
