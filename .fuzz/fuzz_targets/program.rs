//! Any text as a whole CUDA program. Form feeds part the main file from its headers.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| warpbook_fuzz::run_program(text));
