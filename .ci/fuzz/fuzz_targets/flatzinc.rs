//! Any bytes must be read and translated, or refused with a message, and never cause a panic.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(refusal) = csp::flatzinc::Instance::read(bytes) {
        assert!(!refusal.to_string().contains(char::is_control));
    }
});
