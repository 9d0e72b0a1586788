include "csp_natives.mzn";

predicate fzn_bin_packing(int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  if length(bin) = 0 then true else
    let { array[lb_array(bin)..ub_array(bin)] of var 0..capacity: load }
    in csp_bin_packing(array1d(load), lb_array(bin), array1d(bin), array1d(weight))
  endif;
