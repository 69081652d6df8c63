"""Our tail probabilities are SciPy's, without the time that it takes to load."""

import subprocess
import sys

import pytest
from scipy import special, stats

from audit.analysis import chance
from audit.analysis.bounds import upper_bound
from tests.deals import deals

COUNTS = [0, 1, 2, 7, 40, 1000, 500_000]


@pytest.mark.parametrize("seen", COUNTS)
def test_poisson_and_chi_square_tails(seen):
    for mean in (0, 1e-9, 0.3, 1, 7.5, 40, 990, 1100, 499_000, 503_000):
        assert chance.poisson_at_least(seen + 1, mean) == pytest.approx(
            special.pdtrc(seen, mean), 1e-6, 1e-250
        )
        assert chance.poisson_at_most(seen, mean) == pytest.approx(special.pdtr(seen, mean), 1e-6, 1e-250)
        assert chance.chi_square_at_least(mean, seen + 1) == pytest.approx(
            special.chdtrc(seen + 1, mean), 1e-6, 1e-250
        )


@pytest.mark.parametrize("seen", COUNTS)
def test_binomial_tails_and_bounds(seen):
    for trials in {seen + 1, 2 * seen + 3, 10**6}:
        for share in (0, 1e-4, 0.25, 0.5, 0.501, 0.9, 1):
            wanted = stats.binom.cdf(seen, trials, share)
            assert chance.binomial_at_most(seen, trials, share) == pytest.approx(wanted, 1e-6, 1e-250)
        assert upper_bound(seen, trials) == pytest.approx(stats.beta.ppf(0.95, seen + 1, trials - seen), 1e-6)


def test_twenty_trials_load_neither_scipy_nor_pandas(root, tmp_path):
    boards = deals(10) + deals(10, solvable=False)
    code = f"import sys, audit; audit.run_audit({boards}).write({str(tmp_path)!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=root, capture_output=True, text=True, check=True
    )
    assert {"scipy", "pandas"} & set(loaded.stdout.split()) == set()
