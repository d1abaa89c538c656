//! Work for a stream, which either runs or is captured into a graph.

use std::rc::Rc;

use super::errors::{Call, CudaError, Failure};
use super::kernels::KernelLaunch;
use super::order::DEFAULT_STREAM;
use super::streams::Table;
use super::transfers::{Fill, Transfer};
use crate::host::Host;
use crate::ir::{FaultKind, FunctionId, Scalar};
use crate::limits;
use crate::source::Span;

/// What adding a node to a graph counts for, in plain instructions. It bounds the memory that graphs take.
const NODE_STEPS: u64 = 256;

pub enum Work {
    Kernel(KernelLaunch),
    Copy(Transfer),
    Fill(Fill),
    /// A host function and its arguments.
    Callback(FunctionId, Vec<u64>),
}

/// Work, and where it was asked for.
type Node = Rc<(Work, Span)>;

#[derive(Clone, Default)]
pub struct Graph {
    /// In an order that respects their dependencies, with those of child graphs in their place.
    nodes: Vec<Node>,
    /// The nodes as CUDA counts them, with a child graph as one.
    count: u64,
    is_invalidated: bool,
}

impl Host<'_> {
    pub(super) fn submit(&mut self, stream: u64, work: Work) -> Call {
        self.submit_nodes(stream, &[Rc::new((work, self.span()))])
    }

    /// `handle` names a stream, or a graph to add to.
    fn submit_nodes(&mut self, handle: u64, nodes: &[Node]) -> Call {
        if Table::Graphs.place(handle).is_some() {
            return self.add_nodes(handle, nodes);
        }
        let stream = self.stream_at(handle)?;
        if let Some(graph) = self.runtime.streams.capture_of(stream) {
            return self.add_nodes(Table::Graphs.handle(graph), nodes);
        }
        nodes.iter().try_for_each(|node| match &**node {
            (Work::Kernel(launch), span) => self.run_kernel(stream, launch, *span),
            (Work::Copy(transfer), span) => self.run_copy(stream, *transfer, *span),
            (Work::Fill(fill), span) => self.run_fill(stream, *fill, *span),
            (Work::Callback(function, arguments), _) => self.run_callback(stream, *function, arguments),
        })
    }

    fn run_callback(&mut self, stream: usize, function: FunctionId, arguments: &[u64]) -> Call {
        self.runtime.order.advance(stream);
        self.runtime.order.callback_stream = Some(stream);
        let outcome = self.call(function, arguments);
        self.runtime.order.callback_stream = None;
        Ok(outcome.map(drop)?)
    }

    fn add_nodes(&mut self, graph: u64, nodes: &[Node]) -> Call {
        self.budget.host_steps += NODE_STEPS * nodes.len() as u64;
        let graph = self.graph_at(graph)?;
        graph.nodes.extend_from_slice(nodes);
        graph.count += 1;
        if graph.nodes.len() as u64 > limits::LAUNCHES {
            let message = format!("the graph has more than {} nodes: capture fewer repeats", limits::LAUNCHES);
            return Err(self.stop(FaultKind::Limit, message).into());
        }
        Ok(())
    }

    fn graph_at(&mut self, handle: u64) -> Call<&mut Graph> {
        let graphs = &self.runtime.graphs;
        let Some(place) = Table::Graphs.place(handle).filter(|&place| graphs.get(place).is_some_and(Option::is_some))
        else {
            let what = "is given a graph that does not exist: capture or create it, and instantiate it, first";
            return Err(self.misuse(CudaError::InvalidValue, what));
        };
        Ok(self.runtime.graphs[place].get_or_insert_default())
    }

    fn add_graph(&mut self, graph: Graph) -> Call<u64> {
        let handle = self.new_handle(Table::Graphs, self.runtime.graphs.len())?;
        self.budget.host_steps += NODE_STEPS * graph.nodes.len() as u64;
        self.runtime.graphs.push(Some(graph));
        Ok(handle)
    }

    pub(super) fn create_graph(&mut self, out: u64, graph: Graph) -> Call {
        let handle = self.add_graph(graph)?;
        self.answer(out, Scalar::U64, handle)
    }

    pub(super) fn clone_graph(&mut self, out: u64, graph: u64) -> Call {
        let graph = self.graph_at(graph)?.clone();
        self.create_graph(out, graph)
    }

    pub(super) fn destroy_graph(&mut self, handle: u64) -> Call {
        self.graph_at(handle)?;
        if let Some(place) = Table::Graphs.place(handle) {
            self.runtime.graphs[place] = None;
        }
        Ok(())
    }

    pub(super) fn count_nodes(&mut self, graph: u64, out: u64) -> Call {
        let count = self.graph_at(graph)?.count;
        self.answer(out, Scalar::U64, count)
    }

    pub(super) fn launch_graph(&mut self, graph: u64, stream: u64) -> Call {
        let nodes = self.graph_at(graph)?.nodes.clone();
        self.budget.host_steps += nodes.len() as u64;
        self.submit_nodes(stream, &nodes)
    }

    pub(super) fn begin_capture(&mut self, handle: u64) -> Call {
        let stream = self.stream_at(handle)?;
        if stream == DEFAULT_STREAM {
            let what = "cannot capture the default stream: make a stream with `cudaStreamCreate`";
            return Err(self.misuse(CudaError::StreamCaptureUnsupported, what));
        }
        if self.runtime.streams.capture_of(stream).is_some() {
            let what = "is given a stream that is being captured: call `cudaStreamEndCapture` first";
            return Err(self.misuse(CudaError::IllegalState, what));
        }
        self.runtime.streams.captures[stream] = Table::Graphs.place(self.add_graph(Graph::default())?);
        Ok(())
    }

    pub(super) fn end_capture(&mut self, handle: u64, out: u64) -> Call {
        let stream = self.stream_at(handle)?;
        let Some(graph) = self.runtime.streams.capture_of(stream) else {
            let what = "is given a stream that is not being captured: call `cudaStreamBeginCapture` first";
            return Err(self.misuse(CudaError::IllegalState, what));
        };
        self.runtime.streams.captures.iter_mut().filter(|it| **it == Some(graph)).for_each(|it| *it = None);
        let handle = Table::Graphs.handle(graph);
        if self.graph_at(handle)?.is_invalidated {
            self.answer(out, Scalar::U64, 0)?;
            return Err(Failure::Error(CudaError::StreamCaptureInvalidated));
        }
        self.answer(out, Scalar::U64, handle)
    }

    /// The host may not wait for a stream that is being captured into this graph.
    pub(super) fn refuse_in_capture(&mut self, capture: Option<usize>) -> Call {
        let Some(graph) = capture else { return Ok(()) };
        self.graph_at(Table::Graphs.handle(graph))?.is_invalidated = true;
        let what = "waits for a stream that is being captured: move it after `cudaStreamEndCapture`";
        Err(self.misuse(CudaError::StreamCaptureUnsupported, what))
    }
}
