//! CUDA's errors: the last one, the one that a failed kernel leaves for good, and the faults that go with them.

use crate::host::{Flow, Host, Stop};
use crate::ir::FaultKind;

/// The errors that the lab returns, with the numbers of `runtime_errors.h`. Each misuse gets the one that it got on an
/// H100 under CUDA 13.0, where `tests/programs/misuse.cu` tries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CudaError {
    InvalidValue = 1,
    MemoryAllocation = 2,
    InvalidPitchValue = 12,
    InvalidSymbol = 13,
    InvalidMemcpyDirection = 21,
    InvalidDevice = 101,
    InvalidResourceHandle = 400,
    IllegalState = 401,
    IllegalAddress = 700,
    Assert = 710,
    HostMemoryAlreadyRegistered = 712,
    HostMemoryNotRegistered = 713,
    IllegalInstruction = 715,
    MisalignedAddress = 716,
    CooperativeLaunchTooLarge = 720,
    NotPermitted = 800,
    StreamCaptureUnsupported = 900,
    StreamCaptureInvalidated = 901,
    InvalidClusterSize = 912,
}

/// Why a call of the runtime does not succeed.
pub enum Failure {
    Stop(Stop),
    /// An error that is no fault, or whose fault has been reported.
    Error(CudaError),
    /// An error that is a fault too, with its message.
    Misuse(CudaError, String),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub type Call<T = ()> = Result<T, Failure>;

#[derive(Default)]
pub struct Errors {
    last: Option<CudaError>,
    /// The error of a kernel that failed. The host learns of it when it next waits for the GPU.
    pub of_kernel: Option<CudaError>,
    /// That error, once the host has learnt of it. Every later call returns it.
    lasting: Option<CudaError>,
}

impl Errors {
    pub fn last(&self) -> u64 {
        self.lasting.or(self.last).map_or(0, |error| error as u64)
    }

    pub fn take_last(&mut self) -> u64 {
        let last = self.last();
        self.last = None;
        last
    }

    /// What a call that has waited for the GPU returns.
    pub fn after_waiting(&mut self) -> Call {
        self.lasting = self.of_kernel;
        self.lasting.map_or(Ok(()), |error| Err(Failure::Error(error)))
    }
}

impl Host<'_> {
    /// A misuse of the running call. `what` is the rest of a sentence that begins with the call's name.
    pub(super) fn misuse(&self, error: CudaError, what: &str) -> Failure {
        let actor = self.library_function().map_or("the launch".into(), |name| format!("`{name}`"));
        Failure::Misuse(error, format!("{actor} {what}"))
    }

    pub(super) fn check_usable(&self) -> Call {
        if self.runtime.order.callback_stream.is_some() {
            return Err(self.misuse(CudaError::NotPermitted, "is in a callback, which may not use CUDA: move it out"));
        }
        self.runtime.errors.lasting.map_or(Ok(()), |error| Err(Failure::Error(error)))
    }

    /// Reports a call's fault, and gives what the call returns.
    pub(super) fn conclude(&mut self, outcome: Call) -> Flow<u64> {
        let error = match outcome {
            Ok(()) => return Ok(0),
            Err(Failure::Stop(stop)) => return Err(stop),
            Err(Failure::Error(error)) => error,
            Err(Failure::Misuse(error, message)) => {
                let message = format!("{message} (CUDA returns `cudaError{error:?}`)");
                self.record(self.fault_at(self.span(), FaultKind::Host, message))?;
                error
            }
        };
        self.runtime.errors.last = Some(error);
        Ok(error as u64)
    }
}
