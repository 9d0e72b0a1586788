% Set variables become arrays of Booleans.
include "nosets.mzn";
include "csp_set_order.mzn";
