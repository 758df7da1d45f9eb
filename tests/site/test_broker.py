import runpy
import signal
from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from kombu import Connection

from tests.support.server import ROOT


def channel(folder):
    options = {"data_folder_in": str(folder), "data_folder_out": str(folder)}
    return Connection("embedded", transport="kbsite.broker:Transport", transport_options=options).channel()


def drain(source):
    messages = []
    try:
        while True:
            messages.append(source._get("celery"))
    except Empty:
        return messages


def test_competing_readers_get_each_message_once_and_leave_nothing(tmp_path):
    writer = channel(tmp_path)
    for number in range(100):
        writer._put("celery", number)
    with ThreadPoolExecutor(4) as pool:
        taken = list(pool.map(drain, [channel(tmp_path) for _ in range(4)]))
    assert sorted(number for part in taken for number in part) == list(range(100))
    assert list(tmp_path.iterdir()) == []


def test_a_message_cut_short_is_dropped(tmp_path):
    (tmp_path / "0_0.celery.msg").touch()
    channel(tmp_path)._put("celery", "whole")
    assert drain(channel(tmp_path)) == ["whole"]


def test_a_worker_that_acknowledges_while_redis_is_frozen_can_still_take_messages(redis, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis.url)
    options = runpy.run_path(ROOT / "kbsite/settings.py")["CELERY_BROKER_TRANSPORT_OPTIONS"]
    with Connection(redis.url, transport_options=options) as connection, connection.SimpleQueue("q") as queue:
        queue.consumer.qos(prefetch_count=1)
        queue.put("first")
        queue.put("second")
        first = queue.get(timeout=30)
        redis.process.send_signal(signal.SIGSTOP)
        first.ack()
        redis.process.send_signal(signal.SIGCONT)
        assert queue.get(timeout=30).payload == "second"
