import os
from argparse import ArgumentParser, Namespace

from recallibrate import startup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    parser.add_argument(
        "--processes",
        type=int,
        default=min(max(os.cpu_count() or 1, 2), 4),
        metavar="N",
        help="default: one for each core, from 2 to 4",
    )


def run(options: Namespace) -> None:
    startup.load(production=True)
    from recallibrate import web

    web.serve(host=options.host, port=options.port, processes=max(options.processes, 1))
