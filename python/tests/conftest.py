import pytest

import csp_engine as csp


@pytest.fixture
def model() -> csp.Model:
    return csp.Model()


@pytest.fixture
def endless(model: csp.Model) -> csp.Model:
    """Thirty queens, which nothing will count to the end."""
    queens = model.ints(30, range(30))
    for slope in (0, 1, -1):
        model.require(csp.all_different(q + slope * row for row, q in enumerate(queens)))
    return model
