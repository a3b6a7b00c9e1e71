from tests.screening.conftest import lead, project, site_admin  # noqa: F401
