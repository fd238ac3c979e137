"""The dashboard: pages without data, whose scripts use the public API as any client would."""

from winnable_api.dashboard.pages import blueprint

__all__ = ["blueprint"]
