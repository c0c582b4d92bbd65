"""Turns an exported model back into weights that training can go on from."""

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_WEIGHT_SIZE = 0.08
"""About where training leaves weights. Their size sets how fast the optimiser turns them."""
_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d)


def _layers(file: Path) -> list[tuple[Tensor, Tensor]]:
    """The weights and biases of each layer, with its normalisation folded in."""
    graph = onnx.load(file).graph
    stored = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    layers = []
    for node in graph.node:
        values = [stored[name] for name in node.input if name in stored]
        if node.op_type in ("Conv", "Gemm"):
            layers.append((values[0], values[1]))
        elif node.op_type == "MatMul":
            layers.append((values[0].T, torch.zeros(values[0].shape[1])))
        elif node.op_type == "BatchNormalization":
            gain, shift, mean, variance = values
            weights, biases = layers.pop()
            scale = gain / (variance + 1e-5).sqrt()
            layers.append((weights * scale[:, None], (biases - mean) * scale + shift))
    return layers


def _settle(norm: nn.Module, inputs: tuple[Tensor]) -> None:
    """Give a normalisation this batch's statistics, without changing what it puts out."""
    variance, mean = torch.var_mean(inputs[0].transpose(0, 1).flatten(1), 1)
    norm.bias += norm.weight * mean
    norm.weight *= (variance + norm.eps).sqrt()
    norm.running_mean[:], norm.running_var[:] = mean, variance


@torch.no_grad()
def adopt(network: nn.Module, file: Path, run_a_batch: Callable[[], object]) -> None:
    """Make the network answer as the model in the file does."""
    parts = [part for part in network.modules() if hasattr(part, "weight")]
    plain = [n for n, part in enumerate(parts) if not isinstance(part, _NORMS)]
    for n, (weights, biases) in zip(plain, _layers(file), strict=True):
        layer = parts[n]
        layer.weight[:] = weights
        if layer.bias is None:
            scale = weights.flatten(1).square().mean(1).sqrt().clamp(min=1e-8) / _WEIGHT_SIZE
            layer.weight /= scale.view(-1, *[1] * (weights.ndim - 1))
            parts[n + 1].weight[:], parts[n + 1].bias[:] = scale, biases
        else:
            layer.bias[:] = biases
    hooks = [part.register_forward_pre_hook(_settle) for part in parts if isinstance(part, _NORMS)]
    network.eval()
    run_a_batch()
    for hook in hooks:
        hook.remove()
