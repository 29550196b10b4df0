"""Checking a text against its facts: the rules, their findings, and the report."""
