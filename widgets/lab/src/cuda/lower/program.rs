//! A whole program: `main`, all that it leads to, and the function that runs it.

use super::inline::{Exit, Frame};
use super::{Code, HostReading, Operand, Side};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, InstanceId, ItemKind, Kind, RecordId, Scope};
use crate::cuda::number::Number;
use crate::cuda::tree;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{FunctionId, KernelId};
use crate::source::Span;

/// A body that is still to be compiled.
pub enum Job<'t> {
    Function(InstanceId, FunctionId),
    Kernel(InstanceId, KernelId),
    Destructor(RecordId, FunctionId),
    /// The code that gives a global variable its first value.
    Initialiser(&'t tree::Variable<'t>, Scope, Operand, FunctionId),
}

pub struct Whole<'t> {
    host_reading: &'t HostReading<'t>,
    /// Each with the place that first needed it.
    jobs: Vec<(Job<'t>, Span)>,
    /// The place in the reader's code that led to the present function.
    used_at: Span,
    bodies: u32,
    /// What runs before `main`, each with the place of its variable among the tokens.
    initialisers: Vec<(usize, FunctionId)>,
    /// The reader's global objects, which are destroyed after `main`.
    objects: Vec<(usize, Operand)>,
}

impl<'t> Code<'t> {
    pub fn for_program(host_reading: &'t HostReading<'t>) -> Self {
        let whole = Whole {
            host_reading,
            jobs: Vec::new(),
            used_at: Span::default(),
            bodies: 0,
            initialisers: Vec::new(),
            objects: Vec::new(),
        };
        Self { side: Side::Host, program: Some(whole), ..Self::for_kernel() }
    }
}

impl<'t> Compiler<'t> {
    /// Compiles `main` and everything that it uses, and gives the function that runs the program.
    pub fn whole_program(&mut self) -> Result<FunctionId> {
        let Some(Entity::Functions(set)) = self.member_named(Entity::Namespace(0), "main")? else {
            return Err(
                Diagnostic::general("there is no `main` here").with_hint("to run one kernel alone, use `warpbook lab`")
            );
        };
        let main = self.instance_for_call(self.known.overloads[set as usize].items[0], None, &[])?;
        let span = self.instance(main).source.name.last.span;
        let (starter, entry) = (self.builder.declare_function(), self.builder.declare_function());
        self.point_at(span);
        self.host_function(starter, "main", span, Self::starting_frame(), |c| c.call_main(main))?;
        self.run_jobs()?;
        self.check_what_is_unused();
        self.host_function(entry, "the program", span, Self::starting_frame(), |c| {
            let Some(whole) = &mut c.code.program else { return Ok(()) };
            let (mut initialisers, mut objects) =
                (std::mem::take(&mut whole.initialisers), std::mem::take(&mut whole.objects));
            initialisers.sort_by_key(|initialiser| initialiser.0);
            objects.sort_by_key(|object| std::cmp::Reverse(object.0));
            for (_, function) in initialisers {
                c.builder.call(function.pointer(), &[], None);
            }
            let status = c.builder.call(starter.pointer(), &[], Some(Number::Int.scalar()));
            objects.iter().try_for_each(|object| c.destroy(object.1))?;
            c.builder.return_from_function(status);
            Ok(())
        })?;
        self.run_jobs().map(|()| entry)
    }

    fn starting_frame() -> Frame<'t> {
        Frame { exit: Exit::Return, ..Frame::default() }
    }

    fn call_main(&mut self, main: InstanceId) -> Result<()> {
        // A global variable's constructor, or a call that initialises it, runs even if nothing names it.
        for item in 0..self.known.items.len() {
            if let ItemKind::Variable(variable) = self.known.items[item].kind
                && variable.name.last.span.is_readers()
                && variable.templates.is_empty()
                && !variable.specifiers.is_shared
                && !variable.name.is_qualified()
            {
                let scope = self.known.items[item].scope;
                let has_effects = self.attempt(|c| {
                    c.visit(scope, |c| c.type_named(&variable.ty))
                        .and_then(|ty| c.layout_says(ty, |it| it.needs_construction || it.needs_destruction))
                });
                let calls = matches!(&variable.initialiser, tree::Initialiser::Value(value) if matches!(value.form, tree::Form::Call(..)));
                if (calls && !variable.specifiers.is_constexpr) || has_effects.unwrap_or(false) {
                    self.visit(scope, |c| c.item_variable(item))?;
                }
            }
        }
        let types: Vec<_> = self.instance(main).parameter_types().collect();
        let mut arguments = Vec::new();
        for (ty, service) in types.into_iter().zip(["__lab_argument_count", "__lab_arguments"]) {
            arguments.push(self.call_library(service, &[]).and_then(|value| self.cast(value, ty))?);
        }
        let status = self.invoke(main, None, &arguments)?;
        let status = (!status.ty.is_void()).then(|| self.read_as(status, Number::Int.scalar())).transpose()?;
        self.builder.return_from_function(status);
        Ok(())
    }

    /// Compiles the bodies that are waiting, and those that they lead to.
    fn run_jobs(&mut self) -> Result<()> {
        while let Some(jobs) =
            self.code.program.as_mut().map(|whole| std::mem::take(&mut whole.jobs)).filter(|jobs| !jobs.is_empty())
        {
            for (job, used_at) in jobs {
                self.builder.span = used_at;
                self.run_job(job)?;
            }
        }
        Ok(())
    }

    fn run_job(&mut self, job: Job<'t>) -> Result<()> {
        match job {
            Job::Function(function, id) => self.compile_function(function, id),
            Job::Kernel(function, id) => self.compile_kernel(function, id),
            Job::Destructor(record, id) => {
                self.host_function(id, "a destructor", Span::default(), Self::starting_frame(), |c| {
                    let object = c.received(Kind::Record(record).into());
                    c.destroy(object)
                })
            }
            Job::Initialiser(variable, scope, object, id) => {
                let span = variable.name.last.span;
                self.host_function(id, variable.name.last.text, span, Self::starting_frame(), |c| {
                    c.visit(scope, |c| {
                        c.with_cleanups(|c| c.initialise_declared(Operand { span, ..object }, &variable.initialiser))
                    })
                })
            }
        }
    }

    /// Warns of mistakes in the main file that the program never meets, since nvcc would stop at them.
    fn check_what_is_unused(&mut self) {
        let broken = |item: &crate::cuda::meaning::Item<'t>| {
            if let ItemKind::Broken(broken) = item.kind { Some(&broken.error) } else { None }
        };
        for error in self
            .known
            .items
            .iter()
            .filter_map(broken)
            .filter(|error| error.span.is_some_and(|span| span.file == 0 && span.is_readers()))
            .cloned()
            .collect::<Vec<_>>()
        {
            self.add_warning(error.with_hint("the lab passed over this declaration, which the program does not use"));
        }
        self.check_assertions();
    }

    pub(super) fn postpone(&mut self, job: Job<'t>) {
        let used_at = self.blamed_span();
        if let Some(whole) = &mut self.code.program {
            whole.jobs.push((job, used_at));
        }
    }

    /// Has a global variable initialised before `main` runs.
    pub(super) fn initialise_at_start(&mut self, variable: &'t tree::Variable<'t>, object: Operand) {
        let id = self.builder.declare_function();
        self.postpone(Job::Initialiser(variable, self.scope, object, id));
        if let Some(whole) = &mut self.code.program {
            whole.initialisers.push((variable.order, id));
        }
    }

    pub(super) fn destroy_at_end(&mut self, variable: &'t tree::Variable<'t>, object: Operand) {
        if let Some(whole) = &mut self.code.program {
            whole.objects.push((variable.order, object));
        }
    }

    /// The present place, or in the library's code the place in the reader's that led to it.
    pub(super) fn blamed_span(&self) -> Span {
        match &self.code.program {
            Some(whole) if !self.builder.span.is_readers() => whole.used_at,
            _ => self.builder.span,
        }
    }

    /// Sets the place that led to the present function, and gives the one that was set.
    pub(super) fn blame(&mut self, span: Span) -> Span {
        self.code.program.as_mut().map_or(span, |whole| std::mem::replace(&mut whole.used_at, span))
    }

    pub(super) fn next_body(&mut self) -> u32 {
        self.code.program.as_mut().map_or(0, |whole| {
            whole.bodies += 1;
            whole.bodies
        })
    }

    /// What the source says without `__CUDA_ARCH__`, if that is how the present code reads it.
    pub(super) fn host_reading(&self) -> Option<&'t HostReading<'t>> {
        self.code.program.as_ref().filter(|_| self.code.side == Side::Host).map(|whole| whole.host_reading)
    }
}
