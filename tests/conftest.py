from hypothesis import settings

# Property tests are seeded, and never fail for being slow.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["support.fixtures"]
