"""The names of the models that a server offers."""

import openai

from exposure.models.engines.server import OpenAISettings, Server

_SECONDS_TO_WAIT = 5


class _Listing(Server):
    def names(self) -> list[str]:
        reply = self._client.with_options(max_retries=0, timeout=_SECONDS_TO_WAIT).models.with_raw_response.list()
        return [str(each["id"]) for each in reply.http_response.json()["data"]]


def served_names(settings: OpenAISettings) -> list[str]:
    """Empty if the server cannot be reached, or does not list its models as OpenAI's API does."""
    server = _Listing(settings)
    try:
        return server.names()
    except (openai.OpenAIError, KeyError, TypeError, ValueError):
        return []
    finally:
        server.close()
