"""What both engines use: neighbours, grouped splits, ranking, calibration and measures."""
