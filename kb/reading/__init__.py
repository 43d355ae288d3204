"""Answers from a store: queries, descriptions, explanations and place lookup."""
