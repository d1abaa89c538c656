//! Reductions and scans, Triton's own and those of a kernel's function.

use super::Compiler;
use super::calls::Arguments;
use super::object::Object;
use crate::diagnostic::Result;
use crate::ir::Binary;
use crate::ir::Scalar::{Bool, F32, I32, U32};
use crate::triton::kernel::{Fold, Op, Type, Value};

impl<'s> Compiler<'s> {
    /// The value to reduce, its axis, and the result's shape. With no axis, the value is flattened.
    fn reduction(
        &mut self,
        value: Value,
        axis: &Object<'s>,
        keeps_axes: &Object<'s>,
    ) -> Result<(Value, usize, Vec<u32>)> {
        let (mut shape, keeps_axes) = (self.shape(value), self.truth(keeps_axes)?);
        if axis.is_none() {
            let flat = self.alias(value, self.ty(value), &[self.tile(value).length() as u32]);
            return Ok((flat, 0, vec![1; if keeps_axes { shape.len() } else { 0 }]));
        }
        let axis = self.axis_argument(axis, shape.len())?;
        shape.splice(axis..=axis, keeps_axes.then_some(1));
        Ok((value, axis, shape))
    }

    /// Sums of narrow integers are widened, unless a type is asked for.
    fn for_sum(&mut self, value: Value, asked: &Object<'s>, name: &str) -> Result<Value> {
        let ty = match self.number_type(value, name)? {
            _ if !asked.is_none() => self.type_argument(asked)?,
            ty if ty.is_float() || ty.size() >= 4 => return Ok(value),
            ty => Type::Number(if ty.is_signed() { I32 } else { U32 }),
        };
        self.cast(value, ty)
    }

    /// `tl.sum`, `tl.xor_sum` and `tl.reduce_or`, given the input, the axis, `keep_dims`, and for a sum the type.
    pub fn reduce(&mut self, name: &str, op: Binary, arguments: &[Object<'s>]) -> Result<Value> {
        let mut value = self.value(&arguments[0])?;
        if op == Binary::Add {
            value = self.for_sum(value, &arguments[3], name)?;
        } else if self.number_type(value, name)?.is_float() {
            return self.fail(format!("`{name}` works only on integers"));
        }
        let (value, axis, shape) = self.reduction(value, &arguments[1], &arguments[2])?;
        Ok(self.compute(Op::Fold(op, Fold::Reduce { axis }), &[value], self.ty(value), &shape))
    }

    /// `tl.max` and `tl.min`, given the input, the axis, `return_indices`, how ties break, and `keep_dims`.
    pub fn reduce_to_extreme(&mut self, name: &str, is_max: bool, arguments: &[Object<'s>]) -> Result<Object<'s>> {
        if matches!(arguments[1], Object::Tile(_) | Object::Real(_)) {
            let message =
                format!("the second argument of `{name}` is an axis, but this is {}", self.describe(&arguments[1]));
            let (word, function) = if is_max { ("larger", "tl.maximum") } else { ("smaller", "tl.minimum") };
            return self.fail_with(
                message,
                format!("use `{function}` for the {word} of two values, or a constexpr for an axis"),
            );
        }
        let (mut value, has_indices) = (self.without_bfloat16(&arguments[0])?, self.truth(&arguments[2])?);
        self.number_type(value, name)?;
        if !has_indices {
            value = self.widened(value)?;
        }
        let ((value, axis, shape), ty) = (self.reduction(value, &arguments[1], &arguments[4])?, self.ty(value));
        if !has_indices {
            let op = Op::Fold(if is_max { Binary::Max } else { Binary::Min }, Fold::Reduce { axis });
            return Ok(Object::Tile(self.compute(op, &[value], ty, &shape)));
        } else if arguments[1].is_none() {
            return self.fail("finding an index needs an `axis`");
        }
        let results = [ty, Type::Number(I32)].map(|ty| self.new_value(ty, &shape));
        self.emit(Op::Find(if is_max { Binary::Greater } else { Binary::Less }, axis), &[value], &results);
        self.tuple(results.map(Object::Tile).into())
    }

    /// `tl.cumsum` and `tl.cumprod`, given the input, the axis, `reverse`, and for a sum the type.
    pub fn scan(&mut self, name: &str, op: Binary, arguments: &[Object<'s>]) -> Result<Value> {
        let mut value = self.without_bfloat16(&arguments[0])?;
        self.number_type(value, name)?;
        if op == Binary::Add {
            value = self.for_sum(value, &arguments[3], name)?;
        }
        let (shape, is_reversed) = (self.shape(value), self.truth(&arguments[2])?);
        let axis =
            self.axis_argument(if arguments[1].is_none() { &Object::Integer(0) } else { &arguments[1] }, shape.len())?;
        Ok(self.compute(Op::Fold(op, Fold::Scan { axis, is_reversed }), &[value], self.ty(value), &shape))
    }

    fn values_in(&mut self, object: &Object<'s>) -> Result<Vec<Value>> {
        let items = if let Object::Tuple(items) = object { &items.list[..] } else { std::slice::from_ref(object) };
        if items.is_empty() {
            return self.fail("expected a tile, found an empty tuple");
        }
        items.iter().map(|item| self.value(item)).collect()
    }

    /// `tl.reduce` and `tl.associative_scan`, given the inputs, the axis, the function, and `keep_dims` or `reverse`.
    pub fn fold_with(&mut self, is_scan: bool, arguments: &[Object<'s>]) -> Result<Object<'s>> {
        let mut inputs = self.values_in(&arguments[0])?;
        let mut shape = self.shape(inputs[0]);
        if inputs.iter().any(|&input| self.tile(input).shape != shape) {
            return self.fail("tiles that are reduced or scanned together need one shape");
        }
        let mut fold = Fold::Map;
        if is_scan {
            fold = Fold::Scan {
                axis: self.axis_argument(&arguments[1], shape.len())?,
                is_reversed: self.truth(&arguments[3])?,
            };
        }
        for input in inputs.iter_mut().filter(|_| !is_scan) {
            let axis;
            (*input, axis, shape) = self.reduction(*input, &arguments[1], &arguments[3])?;
            fold = Fold::Reduce { axis };
        }
        let results = self.apply(fold, &inputs, &arguments[2], &shape)?;
        if matches!(arguments[0], Object::Tuple(_)) { self.tuple(results) } else { Ok(results[0].clone()) }
    }

    pub fn map_elementwise(&mut self, function: &Object<'s>, inputs: &Object<'s>) -> Result<Object<'s>> {
        let inputs = self.values_in(inputs)?;
        let shape = self.common_shape(&inputs)?;
        let inputs: Vec<_> = inputs.into_iter().map(|input| self.repeatable(input, &shape)).collect();
        let results = self.apply(Fold::Map, &inputs, function, &shape)?;
        if results.len() > 1 { self.tuple(results) } else { Ok(results[0].clone()) }
    }

    /// Compiles a function of scalars, and gives the tiles that applying it makes.
    fn apply(&mut self, fold: Fold, inputs: &[Value], function: &Object<'s>, shape: &[u32]) -> Result<Vec<Object<'s>>> {
        let taken = inputs.iter().cycle().take(inputs.len() * if fold == Fold::Map { 1 } else { 2 });
        let parameters: Vec<_> = taken.map(|&input| self.new_value(self.ty(input), &[])).collect();
        let (start, end) = (self.kernel.code.len(), self.label());
        self.emit(Op::Yield, inputs, &[]);
        let result = self.call(function, Arguments::of(parameters.iter().map(|&it| Object::Tile(it)).collect()))?;
        let given = self.values_in(&result)?;
        let types = |values: &[Value]| values.iter().map(|&value| self.ty(value)).collect::<Vec<_>>();
        if given.iter().any(|&value| self.tile(value).length() > 1)
            || (fold != Fold::Map && types(&given) != types(inputs))
        {
            return self.fail(format!(
                "the function must give one scalar for each input, of its type, but it gives {}",
                self.describe(&result)
            ));
        }
        self.emit(Op::Yield, &given, &[]);
        self.mark(Op::Label(end));
        let made: Vec<_> = given.iter().map(|&value| self.new_value(self.ty(value), shape)).collect();
        let head = &mut self.kernel.code[start];
        (head.op, head.results) = (Op::Apply { fold, made: made.len(), end }, [&made[..], &parameters[..]].concat());
        Ok(made.into_iter().map(Object::Tile).collect())
    }

    pub fn sort(&mut self, value: Value, axis: &Object<'s>, descends: bool) -> Result<Value> {
        let shape = self.shape(value);
        if self.axis_argument(if axis.is_none() { &Object::Integer(-1) } else { axis }, shape.len())? + 1 != shape.len()
        {
            return self.fail("Triton sorts only along the last axis");
        }
        Ok(self.compute(Op::Sort { descends }, &[value], Type::Number(self.number_type(value, "tl.sort")?), &shape))
    }

    /// `tl.topk`. Triton drops the rest by `tl.max`, and so widens a narrow type as that does.
    pub fn top(&mut self, value: Value, count: &Object<'s>, axis: &Object<'s>) -> Result<Value> {
        let top = self.sort(value, axis, true).and_then(|sorted| self.first_columns(sorted, count))?;
        if self.tile(top).length() < self.tile(value).length() { self.widened(top) } else { Ok(top) }
    }

    /// A value of at least 32 bits.
    fn widened(&mut self, value: Value) -> Result<Value> {
        let ty = self.ty(value).held();
        if ty.size() < 4 { self.cast(value, Type::Number(if ty.is_float() { F32 } else { I32 })) } else { Ok(value) }
    }

    pub fn histogram(&mut self, value: Value, bins: &Object<'s>, mask: &Object<'s>) -> Result<Value> {
        let bins = self.checked_shape(vec![self.length_argument(self.integer(bins, "`num_bins`")?, "`num_bins`")?])?;
        if self.number_type(value, "tl.histogram")?.is_float() || self.tile(value).shape.len() != 1 {
            return self.fail("`tl.histogram` counts integers along one axis");
        }
        let mask = self.cast_object(if mask.is_none() { &Object::Bool(true) } else { mask }, Type::Number(Bool))?;
        let mask = self.broadcast_to(mask, &self.shape(value))?;
        Ok(self.compute(Op::Histogram, &[value, mask], Type::Number(I32), &bins))
    }
}
