"""The device and the precision that models run in."""

import os
from dataclasses import dataclass

import torch

from iikae.errors import InputError

_PRECISIONS = {"bf16": torch.bfloat16, "fp32": torch.float32}

# oneDNN, and torch's wrapper of it, each keep kernels for 1,024 shapes. Packed batches nearly all
# differ in shape, so a long stream would fill a gigabyte. Both read these at their first use.
for _capacity in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_capacity, "64")


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def current(cls) -> "Runtime":
        """CUDA and bf16 where the hardware has them, unless `IIKAE_PRECISION` says otherwise."""
        if torch.cuda.is_available():
            device, bf16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            device, bf16 = "cpu", torch.cpu.get_capabilities().get("avx512_bf16", False)
        precision = os.environ.get("IIKAE_PRECISION") or ("bf16" if bf16 else "fp32")
        if precision not in _PRECISIONS:
            raise InputError(f"IIKAE_PRECISION is {precision!r}: set it to bf16 or fp32")
        return cls(torch.device(device), _PRECISIONS[precision])

    def __str__(self) -> str:
        return f"{self.device.type}/{str(self.dtype).removeprefix('torch.')}"

    def autocast(self) -> torch.autocast:
        """Mixed precision, for layers that train and so keep float32 weights."""
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)
