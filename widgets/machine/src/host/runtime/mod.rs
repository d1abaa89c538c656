//! The services of the CUDA runtime, whose prototypes are in `widgets/cpp/src/library/runtime*.h`.
//!
//! Work runs as soon as it is put in a stream, which is one of the orders that a GPU may choose. What CUDA does and
//! does not order is tracked beside it (`order`), so a program that would go wrong in another order gets a `race`.
//!
//! | Part | Files |
//! | --- | --- |
//! | Memory | `allocation`, `transfers` |
//! | Work, and when it runs | `kernels`, `streams`, `graphs`, `timers` |
//! | CUDA's errors | `errors` |
//! | The device, and its driver's tensor maps | `properties`, `driver` |

mod allocation;
mod driver;
mod errors;
mod graphs;
mod kernels;
mod order;
mod properties;
mod streams;
mod timers;
mod transfers;

use std::collections::{BTreeMap, BTreeSet};

use super::heap::{Allocator, GPU_MEMORY};
use super::interpret::Arguments;
use super::{Flow, Host, Output};
use crate::device::Side;
use crate::ir::Scalar::{I32, U64};
use crate::ir::{Program, Service, Space};
use crate::machine::Roles;
use errors::{Call, CudaError, Errors};
use graphs::Work;
use transfers::{Fill, Rows, Transfer};

#[derive(Default)]
pub struct Runtime {
    errors: Errors,
    order: order::Order,
    streams: streams::Streams,
    pub timers: timers::Timers,
    graphs: Vec<Option<graphs::Graph>>,
    /// For each kernel, from its first launch on.
    roles: Vec<Option<Roles>>,
    /// The dynamic shared memory that each kernel has opted in to.
    allowed_shared_bytes: BTreeMap<usize, u64>,
    /// Whether each has opted in to clusters that are not portable.
    allows_large_clusters: BTreeMap<usize, bool>,
    /// The variables whose address `cudaGetSymbolAddress` has given.
    exposed_symbols: BTreeSet<u64>,
    short_transfers: transfers::ShortTransfers,
    /// Whether there is a second stream, or memory that both sides reach. Until there is, nothing can race.
    may_race: bool,
    /// What kernels have printed since the host last waited for the GPU.
    kernel_output: String,
    /// The source lines in all launches' reports together.
    reported_lines: usize,
}

impl Runtime {
    pub fn new(program: &Program) -> Self {
        Self {
            roles: program.kernels.iter().map(|_| None).collect(),
            may_race: program.arrays.iter().any(|array| array.space == Space::Managed),
            timers: timers::Timers::new(program),
            ..Self::default()
        }
    }

    /// Whether the host has waited for all work that it could race with.
    pub fn is_idle(&self) -> bool {
        self.order.pending.is_empty()
    }
}

impl Host<'_> {
    pub(super) fn serve_runtime(&mut self, service: Service, arguments: Arguments) -> Flow<u64> {
        match service {
            Service::CudaGetLastError => Ok(self.runtime.errors.take_last()),
            Service::CudaPeekAtLastError => Ok(self.runtime.errors.last()),
            Service::MemoryType => Ok(self.memory_type(arguments[0])),
            Service::EncodeTensorMap => self.encode_tensor_map(arguments),
            Service::CuTensorMapReplaceAddress => self.replace_tensor_address(arguments[0], arguments[1]),
            Service::Attribute => Ok(properties::attribute(arguments[0]).unwrap_or(0).into()),
            _ => {
                let outcome = self.check_usable().and_then(|()| self.perform(service, arguments));
                self.conclude(outcome)
            }
        }
    }

    /// The services that give a `cudaError_t`.
    fn perform(&mut self, service: Service, [a, b, c, d, e, f, g, h, i]: Arguments) -> Call {
        match service {
            Service::AllocateDevice => self.cuda_allocate(Allocator::Device, a, b),
            Service::AllocatePinned => self.cuda_allocate(Allocator::Pinned, a, b),
            Service::AllocateManaged => self.cuda_allocate(Allocator::Managed, a, b),
            Service::CudaFree => self.cuda_free(Allocator::Device, a),
            Service::CudaFreeHost => self.cuda_free(Allocator::Pinned, a),
            Service::CudaFreeAsync => self.free_in_stream(a, b),
            Service::CudaHostRegister => self.register(a, b),
            Service::CudaHostUnregister => self.unregister(a),
            Service::PinnedPointer => self.pinned_pointer(a, b),
            Service::CheckManaged => self.check_managed(a, b),
            Service::CudaMemGetInfo => {
                self.answer(a, U64, GPU_MEMORY - self.device.used(Side::Gpu))?;
                self.answer(b, U64, GPU_MEMORY)
            }

            Service::Copy => {
                self.check_no_bare_symbol(a)?;
                self.check_no_bare_symbol(c)?;
                let rows = |start, pitch| Rows { start, pitch, width: e, height: f };
                self.submit(h, Work::Copy(Transfer { to: rows(a, b), from: rows(c, d), kind: g, is_async: i != 0 }))
            }
            Service::Fill => {
                self.check_no_bare_symbol(a)?;
                let to = Rows { start: a, pitch: b, width: d, height: e };
                self.submit(f, Work::Fill(Fill { to, value: c as u8, is_async: g != 0 }))
            }
            Service::FindSymbol => self.find_symbol(a, b, c),
            Service::CopySymbol => {
                let (symbol, other) = (Rows::one(a.wrapping_add(b), d), Rows::one(c, d));
                let (to, from) = if e != 0 { (symbol, other) } else { (other, symbol) };
                self.copy_symbol(a, e != 0, Transfer { to, from, kind: f, is_async: h != 0 }, g)
            }

            Service::CudaDeviceSynchronize => self.synchronize_device(),
            Service::CudaDeviceReset => self.reset_device(),
            Service::CudaStreamCreateWithFlags => self.create_stream(a, b),
            Service::CudaStreamDestroy => self.destroy_stream(a),
            Service::CudaStreamSynchronize => self.synchronize_stream(a),
            Service::CudaEventCreateWithFlags => self.create_event(a, b),
            Service::CudaEventDestroy => self.destroy_event(a),
            Service::RecordEvent => self.record_event(a, b),
            Service::WaitForEvent => self.wait_for_event(a, b),
            Service::CudaEventSynchronize => self.synchronize_event(a),
            Service::CudaEventElapsedTime => self.elapsed_time(a, b, c),
            Service::CudaLaunchHostFunc => self.submit(a, Work::Callback(self.function_at(b)?, vec![c])),
            Service::CudaStreamAddCallback => self.submit(a, Work::Callback(self.function_at(b)?, vec![a, 0, c])),

            Service::EnqueueKernel => {
                let launch = self.prepare_launch(a, [b, c, h], d, e, g != 0)?;
                self.submit(f, Work::Kernel(launch))
            }
            Service::AllowShared => self.allow_shared(a, b),
            Service::AllowLargeClusters => {
                self.runtime.allows_large_clusters.insert(self.kernel_at(a)?.0, b != 0);
                Ok(())
            }
            Service::DescribeKernel => self.describe_kernel(a, [b, c, d, e, f]),
            Service::Occupancy => {
                let blocks = self.resident_blocks(self.kernel_at(b)?, c, d);
                self.answer(a, I32, blocks.into())
            }
            Service::CudaSetDevice => self.check_device_number(a),
            Service::CudaDeviceGetAttribute => self.get_attribute(a, b, c),

            Service::CudaStreamBeginCapture => self.begin_capture(a),
            Service::CudaStreamEndCapture => self.end_capture(a, b),
            Service::CudaGraphCreate => self.create_graph(a, graphs::Graph::default()),
            Service::CudaGraphClone => self.clone_graph(a, b),
            Service::CudaGraphDestroy => self.destroy_graph(a),
            Service::CudaGraphLaunch => self.launch_graph(a, b),
            Service::CountNodes => self.count_nodes(a, b),
            _ => Err(self.unsupported(&format!("`{}`", service.name())).into()),
        }
    }

    /// Stores a result through a pointer that the program gave for it.
    fn answer(&mut self, out: u64, ty: crate::ir::Scalar, bits: u64) -> Call {
        if self.device.allocation(out).is_none() {
            let what = "has nowhere to put its result: give it the address of a variable, as in `&x`";
            return Err(self.misuse(CudaError::InvalidValue, what));
        }
        Ok(self.store(out, ty, bits)?)
    }

    fn flush_kernel_output(&mut self) {
        let text = std::mem::take(&mut self.runtime.kernel_output);
        self.print(Output::Standard, text.as_bytes());
    }

    /// Says what can only be said once the program has ended.
    pub(super) fn finish_runtime(&mut self) {
        if let Some(launch) = self.report.launches.iter().rfind(|launch| !launch.report.output.is_empty())
            && !self.runtime.kernel_output.is_empty()
            && self.report.is_success()
        {
            let message = "the program ends without waiting for this kernel, so a GPU may lose what it prints";
            self.add_warning(self.diagnostic_at(launch.span, message).with_hint("call `cudaDeviceSynchronize()`"));
        }
        self.flush_kernel_output();
        self.warn_of_short_transfers();
    }
}
