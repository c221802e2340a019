"""Cuts a run into chunks, has workers deal them, and adds them up."""
