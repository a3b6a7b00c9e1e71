from argparse import ArgumentParser, Namespace

from recallibrate import startup


def add_site_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8000")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def add_arguments(parser: ArgumentParser) -> None:
    add_site_arguments(parser)
    parser.add_argument("--data", metavar="DIR", help="the folder for the database, uploads and secret key")


def run(options: Namespace) -> None:
    startup.load(data=options.data)
    from recallibrate import site

    site.serve(port=options.port, browser=not options.no_browser, prepare=_first_path)


def _first_path() -> str:
    from screening.accounts import links

    return links.setup_path() or "/"
