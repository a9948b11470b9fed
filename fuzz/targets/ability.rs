#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| crossroads::fuzzing::ability(input));
