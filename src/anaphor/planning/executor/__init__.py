"""The executor plugin that starts local jobs as forks, which saves importing torch for each."""
