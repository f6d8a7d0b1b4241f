"""The only orchestration. It logs, and never prints. `hdarepro` itself offers its functions."""
