"""What keeps a site running: reconcile, health, metrics, logs, the dashboard and seed."""
