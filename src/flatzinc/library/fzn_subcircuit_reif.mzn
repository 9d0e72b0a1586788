include "csp_reified.mzn";
include "fzn_subcircuit.mzn";

% A subcircuit first returns to its start after a step for each node that is not its own successor.
predicate fzn_subcircuit_reif(array[int] of var int: xs, var bool: b) =
  if length(xs) = 0 then b else
    let {
      set of int: nodes = index_set(xs);
      int: first = min(nodes);
      var 0..card(nodes): visited = sum(node in nodes)(bool2int(xs[node] != node));
      var nodes: start = first + max(node in nodes)((node - first) * bool2int(xs[node] != node));
      array[int] of var int: walk = csp_walk(xs, start);
    } in
      (b <->
        forall(x in xs)(x in nodes) /\
        forall(step in 1..card(nodes))(step <= visited -> (walk[step] = start) = (step = visited))
      ) /\
      fzn_subcircuit_imp(xs, b)
  endif;
