import pytest
import torch

from treeshift import InputError
from treeshift.runtime.devices import pick_device


@pytest.fixture
def machine(monkeypatch):
    """Describes GPUs by their compute capabilities, and torch by what it was built for."""

    def describe(builds, *capabilities):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(capabilities))
        monkeypatch.setattr(torch.cuda, "get_arch_list", builds.split)
        monkeypatch.setattr(torch.cuda, "get_device_capability", capabilities.__getitem__)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda index: "Card")

    return describe


@pytest.mark.parametrize(
    ("builds", "capability", "chosen"),
    [
        ("sm_75 sm_80 sm_90 sm_120 compute_120", (6, 1), "cpu"),
        ("sm_75 sm_80 sm_90 sm_120 compute_120", (7, 0), "cpu"),
        ("sm_75 sm_80 sm_90 sm_120 compute_120", (8, 9), "cuda"),
        ("sm_75 sm_80 sm_90a", (9, 0), "cuda"),
        ("sm_75 sm_80 sm_90", (12, 0), "cpu"),
        ("sm_75 sm_80 sm_90 compute_90", (12, 0), "cuda"),
        ("gfx90a gfx942", (9, 4), "cuda"),
    ],
)
def test_auto_takes_only_a_gpu_that_torch_was_built_for(machine, builds, capability, chosen):
    machine(builds, capability)
    assert pick_device().type == chosen


def test_too_old_a_gpu_is_named_once_or_refused(machine, caplog):
    machine("sm_75", (5, 2), (7, 5))
    assert pick_device() == pick_device() == torch.device("cpu")
    [message] = caplog.messages
    assert message.endswith("is not built for the Card (compute capability 5.2), so the CPU is used")
    with pytest.raises(InputError, match=r"not built for the Card .* Use the CPU"):
        pick_device("gpu")
    assert pick_device("gpu", 1) == pick_device("auto", 1) == pick_device("cuda:1") == torch.device("cuda", 1)
    with pytest.raises(InputError, match="no GPU 2, only 2"):
        pick_device("gpu", 2)
