import socket

import pytest
import s3fs
from moto.server import ThreadedMotoServer

from logitlab.errors import DataError
from logitlab.sharing import store
from logitlab.sharing.store import Store

ANY_ID = "0" * 32


@pytest.fixture
def point_at(monkeypatch):
    def point(port):
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
        monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        s3fs.S3FileSystem.clear_instance_cache()

    return point


@pytest.mark.slow
def test_a_mistyped_bucket_is_named_and_not_created(point_at):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        point_at(server.get_host_and_port()[1])
        service = s3fs.S3FileSystem()
        service.call_s3("create_bucket", Bucket="shared")
        right, wrong = (Store(f"s3://{name}/lab", 3000, 2) for name in ("shared", "shraed"))
        with pytest.raises(DataError, match="no longer in the store"):
            right.load(ANY_ID)
        receipt = right.save(b"data")
        assert right.holds(receipt.id)
        for action, argument in (
            (wrong.save, b"data"),
            (wrong.load, receipt.id),
            (wrong.holds, receipt.id),
            (wrong.delete, receipt.delete_code),
        ):
            with pytest.raises(DataError, match=r"bucket .* does not exist"):
                action(argument)
        assert service.ls("") == ["shared"]
        right.delete(receipt.delete_code)
        assert not right.holds(receipt.id)
    finally:
        server.stop()


@pytest.mark.parametrize(("action", "argument"), [(Store.load, ANY_ID), (Store.save, b"data")])
def test_an_endpoint_that_hangs_is_asked_once(point_at, monkeypatch, action, argument):
    monkeypatch.setitem(store.S3_TIMEOUTS, "read_timeout", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        point_at(silent.getsockname()[1])
        with pytest.raises(DataError, match="cannot be reached"):
            action(Store("s3://shared/lab", 3000, 0), argument)
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
