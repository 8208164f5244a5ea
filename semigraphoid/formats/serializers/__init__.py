"""Writes graphs and networks. Information that a format lacks is refused or reported."""
