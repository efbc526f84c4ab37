"""Rendering and delivery."""
