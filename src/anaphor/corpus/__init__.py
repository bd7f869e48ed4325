"""Where documents come from: readers, downloads and the synthetic corpus."""
