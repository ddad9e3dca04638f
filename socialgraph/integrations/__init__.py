"""The routes for service keys, and webhooks."""
