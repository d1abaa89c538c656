//! What a run is given: the launch's shape, the arguments and the options.

use crate::error::{Error, Result};
use crate::limits;
use crate::scalar::Scalar;

/// What follows a tensor's name in the name of the argument that gives its map's box.
pub const BOX: &str = ".box";
/// The same for its map's swizzle.
pub const SWIZZLE: &str = ".swizzle";
/// What follows a buffer's name in the arguments that make a tensor descriptor of it.
pub const DESCRIPTOR_PARTS: [&str; 3] = [BOX, ".shape", ".strides"];

/// Which kernel to run, and on how many threads.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// The kernel's name, with any template arguments. A file with one kernel needs none.
    pub kernel: Option<String>,
    /// Blocks along x, y and z.
    pub grid: [u32; 3],
    /// Threads of a block along x, y and z.
    pub block: [u32; 3],
    /// Bytes of dynamic shared memory. If left out, the kernel may use what is left of 48 KiB.
    pub shared_bytes: Option<u32>,
}

impl Launch {
    /// A launch of the file's only kernel.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self { kernel: None, grid, block, shared_bytes: None }
    }

    /// Reads `X`, `X,Y` or `X,Y,Z`.
    pub fn parse_size(text: &str) -> Result<[u32; 3]> {
        let wrong = || Error::general(format!("`{text}` is not a size: write X, X,Y or X,Y,Z, each 1 or more"));
        let mut size = [1; 3];
        for (axis, part) in text.split(',').enumerate() {
            *size.get_mut(axis).ok_or_else(wrong)? = part.trim().parse().ok().filter(|&n| n > 0).ok_or_else(wrong)?;
        }
        Ok(size)
    }
}

/// The value of one of a kernel's parameters, or of a variable in global or constant memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The parameter's name.
    pub name: String,
    /// Its value.
    pub input: Input,
}

/// A number or a buffer.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A whole number.
    Integer(i128),
    /// A number written with a point or an exponent.
    Real(f64),
    /// An array in global memory.
    Buffer {
        /// Elements along each axis, the last of which is contiguous.
        shape: Vec<u64>,
        /// The elements' type, where the language does not give it.
        element: Option<Scalar>,
        /// What it holds at the start.
        fill: Fill,
    },
}

/// A buffer's first contents. The fields of structs count as elements, in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Fill {
    /// 0, 0, 0, …
    Zeros,
    /// 0, 1, 2, …
    Iota,
    /// These numbers. One number alone is repeated to fill the buffer's shape. With none, the buffer holds random
    /// numbers, which depend only on its name; and if it has no axes either, it is a null pointer.
    Data(Vec<f64>),
}

impl Argument {
    /// Reads `NAME=VALUE`. The box of a tensor map, as in `a.box=8x64`, becomes a buffer of its sides, as do the
    /// `a.shape` and `a.strides` of a descriptor in Triton.
    pub fn parse(text: &str) -> Result<Self> {
        let wrong = || Error::general(format!("`{text}` is not an argument: write NAME=VALUE, such as n=64"));
        let (name, value) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(wrong)?;
        let (name, value) = (name.trim(), value.trim());
        let has_axes = DESCRIPTOR_PARTS.iter().any(|part| name.ends_with(part));
        let sides = || has_axes.then(|| Input::buffer("values", &value.replace('x', ","), None));
        Ok(Self { name: name.into(), input: Input::parse(value).or_else(|error| sides().flatten().ok_or(error))? })
    }
}

impl Input {
    /// A null pointer, for a parameter that takes a buffer.
    #[doc(hidden)]
    pub const NULL: Self = Self::Buffer { shape: Vec::new(), element: None, fill: Fill::Data(Vec::new()) };

    /// Reads a number, `iota:N`, `zeros:N`, `ones:N`, `random:N`, `values:1,2,3` or `null`. N may be a shape such as
    /// `24x40`, and a buffer may end in a type such as `:int32`. For Triton, it also reads `None`, `True`, `False`, a
    /// string in quotes, and a type such as `tl.float16`.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let wrong = || {
            Error::general(format!(
                "`{text}` is not a value: write a number, iota:N, zeros:N, ones:N, random:N, values:1,2,3 or null"
            ))
        };
        match text.split(':').map(str::trim).collect::<Vec<_>>()[..] {
            ["null" | "None"] => Ok(Self::NULL),
            _ if matches!(text, "True" | "False") || text.starts_with(['\'', '"']) || text.starts_with("tl.") => {
                Ok(Self::word(text))
            }
            [number] => Self::number(number).ok_or_else(wrong),
            [kind, contents] => Self::buffer(kind, contents, None).ok_or_else(wrong),
            [kind, contents, element] => Self::buffer(kind, contents, Some(Scalar::parse(element)?)).ok_or_else(wrong),
            _ => Err(wrong()),
        }
    }

    /// A value of Python that is no number, which only Triton takes: `True`, `False`, a type such as `tl.float16`, or
    /// else a string. It is held as the bytes of its text, in a buffer with no axes.
    #[doc(hidden)]
    pub fn word(text: &str) -> Self {
        Self::Buffer {
            shape: Vec::new(),
            element: Some(Scalar::U8),
            fill: Fill::Data(text.bytes().map(f64::from).collect()),
        }
    }

    /// The text of a [`word`](Self::word).
    #[doc(hidden)]
    pub fn as_word(&self) -> Option<String> {
        let Self::Buffer { shape, element: Some(Scalar::U8), fill: Fill::Data(data) } = self else { return None };
        shape.is_empty().then(|| String::from_utf8(data.iter().map(|&byte| byte as u8).collect()).ok())?
    }

    fn number(text: &str) -> Option<Self> {
        let whole = match (text, text.strip_prefix("0x")) {
            ("true", _) => Some(1),
            ("false", _) => Some(0),
            (_, Some(digits)) => i128::from_str_radix(digits, 16).ok(),
            _ => text.parse().ok(),
        };
        whole.map(Self::Integer).or_else(|| text.parse().ok().map(Self::Real))
    }

    fn buffer(kind: &str, contents: &str, element: Option<Scalar>) -> Option<Self> {
        let shape = || contents.split('x').map(|n| n.parse().ok()).collect::<Option<Vec<u64>>>();
        let (shape, fill) = match kind {
            "zeros" => (shape()?, Fill::Zeros),
            "iota" => (shape()?, Fill::Iota),
            "ones" => (shape()?, Fill::Data(vec![1.0])),
            "random" => (shape()?, Fill::Data(Vec::new())),
            "values" => {
                let data = contents.split(',').map(|n| n.trim().parse().ok()).collect::<Option<Vec<f64>>>()?;
                (vec![data.len() as u64], Fill::Data(data))
            }
            _ => return None,
        };
        Some(Self::Buffer { shape, element, fill })
    }
}

/// One of a kernel's parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name. The fields of a struct are separate parameters, such as `a.width`.
    pub name: String,
    /// Whether it takes a buffer rather than a number, if the language says.
    pub is_buffer: Option<bool>,
    /// The type of the number or of the buffer's elements, if the language says and there is just one.
    pub element: Option<Scalar>,
}

impl Parameter {
    /// Whether it is the box or the swizzle of a tensor map. A struct's field always says whether it is a buffer.
    #[doc(hidden)]
    pub fn describes_map(&self) -> bool {
        self.is_buffer.is_none() && [BOX, SWIZZLE].iter().any(|end| self.name.ends_with(end))
    }

    /// A first guess at its argument, as `NAME=VALUE`, for a launch of this many threads.
    pub fn guess(&self, threads: u64) -> String {
        let name = &self.name;
        match (self.is_buffer, self.element.is_some_and(Scalar::is_float)) {
            (Some(false), true) => format!("{name}=1.0"),
            (Some(false), false) => format!("{name}={threads}"),
            _ if self.describes_map() => format!("{name}={}", if name.ends_with(BOX) { 32 } else { 0 }),
            (None, _) if name == "n" => format!("n={threads}"),
            _ => format!("{name}=iota:{threads}"),
        }
    }
}

/// How to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The warp instructions after which the run ends with a `limit` fault.
    pub max_steps: u32,
    /// A warp whose loads and stores the report should list.
    pub watch: Option<WarpId>,
    /// The blocks in a cluster, along x, y and z. If left out, a kernel has those of its `__cluster_dims__`, or one.
    pub cluster: Option<[u32; 3]>,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_steps: limits::STEPS, watch: None, cluster: None }
    }
}

impl Options {
    #[doc(hidden)]
    pub fn with_max_steps(max_steps: u32) -> Self {
        Self { max_steps, ..Self::default() }
    }
}

/// One warp of a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WarpId {
    /// The block's number, with x counting fastest.
    pub block: u32,
    /// The warp's number in its block.
    pub warp: u32,
}
