"""The benchmarks' work as PyNvVideoCodec with PyTorch does it, used as NVIDIA's samples advise.

Threads share one CUDA context, and each keeps its stream and its decoder from file to file. Frames
never leave the GPU. The runs begin when a line arrives on standard input.

Usage: pynv_peer.py FOLDER WARM_RUNS frames
       pynv_peer.py FOLDER WARM_RUNS vit
       pynv_peer.py FOLDER WARM_RUNS clips INDEX,INDEX,... [INDEX,INDEX,... ...]
"""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import PyNvVideoCodec as nvc
import torch
import vit

THREADS = 14
DECODED_BATCH = 16

own = threading.local()


def start_thread() -> None:
    torch.set_num_threads(1)
    torch.zeros(1, device="cuda")
    torch.cuda.set_stream(torch.cuda.Stream())
    torch.cuda.current_stream().synchronize()
    own.decoder = None


def decoder_for(path: str, kind: Callable[..., Any], **options: int) -> Any:
    if own.decoder is not None:
        own.decoder.reconfigure_decoder(path)
        return own.decoder
    context = ctypes.c_void_p()
    ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(ctypes.byref(context))
    own.decoder = kind(
        path,
        cuda_context=context.value or 0,
        cuda_stream=torch.cuda.current_stream().cuda_stream,
        use_device_memory=True,
        output_color_type=nvc.OutputColorType.RGBP,
        **options,
    )
    return own.decoder


def resized(frames: list[Any]) -> torch.Tensor:
    """Copies the frames at once, since the decoder reuses their memory after its next call."""
    pictures = torch.stack([torch.from_dlpack(frame) for frame in frames]).half()
    size = (vit.SIDE, vit.SIDE)
    return torch.nn.functional.interpolate(pictures, size, mode="bilinear", antialias=True)


def reds_of(pictures: torch.Tensor) -> torch.Tensor:
    return pictures[:, 0].mean(dim=(1, 2), dtype=torch.float32)


def reds_of_clips(path: str, clips: list[list[int]]) -> Iterator[torch.Tensor]:
    decoder = decoder_for(path, nvc.SimpleDecoder)
    for indices in clips:
        yield reds_of(resized(decoder.get_batch_frames_by_index(indices)))


def all_resized(path: str) -> Iterator[torch.Tensor]:
    decoder = decoder_for(path, nvc.ThreadedDecoder, buffer_size=3 * DECODED_BATCH)
    while frames := decoder.get_batch_frames(DECODED_BATCH):
        yield resized(frames)


def reds_from_model(path: str, embed: Callable[[Any], Any]) -> Iterator[torch.Tensor]:
    held: list[torch.Tensor] = []
    for pictures in all_resized(path):
        held.append(pictures)
        if sum(map(len, held)) >= vit.BATCH:
            yield embed(torch.cat(held))[:, -1]
            held.clear()
    if held:
        yield embed(torch.cat(held))[:, -1]


def main(folder: str, warm_runs: str, workload: str, *indices: str) -> None:
    clips = [[int(index) for index in clip.split(",")] for clip in indices]
    embed = vit.load("cuda") if workload == "vit" else None
    if embed:
        with torch.inference_mode():
            embed(torch.zeros(vit.BATCH, 3, vit.SIDE, vit.SIDE, device="cuda"))
    torch.cuda.synchronize()
    if not sys.stdin.readline():
        return

    def work(path: str) -> torch.Tensor:
        with torch.inference_mode():
            if embed:
                reds = reds_from_model(path, embed)
            elif clips:
                reds = reds_of_clips(path, clips)
            else:
                reds = map(reds_of, all_resized(path))
            return torch.cat(list(reds)).cpu()

    paths = [str(path) for path in Path(folder).iterdir()]
    threads = ThreadPoolExecutor(THREADS, initializer=start_thread)
    for _ in range(int(warm_runs) + 1):
        start = time.perf_counter()
        reds = torch.cat(list(threads.map(work, paths)))
        seconds = time.perf_counter() - start
        print("result", seconds, len(reds), reds.double().mean().item(), flush=True)
    # Destroying the decoders one by one takes seconds.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
