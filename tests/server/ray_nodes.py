"""Two Ray nodes on loopback, until standard input closes: a head with no cores, and one to work on."""

import sys
from unittest import mock

from ray._private.node import Node
from ray.cluster_utils import Cluster

NODE = {"object_store_memory": 100 * 2**20, "node_ip_address": "127.0.0.1", "num_gpus": 0}

if __name__ == "__main__":
    # Even with no dashboard and no usage statistics, that server asks the clouds' metadata addresses.
    with mock.patch.object(Node, "start_api_server"):
        cluster = Cluster(
            True, head_node_args=NODE | {"num_cpus": 0, "include_dashboard": False, "no_monitor": True}
        )
    try:
        cluster.add_node(**NODE, num_cpus=2)
        print(cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()
