import pytest

from tests.signing.parties import SIGNERS


@pytest.fixture(params=SIGNERS, ids=str)
def signer(request):
    return request.param
