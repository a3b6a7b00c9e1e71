import os
from argparse import ArgumentParser, Namespace

from recallibrate import startup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    parser.add_argument(
        "--processes",
        type=int,
        default=min(2 * (os.cpu_count() or 1), 8),
        metavar="N",
        help="default: two for each core, up to 8",
    )


def run(options: Namespace) -> None:
    startup.load(production=True)
    from recallibrate import web

    web.serve(host=options.host, port=options.port, processes=max(options.processes, 1))
