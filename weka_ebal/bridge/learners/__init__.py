"""Weka tables, learners and models."""
