"""The engines that answer questions. Private: docs/architecture.md says how to add one."""
