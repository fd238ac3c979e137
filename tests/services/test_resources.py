"""A worker sizes itself by the tightest control group above it, in made-up trees of either kind."""

import os

import pytest

from winnable import resources

GB = 10**9


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(resources, "PROC", tmp_path)

    def write(groups, mounts, files):
        (tmp_path / "cgroup").write_text(groups)
        lines = [f"30 20 0:1 {root} {tmp_path / at} rw - {kind}\n" for root, at, kind in mounts]
        (tmp_path / "mountinfo").write_text("".join(["1 0 8:1 / / rw - ext4 /dev/a rw\n", *lines]))
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


def test_the_second_version_with_limits_above_the_own_group(tree):
    files = {
        "fs/job/cpu.max": "250000 100000",
        "fs/job/step/cpu.max": "max 100000",
        "fs/job/step/task/cpu.max": "800000 100000",
        "fs/job/step/memory.max": GB * 13 // 10,
        "fs/job/step/task/memory.max": "max",
        "fs/other/cpu.max": "100000 100000",
    }
    tree("0::/job/step/task\n", [("/", "fs", "cgroup2 cgroup2 rw")], files)
    assert (resources.available_cores(), resources.memory_bytes()) == (3, GB * 13 // 10)
    assert resources.default_processes() == 2


def test_the_first_version_in_a_container_that_sees_only_its_own_group(tree):
    mounts = [
        ("/docker/abc", "cpu", "cgroup cgroup rw,cpu,cpuacct"),
        ("/docker/abc", "memory", "cgroup cgroup rw,memory"),
    ]
    files = {
        "cpu/cpu.cfs_quota_us": 400_000,
        "cpu/cpu.cfs_period_us": 100_000,
        "cpu/inner/cpu.cfs_quota_us": -1,
        "cpu/inner/cpu.cfs_period_us": 100_000,
        "memory/memory.limit_in_bytes": GB // 2,
    }
    tree("4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc/inner\n0::/\n", mounts, files)
    assert (resources.available_cores(), resources.memory_bytes()) == (4, GB // 2)
    assert resources.default_processes() == 1


def test_without_control_groups_every_core_is_used(tree):
    assert resources.default_processes() == 64
