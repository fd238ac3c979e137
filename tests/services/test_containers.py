"""compose.yaml on a Docker engine. The tests share one stack, and run in this order."""

import json

import httpx
import pytest
from base_images import base_images
from checkout import awkward_copy
from engine import Docker
from programs import run
from stack import LongJob, Stack, steps_under

import winnable

pytestmark = pytest.mark.long

REMOTE_WORKERS = "compose.yaml:services/compose.remote-workers.yaml"
# Of a core. A local run must repeat all that the workers solve while the faults last.
WORKERS_SHARE = 0.15


@pytest.fixture(scope="module")
def docker(tmp_path_factory):
    with Docker(tmp_path_factory.mktemp("docker")) as docker:
        yield docker


@pytest.fixture(scope="module")
def stack(docker):
    stack = Stack(docker, awkward_copy(docker.folder / "clone"), base_images(docker))
    # First and alone, so that the workers' image comes from the cache.
    stack.compose("build", "api")
    stack.compose("up", "--build", "--detach")
    stack.await_health("redis", "api", "gateway", "worker", "prometheus")
    with stack.client:
        yield stack


def host_of(container):
    return container["Config"]["Hostname"]


def slowed_workers(stack, job, count):
    """The hosts of the `count` workers that there must be, once each of them is at work."""
    hosts = {host_of(container): container["Id"] for container in stack.containers("worker")}
    assert len(hosts) == count
    for host, container in hosts.items():
        job.until(lambda host=host: host in stack.workers())
        stack.docker("update", f"--cpus={WORKERS_SHARE}", container)
    job.await_work_of(hosts)
    return hosts


def assert_equals_a_local_run(stack, job):
    with winnable.Local() as local:
        clean = local.run(job.variant, job.deals, max_nodes=job.max_nodes)
        assert stack.client.manifest(job).checksum == local.manifest(clean).checksum
    totals = {"state", "done", "won", "lost", "unknown", "nodes"}
    assert job.model_dump(include=totals) == clean.model_dump(include=totals)


def test_the_stack_serves_a_job_without_compiling_or_writing_to_its_image(stack):
    assert "<html" in httpx.get(stack.url, timeout=60, trust_env=False).text
    assert stack.run(1000).won == 664
    assert "Compiling" not in stack.compose("logs")
    for container in stack.containers("api", "worker"):
        changed = stack.docker("diff", container["Id"]).split()
        assert [path for path in changed if path.startswith(("/opt", "/home"))] == []


def test_nothing_runs_as_root_and_all_ports_are_on_loopback(stack):
    published = {}
    for container in stack.containers():
        service = container["Config"]["Labels"]["com.docker.compose.service"]
        assert stack.docker("exec", container["Id"], "id", "-u").strip() != "0"
        for bindings in container["HostConfig"]["PortBindings"].values():
            published[service] = [binding["HostIp"] for binding in bindings]
    assert published == {name: ["127.0.0.1"] for name in ("gateway", "prometheus", "grafana")}


def test_redis_keeps_an_append_only_file_and_evicts_nothing(stack):
    expected = {"appendonly": "yes", "aof-load-truncated": "no", "dir": "/data"}
    expected |= {"maxmemory-policy": "noeviction", "maxmemory": str(2 * 2**30)}
    assert {name: stack.redis("config", "get", name)[1] for name in expected} == expected


def test_prometheus_scrapes_the_api_and_grafana_can_read_its_files(stack):
    stack.until(lambda: stack.query("sum(winnable_deals_total)") == [1000])
    files = "cat provisioning/*/*.yaml dashboards/winnable.json"
    assert "panels" in stack.compose(
        "exec", "-T", "-w", "/etc/grafana", "grafana", "sh", "-c", files
    )


def test_only_the_probes_answer_without_a_token_and_a_member_changes_only_their_own(stack):
    def status(path, method="GET", token=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        url = stack.url + path
        return httpx.request(method, url, headers=headers, timeout=60, trust_env=False).status_code

    assert [status(path) for path in ("/healthz", "/metrics", "/api/v1/jobs")] == [200, 200, 401]
    token, admins = stack.client.tokens.add("ada", "member").token, next(stack.client.jobs())
    with winnable.Client(stack.url, token=token) as ada:
        own = stack.ended(ada.submit("agnes", 10))
    assert (admins.owner, own.owner) == ("admin", "ada")
    assert [status(f"/api/v1/jobs/{job.id}", "DELETE", token) for job in (admins, own)] == [
        403,
        204,
    ]
    assert token not in stack.compose("logs")


def test_a_job_is_exact_through_scaling_kills_a_cut_and_a_restart(stack):
    docker, job = stack.docker, LongJob(stack, lead_cpu_seconds=20)
    for count in (1, 4, 2):
        stack.up(worker=count)
        hosts = slowed_workers(stack, job, count)
    assert reclaimed_leases(stack) == 0
    (first, first_id), (second, second_id) = hosts.items()

    # Cut off until its chunk has gone to the other worker, it comes back as the same process.
    network, started = f"{docker.name}_default", stack.workers()[first].started_at
    interrupt(stack, job, first, lambda: docker("network", "disconnect", network, first_id))
    assert run("docker", "exec", first_id, "python", "/opt/winnable/health.py", "worker").returncode
    docker("network", "connect", network, first_id)
    job.await_work_of(hosts)
    assert stack.workers()[first].started_at == started

    interrupt(stack, job, second, lambda: docker("kill", second_id))
    job.await_work_of([first])

    # After a crash, unlike a kill by its owner, Docker starts a container again.
    docker("update", "--cpus=1", first_id)
    docker("exec", first_id, "sh", "-c", f"kill -KILL {stack.workers()[first].pid}")
    job.until(lambda: any(worker.started_at > started for worker in stack.client.workers()))

    done = job.keep_going().done
    stack.compose("down")
    assert stack.containers() == []
    stack.up(worker=0)
    assert done <= stack.until(job.keep_going).done
    stack.up(worker=2)
    assert_equals_a_local_run(stack, stack.ended(job))


def reclaimed_leases(stack):
    lines = httpx.get(f"{stack.url}/metrics", timeout=60, trust_env=False).text.splitlines()
    (line,) = (line for line in lines if line.startswith("winnable_leases_reclaimed_total"))
    return float(line.split()[-1])


def interrupt(stack, job, host, fault):
    """Strikes a worker, and waits until its lease has run out and it is no longer listed."""
    before = reclaimed_leases(stack)
    fault()
    job.until(lambda: host not in stack.workers() and reclaimed_leases(stack) > before)


def test_either_of_two_apis_serves_the_one_port(stack):
    stack.up(api=2, worker=0)
    stack.await_health("api")
    first, second = (container["Id"] for container in stack.containers("api"))
    jobs = [job.id for job in stack.client.jobs()]
    stack.docker("kill", first)
    assert stack.until(lambda: [job.id for job in stack.client.jobs()]) == jobs
    stack.docker("start", first)
    stack.docker("kill", second)
    assert stack.until(lambda: [job.id for job in stack.client.jobs()]) == jobs


def test_the_manuals_backup_and_restore_bring_back_an_open_job(stack):
    client = stack.client
    stack.up(worker=1)
    stack.until(client.status)
    job = LongJob(stack, lead_cpu_seconds=8)
    before = stack.until(lambda: (now := job.keep_going()).done and now)
    backup, restore = steps_under("Backup and restore")
    worker = stack.containers("worker")[0]["Id"]
    stack.docker("pause", worker)
    stack.follow(backup)
    stack.docker("unpause", worker)

    client.cancel(job.id)
    later = client.submit("agnes", 10)
    stack.follow(restore)
    restored = stack.until(lambda: client.job(job.id))
    assert restored.done >= before.done
    assert later.id not in [each.id for each in client.jobs()]
    assert_equals_a_local_run(stack, stack.ended(job))


def test_redis_is_never_published_without_a_password(stack):
    variables = {"COMPOSE_FILE": REMOTE_WORKERS, "WINNABLE_REDIS_TLS_DIR": str(stack.home)}
    result = stack.compose("config", runner=run, **variables)
    assert result.returncode != 0
    assert "needs a password" in result.stderr


def test_the_manuals_steps_let_a_worker_join_from_another_network(stack):
    docker, client = stack.docker, stack.client
    # The other machine's network. Redis is published there, and on no interface of anyone else's.
    network = f"{docker.name}-elsewhere"
    docker("network", "create", "--label", docker.label, network)
    (subnet,) = json.loads(docker("network", "inspect", network))[0]["IPAM"]["Config"]
    stack.env["WINNABLE_REDIS_TLS_ADDRESS"] = subnet["Gateway"]

    on_the_server, on_the_other_machine = steps_under("Workers on other machines")
    stack.up(worker=2)
    stack.follow(on_the_server)
    assert len(stack.containers("worker")) == 2
    stack.up(worker=0)
    stack.until(lambda: client.workers() == [])

    lines = (stack.folder / ".env").read_text().split()
    password = dict(line.split("=") for line in lines)["WINNABLE_REDIS_PASSWORD"]
    remote = docker(
        *("run", "--detach", "--label", docker.label, "--network", network),
        *("--hostname=elsewhere", f"--add-host=cards.example.org:{subnet['Gateway']}"),
        f"--volume={stack.home}/winnable-tls/redis.crt:/home/winnable/redis.crt:ro",
        stack.containers("api")[0]["Image"],
        *("sh", "-c", on_the_other_machine.replace("PASSWORD", password)),
    ).strip()
    stack.until(lambda: "elsewhere" in stack.workers())
    assert stack.run(1000).won == 664

    assert stack.redis("ping") == ["PONG"]
    stack.follow(steps_under("Backup and restore")[0])
    remote_log = run("docker", "logs", remote)
    assert password not in stack.compose("logs") + remote_log.stdout + remote_log.stderr
