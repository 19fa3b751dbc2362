"""The device that the neural benchmarks run on."""

import os

os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")  # Trainer would spread over every GPU

import torch
from talkies.encoders.devices import choose_device

DEVICE = choose_device("auto")
HAS_GPU = DEVICE.type == "cuda"
WHERE = torch.cuda.get_device_name() if HAS_GPU else "the CPU"
