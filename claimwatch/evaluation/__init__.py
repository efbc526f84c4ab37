"""Accuracy and calibration, measured on labelled cases."""
