import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure

from mtlbook.experiments import sweep
from mtlbook.teaching import band, show


def test_band_draws_the_mean_and_its_interval():
    noise = iter([-1, 1] * 2)  # two repeats: a standard error of 1, and t = 12.706
    results = sweep(lambda rng, m: {"v": m + next(noise)}, {"m": [10, 20]}, repeats=2)
    ax = Figure().subplots()
    band(ax, results, "v")
    assert ax.lines[0].get_xydata().tolist() == [[10, 10], [20, 20]]
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((10 - 12.706, 20 + 12.706), abs=1e-3)


def test_band_refuses_a_surface():
    results = sweep(lambda rng, a, b: {"v": 0}, {"a": [1, 2], "b": [1, 2]})
    with pytest.raises(ValueError, match="one curve"):
        band(Figure().subplots(), results, "v")


def test_show_describes_the_figure_and_closes_it(shown):
    show(plt.figure(), "Nothing at all.")
    assert shown[0]["text/plain"] == "Nothing at all."
    assert not plt.get_fignums()
