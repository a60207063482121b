"""The hall: who is online, which rooms exist, and which handler each request goes to.

It is synchronous. A request goes in with the time, and effects come out.
"""
