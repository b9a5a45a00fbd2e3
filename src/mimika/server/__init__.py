"""The HTTP interface, and the files of the app."""
