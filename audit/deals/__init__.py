"""Timed frames to settled boards, and those to deals and moves. Pure: no file, clock or browser."""
