"""The worlds that a server keeps."""

from contextlib import closing

from .connection import Connection, Server
from .v1 import service_pb2 as pb


def list_worlds(server: Server | str) -> list[pb.WorldSummary]:
    """Those that the token covers, in memory or in the state folder."""
    worlds: list[pb.WorldSummary] = []
    with closing(Connection(server, "")) as connection:
        connection.greet()
        request = pb.ListWorldsRequest()
        while True:
            page = connection.call("ListWorlds", request, pb.ListWorldsResponse)
            worlds += page.worlds
            if not page.next_page_token:
                return worlds
            request.page_token = page.next_page_token


def delete_world(server: Server | str, world_id: str) -> None:
    """Whoever its writer is, and without loading it."""
    with closing(Connection(server, world_id)) as connection:
        connection.greet()
        connection.call("DeleteWorld", pb.DeleteWorldRequest(world_id=world_id), pb.DeleteWorldResponse, once=True)
