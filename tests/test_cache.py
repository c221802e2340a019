"""Whatever happens to the cache, the figures stay the same."""

import os
import subprocess
import sys

import pytest

import bjsim
from bjsim.storage import cache

SCRIPT = "import bjsim, sys; print(bjsim.simulate('', 'never-bust', 1e5, seed=1).ev, 'numba' in sys.modules)"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BJSIM_CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.slow
def test_two_first_runs_at_once_and_then_one_without_numba(tmp_path):
    expected = str(bjsim.simulate("", "never-bust", 1e5, seed=1).ev)
    options = {"env": os.environ | {"BJSIM_CACHE_DIR": str(tmp_path)}, "text": True}
    first_runs = [subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, **options) for _ in range(2)]
    assert [run.communicate()[0].split()[0] for run in first_runs] == [expected] * 2
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], **options).split() == [
        expected,
        str(sys.platform == "win32"),
    ]


@pytest.mark.parametrize(
    "damage", [lambda content: b"", lambda content: content[:-3], lambda content: content[:-9] + b"x" + content[-8:]]
)
def test_a_damaged_entry_is_made_again(folder, damage):
    assert (cache.cached("key", lambda: "first value"), cache.cached("key", lambda: "unused")) == ("first value",) * 2
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (cache.cached("key", lambda: "again"), cache.cached("key", lambda: "unused")) == ("again",) * 2


def test_with_nowhere_to_write(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("BJSIM_CACHE_DIR", str(folder / "file" / "cache"))
    assert [cache.cached("key", lambda value=value: value) for value in (1, 2)] == [1, 2]


def test_the_oldest_entries_make_room_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 10_000)
    (folder / "notes.txt").write_text("mine" * 10_000)
    for key in range(20):
        cache.cached(key, lambda: bytes(2000))
    assert 5000 < sum(path.stat().st_size for path in folder.glob("*.bjsim")) <= 10_000
    assert (folder / "notes.txt").exists()


def test_other_code_or_other_rules_never_share_an_entry(folder, monkeypatch):
    assert [cache.cached_for(bjsim.Rules.parse(words), "", lambda words=words: words) for words in ("h17", "s17")] == [
        "h17",
        "s17",
    ]
    monkeypatch.setattr(cache, "source_digest", lambda: "edited")
    assert cache.cached_for(bjsim.Rules.parse("h17"), "", lambda: "new") == "new"


def test_large_tables_never_push_out_a_small_entry(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2**21)
    cache.cached("kernel", lambda: bytes(200_000))
    for number in range(8):
        cache.cached(number, lambda: bytes(400_000))
    assert cache.cached("kernel", lambda: b"made again") == bytes(200_000)
