//! The functions of the C and CUDA runtime libraries that the lab does itself.
//!
//! Each is declared, with no body, in a header of `warpbook-cpp`, which gives its parameters. `host` performs them.

macro_rules! services {
    ($($variant:ident = $name:literal,)*) => {
        /// What [`Op::Service`](super::Op::Service) names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Service {
            $($variant,)*
        }

        const SERVICES: &[(Service, &str)] = &[$((Service::$variant, $name),)*];
    };
}

services! {
    // libc.h
    New = "__lab_new",
    Delete = "__lab_delete",
    SizeOfAllocation = "__lab_size_of_allocation",
    Write = "__lab_write",
    Nanoseconds = "__lab_nanoseconds",
    ArgumentCount = "__lab_argument_count",
    Arguments = "__lab_arguments",
    Note = "__lab_note",
    Unsupported = "__lab_unsupported",
    Malloc = "malloc",
    Calloc = "calloc",
    Realloc = "realloc",
    Free = "free",
    Exit = "exit",
    ExitAtOnce = "_Exit",
    Abort = "abort",
    Atexit = "atexit",
    Rand = "rand",
    Srand = "srand",
    Strtod = "strtod",
    Strtol = "strtol",
    Strtoul = "strtoul",
    Memcpy = "memcpy",
    Memmove = "memmove",
    Memset = "memset",
    Memcmp = "memcmp",
    Strlen = "strlen",
    ExcuseSeed = "__lab_excuse_seed",
    AtomicCopy = "__lab_atomic_copy",
    // libc_io.h
    Printf = "printf",
    Fprintf = "fprintf",
    Sprintf = "sprintf",
    Snprintf = "snprintf",
    Vprintf = "vprintf",
    Vfprintf = "vfprintf",
    Vsprintf = "vsprintf",
    Vsnprintf = "vsnprintf",
    Sscanf = "sscanf",
    // libc_time.h
    Sleep = "__lab_sleep",
    // runtime_errors.h
    CudaGetLastError = "cudaGetLastError",
    CudaPeekAtLastError = "cudaPeekAtLastError",
    // runtime.h
    AllocateDevice = "__lab_allocate_device",
    AllocatePinned = "__lab_allocate_pinned",
    AllocateManaged = "__lab_allocate_managed",
    PinnedPointer = "__lab_pinned_pointer",
    CudaFree = "cudaFree",
    CudaFreeAsync = "cudaFreeAsync",
    CudaFreeHost = "cudaFreeHost",
    CudaHostRegister = "cudaHostRegister",
    CudaHostUnregister = "cudaHostUnregister",
    CudaMemGetInfo = "cudaMemGetInfo",
    MemoryType = "__lab_memory_type",
    Copy = "__lab_copy",
    Fill = "__lab_fill",
    FindSymbol = "__lab_find_symbol",
    CopySymbol = "__lab_copy_symbol",
    CheckManaged = "__lab_check_managed",
    CudaDeviceSynchronize = "cudaDeviceSynchronize",
    CudaDeviceReset = "cudaDeviceReset",
    CudaStreamCreateWithFlags = "cudaStreamCreateWithFlags",
    CudaStreamDestroy = "cudaStreamDestroy",
    CudaStreamSynchronize = "cudaStreamSynchronize",
    WaitForEvent = "__lab_wait_for_event",
    CudaEventCreateWithFlags = "cudaEventCreateWithFlags",
    CudaEventDestroy = "cudaEventDestroy",
    CudaEventSynchronize = "cudaEventSynchronize",
    CudaEventElapsedTime = "cudaEventElapsedTime",
    RecordEvent = "__lab_record_event",
    CudaLaunchHostFunc = "cudaLaunchHostFunc",
    CudaStreamAddCallback = "cudaStreamAddCallback",
    EnqueueKernel = "__lab_enqueue_kernel",
    // runtime_device.h
    CudaSetDevice = "cudaSetDevice",
    CudaDeviceGetAttribute = "cudaDeviceGetAttribute",
    Attribute = "__lab_attribute",
    // runtime_functions.h
    DescribeKernel = "__lab_describe_kernel",
    AllowShared = "__lab_allow_shared",
    AllowLargeClusters = "__lab_allow_large_clusters",
    Occupancy = "__lab_occupancy",
    // driver.h
    EncodeTensorMap = "__lab_encode_tensor_map",
    CuTensorMapReplaceAddress = "cuTensorMapReplaceAddress",
    // runtime_graphs.h
    CudaStreamBeginCapture = "cudaStreamBeginCapture",
    CudaStreamEndCapture = "cudaStreamEndCapture",
    CudaGraphCreate = "cudaGraphCreate",
    CudaGraphClone = "cudaGraphClone",
    CudaGraphDestroy = "cudaGraphDestroy",
    CudaGraphLaunch = "cudaGraphLaunch",
    CountNodes = "__lab_count_nodes",
}

impl Service {
    /// The service that an instruction's number stands for.
    pub fn numbered(number: u32) -> Option<Self> {
        SERVICES.get(number as usize).map(|entry| entry.0)
    }

    /// Its name in the headers.
    pub fn name(self) -> &'static str {
        SERVICES[self as usize].1
    }
}

/// The number of the service with exactly this name.
pub fn service_named(name: &str) -> Option<u32> {
    SERVICES.iter().position(|entry| entry.1 == name).map(|number| number as u32)
}
