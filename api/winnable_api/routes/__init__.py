"""The routes, a module for each section of the OpenAPI page. Docstrings become that page's text."""
