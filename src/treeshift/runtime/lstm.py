"""An LSTM that a GPU does not run in fewer bits than were asked for."""

from typing import Any

import torch
from torch import nn


class LSTM(nn.LSTM):
    """On a CPU this is torch's own. On a GPU it avoids two habits of cuDNN."""

    def forward(self, inputs: Any, state: Any = None) -> Any:
        if not inputs.is_cuda:
            return super().forward(inputs, state)
        had_cudnn = torch.backends.cudnn.enabled
        # cuDNN multiplies in TF32, which is coarse enough for a sentence's scores to depend on its batch.
        torch.backends.cudnn.enabled = had_cudnn and self.training
        try:
            # Under any autocast it takes fp16, in which small gradients vanish, since bf16-mixed scales no loss.
            with torch.autocast("cuda", enabled=False):
                return super().forward(inputs.to(self.all_weights[0][0].dtype), state)
        finally:
            torch.backends.cudnn.enabled = had_cudnn
