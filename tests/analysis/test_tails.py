"""The tail probabilities agree with sums made term by term, and with published tables."""

import math
import subprocess
import sys
from fractions import Fraction

import pytest

from audit.analysis import chance
from audit.analysis.bounds import upper_bound
from tests.deals import deals


def binomial_sum(most, trials, share):
    share = Fraction(share)
    return float(sum(math.comb(trials, n) * share**n * (1 - share) ** (trials - n) for n in range(most + 1)))


@pytest.mark.parametrize("seen", [-1, 0, 1, 7, 40])
@pytest.mark.parametrize("mean", [0, 0.001, 1, 7.5, 40])
def test_poisson_tails_include_the_count_that_was_seen(seen, mean):
    terms = {n: math.exp(-mean) * mean**n / math.factorial(n) for n in range(150)}
    at_most, at_least = (
        sum(term for n, term in terms.items() if n <= seen),
        sum(term for n, term in terms.items() if n >= seen),
    )
    assert chance.poisson_at_most(seen, mean) == pytest.approx(at_most, rel=1e-9, abs=0)
    assert chance.poisson_at_least(seen, mean) == pytest.approx(at_least, rel=1e-9, abs=0)


@pytest.mark.parametrize("seen", [-1, 0, 1, 7, 39, 40])
@pytest.mark.parametrize("share", [0, 1e-4, 0.5, 0.9, 1])
def test_the_binomial_tail_includes_the_count_that_was_seen(seen, share):
    wanted = binomial_sum(seen, 40, share)
    assert chance.binomial_at_most(seen, 40, share) == pytest.approx(wanted, rel=1e-9, abs=0)


@pytest.mark.parametrize(("failures", "trials"), [(0, 1), (0, 299), (3, 40), (39, 40)])
def test_at_the_upper_bound_so_few_failures_have_a_chance_of_one_in_twenty(failures, trials):
    assert binomial_sum(failures, trials, upper_bound(failures, trials)) == pytest.approx(0.05)


def test_nothing_bounds_the_rate_when_every_trial_fails():
    assert upper_bound(5, 5) == 1


@pytest.mark.parametrize(("critical", "freedom"), [(3.841, 1), (15.507, 8), (24.996, 15)])
def test_the_chi_square_tail_matches_the_table_of_five_percent_points(critical, freedom):
    assert chance.chi_square_at_least(critical, freedom) == pytest.approx(0.05, abs=1e-4)


def test_the_skewed_tail_with_the_moments_of_an_exponential_curve_is_that_curves():
    # With a mean of 3, the variance is 9 and the third moment is 54. The half is for continuity.
    assert chance.skewed_at_least(6.5, 9, 54) == pytest.approx(math.exp(-9 / 3))
    assert chance.skewed_at_least(-10, 9, 54) == 1


def test_twenty_trials_load_no_slow_library_but_scipys_special_functions(root, tmp_path):
    boards = deals(10) + deals(10, solvable=False)
    code = f"import sys, audit; audit.run_audit({boards}).write({str(tmp_path)!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=root, capture_output=True, text=True, check=True
    )
    assert {"scipy.stats", "pandas", "pydantic"} & set(loaded.stdout.split()) == set()
