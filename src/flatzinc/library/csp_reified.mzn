% What the reified globals share. Every variable that they add is a function of their arguments,
% whether or not the global holds, so none adds a solution or takes one away.
%
% A global that only has to hold under a condition is its `_imp` form alone. A `_reif` form adds a
% decomposition to that, which sees early that the global holds and prunes when it must not.

include "csp_natives.mzn";

% The nodes that one reaches from `start` in 0 to n steps. A successor that names no node counts as
% the nearest that does.
function array[int] of var int: csp_walk(array[int] of var int: successors, var int: start)
  :: promise_total =
  let {
    set of int: nodes = index_set(successors);
    array[nodes] of var nodes: next =
      array1d(nodes, [max(min(nodes), min(max(nodes), successor)) | successor in successors]);
    array[0..card(nodes)] of var nodes: walk;
    constraint walk[0] = start;
    constraint forall(step in 1..card(nodes))(walk[step] = next[walk[step - 1]]);
  } in walk;

% Whether no two of the tasks that are present overlap. Unless it `is_strict`, an empty task overlaps none.
predicate csp_take_turns(
  array[int] of var int: start, array[int] of var int: duration, array[int] of var bool: present,
  bool: is_strict
) =
  forall(d in duration)(d >= 0) /\
  forall(i, j in index_set(start) where i < j)(
    not present[i] \/ not present[j] \/ (not is_strict /\ (duration[i] = 0 \/ duration[j] = 0)) \/
    start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]
  );

% Whether the load is never above the capacity. It is highest at some task's start. Over a long
% horizon, the standard library's version charges a task that has no duration.
predicate csp_fits(
  array[int] of var int: start, array[int] of var int: duration, array[int] of var bool: present,
  array[int] of var int: demand, var int: capacity
) =
  forall(j in index_set(start))(
    capacity >= sum(i in index_set(start))(
      demand[i] * bool2int(present[i] /\ start[i] <= start[j] /\ start[j] < start[i] + duration[i])
    )
  );

% The weight in each of `bins`. Two more bins, one at each end, take whatever is elsewhere.
function array[int] of var int: csp_loads(
  set of int: bins, array[int] of var int: bin, array[int] of int: weight
) :: promise_total =
  let {
    int: before = csp_first(bins) - 1;
    int: after = before + card(bins) + 1;
    array[before..after] of var 0..sum(weight): load;
    constraint csp_bin_packing(
      array1d(load), before, [max(before, min(after, place)) | place in bin], array1d(weight)
    );
  } in load;

% `b` says whether `after` occurs only where `before` has occurred earlier. As a function's result,
% MiniZinc 2.10 would reify it in one direction only.
predicate csp_precedes(int: before, int: after, array[int] of var int: xs, var bool: b) =
  let {
    array[int] of var int: word = array1d(xs);
    array[0..length(word)] of var bool: seen;
    constraint not seen[0];
    constraint forall(i in index_set(word))(seen[i] = (seen[i - 1] \/ word[i] = before));
  } in b <-> forall(i in index_set(word))(word[i] = after -> seen[i - 1]);

% `b` says whether `xs` is one of the rows of `cells`. The last clauses, which ask each value for a
% row that supports it, make this domain consistent once `b` is true.
predicate csp_is_row(array[int] of var int: xs, array[int] of int: cells, var bool: b) =
  if length(xs) = 0 then b else
    let {
      int: width = length(xs);
      set of int: rows = 1..length(cells) div width;
      array[rows, 1..width] of int: cell = array2d(rows, 1..width, cells);
      array[rows] of var bool: matches = [forall(i in 1..width)(xs[i] = cell[row, i]) | row in rows];
    } in
      (b <-> exists(matches)) /\
      forall(i in 1..width)(
        let { set of int: values = {cell[row, i] | row in rows} } in
          (b -> xs[i] in values) /\
          forall(value in values)(
            clause([matches[row] | row in rows where cell[row, i] = value], [b, xs[i] = value])
          )
      )
  endif;

% `b` says whether the automaton accepts `xs`. A larger one reads `xs` and then `b`. It has a state
% for words that have failed, a final state, a symbol for all that are outside the alphabet, and
% two more symbols for false and true.
predicate csp_is_accepted(
  array[int] of var int: xs, int: states, set of int: symbols, array[int, int] of int: transitions,
  int: start, set of int: accepting, var bool: b
) =
  let {
    int: failed = states + 1;
    int: final = states + 2;
    int: other = max(symbols) + 1;
    set of int: alphabet = symbols union other..other + 2;
    array[int] of var int: word = [
      if has_bounds(x) /\ dom(x) subset symbols then x else
        let {
          var symbols union {other}: symbol;
          constraint if x in symbols then symbol = x else symbol = other endif;
        } in symbol
      endif | x in xs
    ];
  } in
    csp_regular(
      word ++ [other + 1 + bool2int(b)],
      alphabet,
      [
        if state = final then 0
        elseif symbol > other then final * bool2int((state in accepting) = (symbol = other + 2))
        elseif state = failed \/ symbol = other then failed
        elseif transitions[state, symbol] = 0 then failed
        else transitions[state, symbol] endif
        | state in 1..final, symbol in alphabet
      ],
      start,
      {final}
    );
