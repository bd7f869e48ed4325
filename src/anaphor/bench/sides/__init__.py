"""The programs that train and decode. Each runs in its own process and environment."""
