"""Runs the models of the server's meetings in Ray actors.

The log, the sound and the wiring stay with the server. A worker holds nothing that cannot be made again from
those, so losing one loses nothing.
"""
