//! Finds a launch on which a Triton kernel runs, by trying likely ones.
//!
//! What the reader typed is kept for as long as it works. Each guess is run on long tensors, which are then cut to what
//! the kernel reached. The best has no fault, and leaves no gaps in its main output. `roles` guesses what each
//! parameter is for.

mod roles;

use roles::Role;

use super::{Form, split};
use crate::error::Result;
use crate::triton::{self, AccessKind, Declared, Kernel, Observer, TileAccess};
use crate::{Language, Launch, Options, Scalar, Source};

/// The most steps in a run that is tried, and the elements of each tensor in it.
const STEPS: u32 = 1_000_000;
const ROOM: u64 = 1 << 18;
/// The side of a matrix.
const SIDE: u64 = 64;

#[derive(Clone, Copy)]
struct Shape {
    grid: [u32; 3],
    /// What a parameter gets that is a size, and one that is a tile's side.
    size: u64,
    side: u64,
}

/// What a run did to one tensor.
#[derive(Clone, Default)]
struct Use {
    name: String,
    /// Whether it was loaded, or updated atomically.
    is_read: bool,
    is_loaded: bool,
    /// One past the last element that it touched.
    reach: u64,
    /// The elements that it wrote, with repeats.
    written: u64,
}

impl Use {
    /// From 0 to 1, which is for an output with no gaps and no repeats. One that is also read may gather many writes.
    fn fullness(&self) -> f64 {
        let share = self.written as f64 / self.reach as f64;
        share.min(if self.is_read { 1.0 } else { 1.0 / share })
    }
}

struct Uses(Vec<Use>);

impl Observer for Uses {
    fn access(&mut self, access: &TileAccess) {
        for place in access.places().filter(|place| place.is_active) {
            let Some(own) = place.tensor.and_then(|tensor| self.0.get_mut(tensor)) else { continue };
            own.reach = own.reach.max(place.offset.max(0) as u64 / u64::from(access.element.size()) + 1);
            own.is_read |= access.kind != AccessKind::Store;
            own.is_loaded |= access.kind == AccessKind::Load;
            own.written += u64::from(access.kind != AccessKind::Load);
        }
    }
}

struct Search<'a> {
    typed: &'a Form,
    source: &'a Source<'a>,
    /// Those that need an argument.
    parameters: Vec<Declared>,
    roles: Vec<Role>,
}

fn name_of(argument: &str) -> &str {
    argument.split('=').next().unwrap_or("").trim()
}

#[inline(never)]
pub fn fit(typed: &Form, source: &Source) -> Result<Form> {
    let mut parameters = Language::Triton.declared(source, typed.kernel())?;
    let mut arguments = split(&typed.arguments);
    arguments.retain(|argument| triton::takes(&parameters, name_of(argument)));
    parameters.retain(|parameter| parameter.is_needed);
    let is_whole = parameters.iter().all(|parameter| arguments.iter().any(|it| name_of(it) == parameter.name));
    let mut search = Search { typed, source, roles: roles::roles(&parameters), parameters };
    let kernel = search.settle_roles();
    if kernel.is_none() && is_whole {
        // The mistake is more likely in the code than in the launch.
        return Ok(Form { arguments: arguments.join(" "), ..typed.clone() });
    }
    let axes = kernel.map_or(1, |kernel| kernel.grid_axes());
    let shapes = search.shapes(axes);
    if let Some(kept) = search.with_typed(&arguments, shapes[0], axes) {
        return Ok(kept);
    }
    let mut best: Option<(f64, Form)> = None;
    for &shape in &shapes {
        let Some(uses) = search.run(&search.form(shape, None)) else { continue };
        let output = uses.iter().filter(|it| it.written > 0).max_by_key(|it| it.written);
        let fullness = output.map_or(0.0, Use::fullness);
        if best.as_ref().is_none_or(|best| fullness > best.0) {
            best = Some((fullness, search.form(shape, Some(&uses))));
        }
        if fullness == 1.0 {
            break;
        }
    }
    Ok(best.map_or_else(|| search.form(shapes[0], Some(&[])), |best| best.1))
}

impl Search<'_> {
    fn compile(&self, form: &Form) -> Option<Kernel> {
        Language::Triton.compile_tiles(self.source, form.kernel(), &form.parse().ok()?.1).ok()
    }

    /// If the kernel does not compile with the roles that were guessed, changes them so that it does.
    fn settle_roles(&mut self) -> Option<Kernel> {
        let shape = Shape { grid: [1; 3], size: SIDE, side: SIDE };
        let guessed = self.roles.clone();
        let with_floats = |ty| {
            let retyped =
                |role: &Role| if *role == Role::Tensor(Scalar::F32) { Role::Tensor(ty) } else { role.clone() };
            guessed.iter().map(retyped).collect::<Vec<_>>()
        };
        let mut choices = [Scalar::F32, Scalar::F16, Scalar::BF16].map(with_floats).to_vec();
        for (index, role) in guessed.iter().enumerate().take(32) {
            let mut changed = guessed.clone();
            changed[index] = match role {
                Role::Tensor(Scalar::F32) => Role::Tensor(Scalar::I32),
                _ if self.parameters[index].is_constexpr => Role::Side,
                _ => Role::Tensor(Scalar::F32),
            };
            choices.push(changed);
        }
        for roles in choices {
            self.roles = roles;
            if let Some(kernel) = self.compile(&self.form(shape, None)) {
                return Some(kernel);
            }
        }
        self.roles = guessed;
        None
    }

    /// The launches to try, the likeliest first.
    fn shapes(&self, axes: usize) -> Vec<Shape> {
        let count = |is_counted: fn(&&Role) -> bool| self.roles.iter().filter(is_counted).count();
        let flat = |programs| Shape { grid: [programs, 1, 1], size: 1000, side: 256 };
        let square = |grid, side| Shape { grid, size: SIDE, side };
        let (rows, whole) = (square([SIDE as u32, 1, 1], SIDE), square([1; 3], SIDE));
        if axes > 1 {
            return vec![square([2, 2, 1], 32), square([2, 1, 1], 32), square([4, 4, 1], 16), rows, whole];
        }
        let (tiles, bands) = (square([4, 1, 1], 32), square([2, 1, 1], 32));
        match (count(|role| matches!(role, Role::Size | Role::Stride(_))), count(|role| **role == Role::Side)) {
            (..=1, _) => vec![flat(4), rows, tiles, flat(1), whole],
            (_, ..=1) => vec![rows, tiles, bands, whole],
            _ => vec![tiles, bands, rows, whole],
        }
    }

    /// The reader's grid and arguments, with a guess for any that is missing, if the kernel runs on those.
    fn with_typed(&self, arguments: &[String], shape: Shape, axes: usize) -> Option<Form> {
        let grid = Form { block: "1".into(), ..self.typed.clone() }.launch().ok()?.grid;
        // What was typed for another kernel would only fit this one by chance.
        if 2 * arguments.len() <= self.parameters.len() || grid[axes.clamp(1, 3)..].iter().any(|&length| length > 1) {
            return None;
        }
        let with_guesses = |uses: Option<&[Use]>| {
            let guessed = split(&self.form(shape, uses).arguments).into_iter();
            let missing = guessed.filter(|it| arguments.iter().all(|typed| name_of(typed) != name_of(it)));
            let arguments: Vec<_> = arguments.iter().cloned().chain(missing).collect();
            Form { arguments: arguments.join(" "), ..self.typed.clone() }
        };
        Some(with_guesses(Some(&self.run(&with_guesses(None))?)))
    }

    /// What the kernel does to each tensor, if it runs with no fault.
    fn run(&self, form: &Form) -> Option<Vec<Use>> {
        let (kernel, (Launch { grid, .. }, arguments)) = (self.compile(form)?, form.parse().ok()?);
        let unused = kernel.tensors.iter().map(|tensor| Use { name: tensor.name.to_string(), ..Use::default() });
        let (mut uses, options) = (Uses(unused.collect()), Options::with_max_steps(STEPS));
        let report = triton::run(&kernel, grid, &arguments, &options, &mut uses).ok()?;
        report.faults.is_empty().then_some(uses.0)
    }

    /// With no `uses` the tensors are long, for a trial. Otherwise each is as long as its use needs.
    fn form(&self, shape: Shape, uses: Option<&[Use]>) -> Form {
        let argument = |(Declared { name, .. }, role): (&Declared, &Role)| {
            let value = match *role {
                Role::Fixed(ref value) => value.clone(),
                Role::Size => shape.size.to_string(),
                Role::Side => shape.side.to_string(),
                Role::Stride(rank) => shape.size.pow(rank.min(2)).to_string(),
                Role::Tensor(ty) => {
                    let own = uses.into_iter().flatten().find(|it| it.name == *name && it.reach > 0);
                    let guess = if shape.size == SIDE { SIDE * SIDE } else { shape.size };
                    let length = own.map_or(if uses.is_some() { guess } else { ROOM }, |it| it.reach);
                    let sides = match uses.is_some() && length > shape.size && length % shape.size == 0 {
                        true => format!("{}x{}", length / shape.size, shape.size),
                        false => length.to_string(),
                    };
                    // Zero is an index into any tensor, and a lock that is free.
                    let is_zero = !ty.is_float() || own.is_some_and(|it| !it.is_loaded);
                    let ending = if ty == Scalar::F32 { String::new() } else { format!(":{}", ty.name()) };
                    format!("{}:{sides}{ending}", if is_zero { "zeros" } else { "random" })
                }
            };
            format!("{name}={value}")
        };
        let arguments = self.parameters.iter().zip(&self.roles).map(argument).collect::<Vec<_>>().join(" ");
        let [x, y, _] = shape.grid;
        Form { grid: if y > 1 { format!("{x},{y}") } else { x.to_string() }, arguments, ..self.typed.clone() }
    }
}
