//! Makes a call once its function is known: passes the arguments, and inlines the body or calls it.

use super::{Category, Operand, Place, Side};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, FunctionType, InstanceId, Kind, Type};
use crate::cuda::number::Number;
use crate::cuda::tree::{Body, Function, StatementForm};
use crate::diagnostic::Result;
use crate::ir::Scalar::{F64, I64, U64};
use crate::ir::{Value, service_named};

/// What a host call goes to.
enum Callee {
    Pointer(Value),
    Service(u32),
}

/// Whether a function of the library is one `return`, and so is inlined in host code too.
fn is_brief(function: &Function) -> bool {
    let Body::Block(block) = &function.body else { return false };
    function.is_built_in()
        && matches!(&block.form, StatementForm::Block(statements) if matches!(&statements[..], [only] if matches!(&only.form, StatementForm::Return(Some(value)) if value.is_pure())))
}

impl<'t> Compiler<'t> {
    pub(super) fn invoke(
        &mut self,
        function: InstanceId,
        object: Option<Operand>,
        arguments: &[Operand],
    ) -> Result<Operand> {
        match self.virtual_entry(function)?.filter(|_| !self.code.is_unevaluated) {
            Some(entry) => {
                let (this, passed) = (self.receiver(function, object)?, self.passed_arguments(function, arguments)?);
                let pointer = this.map_or(Ok(Value::from_bits(U64, 0)), |this| self.address(this))?;
                let callee = Callee::Pointer(self.virtual_pointer(pointer, entry)?);
                self.host_call(callee, this, &self.instance(function).function_type(), &passed)
            }
            None => self.invoke_directly(function, object, arguments),
        }
    }

    /// Like [`invoke`](Self::invoke), even if the function is virtual.
    pub(super) fn invoke_directly(
        &mut self,
        function: InstanceId,
        object: Option<Operand>,
        arguments: &[Operand],
    ) -> Result<Operand> {
        let definition = self.definition(function)?;
        let source = self.instance(definition).source;
        self.check_callable(function, definition)?;
        let service = service_named(source.name.last.text).filter(|_| matches!(source.body, Body::None));
        let has_kernel_form = source.is_built_in() && source.name.last.text == "clock";
        if (service.is_some() || has_kernel_form) && self.code.side == Side::Device && !self.code.is_unevaluated {
            return self.service_in_kernel(source.name.last.text, arguments);
        }
        let (this, passed) = (self.receiver(function, object)?, self.passed_arguments(function, arguments)?);
        let result = self.instance(definition).result;
        match (&source.body, service, this, &passed[..]) {
            _ if self.code.is_unevaluated && !self.has_auto(result) => Ok(self.stand_in(result)),
            (Body::Defaulted, _, Some(target), &[value]) => self.copy_parts(target, value, true).map(|()| target),
            (Body::Defaulted, ..) => Ok(self.void()),
            (Body::Block(_), ..)
                if self.code.inlines() || (is_brief(source) && !self.code.calls.contains(&definition)) =>
            {
                self.inline(definition, this, &passed)
            }
            (_, Some(service), ..) => {
                if source.name.last.text == "printf" {
                    self.check_host_printf(arguments);
                }
                self.host_call(Callee::Service(service), None, &self.instance(function).function_type(), &passed)
            }
            _ => {
                let callee = Callee::Pointer(self.function_pointer(function)?);
                self.host_call(callee, this, &self.instance(definition).function_type(), &passed)
            }
        }
    }

    /// A kernel has its own forms of a few of the C library's functions.
    fn service_in_kernel(&mut self, name: &'t str, arguments: &[Operand]) -> Result<Operand> {
        match (name, self.known.tables[0].members.get_key_value(&*format!("__lab_kernel_{name}"))) {
            ("printf", _) => self.kernel_printf(arguments),
            (_, Some((&own, _))) => self.call_library(own, arguments),
            ("malloc" | "free" | "__lab_new" | "__lab_delete", _) => {
                Err(self.unsupported("allocating memory in a kernel"))
            }
            _ => {
                let outermost = self.code.calls.iter().find(|&&call| self.instance(call).source.is_built_in());
                let name = outermost.map_or(name.into(), |&call| self.instance_name(call));
                Err(self.error(format!("`{name}` is a host function, so a kernel cannot call it")))
            }
        }
    }

    /// Fails unless the present code may call a function.
    pub(super) fn check_callable(&mut self, function: InstanceId, definition: InstanceId) -> Result<()> {
        let (declared, source) = (self.instance(function).source, self.instance(definition).source);
        let has = |flag: fn(&Function) -> bool| flag(declared) || flag(source);
        let is_lambda = self.class_of(self.instance(function).item).is_some_and(|record| self.is_closure(record));
        let runs_anywhere =
            is_lambda || has(|it| it.is_built_in() || it.specifiers.is_constexpr || matches!(it.body, Body::Defaulted));
        let (problem, hint) = match self.code.side {
            _ if has(|it| matches!(it.body, Body::Deleted)) => ("is deleted", "it is declared with `= delete`"),
            _ if has(|it| it.specifiers.is_kernel) => {
                ("is a kernel", "launch it from the host with `<<<grid, block>>>`")
            }
            _ if self.code.is_unevaluated => return Ok(()),
            Side::Host if self.code.is_folding && (!runs_anywhere || matches!(source.body, Body::None)) => {
                return Err(self.not_constant());
            }
            _ if runs_anywhere => return Ok(()),
            Side::Device if !has(|it| it.specifiers.is_device) => {
                ("is a host function", "mark it `__device__` to call it from a kernel")
            }
            Side::Host if has(|it| it.specifiers.is_device) && !has(|it| it.specifiers.is_host) => {
                ("is a device function", "mark it `__host__ __device__` to call it from the host")
            }
            _ => return Ok(()),
        };
        Err(self.error(format!("`{}` {problem}", self.instance_name(function))).with_hint(hint))
    }

    /// The object of a call as the function's own class, if the function needs one.
    fn receiver(&mut self, function: InstanceId, object: Option<Operand>) -> Result<Option<Operand>> {
        let instance = self.instance(function);
        let (Some(record), is_const) = (instance.receiver, instance.source.prototype.is_const) else { return Ok(None) };
        let name = || self.instance_name(function);
        let object =
            object.ok_or_else(|| self.error(format!("`{}` belongs to an object, and there is none here", name())))?;
        if object.ty.is_const && !is_const && !self.is_closure(record) {
            self.warn(
                &format!("`{}` may change its object, which is `const`", name()),
                "put `const` after the function's parameters",
            );
        }
        self.rebind(object, Type::from(Kind::Record(record)).const_if(is_const)).map(|object| Some(object.named()))
    }

    /// The arguments as a function's parameters take them, with defaults, and then any that go to its `...`.
    pub(super) fn passed_arguments(&mut self, function: InstanceId, arguments: &[Operand]) -> Result<Vec<Operand>> {
        let (instance, mut passed) = (self.instance(function).clone(), Vec::new());
        if arguments.len() > instance.parameters.len() && !instance.source.prototype.is_variadic {
            self.check_count(&self.instance_name(function), arguments, instance.parameters.len())?;
        }
        for (index, &(ty, written)) in instance.parameters.iter().enumerate() {
            let argument = match (arguments.get(index), &written.default) {
                (Some(&argument), _) => argument,
                (None, Some(default)) => self.visit(instance.scope, |c| c.expression(default))?,
                (None, None) => {
                    return self
                        .check_count(&self.instance_name(function), arguments, instance.parameters.len())
                        .map(|()| passed);
                }
            };
            passed.push(self.pass(argument, ty)?);
        }
        passed.extend(arguments.iter().skip(instance.parameters.len()));
        Ok(passed)
    }

    /// An argument as a parameter takes it. A class becomes an object of its own, which the function will destroy.
    fn pass(&mut self, argument: Operand, ty: Type) -> Result<Operand> {
        let value = self.convert(argument, ty)?;
        if !ty.is_record() {
            return if ty.is_reference() { Ok(value) } else { self.settle(value) };
        }
        if value.category == Category::Temporary {
            self.disown(value);
            return Ok(value);
        }
        let copy = self.temporary(ty)?;
        self.copy_object(copy, value).map(|()| copy)
    }

    pub(super) fn call_pointer(
        &mut self,
        function: Operand,
        ty: &FunctionType,
        arguments: &[Operand],
    ) -> Result<Operand> {
        let count = ty.parameters.len();
        self.check_count("this function", arguments, if ty.is_variadic { arguments.len().max(count) } else { count })?;
        if self.code.is_unevaluated {
            for (&argument, &parameter) in arguments.iter().zip(&ty.parameters) {
                if self.fit(argument, parameter, true)?.is_none() {
                    return Err(self.not_convertible(argument, parameter));
                }
            }
            return Ok(self.stand_in(ty.result));
        }
        if self.code.inlines() {
            return Err(
                self.unsupported("pointers to functions in kernels, unless the function is known when compiling")
            );
        }
        let mut passed = arguments
            .iter()
            .zip(&ty.parameters)
            .map(|(&argument, &ty)| self.pass(argument, ty))
            .collect::<Result<Vec<_>>>()?;
        passed.extend(&arguments[count..]);
        let callee = Callee::Pointer(self.read(function)?);
        self.host_call(callee, None, ty, &passed)
    }

    /// What stands for an argument in a register: the value, or else the address.
    pub(super) fn as_register(&mut self, passed: Operand, ty: Type) -> Result<Value> {
        if ty.register().is_some() { self.read(passed) } else { self.address(passed) }
    }

    /// A host function takes `this`, its parameters, the address of any `...`, and then a place for a class that it returns.
    fn host_call(
        &mut self,
        callee: Callee,
        this: Option<Operand>,
        ty: &FunctionType,
        passed: &[Operand],
    ) -> Result<Operand> {
        let mut values = Vec::from_iter(this.map(|this| self.address(this)).transpose()?);
        for (&argument, &parameter) in passed.iter().zip(&ty.parameters) {
            values.push(self.as_register(argument, parameter)?);
        }
        if ty.is_variadic {
            values.push(self.variadic_arguments(&passed[ty.parameters.len()..])?);
        }
        let object = ty.result.is_record().then(|| self.temporary(ty.result)).transpose()?;
        values.extend(object.map(|object| self.address(object)).transpose()?);
        let register = ty.result.register().or(ty.result.is_reference().then_some(U64));
        let value = match callee {
            Callee::Pointer(pointer) => self.builder.call(pointer, &values, register),
            Callee::Service(service) => self.builder.service(service, &values, register),
        };
        match (object, value) {
            (Some(object), _) => self.own(object).map(|()| object),
            (_, Some(pointer)) if ty.result.is_reference() => {
                Ok(Operand { place: Place::Memory(pointer), reference: None, ..self.stand_in(ty.result) })
            }
            (_, Some(value)) => Ok(self.value(ty.result.unqualified(), value)),
            _ => Ok(self.stand_in(ty.result)),
        }
    }

    /// Puts what goes to a `...` in an array, eight bytes to a value.
    fn variadic_arguments(&mut self, arguments: &[Operand]) -> Result<Value> {
        let shape = [arguments.len() as u64];
        let array = self
            .builder
            .array("the arguments after the format", crate::ir::Space::Local, U64.into(), &shape, 8)?
            .pointer;
        for (index, &argument) in arguments.iter().enumerate() {
            if argument.ty.is_record() {
                return Err(self
                    .error(format!("{} cannot be passed to `...`", self.described(argument.ty)))
                    .with_hint("pass a number or a pointer, such as `.c_str()`"));
            }
            let value = self.single_function(argument).and_then(|argument| self.read(argument))?;
            let value =
                self.builder.convert(value, if argument.ty.number().is_some_and(Number::is_float) { F64 } else { I64 });
            let slot = self.builder.offset(array, Value::integer(I64, index as i64), 8);
            self.builder.store(slot, value);
        }
        Ok(array)
    }

    pub fn function_operand(&mut self, function: InstanceId) -> Result<Operand> {
        if self.has_auto(self.instance(function).result) && !self.code.inlines() {
            self.function_pointer(function)?;
        }
        let definition = self.definition(function)?;
        let ty = self.function_of(self.instance(definition).function_type())?;
        Ok(self.operand(ty, Place::Function(function), Category::Lvalue))
    }

    /// What a local name gives, if the present function body can reach it.
    pub fn reachable_local(&mut self, name: &str, entity: Entity, body: u32) -> Result<Entity> {
        let (Entity::Value(operand) | Entity::Uncaptured(operand) | Entity::Constexpr(operand, _)) = entity else {
            return Ok(entity);
        };
        match entity {
            _ if body == self.code.body || self.is_static(operand) => Ok(entity),
            Entity::Constexpr(_, index) => self.constexpr_object(index).map(Entity::Value),
            _ if self.code.is_unevaluated => {
                Ok(Entity::Value(Operand { category: operand.category, ..self.stand_in(operand.ty) }))
            }
            _ => Err(self
                .error(format!("`{name}` belongs to the function around this one"))
                .with_hint("capture it, or pass it as an argument")),
        }
    }
}
