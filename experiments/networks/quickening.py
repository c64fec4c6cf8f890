"""The same network, rearranged to take a processor less than half the time.

Nearly all its work becomes products of 8-bit matrices, which ONNX Runtime does on x86 and ARM
alike. Layers of a shape that is not known here are left as they are.
"""

from collections.abc import Callable
from typing import Any

import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from corpus.pipeline.networks.runtime import operator

_NARROWEST = 128  # inputs to a product, below which 8 bits save nothing
_WEIGHT_STEPS = 63  # either side of zero. With 127, AVX2's sums of two products overflow
_ZERO = 128  # the byte that stands for it in a row
_OWN = "com.microsoft"  # ONNX Runtime's own operators
_FRAMES_AT_ONCE = 20  # through the front, whose first layers then stay in the processor's cache
_FOURIER_BLOCK = 256  # frames


def quicken(model: nn.Module) -> None:
    """In place, for listening to one clip at a time. The last layer keeps its precision."""
    model.requires_grad_(False)
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear) and "head" not in name:
            module.forward = _product(module.weight, module.bias)  # type: ignore[method-assign,assignment]
        elif isinstance(module, nn.Conv1d) and _Positions.suits(module):
            module.forward = _Positions(module)  # type: ignore[method-assign,assignment]
        elif _Front.suits(layers := getattr(module, "conv_layers", None)):
            module.conv_layers = nn.ModuleList([_Front(layers)])


def _product(weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
    """A linear layer. Each output has a scale of its own, and so has each row that comes in.

    With one scale for all rows, as is usual, quiet frames drown beside loud ones.
    """
    if weight.shape[1] < _NARROWEST:
        return lambda rows: nn.functional.linear(rows, weight, bias)

    session = operator(_network(weight))

    def product(given: Tensor) -> Tensor:
        rows = given.reshape(-1, given.shape[-1]).contiguous()
        steps = torch.maximum(rows.amax(1), -rows.amin(1)).clamp_(min=1e-12) / 127
        zeros = torch.full(steps.shape, _ZERO, dtype=torch.uint8)

        inputs = {"rows": rows.numpy(), "steps": steps.numpy(), "zeros": zeros.numpy()}
        result = torch.from_numpy(session.run(None, inputs)[0])
        if bias is None:
            result *= steps[:, None]
        else:
            torch.addcmul(bias, result, steps[:, None], out=result)
        return result.reshape(*given.shape[:-1], -1)

    return product


def _network(weight: Tensor) -> bytes:
    scales = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_STEPS
    constants = {
        "weight": (weight / scales[:, None]).round_().to(torch.int8).T,
        "one": torch.tensor(1.0),
        "scales": scales,
        "zero": torch.tensor(_ZERO, dtype=torch.uint8),
    }
    inputs = {"rows": TensorProto.FLOAT, "steps": TensorProto.FLOAT, "zeros": TensorProto.UINT8}
    nodes = [
        helper.make_node("QuantizeLinear", [*inputs], ["bytes"], axis=0),
        helper.make_node("MatMulIntegerToFloat", ["bytes", *constants], ["result"], domain=_OWN),
    ]
    graph = helper.make_graph(
        nodes,
        "product",
        [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [helper.make_tensor_value_info("result", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(one.numpy(), name) for name, one in constants.items()],
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_OWN, 1)]
    return bytes(helper.make_model(graph, ir_version=9, opset_imports=versions).SerializeToString())


class _Front(nn.Module):
    """wav2vec 2.0's convolutions over the waveform, as products over a row for each moment."""

    @staticmethod
    def suits(layers: Any) -> bool:
        return isinstance(layers, nn.ModuleList) and all(
            type(layer).__name__.endswith(("LayerNormConvLayer", "GroupNormConvLayer"))
            for layer in layers
        )

    def __init__(self, layers: Any) -> None:
        super().__init__()
        self.layers = list(layers)
        self.products = [
            _product(one.conv.weight.transpose(1, 2).flatten(1), one.conv.bias) for one in layers
        ]

        self.stride = self.reach = 1  # in samples, of a frame that comes out
        for layer in self.layers:
            self.reach += (layer.conv.kernel_size[0] - 1) * self.stride
            self.stride *= layer.conv.stride[0]

    def forward(self, waveform: Tensor) -> Tensor:
        samples = waveform.reshape(-1, 1)
        products = [self._first_product(samples), *self.products[1:]]

        step = _FRAMES_AT_ONCE * self.stride
        frames = []
        for start in range(0, len(samples) - self.reach + 1, step):
            rows = samples[start : start + step - self.stride + self.reach]
            for layer, product in zip(self.layers, products, strict=True):
                rows = product(_windows(rows, layer.conv))
                if isinstance(getattr(layer, "layer_norm", None), nn.LayerNorm):
                    rows = layer.layer_norm(rows)
                rows = layer.activation(rows)
            frames.append(rows)
        return torch.cat(frames).T[None]

    def _first_product(self, samples: Tensor) -> Any:
        """A norm over the whole clip is folded in: its statistics follow from the samples'."""
        layer = self.layers[0]
        norm = getattr(layer, "layer_norm", None)
        if not isinstance(norm, nn.GroupNorm):
            return self.products[0]

        windows, weight = _windows(samples, layer.conv).double(), layer.conv.weight[:, 0].double()
        variance = ((weight @ torch.cov(windows.T, correction=0)) * weight).sum(1)
        weight = weight * (norm.weight / (variance + norm.eps).sqrt())[:, None]
        return _product(weight.float(), (norm.bias - weight @ windows.mean(0)).float())


def _windows(rows: Tensor, conv: Any) -> Tensor:
    """A row for each position of the kernel, with all that it covers."""
    channels = rows.shape[1]
    return rows.reshape(-1).unfold(0, conv.kernel_size[0] * channels, conv.stride[0] * channels)


class _Positions:
    """The long convolution that tells frames their places, by Fourier transform."""

    @staticmethod
    def suits(conv: nn.Conv1d) -> bool:
        is_plain = conv.stride == conv.dilation == (1,) and conv.padding_mode == "zeros"
        return is_plain and 64 <= conv.kernel_size[0] <= _FOURIER_BLOCK // 2

    def __init__(self, conv: nn.Conv1d) -> None:
        self.conv = conv
        spectra = torch.fft.rfft(conv.weight, _FOURIER_BLOCK).conj().resolve_conj()
        by_group = spectra.unflatten(0, (conv.groups, -1))
        self.spectra = by_group.permute(3, 0, 2, 1).contiguous()  # frequency, group, in, out

    def __call__(self, frames: Tensor) -> Tensor:
        conv = self.conv
        kernel, padding = conv.kernel_size[0], int(conv.padding[0])
        length, step = frames.shape[2] + 2 * padding - kernel + 1, _FOURIER_BLOCK - kernel + 1

        padded = nn.functional.pad(frames[0], (padding, padding + -length % step))
        blocks = torch.fft.rfft(padded.unfold(1, _FOURIER_BLOCK, step))
        mixed = (
            blocks.unflatten(0, (conv.groups, -1)).permute(3, 0, 2, 1).contiguous() @ self.spectra
        )

        blocks = torch.fft.irfft(mixed.permute(1, 3, 2, 0).flatten(0, 1))
        result: Tensor = blocks[:, :, :step].flatten(1)[None, :, :length]
        return result if conv.bias is None else result + conv.bias[:, None]
