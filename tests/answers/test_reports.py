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
from tests.examples import Generous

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
        bjsim.side_bet("lucky-lucky"),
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


def test_no_report_shows_a_methods_name(tmp_path):
    result = bjsim.simulate("nosplit", game=Generous, hands=1e3, seed=1)
    shown = repr(result) + (result.save(tmp_path) / "report.html").read_text(encoding="utf-8")
    assert "rules of its own" in shown and "which hands win at once" in shown
    assert not [name for name in vars(Generous) if "_" in name.strip("_") and name in shown]


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
def test_no_chart_is_saved_with_nothing_to_draw(tmp_path):
    def pictures(result, name):
        return {path.name for path in result.save(tmp_path / name).glob("*.png")}

    assert pictures(bjsim.simulate(game="showdown", hands=1e4, seed=1), "no busts") == {"ev.png"}
    losing = bjsim.simulate("6:5", count="hi-lo", ramp="0:1,5:2", hands=1e5, seed=1)
    assert pictures(losing, "no score") == {"ev.png", "bust_rate.png", "by_count.png"}
