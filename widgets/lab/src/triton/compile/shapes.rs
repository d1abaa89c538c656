//! Shapes: making tiles, broadcasting them, and moving their axes.

use super::Compiler;
use super::numbers::fits;
use super::object::Object;
use crate::diagnostic::Result;
use crate::ir::Scalar::I32;
use crate::limits;
use crate::python::tree::{Expression, Kind};
use crate::triton::kernel::{Op, Type, Value, bracketed};

/// The elements between neighbours along each axis.
fn strides_of(shape: &[u32]) -> Vec<isize> {
    (1..=shape.len()).map(|axis| shape[axis..].iter().map(|&length| length as isize).product()).collect()
}

impl<'s> Compiler<'s> {
    pub fn checked_shape(&self, shape: Vec<u32>) -> Result<Vec<u32>> {
        let elements = shape.iter().fold(1_u64, |count, &length| count.saturating_mul(length.into()));
        if shape.len() > limits::TILE_AXES {
            return self.fail(format!("this tile has more than {} axes", limits::TILE_AXES));
        } else if elements > limits::TILE_ELEMENTS {
            let message =
                format!("a {} tile is too large: Triton allows {} elements", bracketed(&shape), limits::TILE_ELEMENTS);
            return self.fail_with(message, "loop over smaller tiles");
        }
        Ok(shape)
    }

    pub fn length_argument(&self, length: i128, what: &str) -> Result<u32> {
        match u32::try_from(length) {
            Ok(length) if length.is_power_of_two() => Ok(length),
            Ok(length @ 1..=0x4000_0000) => self.fail_with(
                format!("{what} must be a power of two, but it is {length}"),
                format!("use {}, and mask off the elements beyond {length}", length.next_power_of_two()),
            ),
            _ => {
                self.fail(format!("{what} must be a power of two up to {}, but it is {length}", limits::TILE_ELEMENTS))
            }
        }
    }

    pub fn shape_argument(&mut self, object: &Object<'s>) -> Result<Vec<u32>> {
        if !matches!(object, Object::Tuple(_)) {
            return self.fail_with(
                format!("expected a shape, found {}", self.describe(object)),
                "write a tuple or a list, such as `[BLOCK]`",
            );
        }
        let (what, items) = ("each length in a tile's shape", self.elements(object)?);
        let lengths = items.iter().map(|item| self.length_argument(self.integer(item, what)?, what));
        self.checked_shape(lengths.collect::<Result<_>>()?)
    }

    /// One of so many axes, where a negative number counts from the end.
    pub fn axis_argument(&self, object: &Object<'s>, axes: usize) -> Result<usize> {
        match self.integer(object, "an axis")? {
            axis if (-(axes as i128)..axes as i128).contains(&axis) => Ok(axis.rem_euclid(axes as i128) as usize),
            axis if axes == 0 => self.fail(format!("a scalar has no axis {axis}")),
            axis => self.fail(format!("there is no axis {axis}: the last here is {}", axes - 1)),
        }
    }

    pub fn arange(&mut self, start: &Object<'s>, end: &Object<'s>) -> Result<Value> {
        let (start, end) =
            (self.integer(start, "the start of `tl.arange`")?, self.integer(end, "the end of `tl.arange`")?);
        if start < 0 || end <= start || !fits(end, I32) {
            return self.fail(format!(
                "`tl.arange` counts up from 0 or more within int32, so it cannot go from {start} to {end}"
            ));
        }
        let shape = self.checked_shape(vec![self.length_argument(end - start, "the length of `tl.arange`")?])?;
        Ok(self.compute(Op::Range(start as i64), &[], Type::Number(I32), &shape))
    }

    pub fn full(&mut self, shape: &Object<'s>, fill: &Object<'s>, ty: &Object<'s>) -> Result<Value> {
        let (shape, ty) = (self.shape_argument(shape)?, self.type_argument(ty)?);
        if fill.is_number() && !ty.is_pointer() {
            return Ok(self.constant(fill, ty.held(), &shape));
        }
        let value = self.cast_object(fill, ty)?;
        if self.tile(value).length() > 1 {
            return self.fail(format!("`tl.full` repeats one value, but this is {}", self.describe(fill)));
        }
        Ok(self.compute(Op::Copy, &[value], ty, &shape))
    }

    /// The shape to which values broadcast, with their last axes lined up.
    pub fn common_shape(&self, values: &[Value]) -> Result<Vec<u32>> {
        let mut common = Vec::new();
        for own in values.iter().map(|&value| &self.tile(value).shape) {
            let (mut longer, shorter) =
                if own.len() > common.len() { (own.clone(), &common) } else { (common.clone(), own) };
            for (length, &other) in longer.iter_mut().rev().zip(shorter.iter().rev()) {
                if *length != other && *length != 1 && other != 1 {
                    return self.fail_with(
                        format!("the shapes {} and {} do not broadcast", bracketed(&common), bracketed(own)),
                        "counting from the last axis, their lengths must be equal or 1; `x[:, \
                        None]` and `x[None, :]` add an axis",
                    );
                }
                *length = other.max(*length);
            }
            common = longer;
        }
        self.checked_shape(common)
    }

    /// A value that gives a shape to which it broadcasts just by being repeated.
    pub fn repeatable(&mut self, value: Value, shape: &[u32]) -> Value {
        let own = &self.tile(value).shape;
        let leading = own.iter().take_while(|&&length| length == 1).count();
        if shape.ends_with(&own[leading..]) { value } else { self.broadcast(value, shape) }
    }

    /// A value in a shape to which it broadcasts.
    pub fn broadcast(&mut self, value: Value, shape: &[u32]) -> Value {
        let (own, ty) = (self.shape(value), self.ty(value));
        if self.tile(value).length() == shape.iter().product::<u32>() as usize {
            return self.alias(value, ty, shape);
        }
        let mut strides = vec![0; shape.len() - own.len()];
        strides.extend(
            strides_of(&own).into_iter().zip(&own).map(|(stride, &length)| if length == 1 { 0 } else { stride }),
        );
        self.compute(Op::View { start: 0, strides }, &[value], ty, shape)
    }

    pub fn broadcast_to(&mut self, value: Value, shape: &[u32]) -> Result<Value> {
        let target = self.new_value(self.ty(value), shape);
        if self.common_shape(&[value, target])? != shape {
            return self.fail(format!("{} does not broadcast to {}", bracketed(&self.shape(value)), bracketed(shape)));
        }
        Ok(self.broadcast(value, shape))
    }

    pub fn reshape(&mut self, value: Value, shape: Vec<u32>) -> Result<Value> {
        let shape = self.checked_shape(shape)?;
        if self.tile(value).length() != shape.iter().product::<u32>() as usize {
            return self.fail(format!(
                "{} and {} have different numbers of elements",
                bracketed(&self.shape(value)),
                bracketed(&shape)
            ));
        }
        Ok(self.alias(value, self.ty(value), &shape))
    }

    /// `x[:, None]` and the like.
    pub fn add_axes(&mut self, value: Value, items: &'s [Expression<'s>]) -> Result<Object<'s>> {
        let (mut shape, is_none) = (self.shape(value), |it: &Expression| matches!(it.kind, Kind::Name("None")));
        for (axis, item) in items.iter().enumerate() {
            match &item.kind {
                _ if is_none(item) => shape.insert(axis.min(shape.len()), 1),
                Kind::Slice(parts) if parts.iter().all(is_none) => {}
                _ if self.ty(value).is_pointer() => {
                    return self
                        .fail_with("a pointer cannot be indexed in Triton", "read with `tl.load(pointer + offsets)`");
                }
                _ => {
                    return self.fail_with(
                        "a tile is indexed only by `:` and `None`",
                        "pick elements with `tl.where` and `tl.sum`, or with `tl.gather`",
                    );
                }
            }
        }
        self.reshape(value, shape).map(Object::Tile)
    }

    pub fn expand_dims(&mut self, value: Value, axes: &Object<'s>) -> Result<Value> {
        let (mut shape, axes) =
            (self.shape(value), if axes.is_number() { vec![axes.clone()] } else { self.elements(axes)? });
        let rank = shape.len() + axes.len();
        let axes = axes
            .iter()
            .take(limits::TILE_AXES + 1)
            .map(|axis| self.axis_argument(axis, rank))
            .collect::<Result<Vec<_>>>()?;
        for axis in (0..rank).filter(|axis| axes.contains(axis)) {
            shape.insert(axis.min(shape.len()), 1);
        }
        if shape.len() != rank {
            self.fail("`tl.expand_dims` is given an axis twice")
        } else {
            self.reshape(value, shape)
        }
    }

    /// With no order, it swaps the last two axes.
    pub fn transpose(&mut self, value: Value, order: &Object<'s>) -> Result<Value> {
        let rank = self.tile(value).shape.len();
        let mut order =
            self.elements(order)?.iter().map(|axis| self.axis_argument(axis, rank)).collect::<Result<Vec<_>>>()?;
        if order.is_empty() {
            order = (0..rank.max(2)).collect();
            order.swap(rank.max(2) - 2, rank.max(2) - 1);
        }
        self.permute(value, &order)
    }

    pub fn permute(&mut self, value: Value, order: &[usize]) -> Result<Value> {
        let own = self.shape(value);
        if order.len() != own.len() || !(0..own.len()).all(|axis| order.contains(&axis)) {
            let order = bracketed(&order.iter().map(|&axis| axis as u32).collect::<Vec<_>>());
            return self
                .fail(format!("{order} is not an order of the axes of {}", self.describe(&Object::Tile(value))));
        }
        let all = strides_of(&own);
        let (shape, strides): (Vec<_>, _) = order.iter().map(|&axis| (own[axis], all[axis])).unzip();
        Ok(self.compute(Op::View { start: 0, strides }, &[value], self.ty(value), &shape))
    }

    pub fn flip(&mut self, value: Value, axis: &Object<'s>) -> Result<Value> {
        if axis.is_none() {
            self.warn("a `tl.flip` with no `dim`", "give the axis, as in `tl.flip(x, 0)`");
        }
        let shape = self.shape(value);
        let (axis, mut strides) = (
            self.axis_argument(if axis.is_none() { &Object::Integer(-1) } else { axis }, shape.len())?,
            strides_of(&shape),
        );
        let start = strides[axis] as usize * (shape[axis] as usize - 1);
        strides[axis] *= -1;
        Ok(self.compute(Op::View { start, strides }, &[value], self.ty(value), &shape))
    }

    pub fn join(&mut self, a: Value, b: Value) -> Result<Value> {
        if self.ty(a) != self.ty(b) {
            return self.fail(format!(
                "tiles that are joined need one type, not {} and {}",
                self.ty(a).name(),
                self.ty(b).name()
            ));
        }
        let shape = self.common_shape(&[a, b])?;
        let operands = [a, b].map(|value| self.repeatable(value, &shape));
        let joined = self.checked_shape([&shape[..], &[2]].concat())?;
        Ok(self.compute(Op::Join, &operands, self.ty(a), &joined))
    }

    pub fn split(&mut self, value: Value) -> Result<Object<'s>> {
        let own = self.shape(value);
        let [shape @ .., 2] = &own[..] else {
            return self.fail(format!(
                "`tl.split` needs a last axis of length 2, but this is {}",
                self.describe(&Object::Tile(value))
            ));
        };
        let strides = strides_of(&own)[..shape.len()].to_vec();
        let halves = [0, 1].map(|start| {
            Object::Tile(self.compute(Op::View { start, strides: strides.clone() }, &[value], self.ty(value), shape))
        });
        self.tuple(halves.into())
    }

    /// The first so many elements of each row.
    pub fn first_columns(&mut self, value: Value, count: &Object<'s>) -> Result<Value> {
        let (mut shape, count) = (self.shape(value), self.length_argument(self.integer(count, "`k`")?, "`k`")?);
        let strides = strides_of(&shape);
        match shape.last_mut().filter(|last| count <= **last) {
            Some(last) => *last = count,
            None => return self.fail(format!("there are fewer than {count} elements to choose from")),
        }
        Ok(self.compute(Op::View { start: 0, strides }, &[value], self.ty(value), &shape))
    }

    pub fn gather(&mut self, source: Value, indices: Value, axis: &Object<'s>) -> Result<Value> {
        let (mut own, shape) = (self.shape(source), self.shape(indices));
        let axis = self.axis_argument(axis, own.len())?;
        own[axis] = shape.get(axis).copied().unwrap_or(0);
        if own != shape || self.number_type(indices, "tl.gather")?.is_float() {
            return self
                .fail(format!("`tl.gather` needs integers in the source's shape, but for the length of axis {axis}"));
        }
        Ok(self.compute(Op::Gather(axis), &[source, indices], self.ty(source), &shape))
    }
}
