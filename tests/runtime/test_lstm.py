import pytest
import torch

from treeshift.runtime.lstm import LSTM

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_a_gpu_keeps_small_gradients_under_bf16():
    torch.manual_seed(0)
    lstm, inputs = LSTM(64, 64).cuda(), torch.randn(9, 32, 64, device="cuda")
    with torch.autocast("cuda", torch.bfloat16):
        outputs, _ = lstm(inputs.bfloat16())
    (1e-10 * outputs.sum()).backward()  # below fp16's range
    assert lstm.weight_hh_l0.grad.abs().max() > 0


def test_a_gpu_infers_what_the_cpu_does():
    torch.manual_seed(0)
    lstm, inputs = LSTM(256, 256).eval(), torch.randn(20, 128, 256)
    expected, _ = lstm(inputs)
    torch.testing.assert_close(lstm.cuda()(inputs.cuda())[0].cpu(), expected, rtol=0, atol=1e-5)
    assert torch.backends.cudnn.enabled
