"""The pages that draw on several apps: home, profiles, search and the index of settings."""
