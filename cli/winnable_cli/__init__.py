"""The command line. Its commands are public; these modules are private."""
