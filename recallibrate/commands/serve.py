from argparse import ArgumentParser, Namespace

from recallibrate import startup


def add_site_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8000")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def add_data_argument(parser: ArgumentParser) -> None:
    usual = "RECALLIBRATE_DATA, or the system's folder for user data"
    parser.add_argument("--data", metavar="DIR", help=f"the site's database, uploads and secret key (default: {usual})")


def add_arguments(parser: ArgumentParser) -> None:
    add_site_arguments(parser)
    add_data_argument(parser)


def run(options: Namespace) -> None:
    startup.load(data=options.data)
    from recallibrate import site

    site.serve(port=options.port, browser=not options.no_browser, prepare=_first_path)


def _first_path() -> str:
    from screening.accounts import links

    return links.setup_path() or "/"
