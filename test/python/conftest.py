pytest_plugins = ["worldlet"]
