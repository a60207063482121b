"""The hall: who is online, which rooms exist, and who may come in.

It is synchronous. A request goes in with the time, and messages and writes come out.
"""
