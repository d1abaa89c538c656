//! The macros that declare a widget. Its drawing code stays outside them, where rustfmt and editors can reach it.

/// Declares a widget's parameters as a struct, in the order of their controls.
///
/// Each entry is `name: Type = parameter`, with a constant [`Parameter`](crate::Parameter), and becomes a field that
/// is an [`Input`](crate::Input) of that type. A name that is a keyword is written `r#loop`. The struct's method
/// `table()` gives the [`Table`](crate::Table) of a widget that [takes data](crate::Widget::takes_data).
///
/// ```
/// use warpbook_kit::{Parameter, choices, parameters};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Order {
///     Rows,
///     Columns,
/// }
///
/// parameters! {
///     struct Inputs {
///         stride: u32 = Parameter::int("Stride", 1, 64, "8"),
///         order: Order = Parameter::choice("By", choices![Order::Rows => "rows", Order::Columns => "columns"], "rows"),
///     }
/// }
///
/// fn jump(inputs: &Inputs) -> u32 {
///     if inputs.order.is(Order::Rows) { 1 } else { inputs.stride.get() }
/// }
/// ```
///
/// A misspelt parameter does not compile:
///
/// ```compile_fail,E0609
/// # use warpbook_kit::{Parameter, parameters};
/// parameters! { struct Inputs { stride: u32 = Parameter::int("Stride", 1, 64, "8") } }
///
/// fn jump(inputs: &Inputs) -> u32 {
///     inputs.strid.get()
/// }
/// ```
///
/// Nor does a misspelt choice:
///
/// ```compile_fail,E0599
/// # use warpbook_kit::{Parameter, choices, parameters};
/// # #[derive(Clone, Copy, PartialEq)]
/// # enum Order { Rows }
/// parameters! { struct Inputs { order: Order = Parameter::choice("Order", choices![Order::Rows => "rows"], "rows") } }
///
/// fn is_by_rows(inputs: &Inputs) -> bool {
///     inputs.order.is(Order::Row)
/// }
/// ```
///
/// Nor a default that is not among the choices, or not within the range:
///
/// ```compile_fail,E0080
/// # use warpbook_kit::{Parameter, choices, parameters};
/// parameters! { struct Inputs { ways: u32 = Parameter::choice("Ways", choices![1, 2, 4], "3") } }
/// ```
///
/// ```compile_fail,E0080
/// # use warpbook_kit::{Parameter, parameters};
/// parameters! { struct Inputs { stride: u32 = Parameter::int("Stride", 1, 64, "80") } }
/// ```
#[macro_export]
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(with $added:ident)? {
            $($(#[$field_meta:meta])* $field:ident: $type:ty = $parameter:expr),* $(,)?
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name<'a> {
            $($(#[$field_meta])* $visibility $field: $crate::Input<'a, $type>,)*
            $($visibility $added: ::std::vec::Vec<$crate::Input<'a, f64>>,)?
            __table: ::core::option::Option<&'a $crate::Table>,
        }

        #[allow(dead_code)]
        impl<'a> $name<'a> {
            #[doc(hidden)]
            $visibility const __DECLARED: &'static [$crate::host::Param<'static>] =
                &[$($crate::Parameter::<$type>::__named(&$parameter, ::core::stringify!($field))),*];

            #[doc(hidden)]
            #[allow(unused_mut, unused_variables)]
            $visibility fn __read(given: &'a $crate::__private::Given<'a>) -> Self {
                let mut index = 0;
                Self {
                    $($field: given.next(&mut index, const { &$crate::Parameter::<$type>::__codec($parameter) }),)*
                    $($added: given.added(index),)?
                    __table: given.table,
                }
            }

            /// The table that the directive's `:data:` named.
            $visibility fn table(&self) -> ::core::option::Option<&'a $crate::Table> {
                self.__table
            }
        }
    };
}

/// Declares a widget's readouts as a struct, in the order shown. The drawing function returns one.
///
/// Each entry is `name: Type = output`, with a constant [`Output`](crate::Output), and becomes a field of that type.
/// The struct has one more field, `description: String`, for the sentence that a screen reader says of the figure.
///
/// ```
/// use warpbook_kit::{Output, readouts};
///
/// readouts! {
///     struct Report {
///         misses: u32 = Output::number("Misses"),
///         fits: bool = Output::yes_no("Fits").quiet(),
///     }
/// }
///
/// let report = Report { misses: 4, fits: true, description: "Four reads miss.".into() };
/// ```
///
/// A misspelt readout does not compile:
///
/// ```compile_fail,E0560
/// # use warpbook_kit::{Output, readouts};
/// readouts! { struct Report { misses: u32 = Output::number("Misses") } }
///
/// let report = Report { mises: 4, description: "Four reads miss.".into() };
/// ```
///
/// Nor does a forgotten one:
///
/// ```compile_fail,E0063
/// # use warpbook_kit::{Output, readouts};
/// readouts! { struct Report { misses: u32 = Output::number("Misses") } }
///
/// let report = Report { description: "Four reads miss.".into() };
/// ```
///
/// So the struct cannot have a `Default`, which would fill in what was forgotten. A readout that has no value at some
/// settings is [`optional`](crate::Output::optional).
///
/// ```compile_fail,E0080
/// # use warpbook_kit::{Output, readouts};
/// readouts! { #[derive(Default)] struct Report { misses: u32 = Output::number("Misses") } }
/// ```
#[macro_export]
macro_rules! readouts {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(with $added:ident)? {
            $($(#[$field_meta:meta])* $field:ident: $type:ty = $output:expr),* $(,)?
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$field_meta])* $visibility $field: $type,)*
            $($visibility $added: ::std::vec::Vec<$crate::Value>,)?
            /// One sentence on the present state.
            $visibility description: ::std::string::String,
        }

        const _: () = {
            #[allow(unused_imports)]
            use $crate::__private::NoDefault as _;
            ::core::assert!(
                !$crate::__private::DefaultOf::<$name>::EXISTS,
                "with a `Default` a readout could be forgotten; remove it, and use `Output::optional` where needed",
            );
        };

        #[allow(dead_code)]
        impl $name {
            #[doc(hidden)]
            $visibility const __DECLARED: &'static [$crate::host::Readout<'static>] =
                &[$($crate::Output::<$type>::__named(&$output, ::core::stringify!($field))),*];

            #[doc(hidden)]
            #[allow(unused_mut)]
            $visibility fn __findings(self) -> $crate::__private::Findings {
                let mut values = ::std::vec![$($crate::Output::<$type>::__value(const { &$output }, self.$field)),*];
                $(values.extend(self.$added);)?
                $crate::__private::Findings { values, description: self.description }
            }
        }
    };
}

/// Makes a [`Widget`](crate::Widget) from the directive's name, a sentence on what it shows, the structs of
/// [`parameters!`] and [`readouts!`], and the function that draws it.
///
/// That function is `fn(&Inputs, &mut Canvas) -> Result<Report, Refusal>`. It must give the same figure whenever it
/// is given the same settings. The [crate's front page](crate) has a whole widget.
#[macro_export]
macro_rules! widget {
    ($name:expr, $summary:expr, $inputs:ident, $report:ident, $draw:expr $(,)?) => {
        $crate::__private::widget($name, $summary, $inputs::__DECLARED, $report::__DECLARED, |given, canvas| {
            let draw: fn(&$inputs, &mut $crate::Canvas) -> ::core::result::Result<$report, $crate::Refusal> = $draw;
            draw(&$inputs::__read(given), canvas).map($report::__findings)
        })
    };
}

/// Asks, while a widget compiles, whether a type has a `Default`. A type's own constant comes before a trait's, but
/// this one exists only if `T` has.
pub struct DefaultOf<T>(std::marker::PhantomData<T>);

impl<T: Default> DefaultOf<T> {
    /// It has.
    pub const EXISTS: bool = true;
}

/// The answer of [`DefaultOf`] for every other type.
pub trait NoDefault {
    /// It has not.
    const EXISTS: bool = false;
}

impl<T> NoDefault for DefaultOf<T> {}
