from hypothesis import settings

# Property tests are seeded, and never fail for being slow.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["support.fixtures"]

SLOW_FOLDERS = ("dashboard", "faults", "cli")


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no process is left with one of them at the end."""
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)
