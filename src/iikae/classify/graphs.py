"""Replaying a GPU's work as CUDA graphs, since launching a small batch's kernels outlasts them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

Work = Callable[[], Tensor]


class Recorder:
    """A stream to record on, and one pool of memory for all that is recorded."""

    def __init__(self) -> None:
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def rehearse(self, work: Work) -> Tensor:
        """Do the work on the recording's stream, so that libraries set up what it needs there."""
        self._stream.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self._stream):
                return work()
        finally:
            torch.cuda.current_stream().wait_stream(self._stream)

    def record(self, work: Work) -> Work:
        """Without doing the work, a function that does it on the same memory."""
        graph = torch.cuda.CUDAGraph()
        # Other threads, such as a flow's, may call CUDA meanwhile.
        with torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
            result = work()

        def replay() -> Tensor:
            graph.replay()
            return result

        return replay


@dataclass
class _Graph:
    inputs: list[Tensor]
    replay: Work | None = None


class Graphs:
    """One graph for each set of input shapes, recorded when it comes a second time."""

    def __init__(self, device: torch.device, recorder: Recorder) -> None:
        self._device, self._recorder = device, recorder
        self._graphs: dict[tuple[torch.Size, ...], _Graph] = {}

    def run(self, work: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
        """`work(*inputs)` on the device. For the same shapes it must launch the same kernels."""
        shapes = tuple(tensor.shape for tensor in inputs)
        if (graph := self._graphs.get(shapes)) is None:
            graph = _Graph([tensor.to(self._device, copy=True) for tensor in inputs])
            result = self._recorder.rehearse(partial(work, *graph.inputs))
            self._graphs[shapes] = graph
        else:
            for held, tensor in zip(graph.inputs, inputs, strict=True):
                held.copy_(tensor, non_blocking=True)
            graph.replay = graph.replay or self._recorder.record(partial(work, *graph.inputs))
            result = graph.replay()
        return result.clone()  # The next replay of any graph may overwrite it.


def graphs_for(device: torch.device) -> Graphs | None:
    return Graphs(device, Recorder()) if device.type == "cuda" else None
