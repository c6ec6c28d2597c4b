"""What notes rest on: git, anchors and freshness."""
