import pytest

from treeshift.projection.rules.packs import pack_path, read_pack


@pytest.fixture(scope="session")
def packs():
    return {code: read_pack(pack_path(code)) for code in ("hi", "es", "ar", "zh")}
