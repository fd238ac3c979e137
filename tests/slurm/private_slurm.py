"""A Slurm of one node on loopback, with its own key, ports and folders."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support.processes import free_port
from support.waiting import wait_until

# It claims two cores and their memory, whatever the machine has.
CONFIGURATION = """\
ClusterName=winnable
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_interval=2
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=usual Nodes=ALL Default=YES PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF
"""


class Slurm:
    """Its daemons are processes of `fleet`. Jobs run in `work`."""

    def __init__(self, fleet):
        if os.getuid() or not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch", "munged"))):
            pytest.fail("This needs root, and slurmctld, slurmd, slurm-client and munge.", False)
        # The daemons listen on the address of the machine's name.
        host = socket.gethostname()
        if not socket.gethostbyname(host).startswith("127."):
            pytest.fail(f"This needs {host} to be a loopback address, in /etc/hosts.", False)
        # Short, for the paths of sockets.
        self._folder = folder = Path(tempfile.mkdtemp(prefix="slurm"))
        self.work = fleet.folder / "work"
        for each in (self.work, folder / "state", folder / "spool"):
            each.mkdir()
        ports = {"controller_port": free_port(), "node_port": free_port()}
        settings = CONFIGURATION.format(host=host.partition(".")[0], folder=folder, **ports)
        (folder / "slurm.conf").write_text(settings)
        own = {"SLURM_CONF": str(folder / "slurm.conf")}
        programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self._env = fleet.env | own | {"PATH": programs}

        self.run("mungekey", "--create", f"--keyfile={folder}/munge.key")
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        fleet.start(
            "munged", ["munged", "-F", "--force", f"--socket={folder}/munge.socket", *files]
        )
        wait_until((folder / "munge.socket").exists, what=fleet.last_logs)
        for daemon in ("slurmctld", "slurmd"):
            fleet.start(daemon, [daemon, "-D"], **own)
        wait_until(lambda: "idle" in self.run("sinfo", "-h"), 120, fleet.last_logs, interval=0.5)

    def close(self):
        self.run("scancel", "--user=root")
        self.await_end()
        shutil.rmtree(self._folder)

    def run(self, *command, **variables):
        options = {"cwd": self.work, "env": self._env | variables, "timeout": 300}
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def pre_empt_one(self):
        """Has an urgent job take one of the two cores for a moment."""
        self.run("sbatch", "--wait", "--partition=urgent", "--mem=10", "--wrap=true")

    def await_end(self):
        wait_until(lambda: not self.run("squeue", "-h"), 1200, self.logs, interval=1)

    def tasks(self, name):
        """What Slurm says of each task of that name."""
        lines = self.run("scontrol", "--oneliner", "show", "job").splitlines()
        jobs = [dict(word.partition("=")[::2] for word in line.split()) for line in lines]
        return [job for job in jobs if job["JobName"] == name]

    def logs(self):
        return "\n".join(path.read_text()[-1500:] for path in self.work.glob("slurm-*.out"))
