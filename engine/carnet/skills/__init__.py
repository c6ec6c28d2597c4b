"""Skills: bundles in the Agent Skills format, kept for all projects and handed to each run."""
