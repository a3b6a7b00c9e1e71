from tests.screening.conftest import endpoint, few, lead, project, reviewer, server, site_admin  # noqa: F401
