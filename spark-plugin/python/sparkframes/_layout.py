"""Cuts a frame's bytes into channels by the name of its pixel format."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

# How many pixels across and down share a chroma sample.
_SAMPLINGS = {
    "444": (1, 1),
    "422": (2, 1),
    "420": (2, 2),
    "440": (1, 2),
    "411": (4, 1),
    "410": (4, 4),
}
_PLANAR = re.compile(
    rf"(?:(gray)|(gbra?)p|(yuv[aj]?)({'|'.join(_SAMPLINGS)})p)(?:(9|10|12|14|16|f32)le)?"
)
_PACKED = re.compile(r"(rgb|bgr)(?:24|(48le))|(rgba|bgra)(64le)|([a0](?:rgb|bgr)|(?:rgb|bgr)[a0])")


@dataclass(frozen=True)
class Layout:
    """A pixel format. ``channels`` has a letter for each, in stored order; 32 bits are floats."""

    name: str
    channels: str
    bits: int
    packed: bool = False
    chroma_step: tuple[int, int] = (1, 1)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype({8: "u1", 32: "<f4"}.get(self.bits, "<u2"))

    @property
    def white(self) -> int:
        return 1 if self.bits == 32 else 2**self.bits - 1

    def split(self, data: bytes, width: int, height: int) -> dict[str, NDArray[Any]]:
        """A view of each channel, by its letter."""
        across, down = self.chroma_step
        chroma = (-(-height // down), -(-width // across))
        shapes = [chroma if channel in "uv" else (height, width) for channel in self.channels]
        sizes = [rows * columns for rows, columns in shapes]
        if len(data) != sum(sizes) * self.dtype.itemsize:
            raise ValueError(
                f"A {width} x {height} {self.name} frame has {sum(sizes) * self.dtype.itemsize} "
                f"bytes of data, not {len(data)}."
            )
        samples = np.frombuffer(data, self.dtype)
        if self.packed:
            pixels = samples.reshape(height, width, -1)
            return {channel: pixels[..., at] for at, channel in enumerate(self.channels)}
        planes = np.split(samples, np.cumsum(sizes[:-1], dtype=int))
        return {
            channel: plane.reshape(shape)
            for channel, plane, shape in zip(self.channels, planes, shapes, strict=True)
        }


@cache
def layout_of(pix_fmt: str) -> Layout:
    if planar := _PLANAR.fullmatch(pix_fmt):
        gray, rgb, yuv, sampling, depth = planar.groups()
        channels = "y" if gray else rgb or yuv.removesuffix("j")
        bits = int((depth or "8").removeprefix("f"))
        return Layout(pix_fmt, channels, bits, chroma_step=_SAMPLINGS[sampling or "444"])
    if packed := _PACKED.fullmatch(pix_fmt):
        bits = 16 if packed[2] or packed[4] else 8
        return Layout(pix_fmt, packed[1] or packed[3] or packed[5], bits, packed=True)
    raise ValueError(f"The pixel format '{pix_fmt}' is not supported.")
