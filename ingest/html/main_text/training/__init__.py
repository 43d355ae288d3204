"""Fits the model of main text."""
