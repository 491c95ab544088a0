import errno
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from fsspec.implementations.local import LocalFileSystem

from logitlab.errors import DataError
from logitlab.sharing.included_data import include
from logitlab.sharing.links import DataReference
from logitlab.sharing.packing import DamagedError
from logitlab.sharing.store import DAY, Store, host_store
from tests.helpers import csv_of, passengers, study


@pytest.fixture
def store(store_folder):
    return Store(str(store_folder), quota=3000, days=0)


def test_only_the_delete_code_deletes(store):
    receipt = store.save(b"data")
    assert store.load(receipt.id) == (b"data", None)
    assert store.save(b"data").id != receipt.id
    with pytest.raises(DataError, match="Nothing is stored"):
        store.delete(receipt.id)
    store.delete(receipt.delete_code)
    with pytest.raises(DataError, match="deleted"):
        store.load(receipt.id)


def test_a_full_store_refuses_and_evicts_nothing(store, store_folder):
    first = store.save(b"a" * 2000)
    with pytest.raises(DataError, match="is full"):
        store.save(b"b" * 2000)
    assert [path.name for path in store_folder.iterdir()] == [first.id]


def test_a_failed_write_leaves_nothing_behind(store, store_folder, monkeypatch):
    def half(_, path, content):
        (store_folder / path).write_bytes(content[:10])
        raise OSError("No space left on device")

    monkeypatch.setattr(LocalFileSystem, "pipe_file", half)
    with pytest.raises(DataError, match="cannot be reached"):
        store.save(b"data")
    assert not list(store_folder.iterdir())


def test_a_changed_byte_is_noticed(store, store_folder):
    path = store_folder / store.save(b"data").id
    path.write_bytes(path.read_bytes().replace(b"data", b"date"))
    with pytest.raises(DamagedError):
        store.load(path.name)


def test_expired_data_is_removed_and_says_so(store, store_folder, monkeypatch):
    lasting, expiring = store.save(b"old"), replace(store, days=2)
    read, unread = expiring.save(b"secret"), expiring.save(b"secret")
    monkeypatch.setattr(time, "time", lambda now=read.expires + DAY: now)
    with pytest.raises(DataError, match="expired on"):
        store.load(read.id)
    expiring.save(b"new")
    assert not any(b"secret" in (store_folder / each.id).read_bytes() for each in (read, unread))
    assert expiring.load(lasting.id)[0] == b"old"


@pytest.mark.parametrize("pattern", ["../{}", "{}/", "./{}", "{}\n", "*"])
def test_an_id_is_never_a_path(store, pattern):
    with pytest.raises(DamagedError):
        store.load(pattern.format(store.save(b"data").id))


def test_the_host_can_turn_the_store_off(monkeypatch):
    monkeypatch.setenv("LOGITLAB_STORE", "off")
    assert host_store() is None
    with pytest.raises(DataError, match="keeps no shared data"):
        include(study("logistic", csv_of(passengers(5000))), DataReference())


def test_of_saves_at_once_as_many_are_kept_as_fit(store, store_folder, monkeypatch):
    together, write = threading.Barrier(4), LocalFileSystem.pipe_file

    def all_at_once(*arguments):
        together.wait()
        write(*arguments)
        together.wait()

    monkeypatch.setattr(LocalFileSystem, "pipe_file", all_at_once)
    with ThreadPoolExecutor(4) as pool:
        saves = [pool.submit(store.save, b"a" * 1200) for _ in range(4)]
    kept = {save.result().id for save in saves if not save.exception()}
    assert len(kept) == 2
    assert {path.name for path in store_folder.iterdir()} == kept
    assert all("is full" in str(save.exception()) for save in saves if save.exception())


def test_a_save_reads_no_young_entry_and_an_old_one_once(store, monkeypatch):
    lasting, expiring, read = store.save(b"old"), replace(store, days=2), []
    reader = LocalFileSystem.cat_file
    monkeypatch.setattr(
        LocalFileSystem,
        "cat_file",
        lambda disk, path, **range: read.append(path[-32:]) or reader(disk, path, **range),
    )
    first, second = expiring.save(b"first"), expiring.save(b"second")
    assert not read
    monkeypatch.setattr(time, "time", lambda now=first.expires + DAY: now)
    expiring.save(b"third")
    expiring.save(b"fourth")
    assert [read.count(each.id) for each in (lasting, first, second)] == [1, 1, 1]


@pytest.mark.parametrize("number", [errno.EROFS, errno.EACCES])
def test_a_read_only_store_does_not_say_to_try_again(store, monkeypatch, number):
    receipt = store.save(b"data")

    def refuse(*_):
        raise OSError(number, "refused")

    monkeypatch.setattr(LocalFileSystem, "pipe_file", refuse)
    monkeypatch.setattr(LocalFileSystem, "rm_file", refuse)
    for change in (lambda: store.save(b"more"), lambda: store.delete(receipt.delete_code)):
        with pytest.raises(DataError, match="not allowed to change"):
            change()
    assert store.load(receipt.id)[0] == b"data"
