"""Bad requests and settings get errors that name their cause; logs keep secrets."""

import json
import logging

import pytest
from pydantic import ValidationError

from winnable.errors import InputError
from winnable.jobs.models import JobRequest
from winnable.jobs.plans import plan_job
from winnable.jobs.solves import DealRequest, plan_game
from winnable.ledger.broker import celery_settings
from winnable.ledger.ledger import Ledger
from winnable.logs import LogFormatter
from winnable.settings import Settings, load_settings


@pytest.mark.parametrize(
    "fields",
    [
        {"deals": 0},
        {"deals": True},
        {"deals": 1.5},
        {"deals": 10**11},
        {"first_deal": 1e20},
        {"first_deal": "1_000"},
        {"first_deal": "1\n"},
        {"max_nodes": 0},
        {"precision": float("nan")},
        {"name": "two\nlines"},
        {"name": "\ud800"},
        {"deal": 5},
    ],
)
def test_a_bad_field_is_named(fields):
    with pytest.raises(ValidationError) as caught:
        JobRequest(variant="agnes", **fields)
    assert caught.value.errors()[0]["loc"] == tuple(fields)


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({}, "deals", "Give one of"),
        ({"deals": 5, "precision": 0.1}, "precision", "only one"),
        ({"precision": 1e-300}, "precision", "wider interval"),
        ({"deals": 2, "first_deal": 2**53 - 1}, "deals", "last deal"),
        ({"deal_file": "AS KS"}, "deal_file", "2 cards"),
        ({"deal_file": "", "first_deal": 2}, "first_deal", "leave out first_deal"),
    ],
)
def test_a_job_that_cannot_be_run_is_refused(fields, field, words):
    with pytest.raises(InputError, match=words) as caught:
        plan_job(JobRequest(variant="agnes", **fields))
    assert caught.value.field == field


@pytest.mark.parametrize("fields", [{"deal": 0}, {"cards": ["AS"]}, {"file_base64": "é"}])
def test_a_bad_deal_names_the_field_that_gave_it(fields):
    with pytest.raises(InputError) as caught:
        plan_game(DealRequest(variant="agnes", **fields))
    assert caught.value.field in fields


@pytest.mark.parametrize(
    "url",
    [
        *("localhost:6379", "redis://:hunter2@host:port", "redis://:hunter2/x@host", "redis://"),
        *("redis://host/1?db=3", "redis://host?db=x", "redis://:a@host?password=hunter2"),
        *("redis://host?password=a&hunter2", "redis://host?decode_responses=1"),
    ],
)
def test_a_bad_redis_url_is_refused_without_being_repeated(monkeypatch, url):
    monkeypatch.setenv("WINNABLE_REDIS_URL", url)
    with pytest.raises(InputError, match="WINNABLE_REDIS_URL is not valid") as caught:
        load_settings()
    assert "hunter2" not in str(caught.value)


def test_a_misspelled_option_of_the_url_is_refused():
    with pytest.raises(InputError, match="ssl_ca_cert"):
        Ledger(Settings(redis_url="rediss://127.0.0.1?ssl_ca_cert=ca.pem"))


def test_an_empty_variable_is_unset(monkeypatch):
    monkeypatch.setenv("WINNABLE_API_TOKEN", "")
    assert load_settings().api_token is None


def test_the_broker_takes_json_only_and_checks_certificates():
    config = celery_settings(Settings(redis_url="rediss://127.0.0.1?ssl_ca_certs=ca.pem"))
    assert config["accept_content"] == ["json"]
    assert config["broker_use_ssl"] == {"ssl_cert_reqs": "required", "ssl_ca_certs": "ca.pem"}


@pytest.mark.parametrize("log_format", ["json", "text"])
def test_no_secret_reaches_a_log(log_format):
    url = "redis://:hunter%402@127.0.0.1"
    formatter = LogFormatter(Settings(redis_url=url, api_token='to"ken', log_format=log_format))
    error = ValueError('hunter@2 to"ken')
    record = logging.makeLogRecord(
        {
            "msg": "%s redis://me:other@there\n\x1b[2J",
            "args": (url,),
            "levelname": "INFO",
            "exc_info": (ValueError, error, None),
            "job": "abc",
            "header": 'to"ken',
        }
    )
    line = formatter.format(record)
    assert not any(secret in line for secret in ("hunter", "ken", "other", "\x1b"))
    assert json.loads(line)["job"] == "abc" if log_format == "json" else 'job="abc"' in line
