//! A module's side of the interface that [`wire`](crate::wire) describes.

use crate::wire::{Answer, Declaration, Request};
use crate::{Refusal, Widget};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Makes the crate a module that holds these widgets: `export!(CACHE)`, or `export!(CACHE, PAGES)`.
///
/// Use it once, in a crate whose `crate-type` is `cdylib`. It adds the functions that warpbook calls
/// when the target is WebAssembly, and nothing otherwise, so the crate's tests run natively.
#[macro_export]
macro_rules! export {
    ($($widget:path),+ $(,)?) => {
        const _: () = {
            const EXPORTED: &[&$crate::Widget] = &[$(&$widget),+];
            $crate::__private::assert_exportable(EXPORTED);

            #[cfg(target_arch = "wasm32")]
            #[unsafe(no_mangle)]
            extern "C" fn warpbook_version() -> u32 {
                $crate::wire::VERSION
            }

            #[cfg(target_arch = "wasm32")]
            #[unsafe(no_mangle)]
            extern "C" fn warpbook_declare() -> *const u8 {
                $crate::__private::declare(EXPORTED)
            }

            #[cfg(target_arch = "wasm32")]
            #[unsafe(no_mangle)]
            extern "C" fn warpbook_reserve(length: usize) -> *mut u8 {
                $crate::__private::reserve(length)
            }

            #[cfg(target_arch = "wasm32")]
            #[unsafe(no_mangle)]
            extern "C" fn warpbook_draw() -> *const u8 {
                $crate::__private::draw(EXPORTED)
            }

            #[cfg(target_arch = "wasm32")]
            #[unsafe(no_mangle)]
            extern "C" fn warpbook_panic() -> *const u8 {
                $crate::__private::last_panic()
            }
        };
    };
}

/// What the host wrote, or what it is to read. It is never locked while a widget runs.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// The message of a panic, ready to be read: after a trap the allocator may be in no state to be called.
static PANIC: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static NO_TEXT: [u8; 4] = [0; 4];

fn lock(bytes: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    bytes.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Leaves a text, after its length, where the host can read it.
fn leave(place: &Mutex<Vec<u8>>, text: &str) -> *const u8 {
    let mut bytes = lock(place);
    *bytes = [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    bytes.as_ptr()
}

/// Fails to compile for a widget that the interface cannot describe.
pub const fn assert_exportable(mut widgets: &[&Widget]) {
    while let [widget, rest @ ..] = widgets {
        assert!(widget.extend.is_none(), "a module's declaration is fixed, so its widget cannot use `extended_by`");
        widgets = rest;
    }
}

/// `warpbook_declare`.
pub fn declare(widgets: &[&Widget]) -> *const u8 {
    leave(&BUFFER, &Declaration::new(widgets).to_json())
}

/// `warpbook_reserve`.
pub fn reserve(length: usize) -> *mut u8 {
    let mut buffer = lock(&BUFFER);
    *buffer = vec![0; length];
    buffer.as_mut_ptr()
}

/// `warpbook_draw`.
pub fn draw(widgets: &[&Widget]) -> *const u8 {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!("{place}: ")).unwrap_or_default();
        leave(&PANIC, &(place + panic.payload_as_str().unwrap_or("no message")));
    }));
    let request = std::mem::take(&mut *lock(&BUFFER));
    leave(&BUFFER, &answer(widgets, std::str::from_utf8(&request).unwrap_or_default()))
}

/// `warpbook_panic`.
pub fn last_panic() -> *const u8 {
    let message = lock(&PANIC);
    if message.is_empty() { NO_TEXT.as_ptr() } else { message.as_ptr() }
}

fn answer(widgets: &[&Widget], request: &str) -> String {
    let outcome = Request::from_json(request).map_err(|why| Refusal::of("", why)).and_then(|request| {
        let widget = widgets.iter().find(|widget| widget.name == request.widget);
        widget
            .ok_or_else(|| Refusal::of("", format!("it has no widget `{}`", request.widget)))?
            .draw(&request.to_host())
    });
    Answer::new(&outcome).to_json()
}
