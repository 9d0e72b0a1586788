//! Any bytes must be read and translated, or refused with a message, and never cause a panic.
#![no_main]

/// Modules that the library keeps private.
#[path = "../../../src/flatzinc"]
#[expect(dead_code, reason = "searching and printing are not fuzzed")]
mod flatzinc {
    pub mod error;
    pub mod predicate;
    pub mod program;
    pub mod read;
    pub mod set;
    pub mod simplify;
    pub mod translate;
}

use flatzinc::read::{decode, read};
use flatzinc::translate::translate;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = decode(bytes.to_vec());
    if let Err(error) = read(&source).and_then(|program| translate(program, true)) {
        assert!(!error.describe(&source).contains(char::is_control));
    }
});
