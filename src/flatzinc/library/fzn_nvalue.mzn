include "csp_natives.mzn";

% The propagator reads only bounds. A Boolean for each value sees the holes too, and gives learning
% something to speak of, so they are added unless that would take over a million tests.
predicate fzn_nvalue(var int: n, array[int] of var int: xs) =
  csp_nvalue(array1d(xs), n) /\
  if length(xs) = 0 \/ exists(x in xs)(not has_bounds(x)) then true
  elseif card(dom_array(xs)) > 1000000 div length(xs) then true
  else n = sum(value in dom_array(xs))(exists(x in xs)(x = value))
  endif;
