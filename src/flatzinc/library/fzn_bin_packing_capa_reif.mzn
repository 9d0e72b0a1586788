include "csp_reified.mzn";

predicate fzn_bin_packing_capa_reif(
  array[int] of int: capacity,
  array[int] of var int: bin,
  array[int] of int: weight,
  var bool: b
) =
  let {
    set of int: bins = index_set(capacity);
    array[int] of var int: held = csp_loads(bins, bin, weight);
  } in b <-> forall(place in bin)(place in bins) /\ forall(i in bins)(held[i] <= capacity[i]);
