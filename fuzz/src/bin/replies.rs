#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| hangar_fuzz::replies(input));
