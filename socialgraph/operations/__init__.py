"""What keeps a site running: reconcile, lifetimes, health, metrics, logs, dashboard and seed."""
