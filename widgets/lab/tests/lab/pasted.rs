//! Code that was copied from a PDF or a web page.

use warpbook_lab::{Language, Options};

use crate::{run_with, try_cuda, values};

#[test]
fn typography_is_read_as_plain_text_in_every_language() {
    for (language, source) in [
        (Language::Cuda, "__global__ void k(ﬂoat* a) {\n\u{a0}\u{a0}a[thread\u{200b}Idx.x] = 5 − 2; }"),
        (Language::Python, "@cuda.jit\ndef k(a):\n\u{a0}\u{a0}a[cuda.thread\u{200b}Idx.x] = ﬂoat(5 – 2)\n"),
        (Language::Rust, "#[kernel]\npub unsafe fn k(a: *mut f32) {\n\u{a0}let ﬁve = 5.0; *a =\u{200b} five − 2.0; }"),
    ] {
        let source =
            if language == Language::Python { format!("from numba import cuda\n{source}") } else { source.into() };
        let report = run_with(language, &source, "1 1 a=zeros:1", &Options::default()).unwrap();
        assert_eq!(values(&report, "a"), [3.0]);
        assert!(report.warnings[0].message.contains("copied from a PDF"), "{:?}", report.warnings);
    }
}

#[test]
fn strings_and_comments_keep_their_typography() {
    let report = try_cuda("// “ﬁne”\n__global__ void k() { printf(\"“a” – b%c\", '\"'); }", "1 1").unwrap();
    assert!(report.output == "“a” – b\"" && report.warnings.is_empty());
    let report = try_cuda("__global__ void k() { printf(“it's – %c // %d”, ‘x’, −1); }", "1 1").unwrap();
    assert_eq!(report.output, "it's – x // -1");
}

#[test]
fn a_dash_that_stood_for_two_is_named_as_the_cause() {
    let error = try_cuda("__global__ void k(int n) {\n n–; }", "1 1 n=1").unwrap_err();
    assert!(error.message.contains("a typographic dash"), "{error}");
}

#[test]
fn full_width_signs_run_and_a_web_pages_escapes_are_named() {
    assert_eq!(values(&try_cuda("__global__ void k（int* a） { *a = 3； }", "1 1 a=zeros:1").unwrap(), "a"), [3.0]);
    let error = try_cuda("__global__ void k(int n) { if (n &lt; 2) return; }", "1 1 n=1").unwrap_err();
    assert!(error.message.contains("how a web page spells `<`"), "{error}");
}
