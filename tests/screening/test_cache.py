from screening.models import Project
from screening.scoring.cache import Cache


def test_a_new_version_replaces_the_old_and_the_project_used_longest_ago_makes_way():
    cache, loads = Cache(5, len), []

    def get(project, version, size):
        return cache.get(Project(pk=project), version, lambda: loads.append((project, version)) or "x" * size)

    for project, version in [(1, "a"), (2, "a"), (2, "b"), (2, "b"), (1, "a"), (3, "a"), (1, "a"), (2, "b")]:
        get(project, version, 4)
    assert loads == [(1, "a"), (2, "a"), (2, "b"), (3, "a"), (2, "b")]
    get(4, "a", 99)
    get(5, "a", 1)
    assert get(4, "a", 1) == "x" * 99
