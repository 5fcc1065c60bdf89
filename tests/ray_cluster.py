"""Runs two Ray nodes of one CPU each until its input ends. It prints the address, and the second node's processes."""

import json
import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

if __name__ == "__main__":
    # Even with usage statistics off, the dashboard's process asks the clouds' metadata services where it runs.
    assert hasattr(Node, "start_api_server")
    Node.start_api_server = lambda *_, **__: None
    cluster = Cluster()
    each = {"node_ip_address": "127.0.0.1", "object_store_memory": 80_000_000, "include_log_monitor": False}
    cluster.add_node(**each, include_dashboard=False, no_monitor=True)
    second = cluster.add_node(**each)
    ids = [started.process.pid for kind in second.all_processes.values() for started in kind]
    print(json.dumps([cluster.address, ids]), flush=True)
    sys.stdin.read()
