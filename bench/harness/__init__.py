"""Installs the engines, measures them and reports."""
