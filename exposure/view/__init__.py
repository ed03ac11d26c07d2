"""view: serves a study on loopback, so that people can read its evidence, correct it and audit it in a browser.

Every address starts with a secret that is new at each start. So no other web page and no other user of the machine can
read or write through the server, and there is no cookie that a server on another port could be sent.
"""

import logging
import secrets

from waitress import create_server

from exposure.errors import ExposureError
from exposure.progress import say
from exposure.settings import Settings
from exposure.view.pages import create_app


def serve(settings: Settings) -> None:
    """Prints the address, and serves until it is interrupted."""
    secret = secrets.token_urlsafe(24)
    app = create_app(settings, secret)
    # Waitress warns whenever a request waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(app, host="127.0.0.1", port=settings.view.port, max_request_body_size=1 << 20)
    except OSError as error:
        raise ExposureError(
            f"view.port={settings.view.port} cannot be used ({error.strerror}); choose another, or 0 for any"
        ) from error
    say("view: open this address, and stop with Ctrl-C. Whoever has it can read and correct the study.")
    print(f"http://127.0.0.1:{server.effective_port}/{secret}/", flush=True)
    server.run()
