"""Cache or compute each job, here or on a cluster, and store the result."""
