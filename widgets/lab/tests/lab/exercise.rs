//! Exercises as the page receives them, and the playground's fields.

use warpbook_lab::exercise::{Assignment, Exercise, Flaw, Mark};
use warpbook_lab::{Argument, Form, Language};

const TEXT: &str = "exercise;cu;0.001
grid;ceil(n / 32)
block;32
shared;
buffer;src;float32;normal;n;2
buffer;dst;float32;;n
goal;(global_load_sectors << 1) <= n;n % 32 == 0
goal;barriers == 0 && shuffles == 0;
launch;n;64;scale;0.5
launch;n;5;scale;2

__global__ void k(const float* src, float* dst, int n, float scale) {

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) dst[i] = scale * (src[2 * i] + src[2 * i + 1]);
}";

#[test]
fn an_exercise_survives_its_journey_to_the_page() {
    assert_eq!(Exercise::from_text(TEXT).unwrap().to_text(), TEXT);
    assert_eq!(Exercise::from_text(&TEXT.replace("shared;", "later;")), None);
}

#[test]
fn a_grade_marks_each_number_and_judges_the_goals_that_apply() {
    let exercise = Exercise::from_text(TEXT).unwrap();
    let kernel = "__global__ void k(const float2* src, float* dst, int n, float scale) {
        int i = blockIdx.x * 32 + threadIdx.x;
        if (i < n && i != n - 1) { float2 pair = src[i]; dst[i] = scale * (pair.x + pair.y) + (i == 1); }
    }";
    let grade =
        |launch: usize| exercise.case(&exercise.launches[launch]).unwrap().grade(kernel, Language::Cuda).unwrap();
    let (even, odd) = (grade(0), grade(1));
    assert_eq!(odd.outputs[0].marks, [Mark::Right, Mark::Wrong, Mark::Right, Mark::Right, Mark::Unwritten]);
    assert_eq!(odd.goals[0], None);
    let goals: Vec<_> = even.goals.iter().flatten().map(|goal| (goal.is_met, &*goal.found, &*goal.wanted)).collect();
    assert_eq!(goals, [(true, "32", "at most 64"), (true, "", "")]);
    assert!(!even.is_passed());
}

#[test]
fn a_changed_input_is_wrong_unless_it_is_scratch() {
    let kernel = "__global__ void k(float* src, float* dst, int n, float scale) {
        int i = blockIdx.x * 32 + threadIdx.x;
        if (i < n) dst[i] = scale * (src[2 * i] + src[2 * i + 1]);
        if (i == 3) src[2 * i + 1] = 7;
    }";
    let complaints = |text: &str| {
        let assignment = Assignment::from_text(text).unwrap();
        assert_eq!(assignment.to_text(), text);
        let grade = assignment.case(&assignment.exercise.launches[1]).unwrap().grade(kernel, Language::Cuda).unwrap();
        grade.outputs.iter().filter_map(|output| output.complaint()).collect::<String>()
    };
    assert!(complaints(TEXT).starts_with("`src[3][1]` is 7, but `src` is an input"), "{}", complaints(TEXT));
    assert_eq!(complaints(&format!("scratch;src\n{TEXT}")), "");
}

#[test]
fn a_goal_finds_the_busiest_thread_in_whichever_warp_it_is() {
    let goals = "goal;busiest_thread_accesses <= 3;\ngoal;busiest_thread_results <= 1;\ngoal;";
    let exercise = Exercise::from_text(&TEXT.replacen("goal;", goals, 1)).unwrap();
    let case = exercise.case(&exercise.launches[0]).unwrap();
    let found = |indices: &str| {
        let kernel = format!(
            "__global__ void k(const float* src, float* dst, int n, float scale) {{
                int t = blockIdx.x * 32 + threadIdx.x;
                {indices} dst[i] = scale * (src[2 * i] + src[2 * i + 1]);
            }}"
        );
        let grade = case.grade(&kernel, Language::Cuda).unwrap();
        [0, 1].map(|index| grade.goals[index].clone().unwrap().found)
    };
    assert_eq!(found("int i = t;"), ["3", "1"]);
    assert_eq!(found("int i = t; for (int again = 0; again < 2; again++)"), ["6", "1"]);
    assert_eq!(found("if (t >= 48) for (int i = t - 48; i < n; i += 16)"), ["12", "4"]);
    assert_eq!(found("for (int i = t % 32 + t / 32; i < (t < 32 ? 1 : n); i += 32)"), ["6", "2"]);
    assert_eq!(found("if (t == 63) for (int i = 0; i < n; i++)"), ["192 or more", "64"]);
    let rereading = "int i = t; float sum = 0; for (int j = 0; j < 128; j++) sum += src[j];\n if (sum != 0)";
    assert_eq!(found(rereading), ["131 or more", "1"]);
}

#[test]
fn a_form_forgives_spaces_and_fits_itself_to_a_kernel() {
    let arguments = "n = 3, a=values:1, 2, 3  gone=1".into();
    let form = Form { grid: "2 × 3".into(), block: "32x2".into(), arguments, ..Form::default() };
    let (launch, arguments) = form.parse().unwrap();
    assert_eq!((launch.grid, launch.block), ([2, 3, 1], [32, 2, 1]));
    assert_eq!(arguments, ["n=3", "a=values:1,2,3", "gone=1"].map(|text| Argument::parse(text).unwrap()));
    let fitted = form.fitted("__global__ void k(int* b, float x, int n, int m) {}", Language::Cuda);
    assert_eq!(fitted.unwrap(), "b=iota:384 x=1.0 n = 3 m=384");
}

#[test]
fn an_exercise_may_launch_clusters() {
    let text = format!("cluster;2\n{TEXT}");
    let assignment = Assignment::from_text(&text).unwrap();
    assert_eq!(assignment.to_text(), text);
    let kernel = "__global__ void k(float* dst) { if (threadIdx.x == 0) dst[blockIdx.x] = __clusterSizeInBlocks(); }";
    let [even, odd] = [0, 1].map(|launch| assignment.case(&assignment.exercise.launches[launch]));
    let report = even.unwrap().run(kernel, Language::Cuda, &Default::default()).unwrap();
    assert_eq!(crate::values(&report, "dst")[..2], [2.0, 2.0]);
    assert!(format!("{:?}", odd.unwrap_err()).contains("not a whole number of them"));

    let assignment = Assignment::from_text(&text.replace("launch;n;5;", "launch;n;40;")).unwrap();
    let program = assignment.gpu_program(kernel, None).unwrap();
    assert!(program.text.contains("launch_in_clusters(::k, dim3(2, 1, 1), dim3(2, 1, 1), dim3(32, 1, 1)"));
}

#[test]
fn a_nan_that_was_stored_is_told_from_an_element_that_was_never_written() {
    let assignment = Assignment::from_text(&format!("triton\n{TEXT}")).unwrap();
    let case = assignment.case(&assignment.exercise.launches[1]).unwrap();
    let cuda = "__global__ void k(float* dst) { dst[0] = dst[0] + 1; dst[2] = sqrtf(-1); }";
    let triton = "import triton\nimport triton.language as tl\n@triton.jit\ndef k(dst):
    tl.store(dst, tl.load(dst) + 1)
    tl.store(dst + 2, tl.sqrt(-1.0))\n";
    for (kernel, language) in [(cuda, Language::Cuda), (triton, Language::Triton)] {
        let output = &case.grade(kernel, language).unwrap().outputs[0];
        assert_eq!(output.marks, [Mark::Wrong, Mark::Unwritten, Mark::Wrong, Mark::Unwritten, Mark::Unwritten]);
        let complaint = output.complaint().unwrap();
        assert!(complaint.starts_with("`dst[0]` is NaN, but") && complaint.contains("`0 / 0`"), "{complaint}");
    }
    let idle = case.grade("__global__ void k(float* dst) {}", Language::Cuda).unwrap();
    assert!(idle.outputs[0].complaint().unwrap().starts_with("`dst[0]` was never written, but"));
}

#[test]
fn a_goal_may_not_name_a_figure_that_its_languages_lack() {
    let both = format!("triton\n{TEXT}");
    let triton = both.replace("block;32", "block").replace("barriers == 0 && shuffles == 0", "1");
    for (text, figure, told) in [
        (TEXT, "largest_tile", "is known only of Triton's programs"),
        (&both, "largest_tile", "is known only of Triton's programs"),
        (&both, "plain_flops", ""),
        (&both, "local_bytes", "is known only of threads"),
        (&triton, "busiest_thread_results", "is known only of threads"),
        (TEXT, "loaded_elements", "counts only in Triton"),
        (&triton, "shared_load_wavefronts", "counts only for threads"),
        (&both, "loaded_elements + shuffles", ""),
        (&triton, "largest_tile + tensor_flops", ""),
        (&format!("derived;largest_tile;8\n{TEXT}"), "largest_tile", ""),
    ] {
        let text = text.replacen("goal;", &format!("goal;9 > {figure};\ngoal;"), 1);
        let assignment = Assignment::from_text(&text).unwrap();
        match assignment.case(&assignment.exercise.launches[0]) {
            Err(Flaw::Formula(4, message)) if !told.is_empty() => assert!(message.contains(told), "{message}"),
            other => assert!(told.is_empty() && other.is_ok(), "{figure}: {:?}", other.err()),
        }
    }
}

#[test]
fn a_refused_figure_is_not_pointed_out_inside_a_longer_name() {
    let text = TEXT.replacen("goal;", "goal;largest_tiles + my_largest_tile > largest_tile;\ngoal;", 1);
    let assignment =
        Assignment::from_text(&format!("derived;largest_tiles;1\nderived;my_largest_tile;1\n{text}")).unwrap();
    let flaw = assignment.case(&assignment.exercise.launches[0]).err();
    assert!(matches!(flaw, Some(Flaw::Formula(34, _))), "{flaw:?}");
}

#[test]
fn plain_flops_count_each_threads_arithmetic_on_floats_however_it_is_spelt() {
    let assignment =
        Assignment::from_text(&TEXT.replacen("goal;", "goal;plain_flops == 2 * threads;\ngoal;", 1)).unwrap();
    let case = assignment.case(&assignment.exercise.launches[0]).unwrap();
    for (value, is_two) in [
        ("x * x + x", true),
        ("fmaf(x, x, x)", true),
        ("__fmaf_rn(x, x, x)", true),
        ("__low2float(__hmul2(pair, pair))", true),
        ("sqrtf(x * x)", true),
        ("x * x", false),
        ("__uint_as_float(threadIdx.x) * x", false),
        ("(int)x * 3 + 1", false),
    ] {
        let kernel = format!(
            "#include <cuda_fp16.h>
            __global__ void k(float* dst) {{
                float x = threadIdx.x;
                half2 pair = __floats2half2_rn(x, x);
                float y = {value};
                if (blockIdx.x + threadIdx.x == 0) dst[0] = y;
            }}"
        );
        let grade = case.grade(&kernel, Language::Cuda).unwrap();
        assert_eq!(grade.goals[0].as_ref().unwrap().is_met, is_two, "{value}");
    }
}
