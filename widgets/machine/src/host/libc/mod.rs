//! The services of the C library, whose prototypes are in `widgets/cpp/src/library/libc*.h`.

mod printf;
mod random;
mod scan;

use super::heap::Allocator;
use super::interpret::Arguments;
use super::{Flow, Host, Output, Stop};
use crate::ir::{FaultKind, FunctionId, Scalar, Service};
use crate::limits;

/// The handlers that `atexit` takes before it fails.
const MOST_EXIT_HANDLERS: usize = 1024;

#[derive(Default)]
pub struct Libc {
    /// By [`Output`].
    pub printed: [Vec<u8>; 2],
    pub exit_handlers: Vec<FunctionId>,
    random: random::Random,
    /// `argv`, once it is made.
    command_line: Option<u64>,
    /// Nominal time that has passed besides the host's instructions, which take a nanosecond each.
    pub waited_nanoseconds: u64,
}

impl Host<'_> {
    /// Performs any service, and gives its result.
    pub(super) fn serve(&mut self, service: Service, arguments: Arguments) -> Flow<u64> {
        let [a, b, c, d, ..] = arguments;
        let new = if b == 0 { Allocator::New } else { Allocator::NewArray };
        Ok(match service {
            Service::Malloc => self.allocate_result(Allocator::Malloc, a)?,
            Service::Calloc => self.allocate_result(Allocator::Malloc, a.saturating_mul(b))?,
            Service::Realloc => self.reallocate(a, b)?,
            Service::Free => self.free(Allocator::Malloc, a).map(|()| 0)?,
            Service::New => match self.allocate_result(new, a)? {
                0 => return Err(self.crash(format!("`new` is asked for {} bytes: check the count", a as i64))),
                pointer => pointer,
            },
            Service::Delete => self.free(new, a).map(|()| 0)?,
            Service::SizeOfAllocation => self.device.allocation(a).map_or(0, |it| it.bytes().len() as u64),

            Service::Memcpy | Service::Memmove => self.copy(a, b, c).map(|()| a)?,
            Service::AtomicCopy => self.without_race_check(|host| host.copy(a, b, c)).map(|()| 0)?,
            Service::ExcuseSeed => {
                self.excuse_seed(a);
                0
            }
            Service::Memset => self.write(a, c).map(|bytes| bytes.fill(b as u8)).map(|()| a)?,
            Service::Memcmp => {
                let left = self.read(a, c)?.to_vec();
                let different = left.iter().zip(self.read(b, c)?).find(|(left, right)| left != right);
                different.map_or(0, |(&left, &right)| u64::from(left).wrapping_sub(right.into()))
            }
            Service::Strlen => self.text(a)?.len() as u64,
            Service::Strtod | Service::Strtol | Service::Strtoul => self.parse_number(service, a, b, c)?,
            Service::Sscanf => self.scan(a, b, c)? as u64,

            Service::Write => {
                let text = self.read(b, c)?.to_vec();
                self.print_to_file(a, &text)?
            }
            Service::Printf | Service::Vprintf => {
                let text = self.format(a, b)?;
                self.print(Output::Standard, &text);
                text.len() as u64
            }
            Service::Fprintf | Service::Vfprintf => {
                let text = self.format(b, c)?;
                self.print_to_file(a, &text)?
            }
            Service::Sprintf | Service::Vsprintf => self.format_into(a, u64::MAX, b, c)?,
            Service::Snprintf | Service::Vsnprintf => self.format_into(a, b, c, d)?,
            Service::Note => {
                let text = self.text(a)?;
                self.note(&String::from_utf8_lossy(&text));
                0
            }

            Service::Rand => self.libc.random.next().into(),
            Service::Srand => {
                self.libc.random = random::Random::new(a as u32);
                0
            }
            Service::Nanoseconds => {
                // Reading the clock takes a while, so that a loop that waits on it ends soon.
                self.pass_time(1000);
                self.note_timers();
                self.now()
            }
            Service::Sleep => {
                self.pass_time((a as i64).max(0) as u64);
                0
            }

            Service::ArgumentCount => self.options.arguments.len() as u64 + 1,
            Service::Arguments => self.command_line()?,
            Service::Atexit if self.libc.exit_handlers.len() >= MOST_EXIT_HANDLERS => u64::MAX,
            Service::Atexit => self.function_at(a).map(|handler| self.libc.exit_handlers.push(handler)).map(|()| 0)?,
            Service::Exit => return Err(Stop::Exit(a as i32)),
            Service::ExitAtOnce => {
                self.libc.exit_handlers.clear();
                return Err(Stop::Exit(a as i32));
            }
            Service::Abort => return Err(self.stop(FaultKind::Assertion, "the host calls `abort`")),
            Service::Unsupported => {
                let feature = self.text(a)?;
                return Err(self.unsupported(&String::from_utf8_lossy(&feature)));
            }
            _ => self.serve_runtime(service, arguments)?,
        })
    }

    pub(super) fn now(&self) -> u64 {
        (self.budget.host_steps - self.runtime.timers.untimed_steps).saturating_add(self.libc.waited_nanoseconds)
    }

    pub(super) fn pass_time(&mut self, nanoseconds: u64) {
        self.libc.waited_nanoseconds = self.libc.waited_nanoseconds.saturating_add(nanoseconds);
    }

    pub(super) fn print(&mut self, output: Output, text: &[u8]) {
        let printed = &mut self.libc.printed[output as usize];
        let start = printed.len();
        if start > limits::PROGRAM_OUTPUT_BYTES {
            return;
        }
        printed.extend_from_slice(text);
        if printed.len() > limits::PROGRAM_OUTPUT_BYTES {
            printed.truncate(limits::PROGRAM_OUTPUT_BYTES);
            printed.extend_from_slice(b"\n(the rest is left out)\n");
        }
        self.console.print(output, &printed[start..]);
    }

    fn print_to_file(&mut self, file: u64, text: &[u8]) -> Flow<u64> {
        match file {
            1 => self.print(Output::Standard, text),
            2 => self.print(Output::Error, text),
            _ => {
                let actor = self.actor();
                return Err(self.crash(format!("{actor} writes to a file that is not open: test what `fopen` gave")));
            }
        }
        Ok(text.len() as u64)
    }

    fn format_into(&mut self, to: u64, room: u64, format: u64, arguments: u64) -> Flow<u64> {
        let text = self.format(format, arguments)?;
        if let Some(most) = room.checked_sub(1) {
            self.store_text(to, &text[..most.min(text.len() as u64) as usize])?;
        }
        Ok(text.len() as u64)
    }

    /// Takes the next of a variadic function's arguments, which are 8 bytes each.
    fn next_argument(&mut self, cursor: &mut u64) -> Flow<u64> {
        let bits = self.device.load_host(*cursor, Scalar::U64).ok_or_else(|| {
            self.crash(format!("{} has too few arguments for its format: give one for each `%`", self.actor()))
        })?;
        *cursor += 8;
        Ok(bits)
    }

    fn command_line(&mut self) -> Flow<u64> {
        if let Some(list) = self.libc.command_line {
            return Ok(list);
        }
        let name = self.program.files.first().filter(|path| !path.is_empty()).map_or("program", String::as_str);
        let words = [name].into_iter().chain(self.options.arguments.iter().map(String::as_str));
        let list = self.allocate(Allocator::Malloc, 8 * (self.options.arguments.len() as u64 + 2), "argv".into())?;
        for (word, index) in words.zip(0..) {
            let text = self.allocate(Allocator::Malloc, word.len() as u64 + 1, format!("argv[{index}]").into())?;
            self.store_text(text, word.as_bytes())?;
            self.store(list + 8 * index, Scalar::U64, text)?;
        }
        Ok(*self.libc.command_line.insert(list))
    }
}
