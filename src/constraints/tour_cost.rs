//! The `tour_cost` family.
