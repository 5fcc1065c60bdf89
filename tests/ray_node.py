"""`ray start`, less the head's dashboard process, which asks the clouds' metadata services where it runs."""

from ray._private.node import Node
from ray.scripts.scripts import main

if __name__ == "__main__":
    assert hasattr(Node, "start_api_server")
    Node.start_api_server = lambda *_, **__: None
    main()
