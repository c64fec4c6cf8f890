"""SpecAugment, with ML-SUPERB's amounts."""

import torch
from torch import Tensor
from torch.nn.functional import interpolate

_WARP_FRAMES = 5
_BAND_MASKS, _WIDEST_BANDS = 2, 27
_TIME_MASKS, _LONGEST_SHARE = 10, 0.05


def augmented(clip: Tensor) -> Tensor:
    """One clip, by frame and band."""
    frames, bands = clip.shape
    in_time = _masked(frames, _TIME_MASKS, int(_LONGEST_SHARE * frames))
    in_bands = _masked(bands, _BAND_MASKS, min(_WIDEST_BANDS, bands))
    return _warped(clip).masked_fill((in_time[:, None] | in_bands).to(clip.device), 0)


def _masked(size: int, count: int, limit: int) -> Tensor:
    """Which places lie in any of `count` stretches, each shorter than `limit`."""
    widths = (torch.rand(count, 1) * limit).long()
    starts = (torch.rand(count, 1) * (size - widths)).long()
    places = torch.arange(size)
    return ((places >= starts) & (places < starts + widths)).any(0)


def _warped(clip: Tensor) -> Tensor:
    """One moment is moved a few frames, and both sides stretch to follow it."""
    frames, bands = clip.shape
    if frames <= 2 * _WARP_FRAMES:
        return clip

    moment = int(torch.randint(_WARP_FRAMES, frames - _WARP_FRAMES, ()))
    moved = moment + int(torch.randint(1 - _WARP_FRAMES, 1 + _WARP_FRAMES, ()))
    sides = [(clip[:moment], moved), (clip[moment:], frames - moved)]
    return torch.cat(
        [interpolate(side[None, None], (size, bands), mode="bicubic")[0, 0] for side, size in sides]
    )
