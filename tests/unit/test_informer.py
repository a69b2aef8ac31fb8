"""A watch of large objects reads each in full only when it has changed."""

import queue
import threading

from pulumi_slipway.cluster.client import Resource
from pulumi_slipway.cluster.informer import OnDemandInformer


class Server:
    def __init__(self):
        self.body = {"metadata": {"name": "a", "resourceVersion": "1"}, "spec": "first"}
        self.full_reads = 0
        self.events = queue.Queue()
        self.changed = threading.Semaphore(0)
        self.informer = OnDemandInformer(self, Resource("x/v1", "X", "xs", namespaced=False), self.changed.release)
        assert self.changed.acquire(timeout=10)

    def listing(self, resource, namespace, metadata_only=False, **_):
        self.full_reads += not metadata_only
        return [{"metadata": self.body["metadata"]} if metadata_only else self.body], "1"

    def watch(self, *_, **__):
        return iter(self.events.get, None)

    def write(self, version, spec):
        self.body = {"metadata": {"name": "a", "resourceVersion": version}, "spec": spec}

    def tell(self, event):
        self.events.put((event, {"metadata": self.body["metadata"]}))
        assert self.changed.acquire(timeout=10)

    def spec(self):
        return (self.informer.get("", "a") or {}).get("spec")


def test_a_body_is_read_once_for_each_change_and_goes_with_its_object():
    server = Server()
    assert server.informer.get("", "other") is None and server.full_reads == 0
    assert (server.spec(), server.spec(), server.full_reads) == ("first", "first", 1)
    server.write("2", "second")
    server.tell("MODIFIED")
    assert (server.spec(), server.spec(), server.full_reads) == ("second", "second", 2)
    server.tell("DELETED")
    assert server.spec() is None


def test_a_body_that_is_ahead_of_the_watch_is_not_read_again():
    server = Server()
    server.write("2", "second")
    assert server.spec() == server.spec() == "second"
    server.tell("MODIFIED")
    assert (server.spec(), server.full_reads) == ("second", 1)
