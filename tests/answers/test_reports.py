"""Reports in a real browser, and plots among others."""

import re
import shutil
import subprocess
from itertools import combinations

import matplotlib.image
import matplotlib.style
import pytest
from matplotlib import pyplot

import bjsim
from bjsim.player.library import CHARTS

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# A frame has exactly the width that it is given, which a window need not.
PROBE = """<body><iframe src="{report}" style="width:{width}px;height:900px;border:0" onload="
const page = this.contentDocument;
const edges = [...page.querySelectorAll('*')].map(one => one.getBoundingClientRect().right);
document.title = 'widest ' + Math.ceil(Math.max(page.documentElement.scrollWidth, ...edges))"></iframe>"""


@pytest.mark.slow
@pytest.mark.skipif(BROWSER is None, reason="needs Chromium")
@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
def test_no_report_is_wider_than_a_phone_or_a_laptop_and_each_has_its_own_title(tmp_path):
    counter, work = {"count": "hi-lo", "ramp": "0:1,2:8"}, {"hands": 1e5, "seed": 1}
    tables = [{"name": "A casino with a long name", "rules": "2d nosplit", "pen": "70%", "min": 10, "max": 1000}]
    sitting = bjsim.drill(rules="nosplit", record=tmp_path / "r.csv")
    while sitting.ask():
        sitting.answer("hit")
    results = [
        bjsim.simulate("nosplit", **work),
        bjsim.simulate("nosplit", side_bet="21+3", **counter, **work),
        bjsim.compare("nosplit", ["basic", "never-bust"], **counter, **work),
        bjsim.sweep("nosplit", {"decks": [1, 2, 8], "rules": ["s17", "h17"]}, **work),
        bjsim.risk("nosplit", trips=100, bankroll=100_000, goal=500, seed=1),
        bjsim.scout(tables, 20_000, indices="none", **work),
        bjsim.drill_report(rules="nosplit", record=tmp_path / "r.csv"),
    ]
    titles = set()
    for number, result in enumerate(results):
        report = result.save(tmp_path / str(number)) / "report.html"
        titles.add(re.search("<title>(.*)</title>", report.read_text())[1])
        for width in (390, 1280):
            (tmp_path / "probe.html").write_text(PROBE.format(report=report.as_uri(), width=width))
            flags = [
                "--headless",
                "--no-sandbox",
                "--allow-file-access-from-files",
                f"--user-data-dir={tmp_path / 'user'}",
            ]
            page = subprocess.run(
                [BROWSER, *flags, "--dump-dom", (tmp_path / "probe.html").as_uri()],
                capture_output=True,
                text=True,
                check=True,
            )
            assert int(re.search(r"widest (\d+)", page.stdout)[1]) <= width, (number, width)
    assert len(titles) == len(results)


def test_plots_in_a_grid_keep_to_their_own_places():
    result = bjsim.simulate("nosplit", hands=1e5, seed=1, count="hi-lo", ramp="0:1,2:8")
    figure, grid = pyplot.subplots(2, 2, figsize=(11, 8))
    for plot, ax in zip(
        (result.plot_ev, result.plot_bust_rate, result.plot_by_count, result.plot_by_penetration),
        grid.flat,
        strict=True,
    ):
        plot(ax=ax)
    figure.canvas.draw()
    assert not any(one.get_tightbbox().overlaps(other.get_tightbbox()) for one, other in combinations(grid.flat, 2))
    pyplot.close(figure)


H17 = bjsim.Strategy.from_file(CHARTS / "basic-h17.csv")


def test_a_saved_chart_is_the_same_under_any_style(tmp_path):
    usual = H17.save(tmp_path / "usual.png")
    with matplotlib.style.context(["dark_background", {"axes.formatter.use_mathtext": True}]):
        dark = H17.save(tmp_path / "dark.png")
    assert (matplotlib.image.imread(usual) == matplotlib.image.imread(dark)).all()
    assert H17.plot()._repr_png_().startswith(b"\x89PNG")
