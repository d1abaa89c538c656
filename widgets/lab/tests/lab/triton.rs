//! Triton: its results against the card's, its arguments and host code, its counters and its errors.

use serde_json::Value;
use warpbook_lab::{Error, Header, Headers, Language, Options, Report, Source};

use crate::{parse_launch, run_with, values};

const HEAD: &str = "import triton\nimport triton.language as tl\n";
/// The line of the first statement that [`kernel`] is given.
pub const FIRST: u32 = 9;
pub const LAUNCH: &str = "1 1 x=iota:64 w=zeros:64:int32 n=20";
pub const CORNER_LAUNCH: &str = "1 1 iota=iota:1024:int32 whole=zeros:1024:int64 real=zeros:1024";

/// A file whose kernel has this body.
pub fn kernel(body: &str) -> String {
    let head = "PLAIN = 1\ndef plain(v): return v\n@triton.jit\ndef k(x, w, n):\n    p = tl.program_id(0)";
    format!("{HEAD}{head}\n    i = tl.arange(0, 32)\n    {}\n", body.replace('\n', "\n    "))
}

pub fn try_triton(source: &str, launch: &str) -> Result<Report, Error> {
    run_with(Language::Python, source, launch, &Options::default())
}

/// Runs a kernel that must compile and have no fault.
#[track_caller]
pub fn triton(source: &str, launch: &str) -> Report {
    let report = try_triton(source, launch).unwrap_or_else(|error| panic!("{error}\n{source}"));
    assert_eq!(report.faults, [], "{source}");
    report
}

/// The text of each recorded kernel's file, and its record.
pub fn corners() -> Vec<(String, Value)> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/h100/triton");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let records = read("recorded.jsonl");
    let records = records.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    records.map(|record| (read(record["file"].as_str().unwrap()), record)).collect()
}

#[test]
fn corners_agree_with_the_card() {
    let corners = corners();
    assert_eq!(corners.len(), 46);
    for (text, record) in corners {
        let name = record["kernel"].as_str().unwrap();
        let report = triton(&text, &format!("{CORNER_LAUNCH} --kernel={name}"));
        let json: Value = serde_json::from_str(&report.to_json()).unwrap();
        for at in 0..1024 {
            let recorded = |buffer: &str| record[buffer].get(at).cloned().unwrap_or(0.into());
            assert_eq!(json["buffers"]["whole"][at], recorded("whole"), "{name}: whole[{at}]");
            let (ours, card) = (&json["buffers"]["real"][at], recorded("real"));
            let is_near =
                ours.as_f64().zip(card.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-5 * b.abs().max(0.1));
            assert!(is_near || *ours == card, "{name}: real[{at}] is {ours}, not {card}");
        }
    }
}

#[test]
fn what_triton_refuses_is_refused_on_its_line() {
    for line in include_str!("../triton/refusals.txt").lines().filter(|line| !line.starts_with('#')) {
        let (body, wanted) = line.split_once(" => ").unwrap();
        let body = body.replace("\\n", "\n");
        let error = try_triton(&kernel(&body), LAUNCH).expect_err(line);
        assert!(error.message.contains(wanted), "{line}\n{error}");
        assert_eq!(error.position.unwrap().line, FIRST + body.matches('\n').count() as u32, "{line}");
    }
}

#[test]
fn what_triton_refuses_but_has_a_plain_meaning_runs_with_a_warning() {
    for (body, wanted) in [
        ("a = b = i", "several `=`"),
        ("a = +i", "a `+` sign"),
        ("a = [i * j for j in range(2)]", "a comprehension over a `range`"),
        ("a = tl.flip(i)", "with no `dim`"),
    ] {
        let warnings = triton(&kernel(body), LAUNCH).warnings;
        assert!(matches!(&warnings[..], [it] if it.message.contains(wanted)), "{body}\n{warnings:?}");
        assert_eq!(warnings[0].span.unwrap().line, FIRST, "{body}");
    }
    let host = "A = B = [j for j in range(2)]\n";
    let accepted = kernel("a = [i * j for j in (+1, 2)]\nb = tl.flip(i, 0)") + host;
    assert!(triton(&accepted, LAUNCH).warnings.is_empty());
}

#[test]
fn python_is_read_as_triton_by_its_mark() {
    let both = kernel("tl.store(x, 7)") + "from numba import cuda\n@cuda.jit\ndef threads(a):\n    a[0] = 8\n";
    assert_eq!(values(&triton(&both, LAUNCH), "x")[0], 7.0);
    assert_eq!(values(&triton(&both, "1 1 --kernel=threads a=zeros:1"), "a"), [8.0]);
    let unmarked = try_triton(&format!("{HEAD}def k(x): pass"), "1 1").unwrap_err();
    assert!(unmarked.message.contains("mark a function with `@triton.jit`"), "{unmarked}");
    let with_helper =
        format!("{HEAD}@triton.jit\ndef twice(v): return 2 * v\n@triton.jit\ndef k(x): tl.store(x, twice(2))");
    assert_eq!(Language::Python.kernels(&with_helper).unwrap(), ["k"]);
}

#[test]
fn arguments_are_specialised_as_triton_does_it() {
    let seen = |decorator: &str, parameter: &str, argument: &str| {
        let source = format!("{HEAD}@triton.jit{decorator}\ndef k({parameter}):\n    tl.static_print(a)");
        triton(&source, &format!("1 1 {argument}")).output.trim().to_owned()
    };
    for (parameter, argument, wanted) in [
        ("a", "a=2", "int32[]"),
        ("a", "a=1", "1"),
        ("a", "a=3000000000", "int64[]"),
        ("a", "a=1.0", "float32[]"),
        ("a", "a=True", "int1[]"),
        ("a", "a=None", "None"),
        ("a", "a=ones:4:float8_e5m2", "pointer to float8e5[]"),
        ("a: tl.int64", "a=1", "int64[]"),
        ("a: tl.constexpr", "a=2", "2"),
        ("a: tl.constexpr", "a='relu'", "relu"),
        ("a: tl.constexpr", "a=tl.bfloat16", "bfloat16"),
        ("a: tl.constexpr = -7 // 2", "", "-4"),
    ] {
        assert_eq!(seen("", parameter, argument), wanted, "{parameter} with {argument}");
    }
    assert_eq!(seen("(do_not_specialize=['a'])", "a", "a=1"), "int32[]");
    let missing = try_triton(&kernel("tl.store(w + i, tl.load(x + i) + n)"), "1 1 x=iota:4").unwrap_err();
    assert!(missing.message.ends_with("as in w=iota:64 n=64"), "{missing}");
    assert!(run_with(Language::Cuda, "__global__ void k(int a) {}", "1 1 a='relu'", &Options::default()).is_err());
}

#[test]
fn the_first_config_and_the_heuristics_fill_in_what_is_not_given() {
    let source = format!(
        "{HEAD}import torch
def sizes():
    found = []
    for size in (32, 64, 128):
        if size > 32 and torch.cuda.get_device_capability()[0] >= 9:
            found.append(size)
    return found
configs = [triton.Config({{'BLOCK': size}}, num_warps=warps) for size in sizes() for warps in [8, 4]]
@triton.autotune(configs=list(filter(lambda it: it.num_warps > 4, configs)), key=['n'])
@triton.heuristics({{'EVEN': lambda given: given['x'].shape[0] % given['BLOCK'] == 0}})
@triton.jit
def k(x, BLOCK: tl.constexpr, EVEN: tl.constexpr):
    tl.static_print(f'{{BLOCK}} {{EVEN}}')
configs = torch.rand(3)
while True: pass"
    );
    let outcome = |more: &str| {
        let report = triton(&source, &format!("1 1 x=zeros:96 {more}"));
        (report.output, report.tiles.unwrap().num_warps)
    };
    assert_eq!(outcome(""), ("64 False\n".into(), 8));
    assert_eq!(outcome("BLOCK=32 num_warps=2"), ("32 True\n".into(), 2));
    let names: Vec<_> = Language::Triton.parameters(&source, None).unwrap().into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["x"]);
}

struct Package;

impl Headers for Package {
    fn find(&self, name: &str, _: &str, _: bool) -> Option<Header> {
        let text = match name {
            "../../pack/ops/utils.py" | "utils.py" => {
                "import triton, triton.language as tl\nfrom .utils import circle\nSCALE = tl.constexpr(3)\n\
                @triton.jit\ndef fetch(at):\n    return tl.load(at)\n@triton.jit\ndef wrong(): tl.arange(0, 3)"
            }
            _ => return None,
        };
        Some(Header { path: "utils.py".into(), text: text.into() })
    }
}

#[test]
fn imports_are_followed_within_the_package() {
    let imports = "from pack.ops.utils import fetch, wrong, circle\nfrom . import utils\nimport missing
if missing.is_new():
    try:
        from triton.language.extra.libdevice import rint
    except ImportError:
        from elsewhere import rint
else:
    from triton.language.math import rint\n";
    let run = |body: &str| {
        let (text, (launch, arguments)) = (kernel(body) + imports, parse_launch(LAUNCH));
        let mut source = Source::new(&text);
        source.headers = Some(&Package);
        warpbook_lab::run_kernel(&source, Language::Python, &launch, &arguments, &Options::default())
    };
    let report = run("tl.store(w, rint(fetch(x + 5) * utils.SCALE / 2))").unwrap();
    assert_eq!(values(&report, "w")[0], 8.0);
    let load = report.lines.iter().find(|line| line.counters.loaded_elements > 0).unwrap();
    assert_eq!((load.file.as_deref(), load.line), (Some("utils.py"), 6));
    let error = run("wrong()").unwrap_err();
    assert_eq!((error.file.as_deref(), error.span.unwrap().line), (Some("utils.py"), 8));
    assert!(run("circle()").is_err());
    assert!(run("missing.helper()").unwrap_err().message.contains("cannot find `missing.helper`"));
}

#[test]
fn each_line_counts_its_elements_and_distinct_sectors() {
    let body = "a = tl.load(x + 2 * i, mask=i < n, other=0.0)
b = tl.load(x + i[:, None] * 0 + i[None, :])
tl.store(w + 1 + 32 * p + i, tl.sum(tl.dot(b, b, input_precision='ieee') + tl.dot(b, b), 0) * 0 + a)
tl.atomic_add(w + 99 + i * 0, 1, mask=i < 8)";
    let report = triton(&kernel(body), "2 1 x=iota:64 w=zeros:100:int32 n=20");
    let line = |offset: u32| &report.lines.iter().find(|line| line.line == FIRST + offset).unwrap().counters;
    let loads = |offset| {
        (line(offset).loaded_elements, line(offset).global_load_sectors, line(offset).ideal_global_load_sectors)
    };
    assert_eq!((loads(0), line(0).masked_share()), ((40, 10, 6), 12.0 / 32.0));
    assert_eq!(loads(1), (2048, 8, 8));
    assert_eq!(
        (line(2).stored_elements, line(2).global_store_sectors, line(2).ideal_global_store_sectors),
        (64, 10, 8)
    );
    assert_eq!((line(2).dot_flops, line(2).tensor_flops), (8 * 32 * 32 * 32, 4 * 32 * 32 * 32));
    assert_eq!((line(3).global_atomics, line(3).masked_elements, values(&report, "w")[99]), (16, 48, 16.0));
}

#[test]
fn a_buffer_with_a_box_is_a_descriptor() {
    let source = format!("{HEAD}@triton.jit\ndef k(a, out):\n    out.store([0, 0], a.load([1, 4]))");
    let launch = "1 1 a.box=2x4 out=zeros:2x4 out.box=2x4";
    assert_eq!(values(&triton(&source, &format!("{launch} a=iota:2x8")), "out"), [12., 13., 14., 15., 0., 0., 0., 0.]);
    let view = triton(&source, &format!("{launch} a=iota:24 a.shape=3x6 a.strides=8x1"));
    assert_eq!(values(&view, "out"), [12., 13., 0., 0., 20., 21., 0., 0.]);
}

#[test]
fn variables_that_swap_in_a_loop_change_together() {
    let body = "a, b = 0, 1\nfor _ in range(n):\n    a, b = b, a + b\n    if a % 2 == 0:\n        i += 1\ntl.store(w + i - 6, a)";
    assert_eq!(values(&triton(&kernel(body), LAUNCH), "w")[31..33], [6765.0, 0.0]);
}

#[test]
fn a_print_has_a_line_for_each_element() {
    let report = triton(&kernel("print('n', n)\ntl.device_print('v: ', tl.arange(0, 2) / 2)\nprint('done')"), LAUNCH);
    let lines = ["idx () n: 20", "idx (0) v: 0.000000", "idx (1) v: 0.500000", "done"];
    assert_eq!(report.output, lines.map(|line| format!("pid (0, 0, 0) {line}\n")).concat());
}

#[test]
fn bytes_wrap_and_a_negated_zero_has_no_sign() {
    let body =
        "f = i * 50.0\ntl.store(w + i, f.to(tl.int8))\ntl.store(w + 32 + i, f.to(tl.uint8))\ntl.store(x + i, 1 / -f)";
    let report = triton(&kernel(body), LAUNCH);
    let whole = values(&report, "w");
    assert_eq!((whole[2], whole[3], whole[37], whole[38]), (100.0, -106.0, 250.0, 44.0));
    assert_eq!(values(&report, "x")[0], f64::INFINITY);
}

#[test]
fn types_and_packages_describe_themselves() {
    for (question, answer) in [
        (
            "hasattr(tl, 'gather'), hasattr(tl, 'extra'), hasattr(tl, 'tanh'), hasattr(tl.math, 'max')",
            "True True False False",
        ),
        ("tl.bfloat16.fp_mantissa_width, tl.float8e4nv.exponent_bias, tl.float16.name", "7 7 fp16"),
        ("tl.core.get_int_dtype(16, signed=False), tl.target_info.cuda_capability_geq(9)", "uint16 True"),
        ("torch.finfo(torch.float16).min == -65504, torch.finfo(torch.float8_e4m3fn).max == 448", "True True"),
        ("torch.finfo(torch.float32).eps == 2**-23, torch.finfo(torch.float64).tiny == 2**-1022", "True True"),
        ("torch.iinfo(torch.int8).min", "-128"),
    ] {
        let source = kernel(&format!("tl.static_print({question})")) + "import torch";
        assert_eq!(triton(&source, LAUNCH).output.trim(), answer, "{question}");
    }
}

#[test]
fn the_helpers_of_torch_compile_are_known() {
    let source = include_str!("../triton/compiled.py");
    let report = triton(source, "1 1 source=values:3,-7,9,9,0,2,-1,1 out=zeros:12 R0_BLOCK=4");
    let total: f64 = [3.0, -7.0, 9.0, 9.0, 0.0, 2.0, -1.0, 1.0_f64].iter().map(|it| libm::exp(it - 9.0)).sum();
    let wanted = [2.0, 194.0, 8.0, 9.0, total, 2.0, 1.0, -7.0, -4.0, 1.0, 24.0, 1.0];
    for (at, (found, wanted)) in values(&report, "out").into_iter().zip(wanted).enumerate() {
        assert!((found - wanted).abs() < 1e-4, "out[{at}] is {found}, not {wanted}");
    }
}

#[test]
fn arguments_stand_in_for_a_decorator_that_cannot_be_read() {
    let source = format!(
        "{HEAD}@triton.jit\ndef twice(v): return 2 * v\n@triton.autotune([triton.Config({{**base}})], key=[])
@triton.jit\ndef k(x, ACT: tl.constexpr):\n    tl.store(x, ACT(4))"
    );
    assert_eq!(values(&triton(&source, "1 1 --kernel=k x=zeros:1 ACT='twice'"), "x"), [8.0]);
    let error = try_triton(&source, "1 1 --kernel=k x=zeros:1").unwrap_err();
    assert!(error.message.contains("could not read the kernel's decorators"), "{error}");
}
