"""A simulated GPU for machines without one.

The CPU does the arithmetic. Tensors report the simulated device, and are refused where a real one refuses them:
in an operation with CPU tensors, as numpy arrays, and on mps as float64. Kernels, speed and NCCL are not simulated.
"""

import os
from contextlib import ExitStack, contextmanager, nullcontext
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CROSS_DEVICE = {"copy_", "__getitem__", "__setitem__", "__set__", "_has_compatible_shallow_copy_type"}


def is_placed(tensor):
    """The mark is on the storage, so that views and `detach` share it."""
    return not tensor.is_sparse and getattr(tensor.untyped_storage(), "simulated", False)


def tensors_in(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


class SimulatedDevice(TorchFunctionMode):
    def __init__(self, device):
        super().__init__()
        self.device = torch.device(device)
        self.matmul_types = []  # of every Linear layer's output on the device
        self.cudnn_attention = set()  # whether it was allowed, at every attention call on the device

    def names_us(self, device):
        return device is not None and torch.device(device).type == self.device.type

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        name = getattr(function, "__name__", "")
        inputs = tensors_in((args, kwargs))
        placed = any(map(is_placed, inputs))
        if placed and name == "__get__" and function.__self__ is torch.Tensor.device:
            return self.device
        if placed and name in {"numpy", "__array__"}:
            raise TypeError(f"A tensor on {self.device} cannot become a numpy array")
        if name in {"to", "cpu"}:
            return self.move(name, args, kwargs)
        if name in CROSS_DEVICE:
            placed = is_placed(args[0])
        elif placed and any(tensor.ndim and not is_placed(tensor) for tensor in inputs):
            raise RuntimeError(f"{name} was given tensors on both {self.device} and the CPU")
        if kwargs.get("device") is not None:
            placed = self.names_us(kwargs["device"])
            if placed:
                kwargs["device"] = "cpu"
        result = function(*args, **kwargs)
        if placed and name == "linear":
            self.matmul_types.append(result.dtype)
        if placed and name == "scaled_dot_product_attention":
            self.cudnn_attention.add(torch.backends.cuda.cudnn_sdp_enabled())
        return self.place(result) if placed else result

    def move(self, name, args, kwargs):
        tensor, *rest = args
        placed = name == "to" and is_placed(tensor)
        dtype = tensor.dtype
        for option in [*rest, *kwargs.values()]:
            if isinstance(option, torch.Tensor):
                placed = is_placed(option)
                dtype = option.dtype
            elif isinstance(option, str | torch.device):
                placed = self.names_us(option)
            elif isinstance(option, torch.dtype):
                dtype = option
        moved = tensor.to(dtype, copy=kwargs.get("copy", False) or placed != is_placed(tensor))
        return self.place(moved) if placed else moved

    def place(self, result):
        for tensor in tensors_in(result):
            if self.device.type == "mps" and tensor.dtype == torch.float64:
                raise TypeError("mps has no float64")
            tensor.untyped_storage().simulated = True
        return result


def refuse_download(*args, **kwargs):
    raise AssertionError(f"Something asked the Hub for a kernel: {args}")


@contextmanager
def fake_gpu(device="cuda:0", bf16=True, free_bytes=8 * 2**30):
    """Yields the device, which records what ran on it. Train under it with `trainer.device=cuda` or `mps`."""
    real_autocast = torch.autocast.__init__

    def autocast_on_cpu(self, device_type, *args, **kwargs):
        real_autocast(self, "cpu", *args, **kwargs)

    stand_ins = {
        "torch.autocast.__init__": autocast_on_cpu,
        "torch.Tensor.pin_memory": lambda tensor: tensor,
        "torch.cuda.device": lambda device: nullcontext(),
        "torch.cuda.is_bf16_supported": lambda including_emulation=True: bf16 or including_emulation,
        "torch.cuda.get_device_capability": lambda device=None: (8, 6) if bf16 else (7, 5),
        "torch.cuda.mem_get_info": lambda device=None: (free_bytes, free_bytes),
        "accelerate.accelerator.get_grad_scaler": lambda *_, **options: torch.amp.GradScaler("cpu", **options),
        "transformers.modeling_utils.kernelize": refuse_download,
    }
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, ACCELERATE_TORCH_DEVICE=device, USE_HUB_KERNELS="1"))
        stack.enter_context(patch("huggingface_hub.constants.HF_HUB_OFFLINE", True))
        for target, stand_in in stand_ins.items():
            stack.enter_context(patch(target, stand_in, create=True))
        yield stack.enter_context(SimulatedDevice(device))
