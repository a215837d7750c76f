"""From paths and settings to a verdict: configuration, folder search, baselines, many files.

A commit hook mostly meets files that are no models, so these modules import the analysis only
once there is something to analyse.
"""
