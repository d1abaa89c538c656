//! Writes a C++ function for each launch of an exercise, and the `main` that calls them.

use super::Kernel;
use super::data::Data;
use crate::error::Result;
use crate::exercise::case::same;
use crate::exercise::{Assignment, Case, label};
use crate::tensor_map::type_names;
use crate::{Argument, Fill, Input, Language, Launch, Scalar};

/// A buffer as a program makes it.
struct Buffer<'a> {
    name: &'a str,
    ty: Scalar,
    shape: Vec<u64>,
    /// Its first contents, in [`Data`].
    data: usize,
}

fn literal(number: f64) -> String {
    match number.to_string().as_str() {
        "NaN" => "NAN".into(),
        "inf" => "INFINITY".into(),
        "-inf" => "-INFINITY".into(),
        digits if digits.len() <= 18 => digits.into(),
        _ => format!("{number:e}"),
    }
}

fn joined(numbers: impl Iterator<Item = f64>) -> String {
    numbers.map(literal).collect::<Vec<_>>().join(", ")
}

/// The buffers among a kernel's arguments.
fn buffers<'a>(arguments: &'a [Argument], data: &mut Data) -> Vec<Buffer<'a>> {
    let buffer = |Argument { name, input }: &'a Argument| match input {
        &Input::Buffer { ref shape, element: Some(ty), fill: Fill::Data(ref numbers) } => {
            // The program repeats its data, so one number stands for a buffer that is all alike.
            let is_even = numbers.iter().all(|&number| same(number, numbers[0]));
            let data = data.add(ty, if is_even { &numbers[..1] } else { numbers });
            Some(Buffer { name, ty, shape: shape.clone(), data })
        }
        _ => None,
    };
    arguments.iter().filter_map(buffer).collect()
}

/// One launch of the reader's kernel.
struct Call<'a> {
    kernel: &'a Kernel,
    launch: &'a Launch,
    cluster: Option<[u32; 3]>,
    sizes: &'a [(String, f64)],
    /// The sizes, and what is derived from them.
    values: &'a [(String, f64)],
    buffers: &'a [Buffer<'a>],
    /// What the kernel is given, among which are the box and the swizzle of each tensor map.
    arguments: &'a [Argument],
}

impl Call<'_> {
    fn setting(&self, buffer: &str, setting: &str) -> Option<&Input> {
        let name = format!("{buffer}.{setting}");
        self.arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.input)
    }

    /// The statement that makes a buffer's tensor map, if the kernel takes one.
    fn tensor_map(&self, Buffer { name, ty, shape, .. }: &Buffer) -> Option<String> {
        let Input::Buffer { fill: Fill::Data(sides), .. } = self.setting(name, "box")? else { return None };
        let swizzle = match self.setting(name, "swizzle") {
            Some(Input::Integer(bytes @ 1..)) => format!("{bytes}B"),
            _ => "NONE".into(),
        };
        let (shape, sides) = (joined(shape.iter().rev().map(|&it| it as f64)), joined(sides.iter().rev().copied()));
        Some(format!(
            "    TensorMap {name}_map({name}_buffer, CU_TENSOR_MAP_DATA_TYPE_{}, {{{shape}}}, {{{sides}}}, \
             CU_TENSOR_MAP_SWIZZLE_{swizzle});\n",
            type_names(*ty).1
        ))
    }

    /// What is passed for each parameter. It stops at the first that is left to its default.
    fn passed(&self) -> Vec<String> {
        let pass = |(name, is_pointer): &(String, bool)| {
            if self.setting(name, "box").is_some() {
                Some(format!("{name}_map.{}", if *is_pointer { "on_gpu" } else { "map" }))
            } else if self.buffers.iter().any(|buffer| buffer.name == name) {
                Some(format!("{name}_buffer.pointer"))
            } else if name.is_empty() {
                Some("{}".into())
            } else {
                let is_given = self.arguments.iter().any(|argument| argument.name == *name);
                self.values.iter().find(|size| is_given && size.0 == *name).map(|size| literal(size.1))
            }
        };
        self.kernel.signature.parameters.iter().map_while(pass).collect()
    }

    /// Statements that make the buffers, define `launch` and call it once.
    fn statements(&self) -> String {
        let mut out = format!("    printf(\"{}: \");\n", label(self.sizes));
        for buffer @ Buffer { name, ty, shape, data } in self.buffers {
            let (ty, count) = (type_names(*ty).0, shape.iter().copied().fold(1, u64::saturating_mul));
            out += &format!("    Buffer<{ty}> {name}_buffer(\"{name}\", {count}, {data});\n");
            out.extend(self.tensor_map(buffer));
        }
        let path = format!("::{}", self.kernel.signature.path);
        let shared = match self.launch.shared_bytes {
            Some(bytes) => format!("allow_shared({path}, {bytes})"),
            None if self.kernel.has_dynamic_shared => format!("spare_shared({path})"),
            None => "0".into(),
        };
        let [grid, block] = [self.launch.grid, self.launch.block].map(|size| joined(size.into_iter().map(f64::from)));
        let (shape, passed) = (format!("dim3({grid}), dim3({block}), shared"), self.passed());
        let call = if self.kernel.is_cooperative {
            format!("launch_cooperatively({})", [&[path, shape][..], &passed].concat().join(", "))
        } else if let Some(size) = self.cluster {
            let cluster = format!("dim3({})", joined(size.into_iter().map(f64::from)));
            format!("launch_in_clusters({})", [&[path, cluster, shape][..], &passed].concat().join(", "))
        } else {
            format!("{path}<<<{shape}>>>({})", passed.join(", "))
        };
        out + &format!(
            "    int shared = {shared};\n    auto launch = [&] {{ {call}; }};\n    launch();\n    finish();\n"
        )
    }
}

/// Statements that compare the buffers with what they should hold, and say how that went.
fn checks(case: &Case, buffers: &[Buffer], data: &mut Data) -> String {
    let mut out = String::from("    Verdict verdict;\n");
    for answer in &case.answers {
        let name = &answer.name;
        out += &match buffers.iter().find(|buffer| buffer.name == name) {
            Some(buffer) => {
                let (index, tolerance) = (data.add(buffer.ty, &answer.after), literal(case.tolerance));
                format!("    verdict.output({name}_buffer, {index}, {tolerance});\n")
            }
            None => format!("    printf(\"the kernel takes no {name}; \");\n    verdict.is_right = false;\n"),
        };
    }
    for buffer in buffers.iter().filter(|buffer| case.inputs.iter().any(|input| input == buffer.name)) {
        out += &format!("    verdict.input({}_buffer);\n", buffer.name);
    }
    out + "    printf(\"%s, checksum %.15g\", verdict.is_right ? \"right\" : \"wrong\", verdict.checksum);\n"
}

/// The function that times the large launch. It has the data and the tensor maps' boxes of the first.
fn large_launch(assignment: &Assignment, sizes: &[(String, f64)], first: &Call) -> Result<String> {
    let values = &assignment.values(sizes)?;
    let (launch, shapes) = assignment.exercise.outline(values)?;
    let recipes = || assignment.exercise.buffers.iter().zip(&shapes);
    let grown = |buffer: &Buffer<'_>| recipes().find(|(recipe, _)| recipe.name == buffer.name).map(|it| it.1.clone());
    let buffers: Vec<_> =
        first.buffers.iter().map(|it| Buffer { shape: grown(it).unwrap_or_default(), ..*it }).collect();
    let cluster = assignment.cluster_size(sizes)?;
    let statements = Call { launch: &launch, cluster, sizes, values, buffers: &buffers, ..*first }.statements();
    Ok(format!(
        "\nvoid time_large_launch() {{\n{statements}    printf(\"not checked\");\n    print_time(launch);\n}}\n"
    ))
}

/// The rest of the namespace `harness`, and `main`.
pub(super) fn write(assignment: &Assignment, cases: &[Case], kernel: &Kernel, data: &mut Data) -> Result<String> {
    let (mut functions, mut calls, mut large) = (String::new(), String::new(), None);
    for ((number, sizes), case) in (1..).zip(&assignment.exercise.launches).zip(cases) {
        let arguments = &case.arguments_of(&kernel.source, Language::Cuda)?;
        let buffers = &buffers(arguments, data);
        let values = &assignment.values(sizes)?;
        let call = Call { kernel, launch: &case.launch, cluster: case.cluster, sizes, values, buffers, arguments };
        functions += &format!(
            "\nbool check_launch_{number}() {{\n{}{}    print_time(launch);\n    return verdict.is_right;\n}}\n",
            call.statements(),
            checks(case, buffers, data)
        );
        calls += &format!("    is_right &= harness::check_launch_{number}();\n");
        if let (Some(sizes), None) = (&assignment.timed, &large) {
            large = Some(large_launch(assignment, sizes, &call)?);
        }
    }
    if let Some(large) = large {
        functions += &large;
        calls += "    if (is_right && harness::CAN_TIME) harness::time_large_launch();\n";
    }
    Ok(format!(
        "{functions}\n}}  // namespace harness\n\n\
         int main() {{\n    bool is_right = true;\n{calls}    return is_right ? 0 : 1;\n}}\n"
    ))
}
