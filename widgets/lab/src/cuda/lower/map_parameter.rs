//! A lone kernel's `CUtensorMap`, which takes a buffer as its tensor, and two more arguments for its box and swizzle.

use warpbook_model::hardware::tensor_map::TensorMap;

use super::Operand;
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Entity, Type};
use crate::cuda::number::Number;
use crate::diagnostic::Result;
use crate::ir::{Scalar, Space, Value};
use crate::launch::Input;
use crate::launch::{BOX, SWIZZLE};
use crate::tensor_map;

impl Compiler<'_> {
    /// The parameter, if its type is a tensor map or a pointer to one.
    pub(super) fn map_parameter(&mut self, name: &str, ty: Type) -> Result<Option<Operand>> {
        let held = self.pointee(ty).unwrap_or(ty);
        if !held.record().is_some_and(|record| self.known.records[record as usize].is_built_in())
            || self.member_named(Entity::Type(held), "__lab_tensor_map")?.is_none()
        {
            return Ok(None);
        }
        let bytes = self.map_from_arguments(name)?;
        if !ty.is_record() {
            let (name, shape) = (format!("the map of {name}"), [tensor_map::BYTES]);
            let map = self.builder.array(&name, Space::Constant, Scalar::U8.into(), &shape, 128)?.pointer;
            self.builder.set_contents(map, &bytes);
            return Ok(Some(self.value(ty, map)));
        }
        let map = self.temporary(ty)?;
        for (offset, word) in (0..).step_by(8).zip(bytes.chunks(8)) {
            let part = self.part(map, Number::UnsignedLong.into(), offset)?;
            self.write(part, self.value(Number::UnsignedLong, Value::from_bits(Scalar::U64, Scalar::U64.read(word))))?;
        }
        Ok(Some(map))
    }

    /// Declares the three parameters, and gives the map's bytes. With no tensor, the launch will ask for one.
    fn map_from_arguments(&mut self, name: &str) -> Result<Vec<u8>> {
        let tensor = self.builder.argument(name);
        let element = if let Some(&Input::Buffer { element, .. }) = tensor { element } else { None };
        let pointer = self.builder.buffer_parameter(name, element.unwrap_or(Scalar::F32).into()).pointer;
        let [sides, swizzle] = [BOX, SWIZZLE].map(|ending| {
            let name = format!("{name}{ending}");
            let argument = self.builder.argument(&name);
            self.builder.map_parameter(name);
            argument
        });
        let Some(tensor) = tensor else { return Ok(Vec::new()) };
        let map = tensor_map::of_buffer(name, tensor, sides, swizzle).map_err(|message| self.error(message))?;
        Ok(tensor_map::encode(&TensorMap { address: pointer.constant().unwrap_or(0), ..map }))
    }

    /// Lets a parameter that is `__grid_constant__` hold tensor maps.
    pub(super) fn note_grid_constant(&mut self, parameter: Operand, is_grid_constant: bool) -> Result<Operand> {
        if is_grid_constant && parameter.ty.is_record() {
            let pointer = self.address(parameter)?;
            self.builder.mark_grid_constant(pointer);
        }
        Ok(parameter)
    }
}
