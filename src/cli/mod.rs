//! Arguments, output, progress and signals.
