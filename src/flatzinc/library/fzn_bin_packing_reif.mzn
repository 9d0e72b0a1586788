include "csp_reified.mzn";

predicate fzn_bin_packing_reif(
  int: capacity,
  array[int] of var int: bin,
  array[int] of int: weight,
  var bool: b
) =
  let {
    set of int: bins = if length(bin) = 0 then {} else lb_array(bin)..ub_array(bin) endif;
    array[int] of var int: held = csp_loads(bins, bin, weight);
  } in b <-> forall(i in bins)(held[i] <= capacity);
