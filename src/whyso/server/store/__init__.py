"""Where runs are kept: SQLite, or PostgreSQL for several replicas."""
